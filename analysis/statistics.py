"""Estimates from games: mean scores, their sums and differences, and means over duplicate groups.

The games of a duplicate group share their luck. So only groups are independent, and every interval
of duplicate play is over groups.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from podarki.analysis.tally import Histogram, Tally
from podarki.solvers import estimates
from podarki.solvers.estimates import Estimate, Interval, share

Scores = Mapping[float, int]
"""How many groups gave the first player each mean score, from 0 to 1."""

Floats = NDArray[np.float64]
ELO_PER_LOGIT = 400 / math.log(10)
_MOST_STEPS, _TOLERANCE = 500, 1e-10
_SCORES = "group-scores"
# Any score of up to eight seats, each with up to eight winners, is a whole number of these.
_SCORE_PARTS = 840 * 840


def effective_games(total: float, squares: float, games: int) -> int:
    """As many games as would give wins and losses alone the variance of this mean score."""
    mean = min(1.0, max(0.0, total / games))
    spread = max(0.0, squares - total * total / games)
    # One more game's worth on both sides keeps the ratio sound where either is nought.
    return max(1, round(games * (games * mean * (1 - mean) + 1) / (spread + 1)))


def mean_score(total: float, squares: float, games: int) -> Estimate:
    """The mean and its interval, from the sum of the scores and the sum of their squares.

    It is Wilson's interval for the `effective_games`. Unlike the normal interval, it keeps a width
    when every game ends alike.
    """
    if games == 0:
        return Estimate(0.5, (0.0, 1.0))
    mean, effective = min(1.0, max(0.0, total / games)), effective_games(total, squares, games)
    return Estimate(mean, share(mean * effective, effective).interval)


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


def logistic_fit(
    design: Floats, games: Floats, wins: Floats, prior: Floats | float
) -> tuple[Floats, Floats, Floats]:
    """Logistic regression with Firth's penalty, which keeps it finite after a clean sweep.

    `prior` is added to the information. Gives the logits, its inverse, and each row's leverage.
    """
    from scipy.special import expit

    logits = np.zeros(design.shape[1])
    for _ in range(_MOST_STEPS):
        chances = expit(design @ logits)
        weights = games * chances * (1 - chances)
        inverse_information = np.linalg.inv((design.T * weights) @ design + prior)
        leverages = weights * ((design @ inverse_information) * design).sum(axis=1)
        residuals = wins + leverages / 2 - (games + leverages) * chances
        step = inverse_information @ design.T @ residuals
        # Damped, since the penalty can double the curvature that Fisher's scoring counts on.
        logits += step / max(1.5, np.abs(step).max())
        if np.abs(step).max() < _TOLERANCE:
            break
    return logits, inverse_information, leverages


def as_fields(name: str, estimate: Estimate, interval: str = "interval") -> dict[str, Any]:
    """Its value and its interval under these keys, for JSON, where an infinite end is null."""
    ends = [end if math.isfinite(end) else None for end in estimate.interval]
    return {name: estimate.value, interval: ends}


def observe_scores(tally: Tally, scores: NDArray[Any], group_size: int) -> None:
    """Count whole groups, from the first player's score in each game."""
    means = scores.reshape(-1, group_size).mean(axis=1)
    tally.observe(_SCORES, np.rint(means * _SCORE_PARTS).astype(np.int64))


def group_scores(tally: Tally) -> Scores:
    """Empty, unless the games were played in duplicate."""
    histogram = tally.histograms.get(_SCORES, Histogram())
    return {parts / _SCORE_PARTS: groups for parts, groups in sorted(histogram.items())}


def sums_of(scores: Scores) -> tuple[float, float, int]:
    """The sum, the sum of squares and the count."""
    total, squares = (sum(score**power * n for score, n in scores.items()) for power in (1, 2))
    return total, squares, sum(scores.values())


def duplicate_score(tally: Tally) -> Estimate:
    """The first player's."""
    return mean_score(*sums_of(group_scores(tally)))


def measure_by_group(tally: Tally, name: str, values: ArrayLike, sizes: NDArray[Any]) -> None:
    """Add whole numbers for `mean_of`. `sizes` says how many of them each group has."""
    sizes = sizes.astype(np.int64)
    totals = np.add.reduceat(np.asarray(values, np.int64), np.cumsum(sizes) - sizes)
    tally.measure(f"group:{name}", totals)
    tally.measure(f"group:{name}:size", sizes)
    tally.count(f"group:{name}:products", totals * sizes)


def is_grouped(tally: Tally, name: str) -> bool:
    return tally.counts[f"group:{name}:count"] > 0


def _sums(tally: Tally, name: str, scale: int) -> tuple[float, float, int]:
    """As of groups of equal size with the same variance: the delta method for a ratio."""
    counts, key = tally.counts, f"group:{name}"
    groups, total, size = counts[f"{key}:count"], counts[f"{key}:sum"], counts[f"{key}:size:sum"]
    residuals = (
        size**2 * counts[f"{key}:squares"]
        - 2 * size * total * counts[f"{key}:products"]
        + total**2 * counts[f"{key}:size:squares"]
    )
    mean, spread = total / (size * scale), residuals * groups**2 / (size**4 * scale**2)
    return groups * mean, spread + groups * mean**2, groups


def mean_of(tally: Tally, name: str, bounds: Interval) -> Estimate:
    """Over the groups if it was measured by them, and otherwise from its histogram."""
    if is_grouped(tally, name):
        return estimates.mean(*_sums(tally, name, 1), bounds)
    return tally.histograms[name].mean(bounds)


def group_share(tally: Tally, name: str, whole: int = 1) -> Estimate:
    """The mean of values from 0 to `whole`, as a share of it."""
    return mean_score(*_sums(tally, name, whole))
