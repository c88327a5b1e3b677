"""The evaluation's neural network, of two hidden layers.

Only the first `MONEY_UNITS` of the first layer see the banks. The *trunk* is all that can be
worked out without them, so one trunk serves all the sums that an auction can end with.
"""

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.chess.core.board import BoardState, occupied_on
from podarki.solvers.chess.core.dice import ROLLS
from podarki.solvers.chess.network.inputs import MONEY_INPUTS, ROW_COUNT, Money, Stakes
from podarki.solvers.kernels import simd
from podarki.solvers.kernels.bits import popcount
from podarki.solvers.kernels.jit import inline
from podarki.solvers.kernels.structs import Struct, array
from podarki.solvers.learning import Floats

HIDDEN, MONEY_UNITS, SECOND_HIDDEN = 128, 32, 32
QUANTUM = 1 / 256
"""The unit of the first layer's whole numbers."""
FLOORS = np.array([-np.inf] + [0.0] * (HIDDEN - 1), np.float32)
"""Unit 0 of each layer is linear, so that a lead still counts far outside what was fitted."""

STATIC, LAST_ROLL = range(2)
"""The networks of one phase of the game, which value the leaves of depth 0 and 1."""
MIDDLEGAME, ENDGAME = range(2)
PHASES = {"v1": 1, "v2": 2}
"""Version 2's endgames have networks of their own: the banks decide their long races."""
ENDGAME_MEN = 10


class Network(Struct):
    first: NDArray[np.int16] = array(ROW_COUNT, HIDDEN)
    money: Floats = array(MONEY_INPUTS, MONEY_UNITS)
    second: Floats = array(HIDDEN, SECOND_HIDDEN)
    second_bias: Floats = array(SECOND_HIDDEN)
    output: Floats = array(SECOND_HIDDEN)
    # How far each roll's log-odds lie from the position's.
    rolls: Floats = array(len(ROLLS), SECOND_HIDDEN)
    # Outside the hidden layers, so that in version 1 one pass serves every bank that a move leaves.
    their_reserve: float
    padding: Floats = array(14)  # keeps the next network's rows on cache lines


class Trunk(Struct):
    key: int
    stakes: Stakes
    money_sums: Floats = array(MONEY_UNITS)
    second_sums: Floats = array(SECOND_HIDDEN)


class Activations(Struct):
    hidden: Floats = array(HIDDEN)


@inline
def phase_of(board: BoardState) -> int:
    return ENDGAME if board.v2 and popcount(occupied_on(board)) <= ENDGAME_MEN else MIDDLEGAME


@inline
def _weighted(number: float, row: Floats) -> simd.Vector:
    weights = simd.load(row, SECOND_HIDDEN)
    return simd.multiply(simd.broadcast(number, weights), weights)


@inline
def _second_sums(
    network: Network, hidden: Floats, start: int, end: int, even: simd.Vector
) -> simd.Vector:
    # Two sums, so that one addition need not wait for the last.
    odd = simd.broadcast(0, even)
    for unit in range(start, end, 2):
        even = simd.add(even, _weighted(hidden[unit], network.second[unit]))
        odd = simd.add(odd, _weighted(hidden[unit + 1], network.second[unit + 1]))
    return simd.add(even, odd)


@inline
def fill_trunk(network: Network, whole: simd.Vector, scratch: Activations, trunk: Trunk) -> None:
    """From the sum of the first layer's rows."""
    sums = simd.to_floats(whole)
    sums = simd.multiply(sums, simd.broadcast(QUANTUM, sums))
    simd.store(scratch.hidden, sums)
    simd.store(trunk.money_sums, simd.load(scratch.hidden, MONEY_UNITS))
    simd.store(scratch.hidden, simd.maximum(sums, simd.broadcast(0, sums)))
    bias = simd.load(network.second_bias, SECOND_HIDDEN)
    simd.store(trunk.second_sums, _second_sums(network, scratch.hidden, MONEY_UNITS, HIDDEN, bias))


@inline
def last_hidden(network: Network, trunk: Trunk, money: Money, scratch: Activations) -> simd.Vector:
    sums = simd.load(trunk.money_sums, MONEY_UNITS)
    for index in range(MONEY_INPUTS):
        weights = simd.load(network.money[index], MONEY_UNITS)
        amount = simd.broadcast(simd.float_at(money, index), weights)
        sums = simd.add(sums, simd.multiply(amount, weights))
    simd.store(scratch.hidden, simd.maximum(sums, simd.load(FLOORS, MONEY_UNITS)))
    rest = simd.load(trunk.second_sums, SECOND_HIDDEN)
    second = _second_sums(network, scratch.hidden, 0, MONEY_UNITS, rest)
    return simd.maximum(second, simd.load(FLOORS, SECOND_HIDDEN))


@inline
def dot(hidden: simd.Vector, weights: Floats) -> float:
    return float(simd.total(simd.multiply(hidden, simd.load(weights, SECOND_HIDDEN))))
