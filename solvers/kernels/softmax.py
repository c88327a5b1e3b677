"""A random choice that favours the better values, alike on every machine."""

from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels.bits import HasRng, random_bits, shift_right
from podarki.solvers.kernels.jit import inline, inner

_STEPS_IN_DOUBLING = 256
_STEP = float(Decimal(2).ln() / _STEPS_IN_DOUBLING)
_POWERS = np.array([float((step * Decimal(_STEP)).exp()) for step in range(_STEPS_IN_DOUBLING)])
_LEAST_TEMPERATURE = 1e-300


@inline
def exp(power: float) -> float:
    """From a table and plain arithmetic, since the system's differs between machines."""
    power = max(-700.0, min(700.0, power))
    steps = int(power * (1 / _STEP))
    rest = power - steps * _STEP
    series = 1 + rest + rest * rest * (1 / 2 + rest * (1 / 6) + rest * rest * (1 / 24))
    doublings = np.int64((steps // _STEPS_IN_DOUBLING + 1023) << 52).view(np.float64)
    return float(series * (_POWERS[steps % _STEPS_IN_DOUBLING] * doublings))


@inner
def soft_choice(owner: HasRng, values: NDArray[Any], count: int, temperature: float) -> int:
    """An index below `count`, with a chance in proportion to exp(its value / temperature)."""
    best, sharpness = values[0], 1 / max(temperature, _LEAST_TEMPERATURE)
    for index in range(count):
        best = max(best, values[index])
    chosen, total = 0, 0.0
    for index in range(count):
        weight = exp((values[index] - best) * sharpness)
        total += weight
        if shift_right(random_bits(owner), 11) * 2.0**-53 * total < weight:
            chosen = index
    return chosen
