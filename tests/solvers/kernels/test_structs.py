import pickle

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels.jit import jit
from podarki.solvers.kernels.structs import Float32, Ints, Struct, Structs, UInt8, array


class Point(Struct):
    size: UInt8
    weight: Float32


class Shape(Struct):
    closed: bool
    count: int
    area: float
    convex: bool
    centre: Point
    grid: NDArray[np.int16] = array(2, 3)
    marks: Ints = array(2)
    corners: Structs[Point] = array(3)


@jit
def grow(shape):
    shape.count += shape.centre.size + shape.corners[2].size + shape.grid[1, 2]
    shape.corners[0] = shape.centre


def test_fields_lie_as_in_c():
    point = np.dtype([("size", "u1"), ("weight", "f4")], align=True)
    plain = [("closed", "?"), ("count", "i8"), ("area", "f8"), ("convex", "?")]
    plain += [("centre", point)]
    arrays = [("grid", "i2", (2, 3)), ("marks", "i8", 2), ("corners", point, 3)]
    assert Shape.layout == np.dtype(plain + arrays, align=True)
    assert Shape.layout.isalignedstruct


def test_python_and_kernels_share_the_fields():
    shapes = Shape.aligned_zeros(2)
    shape = shapes[1]
    shape.count, shape.centre.size, shape.corners[2].size, shape.grid[1, 2] = 1000, 200, 30, 4
    grow(shape)
    assert (shape.count, type(shape.count), shape.corners[0].size) == (1234, int, 200)
    assert shapes["count"].tolist() == [0, 1234]
    assert shapes.ctypes.data % 64 == 0


def test_a_copy_is_a_struct_of_its_own():
    shape = Shape.new()
    shape.count = 1
    copies = shape.copy(), pickle.loads(pickle.dumps(shape))
    shape.count = 2
    assert [copy.count for copy in copies] == [1, 1]
