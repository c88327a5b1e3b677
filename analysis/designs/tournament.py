"""A round-robin tournament in duplicate, with Bradley-Terry ratings and a crosstable."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from podarki.analysis.designs.cells import MOST_CELLS, Cells
from podarki.analysis.experiment import Experiment, Json
from podarki.analysis.statistics import (
    ELO_PER_LOGIT,
    Floats,
    Scores,
    as_fields,
    duplicate_score,
    effective_games,
    group_scores,
    logistic_fit,
    sums_of,
)
from podarki.analysis.tally import Tally
from podarki.solvers.estimates import Z95, Estimate
from podarki.solvers.records import InvalidError

MOST_PLAYERS = 32
_SEEDS = 2**63

Meeting = Callable[[Any, Any], Experiment]
"""Two players give the experiment in which they meet, in duplicate."""

Results = Mapping[tuple[int, int], Scores]
"""By two players' numbers, the first one's scores in their duplicate pairs of games."""


@dataclass(frozen=True)
class Tournament(Cells):
    """A cell for each pair of players. Make one with `Tournament.of`."""

    design = "tournament"

    players: tuple[str, ...]

    @classmethod
    def of(cls, players: Sequence[Any], meeting: Meeting, *, seed: int = 1) -> Self:
        if not 2 <= len(players) <= MOST_PLAYERS:
            raise InvalidError("tournament-players", most=MOST_PLAYERS)
        cells = tuple(meeting(*pair) for pair in combinations(players, 2))
        if any(cell.group_size != 2 for cell in cells):
            raise InvalidError("run-not-duplicate")
        # The first player meets all the others first. The cells know how each name is spelt.
        met = [cell.settings()["players"] for cell in cells[: len(players) - 1]]
        names = tuple(map(str, (met[0][0], *(second for _first, second in met))))
        for name in names:
            if names.count(name) > 1:
                raise InvalidError("tournament-twice", name=name)
        return cls(cells, names, seed=seed)

    def settings(self) -> Json:
        return {"players": list(self.players), **super().settings()}

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Self:
        return cls(cls.templates_from(settings), tuple(map(str, settings["players"])))

    @property
    def pairs(self) -> list[tuple[int, int]]:
        return list(combinations(range(len(self.players)), 2))

    def seed_of(self, cell: int) -> int:
        """Each pair has its own deals, since the ratings take the pairs for independent."""
        return (self.seed * MOST_CELLS + cell) % _SEEDS

    def labels(self, cell: int) -> Json:
        return {"pair": cell}

    def ratings(self, tallies: Sequence[Tally], anchor: int | None = None) -> dict[str, Estimate]:
        """Best first."""
        if not all(tally.games for tally in tallies):
            return dict.fromkeys(self.players, Estimate(0.0, (-math.inf, math.inf)))
        results = dict(zip(self.pairs, map(group_scores, tallies), strict=True))
        rated = zip(self.players, bradley_terry(len(self.players), results, anchor), strict=True)
        return dict(sorted(rated, key=lambda pair: -pair[1].value))

    def crosstable(self, tallies: Sequence[Tally]) -> dict[tuple[str, str], Estimate]:
        """Each player's score against each other one. A game without a winner is half a point."""
        table = {}
        for pair, tally in zip(self.pairs, tallies, strict=True):
            first, second = (self.players[number] for number in pair)
            score = table[first, second] = duplicate_score(tally)
            low, high = score.interval
            table[second, first] = Estimate(1 - score.value, (1 - high, 1 - low))
        return table

    def summary(self, tally: Tally) -> Json:
        tallies = self.tallies(tally)
        ratings, table = self.ratings(tallies), self.crosstable(tallies)

        def meeting(score: Estimate) -> Json:
            return {**as_fields("score", score), "games": tallies[0].games}

        return {
            "ratings": [{"name": name, **as_fields("elo", elo)} for name, elo in ratings.items()],
            "crosstable": {
                name: {other: meeting(table[name, other]) for other in ratings if other != name}
                for name in ratings
            },
            "players": list(self.players),
        }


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
    # Only differences count. The constant prior fixes the mean, and changes no contrast.
    logits, inverse_information, leverages = logistic_fit(design, games, wins, prior=1)

    # The sandwich estimator: the model's own variance knows nothing of draws and shared luck.
    smoothed = (wins + leverages / 2) / (games + leverages)
    variances = games**2 * smoothed * (1 - smoothed) / effective
    covariance = inverse_information @ (design.T * variances) @ design @ inverse_information

    reaches = _reachability(design, wins > 0, wins < games)
    reference = _main_group(reaches) if anchor is None else np.arange(players) == anchor
    contrasts = np.eye(players) - reference / reference.sum()
    values = ELO_PER_LOGIT * contrasts @ logits
    errors = Z95 * ELO_PER_LOGIT * np.sqrt(np.abs(np.diag(contrasts @ covariance @ contrasts.T)))
    lows = np.where(reaches[:, reference].all(axis=1), values - errors, -np.inf)
    highs = np.where(reaches[reference].all(axis=0), values + errors, np.inf)
    return [
        Estimate(value, (low, high))
        for value, low, high in zip(values.tolist(), lows.tolist(), highs.tolist(), strict=True)
    ]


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
