"""The decorators that compile every game's kernels.

Kernels use `int64` throughout: mixed with it, `uint64` silently turns signed, or float.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import event, types
from numba.core.registry import CPUDispatcher
from numba.extending import intrinsic, register_jitable

from podarki.solvers.cards import rank_of, suit_of
from podarki.solvers.kernels import clock
from podarki.solvers.kernels.cache import KernelCache, folder_for
from podarki.solvers.kernels.linking import LinkOnlyCompiler
from podarki.solvers.kernels.structs import Ints

F = TypeVar("F", bound=Callable[..., Any])


class _CompileListener(event.Listener):  # type: ignore[misc]
    def on_start(self, _: object) -> None:
        clock.begin()

    def on_end(self, _: object) -> None:
        clock.end()


event.register("numba:compile", _CompileListener())

_COMMON = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_INNER = {**_COMMON, "nopython": True, "no_cpython_wrapper": True, "_nrt": False}


class _InnerFunction(CPUDispatcher):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], *, inlined: bool) -> None:
        options = {**_INNER, "forceinline": inlined}
        super().__init__(function, targetoptions=options, pipeline_class=LinkOnlyCompiler)

    def __call__(self, *args: object) -> None:
        # With no wrapper for Python, which saves compile time, the call would crash.
        raise TypeError(f"{self.py_func.__name__} can be called only from a kernel")

    def get_call_template(self, args: Any, keywords: Any) -> Any:
        # Otherwise numba compiles the function again for every constant that it is passed.
        return super().get_call_template([types.unliteral(arg) for arg in args], keywords)


def jit(function: F) -> F:
    """A kernel that Python calls. It is cached on disk and releases the GIL."""
    kernel = numba.njit(**_COMMON)(function)
    if folder := folder_for(Path(function.__code__.co_filename)):
        kernel._cache = KernelCache(function, folder)
    return cast(F, kernel)


def inner(function: F) -> F:
    """A function that only kernels may call. It counts no references, so it cannot allocate."""
    return cast(F, _InnerFunction(function, inlined=False))


def inline(function: F) -> F:
    """Like `inner`, and always folded into its caller."""
    return cast(F, _InnerFunction(function, inlined=True))


# `cards` must load without numba, so its functions are made known to kernels here.
for _plain in (rank_of, suit_of):
    register_jitable(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)(_plain)


def _raised(context: Any, flag: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cell = context.make_array(signature.args[0])(context, builder, args[0]).data
        value = builder.load_atomic(cell, "monotonic", 8, typ=ir.IntType(64))
        return builder.icmp_signed("!=", value, value.type(0))

    return types.boolean(flag), emit


raised = cast(Callable[[Ints], bool], intrinsic(_raised))
"""Whether `Budget.flag` is up. The load is atomic, or it would be hoisted out of the loop."""
