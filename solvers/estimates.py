"""Estimates with their 95% intervals. None is ever NaN."""

import math
from dataclasses import dataclass
from functools import cache

Z95 = 1.959963984540054
# From here on the series for Student's quantile is right to nine digits.
_SERIES_DEGREES = 100

Interval = tuple[float, float]


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: Interval

    @property
    def half_width(self) -> float:
        return (self.interval[1] - self.interval[0]) / 2


def _wilson_ends(successes: float, games: int) -> Interval:
    centre = successes + Z95**2 / 2
    spread = Z95 * math.sqrt(max(0.0, successes * (games - successes)) / games + Z95**2 / 4)
    low = 0.0 if successes <= 0 else (centre - spread) / (games + Z95**2)
    high = 1.0 if successes >= games else (centre + spread) / (games + Z95**2)
    return low, high


def share(successes: float, games: int, undecided: int = 0) -> Estimate:
    """A share with its Wilson interval. Undecided games count against both ends."""
    if games == 0:
        return Estimate(0.0, (0.0, 1.0))
    low, high = _wilson_ends(successes, games)[0], _wilson_ends(successes + undecided, games)[1]
    return Estimate(successes / games, (low, high))


def t95(degrees: float) -> float:
    """Student's quantile for a two-sided 95% interval. Fractional degrees are rounded down."""
    if degrees < _SERIES_DEGREES:
        return _t95_by_bisection(max(1, int(degrees)))
    z = Z95
    cornish_fisher = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return sum(term / degrees**power for power, term in enumerate(cornish_fisher))


@cache
def _t95_by_bisection(degrees: int) -> float:
    low, high = Z95, 13.0
    while high - low > 1e-12:
        middle = (low + high) / 2
        low, high = (middle, high) if _t_coverage(middle, degrees) < 0.95 else (low, middle)
    return high


def _t_coverage(t: float, degrees: int) -> float:
    """The chance of |T| < t, which for whole degrees is a finite sum."""
    angle, odd = math.atan(t / math.sqrt(degrees)), degrees % 2
    total, term = 0.0, math.cos(angle) ** odd
    for power in range(odd, degrees - 1, 2):
        total += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    return (angle + math.sin(angle) * total) * 2 / math.pi if odd else math.sin(angle) * total


def mean(total: float, squares: float, count: int, bounds: Interval) -> Estimate:
    """A mean with Student's interval, from the sum and the sum of squares, kept within bounds."""
    value = total / count if count else bounds[0]
    if count < 2:
        return Estimate(value, bounds)
    error = t95(count - 1) * math.sqrt(max(0.0, squares - total * value) / (count - 1) / count)
    return Estimate(value, (max(bounds[0], value - error), min(bounds[1], value + error)))


def elo(score: float) -> float | None:
    """The lead in rating that this expected score stands for; None if it is unbounded."""
    return 400 * math.log10(score / (1 - score)) if 0 < score < 1 else None
