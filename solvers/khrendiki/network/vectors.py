"""Arithmetic on whole rows of the network.

Rows that share a struct might overlap for all that LLVM knows, so it leaves plain loops over them
scalar, several times slower. The order of each sum is fixed, so every machine rounds alike.
"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic
from numpy.typing import NDArray

UNITS = 64

Row = NDArray[np.float32]

_ROW = ir.VectorType(ir.FloatType(), UNITS)


def _address(context: Any, builder: Any, kind: Any, row: Any) -> Any:
    return builder.bitcast(context.make_array(kind)(context, builder, row).data, _ROW.as_pointer())


def _lanes(builder: Any, vector: Any, lanes: list[int]) -> Any:
    picks = ir.Constant(ir.VectorType(ir.IntType(32), len(lanes)), lanes)
    return builder.shuffle_vector(vector, vector, picks)


def _add_scaled(context: Any, target: Any, source: Any, factor: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        into, added = (_address(context, builder, signature.args[i], args[i]) for i in (0, 1))
        first = builder.insert_element(_ROW(None), args[2], ir.IntType(32)(0))
        scaled = builder.fmul(builder.load(added, align=4), _lanes(builder, first, [0] * UNITS))
        builder.store(builder.fadd(builder.load(into, align=4), scaled), into, align=4)

    return types.void(target, source, types.float32), emit


def _rectified_dot(context: Any, row: Any, weights: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values, factors = (
            builder.load(_address(context, builder, signature.args[i], args[i]), align=4)
            for i in (0, 1)
        )
        positive = builder.fcmp_ordered(">", values, _ROW(None))
        sums, half = builder.fmul(builder.select(positive, values, _ROW(None)), factors), UNITS
        while half := half // 2:
            low, high = list(range(half)), list(range(half, 2 * half))
            sums = builder.fadd(_lanes(builder, sums, low), _lanes(builder, sums, high))
        return builder.extract_element(sums, ir.IntType(32)(0))

    return types.float32(row, weights), emit


add_scaled = cast(Callable[[Row, Row, float], None], intrinsic(_add_scaled))
"""`target += source * factor`."""
rectified_dot = cast(Callable[[Row, Row], float], intrinsic(_rectified_dot))
"""`maximum(row, 0) @ weights`."""
