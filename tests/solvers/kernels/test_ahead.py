"""Compiling ahead on several cores."""

import importlib
import os
import sys

import numba
import numpy as np
import pytest

from podarki.solvers.kernels import clock
from podarki.solvers.kernels.ahead import compile_ahead

KERNELS = """
import numpy as np
from numpy.typing import NDArray
from podarki.solvers.kernels.jit import inner, jit
from podarki.solvers.kernels.structs import Struct, Structs

class Counter(Struct):
    count: int

@inner
def twice(number: int) -> int:
    return 2 * number

@jit
def add(counter: Counter, steps: NDArray[np.uint8]) -> int:
    return counter.count + twice(steps[0])

@jit
def scale(counters: Structs[Counter], factor: float, negate: bool) -> float:
    return counters[0].count * (-factor if negate else factor)
"""


@pytest.fixture
def kernels(tmp_path, monkeypatch):
    (tmp_path / "some_kernels.py").write_text(KERNELS)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("PODARKI_CACHE", str(tmp_path / "cache"))
    yield importlib.import_module("some_kernels")
    del sys.modules["some_kernels"]


@pytest.mark.parametrize(("jobs", "compiled_here"), [(1, 2), (2, 1)])
def test_kernels_are_shared_out_and_compiled_once(kernels, jobs, compiled_here):
    both, shares = [kernels.add, kernels.scale], []
    compile_ahead(both, jobs, shares.append)
    assert (shares == sorted(shares), shares[0] < 1, shares[-1]) == (True, True, 1)

    counters = kernels.Counter.zeros(1)
    counters[0].count = 3
    assert kernels.add(counters[0], np.array([2], np.uint8)) == 7
    assert kernels.scale(counters, 0.5, True) == -1.5
    assert sum(sum(kernel.stats.cache_misses.values()) for kernel in both) == compiled_here

    fresh = importlib.reload(kernels)
    compile_ahead([fresh.add, fresh.scale], jobs, pytest.fail)


def test_a_worker_that_cannot_start_costs_only_time(kernels, monkeypatch):
    monkeypatch.setattr(sys, "executable", "/no/such/python")
    compile_ahead([kernels.add, kernels.scale], 2, lambda share: None)
    assert kernels.scale(kernels.Counter.zeros(1), 2.0, False) == 0


def test_a_users_own_kernel_is_left_alone(kernels, monkeypatch):
    notices = []
    monkeypatch.setattr(clock, "listeners", [lambda: notices.append("compiling")])
    kernels.scale(kernels.Counter.zeros(1), 2.0, False)
    assert notices == ["compiling"]
    assert numba.njit(lambda row: np.dot(row, row))(np.ones(3)) == 3
    assert notices == ["compiling"]
