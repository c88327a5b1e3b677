"""The difference between two runs, game by game where they share their deals."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from podarki.analysis.statistics import difference, mean_score
from podarki.analysis.store import Run, Store
from podarki.solvers import estimates
from podarki.solvers.estimates import Estimate
from podarki.solvers.records import InvalidError

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Comparison:
    measure: str
    """`score` or `length`."""
    first: Estimate
    second: Estimate
    difference: Estimate
    """The first less the second."""
    paired: bool
    samples: tuple[int, int]
    """How many games of each run count, or groups of a duplicate one."""
    left_out: tuple[int, int]
    """And how many do not: those with no length, and those with no pair."""


def compare(store: Store, first: Run, second: Run) -> Comparison:
    """They are paired if they share at least half of the deals of the smaller run."""
    if first.experiment.game != second.experiment.game:
        raise InvalidError("compare-games", first=first.entry.name, second=second.entry.name)
    (our_luck, ours), (their_luck, theirs) = _groups(store, first), _groups(store, second)
    sizes, measure = (len(ours), len(theirs)), first.experiment.compared_by
    shared, our_places, their_places = np.intersect1d(our_luck, their_luck, return_indices=True)
    paired = 2 * len(shared) >= min(sizes)
    if paired:
        ours, theirs = ours[our_places], theirs[their_places]
        both = ~np.isnan(ours + theirs)
        ours, theirs = ours[both], theirs[both]
    else:
        ours, theirs = ours[~np.isnan(ours)], theirs[~np.isnan(theirs)]
    if not (len(ours) and len(theirs)):
        raise InvalidError("compare-no-wins")
    is_score = measure == "score"
    means = _mean(ours, is_score), _mean(theirs, is_score)
    gap = paired_difference(ours, theirs, is_score) if paired else difference(*means)
    left_out = sizes[0] - len(ours), sizes[1] - len(theirs)
    return Comparison(measure, *means, gap, paired, (len(ours), len(theirs)), left_out)


def paired_difference(first: Floats, second: Floats, is_score: bool) -> Estimate:
    """Student's interval. Scores lie between 0 and 1."""
    gaps = first - second
    total, squares = float(gaps.sum()), float(gaps @ gaps)
    # As Bonett and Price do, allow for one more pair that differs each way: otherwise the interval
    # is too narrow when few pairs differ.
    if is_score or np.ptp(gaps) == 0:
        squares += 2
    most = 1 if is_score else math.inf
    return estimates.mean(total, squares, len(gaps), (-most, most))


def _mean(values: Floats, is_score: bool) -> Estimate:
    sums = float(values.sum()), float(values @ values), len(values)
    return mean_score(*sums) if is_score else estimates.mean(*sums, (0, math.inf))


def _groups(store: Store, run: Run) -> tuple[NDArray[np.int64], Floats]:
    """For each independent group of games, a hash of its luck, and its mean outcome."""
    experiment, size = run.experiment, run.experiment.group_size
    if experiment.cell_count > 1:
        raise InvalidError("compare-cells", name=run.entry.name)
    if not run.tally.games:
        raise InvalidError("run-empty", name=run.entry.name)
    luck, means = [], []
    for indices, rows in store.chunks(run):
        luck.append(np.fromiter(map(hash, experiment.luck(indices)), np.int64)[::size])
        means.append(experiment.compared(indices, rows).reshape(-1, size).mean(axis=1))
    return np.concatenate(luck), np.concatenate(means)
