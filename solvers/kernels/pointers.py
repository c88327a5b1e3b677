"""Calling kernels, and reaching shared memory, by address.

Numba cannot cache mutual recursion, and it optimises a callee again inside each of its callers.
A call through an address has neither fault, so the search can be written as plain functions.
"""

from collections.abc import Callable
from typing import Any, cast

import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

_WORD = ir.IntType(64)


def address_of(kernel: Any, *examples: Any) -> int:
    """Where the code of a `jit` kernel is, compiled for arguments of these examples' types."""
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
