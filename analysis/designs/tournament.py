"""A round-robin tournament in duplicate, with Bradley-Terry ratings and a crosstable."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING, Any, Self

from podarki.analysis.comparisons import finite_ends
from podarki.analysis.designs.cells import MOST_CELLS, Cells
from podarki.analysis.experiment import Experiment, Json
from podarki.analysis.inference.duplicate import group_scores, sums_of
from podarki.analysis.inference.ratings import bradley_terry
from podarki.analysis.inference.scores import mean_score
from podarki.analysis.tally import Tally
from podarki.solvers.estimates import Estimate
from podarki.solvers.records import InvalidError

if TYPE_CHECKING:
    from podarki.analysis.lab import Lab

MOST_PLAYERS = 32
_SEEDS = 2**63

Meeting = Callable[[Any, Any], Experiment]
"""Two players give the experiment in which they meet, in duplicate."""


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
        names = (met[0][0], *(second for _first, second in met))
        for name in names:
            if names.count(name) > 1:
                raise InvalidError("tournament-twice", name=name)
        return cls(cells, names, seed=seed)

    def settings(self) -> Json:
        return {"players": list(self.players), **super().settings()}

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Self:
        return cls(cls.templates_from(settings), tuple(settings["players"]))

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
            score = table[first, second] = mean_score(*sums_of(group_scores(tally)))
            low, high = score.interval
            table[second, first] = Estimate(1 - score.value, (1 - high, 1 - low))
        return table

    def summary(self, tally: Tally) -> Json:
        tallies = self.tallies(tally)
        ratings, table = self.ratings(tallies), self.crosstable(tallies)

        def meeting(score: Estimate) -> Json:
            games = tally.games // self.cell_count
            return {"score": score.value, "interval": list(score.interval), "games": games}

        return {
            "ratings": [
                {"name": name, "elo": rating.value, "interval": finite_ends(rating)}
                for name, rating in ratings.items()
            ],
            "crosstable": {
                name: {other: meeting(table[name, other]) for other in ratings if other != name}
                for name in ratings
            },
            "players": list(self.players),
        }


def ladder(lab: "Lab", games: Mapping[str, int], meeting: Meeting) -> Iterator[Json]:
    """A row of the published results for each player but the first, who is rated 0.

    `games` lists the players from the weakest, each with the games that he plays against everyone
    before him: a slow player can afford fewer.
    """
    tournament = Tournament.of(list(games), meeting)
    players, samples = tournament.players, list(games.values())
    tallies = [
        lab.play(cell, samples[later], stream)
        for stream, (cell, (_earlier, later)) in enumerate(
            zip(tournament.cells, tournament.pairs, strict=True)
        )
    ]
    ratings, table = tournament.ratings(tallies, anchor=0), tournament.crosstable(tallies)
    for rung, player in enumerate(players[1:], 1):
        yield {
            "player": player,
            "opponent": players[rung - 1],
            "score": table[player, players[rung - 1]],
            "elo": ratings[player],
            "games": tallies[tournament.pairs.index((0, rung))].games,
            **{f"against {other}": table[player, other] for other in players[:rung]},
        }
