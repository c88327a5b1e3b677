"""The form of both networks, that of positions and that of flips: one layer of rectified units.

An input is a few amounts, each scaling its own row of weights, and a list of rows to be added.
"""

from math import prod

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels import simd
from podarki.solvers.kernels.jit import inline, inner
from podarki.solvers.kernels.structs import Struct, array
from podarki.solvers.learning import Floats

UNITS = 64
AMOUNTS = 16
PHASES = 24
_MOST_ROWS = 28

OUTPUT_ROW = AMOUNTS
PHASE_ROWS = OUTPUT_ROW + 1
"""One of these is added to the output's row."""


class Features(Struct):
    amounts: Floats = array(AMOUNTS)
    rows: NDArray[np.uint16] = array(_MOST_ROWS)
    count: int
    phase: int


class Layout:
    """Hands out the rows of one network."""

    def __init__(self) -> None:
        self.rows = PHASE_ROWS + PHASES

    def block(self, *sizes: int) -> int:
        """The first row of a new feature, which has a row for each combination of its parts."""
        self.rows += prod(sizes)
        return self.rows - prod(sizes)


@inline
def add_feature(features: Features, row: int) -> None:
    features.rows[features.count] = row
    features.count += 1


@inner
def network_output(weights: Floats, features: Features, units: Floats) -> float:
    """It leaves the hidden layer in `units`."""
    sums = simd.load(weights[features.rows[0]], UNITS)
    for feature in range(1, features.count):
        sums += simd.load(weights[features.rows[feature]], UNITS)
    for row in range(AMOUNTS):
        sums += features.amounts[row] * simd.load(weights[row], UNITS)
    active = simd.maximum(sums, 0)
    simd.store(units, active)
    by_phase = simd.load(weights[PHASE_ROWS + features.phase], UNITS)
    outputs = simd.load(weights[OUTPUT_ROW], UNITS) + by_phase
    output: float = simd.total(active * outputs)
    return output


@inline
def _add_to_row(weights: Floats, row: int, changes: simd.Vector) -> None:
    simd.store(weights[row], simd.load(weights[row], UNITS) + changes)


@inner
def gradient_step(weights: Floats, features: Features, units: Floats, step: float) -> None:
    """Add `step` times the gradient of `network_output`, just run on the same arguments."""
    active, phase = simd.load(units, UNITS), PHASE_ROWS + features.phase
    outputs = simd.load(weights[OUTPUT_ROW], UNITS) + simd.load(weights[phase], UNITS)
    _add_to_row(weights, OUTPUT_ROW, step * active)
    _add_to_row(weights, phase, step * active)
    for unit in range(UNITS):
        units[unit] = np.float32(units[unit] > 0)
    changes = step * outputs * simd.load(units, UNITS)
    for row in range(AMOUNTS):
        _add_to_row(weights, row, changes * features.amounts[row])
    for feature in range(features.count):
        _add_to_row(weights, features.rows[feature], changes)


@inline
def sigmoid(output: float) -> float:
    """A chance. A root rounds alike on every machine, where `exp` need not."""
    return float(0.5 + 0.5 * output / np.sqrt(1.0 + output * output))
