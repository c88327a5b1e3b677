"""Bradley-Terry ratings in Elo, from the scores of pairs of players."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from podarki.analysis.inference.duplicate import Scores, sums_of
from podarki.analysis.inference.scores import effective_games
from podarki.solvers.estimates import Z95, Estimate

Floats = NDArray[np.float64]
Results = Mapping[tuple[int, int], Scores]
"""By two players' numbers, the first one's scores in their duplicate pairs of games."""

_ELO_PER_LOGIT = 400 / math.log(10)
_MOST_STEPS, _TOLERANCE = 500, 1e-10


def bradley_terry(players: int, results: Results, anchor: int | None = None) -> list[Estimate]:
    """Each player's rating. The pairs must be independent, and must connect all the players.

    Ratings are counted from the `anchor`, or else from their mean. That mean leaves out those who
    won or lost every game against the rest: the far end of their interval is infinite.
    """
    groups, points, effective = np.zeros((3, len(results)))
    design = np.zeros((len(results), players))
    for row, ((first, second), scores) in enumerate(results.items()):
        total, squares, count = sums_of(scores)
        groups[row], points[row] = count, total
        effective[row] = effective_games(total, squares, count)
        design[row, [first, second]] = 1, -1
    games, wins = 2 * groups, 2 * points
    logits, inverse_information, leverages = _firth_fit(design, games, wins)

    # The sandwich estimator: the model's own variance knows nothing of draws and shared luck.
    smoothed = (wins + leverages / 2) / (games + leverages)
    variances = games**2 * smoothed * (1 - smoothed) / effective
    covariance = inverse_information @ (design.T * variances) @ design @ inverse_information

    reaches = _reachability(design, wins > 0, wins < games)
    reference = _main_group(reaches) if anchor is None else np.arange(players) == anchor
    contrasts = np.eye(players) - reference / reference.sum()
    values = _ELO_PER_LOGIT * contrasts @ logits
    errors = Z95 * _ELO_PER_LOGIT * np.sqrt(np.abs(np.diag(contrasts @ covariance @ contrasts.T)))
    lows = np.where(reaches[:, reference].all(axis=1), values - errors, -np.inf)
    highs = np.where(reaches[reference].all(axis=0), values + errors, np.inf)
    return [
        Estimate(value, (low, high))
        for value, low, high in zip(values.tolist(), lows.tolist(), highs.tolist(), strict=True)
    ]


def _firth_fit(design: Floats, games: Floats, wins: Floats) -> tuple[Floats, Floats, Floats]:
    """Logistic regression with Firth's penalty, which keeps it finite after a clean sweep."""
    from scipy.special import expit

    logits = np.zeros(design.shape[1])
    for _ in range(_MOST_STEPS):
        chances = expit(design @ logits)
        weights = games * chances * (1 - chances)
        # Only differences count. The added constant fixes the mean, and changes no contrast.
        inverse_information = np.linalg.inv((design.T * weights) @ design + 1)
        leverages = weights * ((design @ inverse_information) * design).sum(axis=1)
        residuals = wins + leverages / 2 - (games + leverages) * chances
        step = inverse_information @ design.T @ residuals
        # Damped, since the penalty can double the curvature that Fisher's scoring counts on.
        logits += step / max(1.5, np.abs(step).max())
        if np.abs(step).max() < _TOLERANCE:
            break
    return logits, inverse_information, leverages


def _reachability(
    design: Floats, first_scored: NDArray[np.bool_], second_scored: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """Whether one player scored against another, directly or through a chain of others."""
    from scipy.sparse.csgraph import shortest_path

    firsts, seconds = design.argmax(axis=1), design.argmin(axis=1)
    scored = np.zeros((design.shape[1],) * 2)
    scored[firsts, seconds], scored[seconds, firsts] = first_scored, second_scored
    return np.asarray(np.isfinite(shortest_path(scored)))


def _main_group(reaches: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The largest strongly connected component; or everybody, if each is alone in his."""
    components = reaches & reaches.T
    largest: NDArray[np.bool_] = components[components.sum(axis=1).argmax()]
    return largest if largest.sum() > 1 else np.ones_like(largest)
