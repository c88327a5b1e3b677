"""A guess at the value of each roll, from attack maps, for a fraction of the cost of a search."""

import math

import numpy as np

from podarki.solvers.chess.core.bitboards import KING, without_lowest
from podarki.solvers.chess.core.dice import ALL_ROLLS, chance_of
from podarki.solvers.chess.network.forward import log_odds
from podarki.solvers.chess.network.inputs import EVENT_COUNT, Features, reserve_of
from podarki.solvers.chess.search.state import KNOWN_ROLL, SearchState
from podarki.solvers.kernels.bits import lowest_bit
from podarki.solvers.kernels.jit import inline, jit
from podarki.solvers.kernels.pointers import call


@inline
def describe_root(state: SearchState) -> float:
    """Fill the inputs for the root, whose depth is 1, and return its chance to take the king."""
    spare = state.leaves[0]
    takes_king = call(state.evaluate, (state, np.int64(0), np.int64(0)))
    spare.key = 0  # It no longer holds what its key said.
    return takes_king


@inline
def set_known_roll(features: Features, roll: int) -> int:
    """Turn the inputs' chances into this roll's facts; return the rolls that have the same ones."""
    alike = ALL_ROLLS
    for event in range(EVENT_COUNT):
        rolls = features.events[event]
        features.inputs.last_roll.chances[event] = brings = rolls >> roll & 1
        alike &= rolls if brings else ~rolls
    return alike


@jit
def guess_rolls(state: SearchState) -> float:
    """Like a search of the root: leave each roll's value in `best`, and return their mean."""
    root, features, network = state.nodes[0], state.features, state.networks[KNOWN_ROLL]
    winning = ALL_ROLLS if describe_root(state) == 1 else features.taking[KING]
    reserve = network.their_reserve * reserve_of(root.board, root.board.side ^ 1)
    mean, left = chance_of(winning), ALL_ROLLS & ~winning
    for roll in range(21):
        root.best[roll] = 1.0
    while left:
        alike = left & set_known_roll(features, lowest_bit(left))
        value = 1 / (1 + math.exp(-log_odds(network, features.inputs) - reserve))
        mean, left = mean + chance_of(alike) * value, left & ~alike
        while alike:
            root.best[lowest_bit(alike)] = value
            alike = without_lowest(alike)
    return mean
