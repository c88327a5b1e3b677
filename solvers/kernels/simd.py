"""Vectors of lanes, which LLVM fits to whatever SIMD registers the machine has.

Numba's own vectoriser will not keep a running sum of table rows in registers. Scores are 16-bit
whole numbers, so every machine gets the same ones; only training adds floats.
"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, register_model
from numpy.typing import NDArray

LANES = 32
Lanes = Any
Row = NDArray[np.int16] | NDArray[np.float32]

_CACHE_LINE = 64


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any) -> None:
        super().__init__(f"lanes of {element}")
        self.whole = element == types.int16
        self.vector = ir.VectorType(ir.IntType(16) if self.whole else ir.FloatType(), LANES)


register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.vector))


def _address(context: Any, builder: Any, kind: Any, row: Any) -> Any:
    data = context.make_array(kind)(context, builder, row).data
    return builder.bitcast(data, _LanesType(kind.dtype).vector.as_pointer())


def _load(context: Any, row: Any) -> Any:
    kind = _LanesType(row.dtype)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, row, args[0]), align=2, typ=kind.vector)

    return kind(row), emit


def _store(context: Any, row: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[1], _address(context, builder, row, args[0]), align=2)

    return types.void(row, _LanesType(row.dtype)), emit


def _add(context: Any, a: Any, b: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.add(*args) if a.whole else builder.fadd(*args)

    return a(a, a), emit


def _subtract(context: Any, a: Any, b: Any) -> Any:
    kind = _LanesType(types.int16)
    return kind(kind, kind), lambda _, builder, __, args: builder.sub(*args)


def _read_out(context: Any, lanes: Any) -> Any:
    kind, wide = _LanesType(types.int16), ir.VectorType(ir.IntType(32), LANES)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        zero = ir.Constant(kind.vector, None)
        positive = builder.select(builder.icmp_signed(">", args[0], zero), args[0], zero)
        terms = builder.mul(builder.sext(positive, wide), ir.Constant(wide, [1, -1] * (LANES // 2)))
        total = cgutils.get_or_insert_function(
            builder.module,
            ir.FunctionType(ir.IntType(32), [wide]),
            f"llvm.vector.reduce.add.v{LANES}i32",
        )
        return builder.sext(builder.call(total, [terms]), ir.IntType(64))

    return types.int64(kind), emit


load = cast(Callable[[Row], Lanes], intrinsic(_load))
store = cast(Callable[[Row, Lanes], None], intrinsic(_store))
add = cast(Callable[[Lanes, Lanes], Lanes], intrinsic(_add))
subtract = cast(Callable[[Lanes, Lanes], Lanes], intrinsic(_subtract))
read_out = cast(Callable[[Lanes], int], intrinsic(_read_out))
"""The positive even lanes, less the positive odd ones."""


def aligned(count: int, layout: np.dtype[Any]) -> NDArray[Any]:
    """A zeroed array that starts on a cache line, so that no vector straddles two."""
    raw = np.zeros(count * layout.itemsize + _CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE
    return raw[start : start + count * layout.itemsize].view(layout)
