"""Sums and differences of estimates, and ratings."""

import math

from podarki.solvers.estimates import Estimate, elo


def added(first: Estimate, second: Estimate) -> Estimate:
    """The sum of independent estimates. Each end comes from their own ends, as Newcombe's does."""
    value = first.value + second.value
    below, above = (
        math.hypot(first.interval[end] - first.value, second.interval[end] - second.value)
        for end in (0, 1)
    )
    return Estimate(value, (value - below, value + above))


def scaled(estimate: Estimate, factor: float) -> Estimate:
    low, high = sorted(end * factor for end in estimate.interval)
    return Estimate(estimate.value * factor, (low, high))


def difference(first: Estimate, second: Estimate) -> Estimate:
    """If the two rise and fall together, as on the same deals, the interval is a little wide."""
    return added(first, scaled(second, -1))


def rating(score: Estimate) -> Estimate:
    """The lead in Elo that a score stands for. A score of 0 or 1 gives an infinite one."""

    def lead(share: float) -> float:
        bounded = elo(share)
        return math.copysign(math.inf, share - 0.5) if bounded is None else bounded

    return Estimate(lead(score.value), (lead(score.interval[0]), lead(score.interval[1])))


def finite_ends(estimate: Estimate) -> list[float | None]:
    """The interval for JSON, where an infinite end is null."""
    return [end if math.isfinite(end) else None for end in estimate.interval]
