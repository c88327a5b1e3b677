"""A family's rows in training: sums of shared terms, so that rare facts learn from common ones."""

from functools import reduce
from math import prod

import numpy as np

from podarki.solvers.khrest.beam.tables import Axis
from podarki.solvers.learning import Floats


def _basis(axis: Axis) -> Floats:
    """Each value's own term, one that all values share, and for amounts a linear one."""
    terms = [0.7 * np.eye(axis.size), np.ones((axis.size, 1))]
    if axis.ordered:
        terms.append(np.arange(axis.size)[:, None] / 6)
    return np.hstack(terms).astype(np.float32)


def _along_axes(values: Floats, matrices: list[Floats]) -> Floats:
    """Multiply each axis but the last, the units, by its matrix."""
    turned = reduce(lambda so_far, matrix: np.tensordot(so_far, matrix, (0, 1)), matrices, values)
    return np.moveaxis(turned, 0, -1)


class SharedTerms:
    """With `normalised`, a row is as large as a term, however many axes the family has."""

    def __init__(
        self, first: int, axes: tuple[Axis, ...], units: int, normalised: bool = False
    ) -> None:
        self.shape = (*(axis.size for axis in axes), units)
        self.rows = slice(first, first + prod(self.shape[:-1]))
        self._bases = [_basis(axis) for axis in axes]
        if normalised:
            self._bases = [basis / np.sqrt((basis**2).sum(1).mean()) for basis in self._bases]
        self.terms = np.zeros((*(basis.shape[1] for basis in self._bases), units), np.float32)

    def write(self, table: Floats) -> None:
        table[self.rows] = _along_axes(self.terms, self._bases).reshape(-1, self.shape[-1])

    def gradient(self, by_table: Floats) -> Floats:
        by_rows = by_table[self.rows].reshape(self.shape)
        return _along_axes(by_rows, [basis.T for basis in self._bases])
