"""A guess at the worth of each roll, from attack maps, for a fraction of the cost of a search."""

import math

import numpy as np

from podarki.solvers.chess.core.bitboards import KING, without_lowest
from podarki.solvers.chess.core.dice import ALL_ROLLS, chance_of
from podarki.solvers.chess.network.forward import log_odds
from podarki.solvers.chess.network.inputs import PROSPECTS, reserve_of
from podarki.solvers.chess.search.state import KNOWN_ROLL
from podarki.solvers.kernels.bits import lowest_bit
from podarki.solvers.kernels.jit import Struct, inline, jit
from podarki.solvers.kernels.pointers import call


@inline
def describe_root(thinker: Struct) -> float:
    """Fill the inputs for the root, whose depth is 1, and return its chance to take the king."""
    spare = thinker.leaves[0]
    takes_king = call(thinker.evaluate, (thinker, np.int64(0), np.int64(0)))
    spare.key = 0  # It no longer holds what its key said.
    return takes_king


@inline
def suppose(sight: Struct, roll: int) -> int:
    """Turn the inputs' chances into this roll's facts; return the rolls that have the same ones."""
    alike = ALL_ROLLS
    for prospect in range(PROSPECTS):
        rolls = sight.prospects[prospect]
        sight.inputs.last_roll.chances[prospect] = brings = rolls >> roll & 1
        alike &= rolls if brings else ~rolls
    return alike


@jit
def guess_rolls(thinker: Struct) -> float:
    """Like a search of the root: leave each roll's worth in `best`, and return their mean."""
    root, sight, network = thinker.nodes[0], thinker.sight, thinker.networks[KNOWN_ROLL]
    winning = ALL_ROLLS if describe_root(thinker) == 1 else sight.taking[KING]
    reserve = network.their_reserve * reserve_of(root.board, root.board.side ^ 1)
    mean, left = chance_of(winning), ALL_ROLLS & ~winning
    for roll in range(21):
        root.best[roll] = 1.0
    while left:
        alike = left & suppose(sight, lowest_bit(left))
        value = 1 / (1 + math.exp(-log_odds(network, sight.inputs) - reserve))
        mean, left = mean + chance_of(alike) * value, left & ~alike
        while alike:
            root.best[lowest_bit(alike)] = value
            alike = without_lowest(alike)
    return mean
