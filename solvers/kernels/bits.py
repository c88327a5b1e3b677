"""Bit tricks on `int64`, and the random streams (SplitMix64) that are made of them."""

from collections.abc import Callable, Iterator
from typing import Any, Protocol, cast

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.extending import intrinsic, lower_builtin, models, register_model

from podarki.solvers.kernels.jit import inline


def _unary(emit: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    def typer(context: Any, a: Any) -> Any:
        return types.int64(types.int64), lambda _, builder, __, args: emit(builder, *args)

    return cast(Callable[[int], int], intrinsic(typer))


def _binary(emit: Callable[[Any, Any, Any], Any]) -> Callable[[int, int], int]:
    def typer(context: Any, a: Any, b: Any) -> Any:
        signature = types.int64(types.int64, types.int64)
        return signature, lambda _, builder, __, args: emit(builder, *args)

    return cast(Callable[[int, int], int], intrinsic(typer))


_WORD = ir.IntType(64)
_ZERO_IS_DEFINED = ir.Constant(ir.IntType(1), 0)

popcount = _unary(lambda builder, bits: builder.ctpop(bits))
lowest_bit = _unary(lambda builder, bits: builder.cttz(bits, _ZERO_IS_DEFINED))
"""The index of the lowest set bit, or 64."""
leading_zeros = _unary(lambda builder, bits: builder.ctlz(bits, _ZERO_IS_DEFINED))
shift_right = _binary(lambda builder, bits, places: builder.lshr(bits, places))
"""The logical shift: zeros come in from the left."""
wrapping_add = _binary(lambda builder, a, b: builder.add(a, b))
wrapping_multiply = _binary(lambda builder, a, b: builder.mul(a, b))


class _SetBits(types.SimpleIteratorType):  # type: ignore[misc]
    """A pointer to the bits that are left, which LLVM turns into a register."""

    def __init__(self) -> None:
        super().__init__("set bits", types.int64)


register_model(_SetBits)(models.OpaqueModel)


def _set_bits(context: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.bitcast(cgutils.alloca_once_value(builder, args[0]), cgutils.voidptr_t)

    return _SetBits()(types.int64), emit


@lower_builtin("iternext", _SetBits)  # type: ignore[untyped-decorator]
@iternext_impl(RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _next_bit(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    cell = builder.bitcast(args[0], _WORD.as_pointer())
    bits = builder.load(cell, typ=_WORD)
    result.set_valid(builder.icmp_signed("!=", bits, _WORD(0)))
    result.yield_(builder.cttz(bits, _ZERO_IS_DEFINED))
    builder.store(builder.and_(bits, builder.sub(bits, _WORD(1))), cell)


set_bits = cast(Callable[[int], Iterator[int]], intrinsic(_set_bits))
"""For a `for` loop: the index of each set bit, the lowest first."""


def signed(bits: int) -> int:
    """The `int64` that has these 64 bits. For Python, not for kernels."""
    return (bits + 2**63) % 2**64 - 2**63


# SplitMix64's constants.
_STRIDE = signed(0x9E3779B97F4A7C15)
_FIRST_MIXER = signed(0xBF58476D1CE4E5B9)
_SECOND_MIXER = signed(0x94D049BB133111EB)


@inline
def scramble(bits: int) -> int:
    """A one-to-one hash of 64 bits."""
    bits = wrapping_multiply(bits ^ shift_right(bits, 30), _FIRST_MIXER)
    bits = wrapping_multiply(bits ^ shift_right(bits, 27), _SECOND_MIXER)
    return bits ^ shift_right(bits, 31)


class HasRng(Protocol):
    """A struct that holds a random stream."""

    rng: int


@inline
def stream_for(seed: int, index: int) -> int:
    """The start of game `index`'s own random stream. Keep it in a struct's `rng` field."""
    return scramble(wrapping_add(scramble(wrapping_add(seed, _STRIDE)), index))


@inline
def random_bits(owner: HasRng) -> int:
    """The next 64 bits of the stream in `owner.rng`."""
    owner.rng = wrapping_add(owner.rng, _STRIDE)
    return scramble(owner.rng)


@inline
def random_below(owner: HasRng, limit: int) -> int:
    """A number from 0 to `limit` - 1, for a limit under 2**23; the bias is under limit / 2**40."""
    return (shift_right(random_bits(owner), 24) * limit) >> 40
