"""The network's guess at the value of each roll, for the cost of one evaluation."""

import math

import numpy as np

from podarki.solvers.chess.core.board import board_key
from podarki.solvers.chess.core.dice import CHANCES
from podarki.solvers.chess.core.endings import UNKNOWN, exact_value
from podarki.solvers.chess.network.evaluation import trunk_key, winning_rolls
from podarki.solvers.chess.network.forward import dot, last_hidden
from podarki.solvers.chess.network.money import reserve_of
from podarki.solvers.chess.search.state import TRUNKS, SearchState, network_of
from podarki.solvers.kernels.jit import call, jit


@jit
def guess_rolls(state: SearchState) -> float:
    """Like a search of the root, of depth 1: leave each roll's value in `best`; return the mean."""
    root, spare = state.nodes[0], state.leaves[0]
    network = network_of(state, root)
    board, root.key = root.board, board_key(root.board)
    call(state.evaluate, (state, np.int64(0), np.int64(0)))
    spare.key = 0  # It no longer holds what its key said.
    trunk = state.trunks[trunk_key(root) & (TRUNKS - 1)]
    hidden = last_hidden(network, trunk, state.features.money, state.activations)
    log_odds = spare.log_odds + network.their_reserve * reserve_of(board, board.side ^ 1)
    winning, exact, mean = winning_rolls(board, trunk.stakes), exact_value(board), 0.0
    for roll in range(21):
        if winning >> roll & 1:
            root.best[roll] = 1.0
        elif exact != UNKNOWN:
            root.best[roll] = 1 - exact
        else:
            root.best[roll] = 1 / (1 + math.exp(-log_odds - dot(hidden, network.rolls[roll])))
        mean += CHANCES[roll] * root.best[roll]
    return mean
