"""Each seat's chance in the deal and in the match, by playing them out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from podarki.solvers.budget import Budget
from podarki.solvers.estimates import Estimate, share
from podarki.solvers.khrendiki.match import Match
from podarki.solvers.khrendiki.players.names import plain_name, player_code
from podarki.solvers.khrendiki.position import Position
from podarki.solvers.khrendiki.rollouts.blocks import run_blocks
from podarki.solvers.khrendiki.rollouts.games import Log, Simulation
from podarki.solvers.khrendiki.rollouts.shares import WHOLE, shares_of
from podarki.solvers.khrendiki.rules import Setup

_QUICK_GAMES = 40_000
"""Every chance is then within half a point."""
_SEARCHED_GAMES = 400
"""With an `mc` player, who is a thousand times slower: within five points."""


@dataclass(frozen=True)
class Chances:
    seats: tuple[Estimate, ...]
    """A shared win is split."""
    games: int
    unfinished: int
    """Matches that nobody had won after 200 deals."""

    def as_json(self) -> list[dict[str, Any]]:
        return [
            {"win": seat.value if self.games else None, "interval": list(seat.interval)}
            for seat in self.seats
        ]


@dataclass(frozen=True)
class Odds:
    players: tuple[str, ...]
    deal: Chances
    match: Chances
    complete: bool
    """False if the budget was spent before all the games were played."""

    def as_json(self) -> dict[str, Any]:
        return {
            "deal": self.deal.as_json(),
            "match": self.match.as_json(),
            "players": list(self.players),
            "deals": self.deal.games,
            "matches": self.match.games,
            "unfinished": self.match.unfinished,
            "complete": self.complete,
        }


def odds(
    start: Position | Setup,
    match: Match | None = None,
    players: Sequence[str] = ("greedy",),
    *,
    games: int | None = None,
    first: int = 0,
    seed: int = 1,
    jobs: int | None = None,
    budget: Budget | None = None,
) -> Odds:
    """The odds from a position, or from a fresh deal. One player's name stands for every seat.

    Without `match`, the deal is played for its own sake, and the match is one that `first` begins
    with it. With `match`, the deal is the one that `match.first` begins, or has begun.
    """
    setup = start if isinstance(start, Setup) else start.setup
    names = tuple(map(plain_name, players)) * (setup.seats if len(players) == 1 else 1)
    setup.check_count("players", len(names))
    standing = match or Match.at(setup, first=first)
    standing.check_open(setup)
    searching = max(map(player_code, names)) > 0
    if games is None:
        games = _SEARCHED_GAMES if searching else _QUICK_GAMES
    position = None if isinstance(start, Setup) else start.as_struct()
    of_deal = Simulation(setup, names, seed, match, first=standing.first, position=position)
    of_match = replace(of_deal, match=standing, whole_match=True)
    budget, tallies = budget or Budget(), (_Wins(setup.seats), _Wins(setup.seats))

    def work(indices: range) -> tuple[Log, Log]:
        return of_deal.play(indices, budget), of_match.play(indices, budget)

    def add(logs: tuple[Log, Log]) -> None:
        tallies[0].add(logs[0]["deal_winners"])
        # A block that was cut short would favour the short matches.
        if len(logs[1]["winners"]) == len(logs[0]["deal_winners"]):
            tallies[1].add(logs[1]["winners"])

    run_blocks(work, add, games, 4 if searching else 2000, jobs, budget)
    return Odds(names, tallies[0].chances(), tallies[1].chances(), tallies[1].games == games)


class _Wins:
    def __init__(self, seats: int) -> None:
        self.games = self.unfinished = 0
        self.shares = [0] * seats

    def add(self, winners: np.ndarray) -> None:
        self.games += len(winners)
        self.unfinished += int(np.count_nonzero(winners == 0))
        for seat in range(len(self.shares)):
            self.shares[seat] += int(shares_of(winners, seat).sum())

    def chances(self) -> Chances:
        seats = tuple(share(won / WHOLE, self.games) for won in self.shares)
        return Chances(seats, self.games, self.unfinished)
