"""The jit decorators, bit tricks and random streams that every game's kernels share.

Kernels use `int64` throughout: mixed with it, `uint64` silently turns signed, or float.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import event, types
from numba.core.registry import CPUDispatcher
from numba.extending import intrinsic
from numpy.typing import NDArray

from podarki.solvers import compiling
from podarki.solvers.kernel_cache import folder_for

F = TypeVar("F", bound=Callable[..., Any])

Struct = Any
"""One element of a structured array. It is passed as a bare pointer, far cheaper than arrays."""

Ints = NDArray[np.int64]


class _CompileListener(event.Listener):  # type: ignore[misc]
    def on_start(self, _: object) -> None:
        compiling.begin()

    def on_end(self, _: object) -> None:
        compiling.end()


event.register("numba:compile", _CompileListener())

_COMMON = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_INNER = {**_COMMON, "nopython": True, "no_cpython_wrapper": True, "_nrt": False}


class _InnerFunction(CPUDispatcher):  # type: ignore[misc]
    def __call__(self, *args: object) -> None:
        # With no wrapper for Python, which saves compile time, the call would crash.
        raise TypeError(f"{self.py_func.__name__} can be called only from a kernel")

    def get_call_template(self, args: Any, keywords: Any) -> Any:
        # Otherwise numba compiles the function again for every constant that it is passed.
        return super().get_call_template([types.unliteral(arg) for arg in args], keywords)


def jit(function: F) -> F:
    """A kernel that Python calls. It is cached on disk and releases the GIL."""
    folder = folder_for(Path(function.__code__.co_filename))
    theirs = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder or "")
    try:
        return cast(F, numba.njit(cache=folder is not None, **_COMMON)(function))
    finally:
        numba.config.CACHE_DIR = theirs


def inner(function: F) -> F:
    """A function that only kernels may call. It counts no references, so it cannot allocate."""
    return cast(F, _InnerFunction(function, targetoptions={**_INNER, "forceinline": False}))


def inline(function: F) -> F:
    """Like `inner`, and always folded into its caller."""
    return cast(F, _InnerFunction(function, targetoptions={**_INNER, "forceinline": True}))


def new_struct(layout: np.dtype[np.void]) -> Struct:
    """A zeroed struct that Python can pass to a kernel, and index by field name."""
    return np.zeros(1, layout)[0]


def _unary(emit: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    def typer(context: Any, a: Any) -> Any:
        return types.int64(types.int64), lambda _, builder, __, args: emit(builder, *args)

    return cast(Callable[[int], int], intrinsic(typer))


def _binary(emit: Callable[[Any, Any, Any], Any]) -> Callable[[int, int], int]:
    def typer(context: Any, a: Any, b: Any) -> Any:
        signature = types.int64(types.int64, types.int64)
        return signature, lambda _, builder, __, args: emit(builder, *args)

    return cast(Callable[[int, int], int], intrinsic(typer))


_ZERO_IS_DEFINED = ir.Constant(ir.IntType(1), 0)

popcount = _unary(lambda builder, bits: builder.ctpop(bits))
lowest_bit = _unary(lambda builder, bits: builder.cttz(bits, _ZERO_IS_DEFINED))
"""The index of the lowest set bit, or 64."""
leading_zeros = _unary(lambda builder, bits: builder.ctlz(bits, _ZERO_IS_DEFINED))
shift_right = _binary(lambda builder, bits, places: builder.lshr(bits, places))
"""The logical shift: zeros come in from the left."""
wrapping_add = _binary(lambda builder, a, b: builder.add(a, b))
wrapping_multiply = _binary(lambda builder, a, b: builder.mul(a, b))


def _raised(context: Any, flag: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cell = context.make_array(signature.args[0])(context, builder, args[0]).data
        value = builder.load_atomic(cell, "monotonic", 8, typ=ir.IntType(64))
        return builder.icmp_signed("!=", value, value.type(0))

    return types.boolean(flag), emit


raised = cast(Callable[[Ints], bool], intrinsic(_raised))
"""Whether `Budget.flag` is up. The load is atomic, or it would be hoisted out of the loop."""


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


@inline
def stream_for(seed: int, index: int) -> int:
    """The start of game `index`'s own random stream. Keep it in a struct's `luck` field."""
    return scramble(wrapping_add(scramble(wrapping_add(seed, _STRIDE)), index))


@inline
def random_bits(owner: Struct) -> int:
    """The next 64 bits of the stream in `owner.luck`."""
    owner.luck = wrapping_add(owner.luck, _STRIDE)
    return scramble(owner.luck)


@inline
def random_below(owner: Struct, limit: int) -> int:
    """A number from 0 to `limit` - 1, for a limit under 2**23; the bias is under limit / 2**40."""
    return (shift_right(random_bits(owner), 24) * limit) >> 40
