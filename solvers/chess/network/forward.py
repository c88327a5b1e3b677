"""The evaluation's small neural network: one hidden layer, held in vector registers."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

from podarki.solvers.chess.network.inputs import INPUT_COUNT
from podarki.solvers.kernels.jit import Struct

HIDDEN = 64
"""Unit 0 is linear, so that material still counts far outside the positions that were fitted."""

NETWORK = np.dtype(
    [
        ("first", np.float32, (INPUT_COUNT, HIDDEN)),
        ("bias", np.float32, HIDDEN),
        ("second", np.float32, HIDDEN),
        # Outside the hidden layer, so that one pass serves every bank that a move can leave.
        ("their_reserve", np.float64),
    ],
    align=True,
)

_FLOAT, _INDEX = ir.FloatType(), ir.IntType(32)
_LAYER = ir.VectorType(_FLOAT, HIDDEN)


def _emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    # Written out, because LLVM keeps the sums of a plain loop in memory. The order of the
    # additions is fixed, so that every processor gives the same bits.
    def load(base: Any, kind: Any, index: int) -> Any:
        cell = builder.gep(builder.bitcast(base, kind.as_pointer()), [_INDEX(index)])
        return builder.load(cell, align=4)

    def shuffled(vector: Any, lanes: list[int]) -> Any:
        return builder.shuffle_vector(vector, vector, ir.VectorType(_INDEX, HIDDEN)(lanes))

    network, inputs = args
    zeros = _LAYER([0.0] * HIDDEN)
    sums = [load(network, _LAYER, INPUT_COUNT), zeros]
    for row in range(INPUT_COUNT):
        value = builder.insert_element(zeros, load(inputs, _FLOAT, row), _INDEX(0))
        term = builder.fmul(shuffled(value, [0] * HIDDEN), load(network, _LAYER, row))
        sums[row % 2] = builder.fadd(sums[row % 2], term)
    hidden, floors = builder.fadd(*sums), _LAYER([-np.inf] + [0.0] * (HIDDEN - 1))
    hidden = builder.select(builder.fcmp_ordered(">", hidden, floors), hidden, floors)
    total = builder.fmul(hidden, load(network, _LAYER, INPUT_COUNT + 1))
    for fold in range(HIDDEN.bit_length() - 1):
        total = builder.fadd(total, shuffled(total, [lane ^ 1 << fold for lane in range(HIDDEN)]))
    return builder.extract_element(total, _INDEX(0))


def _log_odds(context: Any, network: Any, inputs: Any) -> Any:
    return types.float32(network, inputs), _emit


log_odds = cast(Callable[[Struct, Struct], float], intrinsic(_log_odds))
"""A network's output for `INPUTS`."""
