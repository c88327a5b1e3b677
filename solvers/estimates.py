"""Estimates with their 95% intervals. None is ever NaN."""

import math
from collections.abc import Collection
from dataclasses import dataclass

Z95 = 1.959963984540054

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
    from scipy.special import stdtrit

    return float(stdtrit(max(1, int(degrees)), 0.975))


def mean(total: float, squares: float, count: int, bounds: Interval) -> Estimate:
    """A mean with Student's interval, from the sum and the sum of squares, kept within bounds."""
    value = total / count if count else bounds[0]
    if count < 2:
        return Estimate(value, bounds)
    error = t95(count - 1) * math.sqrt(max(0.0, squares - total * value) / (count - 1) / count)
    return Estimate(value, (max(bounds[0], value - error), min(bounds[1], value + error)))


def sample_mean(sample: Collection[float], bounds: Interval) -> Estimate:
    return mean(math.fsum(sample), math.fsum(one * one for one in sample), len(sample), bounds)


def elo(score: float) -> float | None:
    """The lead in rating that this expected score stands for; None if it is unbounded."""
    return 400 * math.log10(score / (1 - score)) if 0 < score < 1 else None
