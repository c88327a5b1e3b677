"""The evaluation's small neural network: one hidden layer, held in vector registers."""

import numpy as np

from podarki.solvers.chess.network.inputs import INPUT_COUNT, Inputs
from podarki.solvers.kernels import simd
from podarki.solvers.kernels.jit import inline
from podarki.solvers.kernels.structs import Struct, array
from podarki.solvers.learning import Floats

HIDDEN = 64
"""Unit 0 is linear, so that material still counts far outside the positions that were fitted."""


class Network(Struct):
    first: Floats = array(INPUT_COUNT, HIDDEN)
    bias: Floats = array(HIDDEN)
    second: Floats = array(HIDDEN)
    # Outside the hidden layer, so that one pass serves every bank that a move can leave.
    their_reserve: float


_FLOORS = np.array([-np.inf] + [0.0] * (HIDDEN - 1), np.float32)


@inline
def _term(network: Network, inputs: Inputs, row: int) -> simd.Vector:
    weights = simd.load(network.first[row], HIDDEN)
    return simd.multiply(simd.broadcast(simd.float_at(inputs, row), weights), weights)


@inline
def log_odds(network: Network, inputs: Inputs) -> float:
    even = simd.load(network.bias, HIDDEN)
    odd = simd.broadcast(0, even)
    # Two sums, so that one addition need not wait for the last.
    for row in range(0, INPUT_COUNT - 1, 2):
        even = simd.add(even, _term(network, inputs, row))
        odd = simd.add(odd, _term(network, inputs, row + 1))
    if INPUT_COUNT % 2:
        even = simd.add(even, _term(network, inputs, INPUT_COUNT - 1))
    hidden = simd.maximum(simd.add(even, odd), simd.load(_FLOORS, HIDDEN))
    return simd.total_by_neighbours(simd.multiply(hidden, simd.load(network.second, HIDDEN)))
