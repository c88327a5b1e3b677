"""Vectors of lanes, which LLVM fits to whatever SIMD registers the machine has.

Numba's own vectoriser will not keep a running sum of rows in registers, and leaves a loop over rows
of one struct scalar, since they might overlap. A count of lanes must be a constant. Sums are taken
in a fixed order, and nothing is fused, so every machine rounds alike.
"""

from collections.abc import Callable
from typing import Any, NewType, cast

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, register_model
from numpy.typing import NDArray

from podarki.solvers.kernels.structs import Struct

Vector = NewType("Vector", object)

_INDEX = ir.IntType(32)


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
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INDEX, len(lanes))(lanes))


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
        first = builder.insert_element(like.vector(None), args[0], _INDEX(0))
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
        return builder.extract_element(sums, _INDEX(0))

    return (types.int64 if vector.whole else types.float32)(vector), emit


def _total_by_neighbours(context: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sums = args[0]
        for bit in range(vector.lanes.bit_length() - 1):
            neighbours = [lane ^ 1 << bit for lane in range(vector.lanes)]
            sums = builder.fadd(sums, _shuffle(builder, sums, neighbours))
        return builder.extract_element(sums, _INDEX(0))

    return types.float32(vector), emit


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
total_by_neighbours = cast(Callable[[Vector], float], _intrinsic(_total_by_neighbours))
"""As `total`, for floats, but neighbour to neighbour, which rounds differently."""
float_at = cast(Callable[[Struct, int], float], _intrinsic(_float_at))
"""A field by its number, in a struct of `float32` alone, such as a network's named inputs."""
