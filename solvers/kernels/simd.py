"""Vectors of lanes, which LLVM fits to whatever SIMD registers the machine has.

Python's operators work lane by lane. A plain number beside a vector stands in every lane, and a
comparison gives 1 or 0. Floats have only `+`, `-` and `*`.

Numba's own vectoriser will not keep a running sum of rows in registers, and leaves a loop over rows
of one struct scalar, since they might overlap. A count of lanes must be a constant. Sums are taken
in a fixed order, and nothing is fused, so every machine rounds alike.
"""

import operator
from collections.abc import Callable
from typing import Any, Protocol, cast

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model
from numpy.typing import NDArray

from podarki.solvers.kernels.structs import Struct

Emit = Callable[..., Any]
"""Writes the instructions of an operation."""

_INT32 = ir.IntType(32)
# x86 multiplies 16-bit whole numbers two terms at a time.
_PAIR_INSTRUCTIONS = (
    ("+avx512bw", 32, "llvm.x86.avx512.pmaddw.d.512"),
    ("+avx2", 16, "llvm.x86.avx2.pmadd.wd"),
    ("+sse2", 8, "llvm.x86.sse2.pmadd.wd"),
)


class Vector(Protocol):
    def __add__(self, other: "Vector | float") -> "Vector": ...
    def __radd__(self, other: float) -> "Vector": ...
    def __sub__(self, other: "Vector | float") -> "Vector": ...
    def __rsub__(self, other: float) -> "Vector": ...
    def __mul__(self, other: "Vector | float") -> "Vector": ...
    def __rmul__(self, other: float) -> "Vector": ...
    def __and__(self, other: "Vector | int") -> "Vector": ...
    def __or__(self, other: "Vector | int") -> "Vector": ...
    def __xor__(self, other: "Vector | int") -> "Vector": ...
    def __lshift__(self, other: "Vector | int") -> "Vector": ...
    def __rlshift__(self, other: int) -> "Vector": ...
    def __rshift__(self, other: "Vector | int") -> "Vector": ...
    def __rrshift__(self, other: int) -> "Vector": ...
    def __gt__(self, other: "Vector | int") -> "Vector": ...
    def __lt__(self, other: "Vector | int") -> "Vector": ...
    def __eq__(self, other: "Vector | int") -> "Vector": ...  # type: ignore[override]


class VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any, lanes: int) -> None:
        super().__init__(f"{lanes} lanes of {element}")
        self.element, self.lanes, self.whole = element, lanes, element != types.float32
        scalar = ir.IntType(element.bitwidth) if self.whole else ir.FloatType()
        self.vector = ir.VectorType(scalar, lanes)


register_model(VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.vector))


def _intrinsic(typer: Callable[..., Any]) -> Any:
    return intrinsic(prefer_literal=True)(typer)


def _address(context: Any, builder: Any, kind: VectorType, row_kind: Any, row: Any) -> Any:
    data = context.make_array(row_kind)(context, builder, row).data
    return builder.bitcast(data, kind.vector.as_pointer())


def _shuffle(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT32, len(lanes))(lanes))


def _load(context: Any, row: Any, lanes: Any) -> Any:
    kind = VectorType(row.dtype, lanes.literal_value)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = _address(context, builder, kind, row, args[0])
        return builder.load(address, align=kind.element.bitwidth // 8, typ=kind.vector)

    return kind(row, lanes), emit


def _store(context: Any, row: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = _address(context, builder, vector, row, args[0])
        builder.store(args[1], address, align=vector.element.bitwidth // 8)

    return types.void(row, VectorType(row.dtype, vector.lanes)), emit


def _spread(builder: Any, kind: VectorType, value: Any) -> Any:
    """The value itself if it is a vector, or else that number in every lane."""
    if isinstance(value.type, ir.VectorType):
        return value
    first = builder.insert_element(kind.vector(None), value, _INT32(0))
    return _shuffle(builder, first, [0] * kind.lanes)


def _signature(*operands: Any) -> Any:
    """Of an operation on numbers and on vectors of one kind. None for any other."""
    kinds = {kind for kind in operands if isinstance(kind, VectorType)}
    if len(kinds) != 1:
        return None
    [vector] = kinds
    return vector(*(kind if kind == vector else vector.element for kind in operands))


def _lane_by_lane(on_whole: Emit, on_floats: Emit | None = None) -> Emit:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = signature.return_type
        if (operation := on_whole if kind.whole else on_floats) is None:
            raise TypeError(f"not an operation on {kind}")
        return operation(builder, *(_spread(builder, kind, value) for value in args))

    return emit


class _Operator(AbstractTemplate):  # type: ignore[misc]
    def generic(self, operands: Any, keywords: Any) -> Any:
        return _signature(*operands)


def _define(function: Any, on_whole: Emit, on_floats: Emit | None = None) -> None:
    infer_global(function)(type("Operator", (_Operator,), {}))
    for kinds in (VectorType, VectorType), (VectorType, types.Number), (types.Number, VectorType):
        lower_builtin(function, *kinds)(_lane_by_lane(on_whole, on_floats))


def _comparison(sign: str) -> Emit:
    return lambda builder, a, b: builder.zext(builder.icmp_signed(sign, a, b), a.type)


_define(operator.add, ir.IRBuilder.add, ir.IRBuilder.fadd)
_define(operator.iadd, ir.IRBuilder.add, ir.IRBuilder.fadd)
_define(operator.sub, ir.IRBuilder.sub, ir.IRBuilder.fsub)
_define(operator.isub, ir.IRBuilder.sub, ir.IRBuilder.fsub)
_define(operator.mul, ir.IRBuilder.mul, ir.IRBuilder.fmul)
_define(operator.and_, ir.IRBuilder.and_)
_define(operator.or_, ir.IRBuilder.or_)
_define(operator.xor, ir.IRBuilder.xor)
_define(operator.lshift, ir.IRBuilder.shl)
_define(operator.rshift, ir.IRBuilder.lshr)
_define(operator.gt, _comparison(">"))
_define(operator.lt, _comparison("<"))
_define(operator.eq, _comparison("=="))


def _broadcast(context: Any, number: Any, like: Any) -> Any:
    return _signature(number, like), lambda _, builder, __, args: _spread(builder, like, args[0])


def _maximum(context: Any, a: Any, b: Any) -> Any:
    return _signature(a, b), _lane_by_lane(
        lambda builder, a, b: builder.select(builder.icmp_signed(">", a, b), a, b),
        lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b),
    )


def _where(context: Any, condition: Any, then: Any, otherwise: Any) -> Any:
    def select(builder: Any, chosen: Any, a: Any, b: Any) -> Any:
        return builder.select(builder.icmp_signed("!=", chosen, chosen.type(None)), a, b)

    return _signature(condition, then, otherwise), _lane_by_lane(select)


def _four(context: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    kind = VectorType(types.int32, 4)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = kind.vector(None)
        for lane, number in enumerate(args):
            vector = builder.insert_element(vector, number, _INT32(lane))
        return vector

    return kind(*[types.int32] * 4), emit


def _first(context: Any, a: Any) -> Any:
    return a.element(a), lambda _, builder, __, args: builder.extract_element(*args, _INT32(0))


def _widen(context: Any, vector: Any) -> Any:
    wide = VectorType(types.int32, vector.lanes)
    return wide(vector), lambda _, builder, __, args: builder.sext(args[0], wide.vector)


def _to_floats(context: Any, vector: Any) -> Any:
    floats = VectorType(types.float32, vector.lanes)
    return floats(vector), lambda _, builder, __, args: builder.sitofp(args[0], floats.vector)


def _total(context: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sums, half = args[0], vector.lanes
        if vector.whole:
            shape = ir.FunctionType(vector.vector.element, [vector.vector])
            name = f"llvm.vector.reduce.add.v{vector.lanes}i{vector.element.bitwidth}"
            reduce = cgutils.get_or_insert_function(builder.module, shape, name)
            return builder.sext(builder.call(reduce, [sums]), ir.IntType(64))
        while half := half // 2:
            low, high = list(range(half)), list(range(half, 2 * half))
            sums = builder.fadd(_shuffle(builder, sums, low), _shuffle(builder, sums, high))
        return builder.extract_element(sums, _INT32(0))

    return (types.int64 if vector.whole else types.float32)(vector), emit


def _float_at(context: Any, struct: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        floats = builder.bitcast(args[0], ir.FloatType().as_pointer())
        return builder.load(builder.gep(floats, [args[1]]), align=4)

    return types.float32(struct, types.int64), emit


load = cast(Callable[[NDArray[Any], int], Vector], _intrinsic(_load))
"""The first so many of a row of `int16`, `int32` or `float32`."""
store = cast(Callable[[NDArray[Any], Vector], None], _intrinsic(_store))
broadcast = cast(Callable[[float, Vector], Vector], _intrinsic(_broadcast))
"""A number in every lane of a vector like the one given."""
four = cast(Callable[[int, int, int, int], Vector], intrinsic(_four))
"""These numbers as `int32` lanes."""
first = cast(Callable[[Vector], int], _intrinsic(_first))
maximum = cast(Callable[[Vector, Vector | float], Vector], _intrinsic(_maximum))
where = cast(Callable[[Vector | int, Vector | int, Vector | int], Vector], _intrinsic(_where))
"""As numpy's."""
widen = cast(Callable[[Vector], Vector], _intrinsic(_widen))
"""`int16` lanes as `int32`."""
to_floats = cast(Callable[[Vector], Vector], _intrinsic(_to_floats))
total = cast(Callable[[Vector], Any], _intrinsic(_total))
"""The sum of the lanes, of which there are a power of two. Floats are added half to half."""
float_at = cast(Callable[[Struct, int], float], _intrinsic(_float_at))
"""A field by its number, in a struct of `float32` alone, such as a network's named inputs."""


def in_pairs(matrix: NDArray[Any]) -> NDArray[Any]:
    """Each two rows as one, with their elements taking turns, as `multiply_pair` wants them."""
    rows, columns = matrix.shape
    return matrix.reshape(rows // 2, 2, columns).transpose(0, 2, 1).reshape(rows // 2, 2 * columns)


def _add_pairs(builder: Any, inputs: Any, weights: Any, features: list[str]) -> Any:
    """LLVM finds x86's instruction by itself only where no operand is used twice."""
    lanes = inputs.type.count
    for feature, width, name in _PAIR_INSTRUCTIONS:
        if feature in features and lanes == width:
            shape = ir.FunctionType(ir.VectorType(_INT32, lanes // 2), [inputs.type] * 2)
            instruction = cgutils.get_or_insert_function(builder.module, shape, name)
            return builder.call(instruction, [inputs, weights])
        if feature in features and lanes > width:
            halves = list(range(lanes // 2)), list(range(lanes // 2, lanes))
            parts = ([_shuffle(builder, row, half) for row in (inputs, weights)] for half in halves)
            low, high = (_add_pairs(builder, some, their, features) for some, their in parts)
            order = ir.VectorType(_INT32, lanes // 2)(list(range(lanes // 2)))
            return builder.shuffle_vector(low, high, order)
    wide = ir.VectorType(_INT32, lanes)
    products = builder.mul(builder.sext(inputs, wide), builder.sext(weights, wide))
    even, odd = (list(range(start, lanes, 2)) for start in (0, 1))
    return builder.add(_shuffle(builder, products, even), _shuffle(builder, products, odd))


def _multiply_pair(context: Any, row: Any, pair: Any, weights: Any) -> Any:
    sums = VectorType(types.int32, weights.lanes // 2)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(row)(context, builder, args[0]).data
        words = builder.bitcast(data, _INT32.as_pointer())
        both = builder.load(builder.gep(words, [args[1]], source_etype=_INT32), align=2, typ=_INT32)
        inputs = builder.bitcast(_spread(builder, sums, both), weights.vector)
        features = context.codegen().magic_tuple()[2].split(",")
        return _add_pairs(builder, inputs, args[2], features)

    return sums(row, types.int64, weights), emit


def _narrow(context: Any, vector: Any, bits: Any) -> Any:
    narrow = VectorType(types.int16, vector.lanes)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        shifted = builder.ashr(args[0], vector.vector([bits.literal_value] * vector.lanes))
        return builder.trunc(shifted, narrow.vector)

    return narrow(vector, bits), emit


multiply_pair = cast(Callable[[NDArray[np.int16], int, Vector], Vector], _intrinsic(_multiply_pair))
"""One pair of a row's elements times a row of `in_pairs`, in half as many `int32` lanes."""
narrow = cast(Callable[[Vector, int], Vector], _intrinsic(_narrow))
"""`int32` lanes as `int16`, less so many low bits, which must be a constant."""
