"""The decorators that compile every game's kernels, and how kernels reach each other by address.

Kernels use `int64` throughout: mixed with it, `uint64` silently turns signed, or float. Nothing
here touches the user's own numba functions.
"""

import contextlib
import hashlib
import os
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite
import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.caching import NullCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, CompileResult
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from numba.extending import intrinsic, register_jitable

from podarki.solvers.cards import rank_of, suit_of
from podarki.solvers.kernels import clock
from podarki.solvers.kernels.cache import folder_for, read_entry, write_entry
from podarki.solvers.kernels.structs import Ints

F = TypeVar("F", bound=Callable[..., Any])

_COMMON = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_INNER = {**_COMMON, "nopython": True, "no_cpython_wrapper": True, "_nrt": False}
_WORD = ir.IntType(64)


class _ClockedCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        with clock.compiling():
            return super().compile_extra(function)


class _NoMachineCode:
    def set_env(self, name: str, environment: object) -> None:
        """There is no loaded code to give it to, and an inner function reads none."""


class _LinkOnlyLibrary(JITCodeLibrary):  # type: ignore[misc]
    codegen = _NoMachineCode()

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class _LinkOnlyCompiler(Compiler):  # type: ignore[misc]
    """Compiles an inner function only as far as its callers need it.

    Numba optimises every function and turns it into machine code, and then does both again inside
    each caller. Leaving both to the outermost kernel halves the time of compiling.
    """

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _LinkOnlyLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class KernelCache(NullCache):  # type: ignore[misc]
    """One kernel's entries, in the form that numba's dispatcher asks for them."""

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        self._function, self._folder = function, folder

    def _entry(self, signature: Any, codegen: Any) -> Path:
        # A home folder may be shared by other processors, and by other installations.
        makers = codegen.magic_tuple(), numba.__version__, llvmlite.__version__, sys.version
        place = self._function.__module__, self._function.__code__.co_firstlineno
        key = hashlib.sha256(repr((place, signature, makers)).encode()).hexdigest()[:20]
        return self._folder / f"{self._function.__name__}-{key}"

    @property
    def writable(self) -> bool:
        return os.access(self._folder, os.W_OK)

    def holds(self, signature: Any, context: Any) -> bool:
        return self._entry(signature, context.codegen()).is_file()

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Compiled code needs only the runtime. Numba's own cache loads the whole compiler first.
        rtsys.initialize(context)
        with contextlib.suppress(Exception):
            if payload := read_entry(self._entry(signature, context.codegen())):
                return CompileResult._rebuild(context, *pickle.loads(payload))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:
            raise TypeError(f"{self._function.__name__} holds an address: pass its large arrays")
        write_entry(self._entry(signature, compiled.codegen), dumps(compiled._reduce()))


class _InnerFunction(CPUDispatcher):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], *, inlined: bool) -> None:
        options = {**_INNER, "forceinline": inlined}
        super().__init__(function, targetoptions=options, pipeline_class=_LinkOnlyCompiler)

    def __call__(self, *args: object) -> None:
        # With no wrapper for Python, which saves compile time, the call would crash.
        raise TypeError(f"{self.py_func.__name__} can be called only from a kernel")

    def get_call_template(self, args: Any, keywords: Any) -> Any:
        # Otherwise numba compiles the function again for every constant that it is passed.
        kinds = [types.unliteral(arg) for arg in args]
        template, signature, kinds, keywords = super().get_call_template(kinds, keywords)
        # Shown the other overloads, numba warns of any struct that begins as another one does.
        template.cases = [self.overloads[tuple(kinds)].signature]
        return template, signature, kinds, keywords


def jit(function: F) -> F:
    """A kernel that Python calls. It is cached on disk and releases the GIL."""
    kernel = numba.njit(**_COMMON, pipeline_class=_ClockedCompiler)(function)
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
        value = builder.load_atomic(cell, "monotonic", 8, typ=_WORD)
        return builder.icmp_signed("!=", value, value.type(0))

    return types.boolean(flag), emit


raised = cast(Callable[[Ints], bool], intrinsic(_raised))
"""Whether `Budget.flag` is up. The load is atomic, or it would be hoisted out of the loop."""


def address_of(kernel: Any, *examples: Any) -> int:
    """Where the code of a `jit` kernel is, compiled for arguments of these examples' types.

    Numba cannot cache mutual recursion, and it optimises a callee again inside each of its callers.
    A `call` through an address has neither fault, so a search can be written as plain functions.
    """
    signature = tuple(numba.typeof(example) for example in examples)
    kernel.compile(signature)
    compiled = kernel.overloads[signature]
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def _call(context: Any, address: Any, arguments: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kinds = list(signature.args[1])
        shape = context.call_conv.get_function_type(types.float64, kinds)
        kernel = builder.inttoptr(args[0], shape.as_pointer())
        values = cgutils.unpack_tuple(builder, args[1])
        convention = context.call_conv
        status, result = convention.call_function(builder, kernel, types.float64, kinds, values)
        if context.enable_boundscheck:  # Otherwise the callee raises nothing.
            with cgutils.if_unlikely(builder, status.is_error):
                convention.return_status_propagate(builder, status)
        return result

    return types.float64(types.int64, types.unliteral(arguments)), emit


def _peek(context: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cell = builder.inttoptr(args[0], _WORD.as_pointer())
        return builder.load_atomic(cell, "monotonic", 8, typ=_WORD)

    return types.int64(types.int64), emit


def _poke(context: Any, address: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store_atomic(args[1], builder.inttoptr(args[0], _WORD.as_pointer()), "monotonic", 8)
        return context.get_dummy_value()

    return types.none(types.int64, types.int64), emit


call = cast(Callable[[int, tuple[Any, ...]], float], intrinsic(_call))
"""Call a kernel that returns a float. The arguments must have the types it was compiled for."""
peek = cast(Callable[[int], int], intrinsic(_peek))
"""Read the 64 bits at an address, which another thread may be writing."""
poke = cast(Callable[[int, int], None], intrinsic(_poke))
