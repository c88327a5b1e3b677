import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from podarki.solvers.kernels import simd
from podarki.solvers.kernels.jit import inline, jit
from podarki.solvers.kernels.simd import in_pairs, multiply_pair, narrow

LANES = 16
SEEDS = st.integers(0, 2**32)


@jit
def mixed(a, b, out):
    x, y = simd.load(a, LANES), simd.load(b, LANES)
    tripled = (x - y) * 3
    simd.store(out, simd.maximum(tripled + x, y))


@jit
def whole_total(row):
    return simd.total(simd.widen(simd.load(row, LANES)))


@jit
def float_total(row):
    return simd.total(simd.load(row, LANES))


@pytest.mark.parametrize("dtype", [np.int16, np.float32])
@given(seed=SEEDS)
def test_lanes_act_as_numpy_does(dtype, seed):
    a, b, out = np.random.default_rng(seed).normal(0, 500, (3, LANES)).astype(dtype)
    mixed(a, b, out)
    assert out.tolist() == np.maximum((a - b) * dtype(3) + a, b).tolist()


@given(SEEDS)
def test_totals_keep_their_order(seed):
    row = np.random.default_rng(seed).uniform(-30_000, 30_000, LANES).astype(np.float32)
    assert whole_total(row.astype(np.int16)) == sum(row.astype(np.int16).tolist())
    halves = row
    while len(halves) > 1:
        halves = np.add(*np.split(halves, 2))
    assert float_total(row) == halves[0]


def formula(a, b, number):
    return (a + b * 3 - number ^ a << (b & 7) | 5 >> (a & 3)) + (a > b) + (a < number) + (a == b)


compiled_formula = inline(formula)


@jit
def on_fours(first, second, number, result):
    a, b = simd.load(first, 4), simd.four(second[0], second[1], second[2], second[3])
    simd.store(result, simd.where(a & 1, compiled_formula(a, b, number), number))
    return simd.total(a), simd.first(b)


@jit
def times_matrix(row, matrix, result):
    sums = multiply_pair(row, 0, simd.load(matrix[0], 64))
    sums += multiply_pair(row, 1, simd.load(matrix[1], 64))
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
