"""Products of vectors and matrices in 16-bit whole numbers, which x86 makes two terms at a time."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numpy.typing import NDArray

from podarki.solvers.kernels.simd import Vector, VectorType, _intrinsic, _shuffle

_WORD = ir.IntType(32)
_INSTRUCTIONS = (
    ("+avx512bw", 32, "llvm.x86.avx512.pmaddw.d.512"),
    ("+avx2", 16, "llvm.x86.avx2.pmadd.wd"),
    ("+sse2", 8, "llvm.x86.sse2.pmadd.wd"),
)


def in_pairs(matrix: NDArray[Any]) -> NDArray[Any]:
    """Each two rows as one, with their elements taking turns, as `multiply_pair` wants them."""
    rows, columns = matrix.shape
    return matrix.reshape(rows // 2, 2, columns).transpose(0, 2, 1).reshape(rows // 2, 2 * columns)


def _add_pairs(builder: Any, inputs: Any, weights: Any, features: list[str]) -> Any:
    """LLVM finds x86's instruction by itself only where no operand is used twice."""
    lanes = inputs.type.count
    for feature, width, name in _INSTRUCTIONS:
        if feature in features and lanes == width:
            shape = ir.FunctionType(ir.VectorType(_WORD, lanes // 2), [inputs.type] * 2)
            instruction = cgutils.get_or_insert_function(builder.module, shape, name)
            return builder.call(instruction, [inputs, weights])
        if feature in features and lanes > width:
            halves = list(range(lanes // 2)), list(range(lanes // 2, lanes))
            parts = ([_shuffle(builder, row, half) for row in (inputs, weights)] for half in halves)
            low, high = (_add_pairs(builder, some, their, features) for some, their in parts)
            order = ir.VectorType(_WORD, lanes // 2)(list(range(lanes // 2)))
            return builder.shuffle_vector(low, high, order)
    wide = ir.VectorType(_WORD, lanes)
    products = builder.mul(builder.sext(inputs, wide), builder.sext(weights, wide))
    even, odd = (list(range(start, lanes, 2)) for start in (0, 1))
    return builder.add(_shuffle(builder, products, even), _shuffle(builder, products, odd))


def _multiply_pair(context: Any, row: Any, pair: Any, weights: Any) -> Any:
    sums = VectorType(types.int32, weights.lanes // 2)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(row)(context, builder, args[0]).data
        words = builder.bitcast(data, _WORD.as_pointer())
        both = builder.load(builder.gep(words, [args[1]], source_etype=_WORD), align=2, typ=_WORD)
        first = builder.insert_element(sums.vector(None), both, _WORD(0))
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
