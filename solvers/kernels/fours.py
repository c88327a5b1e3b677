"""Four 32-bit numbers that a kernel works on at once, with Python's own operators.

A plain number on either side of an operator stands for four of itself. A comparison gives 1 or 0.
"""

import operator
from collections.abc import Callable
from typing import Any, Protocol, cast

import numpy as np
from llvmlite import ir
from numba.core import types
from numba.core.imputils import lower_builtin
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic
from numpy.typing import NDArray

from podarki.solvers.kernels import simd


class Four(Protocol):
    def __add__(self, other: "Four | int") -> "Four": ...
    def __radd__(self, other: int) -> "Four": ...
    def __sub__(self, other: "Four | int") -> "Four": ...
    def __rsub__(self, other: int) -> "Four": ...
    def __mul__(self, other: "Four | int") -> "Four": ...
    def __rmul__(self, other: int) -> "Four": ...
    def __and__(self, other: "Four | int") -> "Four": ...
    def __or__(self, other: "Four | int") -> "Four": ...
    def __xor__(self, other: "Four | int") -> "Four": ...
    def __lshift__(self, other: "Four | int") -> "Four": ...
    def __rlshift__(self, other: int) -> "Four": ...
    def __rshift__(self, other: "Four | int") -> "Four": ...
    def __rrshift__(self, other: int) -> "Four": ...
    def __gt__(self, other: "Four | int") -> "Four": ...
    def __lt__(self, other: "Four | int") -> "Four": ...
    def __eq__(self, other: "Four | int") -> "Four": ...  # type: ignore[override]


_FOUR = simd.VectorType(types.int32, 4)
_LANE, _VECTOR = _FOUR.vector.element, _FOUR.vector


def _vector_of(builder: Any, lanes: list[Any]) -> Any:
    vector = _VECTOR(None)
    for number, lane in enumerate(lanes):
        vector = builder.insert_element(vector, lane, _LANE(number))
    return vector


def _vectors(context: Any, builder: Any, signature: Any, args: Any) -> list[Any]:
    return [
        value
        if kind == _FOUR
        else _vector_of(builder, [context.cast(builder, value, kind, types.int32)] * 4)
        for kind, value in zip(signature.args, args, strict=True)
    ]


class _Operator(AbstractTemplate):  # type: ignore[misc]
    def generic(self, args: Any, keywords: Any) -> Any:
        if _FOUR in args:
            return _FOUR(*(kind if kind == _FOUR else types.int64 for kind in args))
        return None


def _define(function: Any, emit: Callable[..., Any]) -> None:
    infer_global(function)(type("Operator", (_Operator,), {}))
    for kinds in (_FOUR, _FOUR), (_FOUR, types.int64), (types.int64, _FOUR):
        lower_builtin(function, *kinds)(lambda *call: emit(call[1], *_vectors(*call)))


def _comparison(sign: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.zext(builder.icmp_signed(sign, a, b), _VECTOR)


_define(operator.add, ir.IRBuilder.add)
_define(operator.sub, ir.IRBuilder.sub)
_define(operator.mul, ir.IRBuilder.mul)
_define(operator.and_, ir.IRBuilder.and_)
_define(operator.or_, ir.IRBuilder.or_)
_define(operator.xor, ir.IRBuilder.xor)
_define(operator.lshift, ir.IRBuilder.shl)
_define(operator.rshift, ir.IRBuilder.lshr)
_define(operator.gt, _comparison(">"))
_define(operator.lt, _comparison("<"))
_define(operator.eq, _comparison("=="))


def _where(context: Any, condition: Any, then: Any, otherwise: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        chosen, first, second = _vectors(context, builder, signature, args)
        return builder.select(builder.icmp_signed("!=", chosen, _VECTOR(None)), first, second)

    return _FOUR(condition, then, otherwise), emit


def _load(context: Any, row: Any) -> Any:
    return (_FOUR(row), simd.emit_load(_FOUR, row)) if row.dtype == types.int32 else None


def _of(context: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    return _FOUR(*[types.int32] * 4), lambda _, builder, __, args: _vector_of(builder, args)


def _first(context: Any, four: Any) -> Any:
    return types.int32(_FOUR), lambda _, builder, __, args: builder.extract_element(*args, _LANE(0))


of = cast(Callable[[int, int, int, int], Four], intrinsic(_of))
load = cast(Callable[[NDArray[np.int32]], Four], intrinsic(_load))
store = cast(Callable[[NDArray[np.int32], Four], None], simd.store)
where = cast(Callable[[Four | int, Four | int, Four | int], Four], intrinsic(_where))
"""As numpy's."""
total = cast(Callable[[Four], int], simd.total)
first = cast(Callable[[Four], int], intrinsic(_first))
