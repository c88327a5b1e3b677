"""Vectors of lanes, which LLVM fits to whatever SIMD registers the machine has.

Numba's own vectoriser will not keep a running sum of rows in registers, and leaves a loop over rows
of one struct scalar, since they might overlap. A count of lanes must be a constant. Sums are taken
in a fixed order, and nothing is fused, so every machine rounds alike.
"""

from collections.abc import Callable
from typing import Any, NewType, cast

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, register_model
from numpy.typing import NDArray

from podarki.solvers.kernels.structs import Struct

Vector = NewType("Vector", object)

_INT32 = ir.IntType(32)
# x86 multiplies 16-bit whole numbers two terms at a time.
_PAIR_INSTRUCTIONS = (
    ("+avx512bw", 32, "llvm.x86.avx512.pmaddw.d.512"),
    ("+avx2", 16, "llvm.x86.avx2.pmadd.wd"),
    ("+sse2", 8, "llvm.x86.sse2.pmadd.wd"),
)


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


def emit_load(kind: VectorType, row: Any) -> Callable[..., Any]:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = _address(context, builder, kind, row, args[0])
        return builder.load(address, align=kind.element.bitwidth // 8, typ=kind.vector)

    return emit


def _load(context: Any, row: Any, lanes: Any) -> Any:
    kind = VectorType(row.dtype, lanes.literal_value)
    return kind(row, lanes), emit_load(kind, row)


def _store(context: Any, row: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = _address(context, builder, vector, row, args[0])
        builder.store(args[1], address, align=vector.element.bitwidth // 8)

    return types.void(row, VectorType(row.dtype, vector.lanes)), emit


def _broadcast(context: Any, number: Any, like: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(like.vector(None), args[0], _INT32(0))
        return _shuffle(builder, first, [0] * like.lanes)

    return like(like.element, like), emit


def _lane_by_lane(emit: Callable[[Any, bool, Any, Any], Any]) -> Callable[[Vector, Vector], Vector]:
    def typer(context: Any, a: Any, b: Any) -> Any:
        return a(a, a), lambda _, builder, __, args: emit(builder, a.whole, *args)

    return cast(Callable[[Vector, Vector], Vector], _intrinsic(typer))


def _above(builder: Any, whole: bool, a: Any, b: Any) -> Any:
    return (builder.icmp_signed if whole else builder.fcmp_ordered)(">", a, b)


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
add = _lane_by_lane(lambda to, whole, a, b: to.add(a, b) if whole else to.fadd(a, b))
subtract = _lane_by_lane(lambda to, whole, a, b: to.sub(a, b) if whole else to.fsub(a, b))
multiply = _lane_by_lane(lambda to, whole, a, b: to.mul(a, b) if whole else to.fmul(a, b))
maximum = _lane_by_lane(lambda to, whole, a, b: to.select(_above(to, whole, a, b), a, b))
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
        first = builder.insert_element(sums.vector(None), both, _INT32(0))
        inputs = builder.bitcast(_shuffle(builder, first, [0] * sums.lanes), weights.vector)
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
