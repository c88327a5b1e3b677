"""Estimates from duplicate play. The games of a group share their luck, so only groups are
independent, and every interval is over groups.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from podarki.analysis.inference.scores import mean_score
from podarki.analysis.tally import Histogram, Tally
from podarki.solvers import estimates
from podarki.solvers.estimates import Estimate, Interval

Scores = Mapping[float, int]
"""How many groups gave the first player each mean score, from 0 to 1."""

_SCORES = "group-scores"
# Any score of up to eight seats, each with up to eight winners, is a whole number of these.
_SCORE_PARTS = 840 * 840


def observe_scores(tally: Tally, scores: NDArray[Any], group_size: int) -> None:
    """Count whole groups, from the first player's score in each game."""
    means = scores.reshape(-1, group_size).mean(axis=1)
    tally.observe(_SCORES, np.rint(means * _SCORE_PARTS).astype(np.int64))


def group_scores(tally: Tally) -> Scores:
    """Empty, unless the games were played in duplicate."""
    histogram = tally.histograms.get(_SCORES, Histogram())
    return {parts / _SCORE_PARTS: groups for parts, groups in sorted(histogram.items())}


def is_duplicate(tally: Tally) -> bool:
    return bool(tally.histograms.get(_SCORES))


def sums_of(scores: Scores) -> tuple[float, float, int]:
    """The sum, the sum of squares and the count."""
    total, squares = (sum(score**power * n for score, n in scores.items()) for power in (1, 2))
    return total, squares, sum(scores.values())


def measure_by_group(tally: Tally, name: str, values: ArrayLike, sizes: NDArray[Any]) -> None:
    """Add whole numbers for `group_mean`. `sizes` says how many of them each group has."""
    sizes = sizes.astype(np.int64)
    totals = np.add.reduceat(np.asarray(values, np.int64), np.cumsum(sizes) - sizes)
    tally.measure(f"group:{name}", totals)
    tally.measure(f"group:{name}:size", sizes)
    tally.count(f"group:{name}:products", totals * sizes)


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


def group_mean(tally: Tally, name: str, bounds: Interval) -> Estimate:
    return estimates.mean(*_sums(tally, name, 1), bounds)


def group_share(tally: Tally, name: str, whole: int = 1) -> Estimate:
    """The mean of values from 0 to `whole`, as a share of it."""
    return mean_score(*_sums(tally, name, whole))
