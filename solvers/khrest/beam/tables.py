"""Tables of weights. A fact about a position belongs to a family, and picks one of its rows."""

from math import prod
from typing import NamedTuple


class Axis(NamedTuple):
    size: int
    ordered: bool
    """Whether neighbouring values are alike, so that training may share what it learns."""


def amount(size: int) -> Axis:
    return Axis(size, True)


def kind(size: int) -> Axis:
    return Axis(size, False)


Family = tuple[int, int, int, int]
"""Its first row, and the strides of its first three axes."""


class WeightTable:
    def __init__(self, rows: int = 0) -> None:
        self.rows = rows
        self.families: list[tuple[int, tuple[Axis, ...]]] = []
        """Each one's first row and axes."""

    def family(self, *axes: Axis) -> Family:
        sizes, first = [axis.size for axis in axes], self.rows
        self.rows += prod(sizes)
        self.families.append((first, axes))
        return first, prod(sizes[1:]), prod(sizes[2:]), prod(sizes[3:])
