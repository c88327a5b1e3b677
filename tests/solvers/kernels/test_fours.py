"""Vectors of four, and the fixed-point products, against numpy."""

import numpy as np
from hypothesis import given
from hypothesis.extra.numpy import arrays

from podarki.solvers.kernels import fours, simd
from podarki.solvers.kernels.jit import inline, jit
from podarki.solvers.kernels.simd import in_pairs, multiply_pair, narrow


def formula(a, b, number):
    return (a + b * 3 - number ^ a << (b & 7) | 5 >> (a & 3)) + (a > b) + (a < number) + (a == b)


compiled_formula = inline(formula)


@jit
def on_fours(first, second, number, result):
    a, b = fours.load(first), fours.of(second[0], second[1], second[2], second[3])
    fours.store(result, fours.where(a & 1, compiled_formula(a, b, number), number))
    return fours.total(a), fours.first(b)


@jit
def times_matrix(row, matrix, result):
    sums = multiply_pair(row, 0, simd.load(matrix[0], 64))
    sums = simd.add(sums, multiply_pair(row, 1, simd.load(matrix[1], 64)))
    simd.store(result, narrow(sums, 8))


@given(arrays(np.int32, (2, 4), elements={"min_value": -9, "max_value": 9}))
def test_fours_work_as_arrays_do(rows):
    (a, b), result = rows, np.zeros(4, np.int32)
    assert on_fours(a, b, 2, result) == (a.sum(), b[0])
    assert result.tolist() == np.where(a & 1, formula(a, b, 2), 2).tolist()


@given(arrays(np.int16, (4, 33), elements={"min_value": -1000, "max_value": 1000}))
def test_a_row_times_a_matrix(numbers):
    row, matrix, result = numbers[:, 0].copy(), numbers[:, 1:], np.zeros(32, np.int16)
    times_matrix(row, np.ascontiguousarray(in_pairs(matrix)), result)
    assert result.tolist() == (row.astype(int) @ matrix >> 8).tolist()
