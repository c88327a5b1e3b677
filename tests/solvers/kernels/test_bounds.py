"""CI's pass with NUMBA_BOUNDSCHECK=1 must reach every kind of index."""

import os
import subprocess
import sys

import numpy as np

from podarki.solvers.kernels.jit import address_of, call, inline, inner, jit
from podarki.solvers.kernels.structs import Ints, Struct, Structs, array


class Cell(Struct):
    value: int


class Box(Struct):
    cells: Structs[Cell] = array(2)
    values: Ints = array(2)
    padding: Ints = array(2)  # What an unchecked index reads.


@inner
def read_inner(box, index):
    return box.values[index]


@inline
def read_inline(box, index):
    return box.values[index]


@jit
def read_far(box, index):
    return float(box.values[index])


@jit
def read(way, box, values, address, index):
    if way == 0:
        return values[index]
    if way == 1:
        return box.values[index]
    if way == 2:
        return box.cells[index].value
    if way == 3:
        return read_inner(box, index)
    if way == 4:
        return read_inline(box, index)
    return call(address, (box, index))


def is_caught(way, index):
    box = Box.new()
    try:
        read(way, box, np.zeros(4, np.int64)[:2], address_of(read_far, box, 0), index)
    except IndexError:
        return True
    return False


def caught_with(switch):
    script = (
        f"from {__name__} import *; print([[is_caught(w, i) for w in range(6)] for i in (1, 2)])"
    )
    environment = {**os.environ, "NUMBA_BOUNDSCHECK": switch}
    return subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)


def test_the_switch_checks_arrays_fields_and_every_kind_of_callee():
    assert caught_with("0") == f"{[[False] * 6, [False] * 6]}\n"
    assert caught_with("1") == f"{[[False] * 6, [True] * 6]}\n"
