"""Plays the many experiments of the claims and the results under one seed and one scale."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from podarki.analysis import runner
from podarki.analysis.designs.tournament import Meeting, Tournament
from podarki.analysis.experiment import Experiment, Json
from podarki.analysis.tally import Tally

QUICK = 0.1
"""The scale of `claims --quick`, whose intervals are about three times as wide."""

_SEEDS = 2**63


@dataclass(frozen=True)
class Lab:
    """`scale` multiplies every sample. An experiment that is asked for twice is played once."""

    seed: int = 1
    scale: float = 1
    jobs: int | None = None
    watcher: Callable[[int, int], None] | None = None
    """Told of the games finished and planned in the experiment at hand."""
    _played: dict[tuple[Experiment, int], Tally] = field(default_factory=dict, repr=False)

    def play(self, experiment: Experiment, games: int, stream: int = 0) -> Tally:
        """Figures that will be added up must be independent: give each its own `stream`."""
        # An even number, so that each of two players begins equally often.
        sample = 2 * math.ceil(round(games * self.scale) / 2) or 2
        return self.play_exactly(replace(experiment, seed=(self.seed + stream) % _SEEDS), sample)

    def play_exactly(self, experiment: Experiment, games: int) -> Tally:
        if (experiment, games) not in self._played:
            tally = runner.run(experiment, games, jobs=self.jobs, progress=self._progress)
            self._played[experiment, games] = tally
        return self._played[experiment, games]

    def ladder(self, games: Mapping[str, int], meeting: Meeting) -> Iterator[Json]:
        """A row of the published results for each player but the first, who is rated 0.

        `games` lists the players from the weakest, each with the games that he plays against
        everyone before him: a slow player can afford fewer.
        """
        tournament = Tournament.of(list(games), meeting)
        players, samples = tournament.players, list(games.values())
        meetings = enumerate(zip(tournament.cells, tournament.pairs, strict=True))
        tallies = [self.play(cell, samples[pair[1]], stream) for stream, (cell, pair) in meetings]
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

    def _progress(self, tally: Tally, planned: int) -> None:
        if self.watcher is not None:
            self.watcher(tally.games, planned)
