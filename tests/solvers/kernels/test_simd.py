import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from podarki.solvers.kernels import simd
from podarki.solvers.kernels.jit import jit

LANES = 16
SEEDS = st.integers(0, 2**32)


@jit
def mixed(a, b, out):
    x, y = simd.load(a, LANES), simd.load(b, LANES)
    tripled = simd.multiply(simd.subtract(x, y), simd.broadcast(3, x))
    simd.store(out, simd.maximum(simd.add(tripled, x), y))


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
