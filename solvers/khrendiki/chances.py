"""Each seat's chance in the deal and in the match, by playing them out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.budget import Budget, thread_count
from podarki.solvers.estimates import Estimate, mean, share
from podarki.solvers.interface import Player
from podarki.solvers.khrendiki.interface.own_games import play_games
from podarki.solvers.khrendiki.match import Match
from podarki.solvers.khrendiki.players.names import ROSTER, is_search
from podarki.solvers.khrendiki.position import Position
from podarki.solvers.khrendiki.rollouts.blocks import run_blocks
from podarki.solvers.khrendiki.rollouts.games import Simulation
from podarki.solvers.khrendiki.rollouts.resampling import resampled_winners
from podarki.solvers.khrendiki.rollouts.shares import WHOLE, shares_of
from podarki.solvers.khrendiki.rules import Setup
from podarki.solvers.own_players.player import own_players_in, player_name
from podarki.solvers.own_players.processes import on_all_cores

Winners = NDArray[np.uint8]
"""By game, a bit for each seat that won it."""
_NO_GAMES: Winners = np.zeros(0, np.uint8)

_QUICK_GAMES = 40_000
"""Every chance is then within half a point."""
_SHREWD_GAMES = 10_000
"""With a `shrewd` player, who is ten times slower: within one point."""
_SEARCHED_GAMES = 400
"""With an `mc` player, who is a thousand times slower: within five points."""
_GROUPS, _GROUP_MATCHES = 40, 2500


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
    """Of no games, if the deal was played alone."""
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
    players: Sequence[str | Player] = ("shrewd",),
    *,
    games: int | None = None,
    first: int = 0,
    one_deal: bool = False,
    seed: int = 1,
    jobs: int | None = None,
    budget: Budget | None = None,
) -> Odds:
    """The odds from a position, or from a fresh deal. One player's name stands for every seat.

    Without `match`, the deal is played for its own sake, and the match is one that `first` begins
    with it. With `match`, the deal is the one that `match.first` begins, or has begun. With
    `one_deal`, the match is not played out.
    """
    setup = start if isinstance(start, Setup) else start.setup
    names = tuple(player_name(player, ROSTER) for player in players)
    names *= setup.seats if len(names) == 1 else 1
    setup.check_count("players", len(names))
    standing = match or Match.at(setup, first=first)
    standing.check_open(setup)
    own = list(own_players_in(names))
    # A player of one's own may be as slow as a search, and may play for the match as one does.
    searching = bool(own) or any(map(is_search, names))
    if games is None:
        games = _SEARCHED_GAMES if searching else _QUICK_GAMES
        games = min(games, _SHREWD_GAMES) if "shrewd" in names and not one_deal else games
    position = None if isinstance(start, Setup) else start
    of_deal = Simulation(setup, names, seed, match, first=standing.first)
    of_match = replace(of_deal, match=standing, whole_match=True)
    budget, tallies = budget or Budget(), (_Wins(setup.seats), _Wins(setup.seats))

    def work(indices: range, budget: Budget) -> tuple[Winners, Winners]:
        """Of the deals, and of the matches."""
        if one_deal:
            return play_games(of_deal, indices, budget, position)["deal_winners"], _NO_GAMES
        log = play_games(of_match, indices, budget, position)
        # A block that was cut short would favour the short matches.
        matches = log["winners"] if len(log["winners"]) == len(indices) else _NO_GAMES
        if searching and match is None:
            return play_games(of_deal, indices, budget, position)["deal_winners"], matches
        first_deals = np.cumsum(log["played"], dtype=np.int64) - log["played"]
        return log["deal_winners"][first_deals], matches

    def add(winners: tuple[Winners, Winners]) -> None:
        for tally, masks in zip(tallies, winners, strict=True):
            tally.add(masks)

    with on_all_cores(work, own, thread_count(jobs), budget) as play:
        run_blocks(play, add, games, 4 if searching else 250, jobs, budget)
    of_deals, of_matches = (tally.chances() for tally in tallies)
    complete = of_deals.games == games and (one_deal or of_matches.games == games)
    return Odds(names, of_deals, of_matches, complete)


def quick_match_chances(match: Match) -> Chances:
    """Between `shrewd` players, in a few milliseconds once the table's sample of deals is made."""
    match.check_open(match.setup)
    winners = resampled_winners(match, _GROUPS, _GROUP_MATCHES)
    seats = []
    for seat in range(match.setup.seats):
        by_group = shares_of(winners, seat).mean(axis=1) / WHOLE
        spread = mean(float(by_group.sum()), float(by_group @ by_group), _GROUPS, (0, 1))
        # Groups that agree, as when none has a win, do not make the chance certain.
        ends = (*spread.interval, *share(spread.value * winners.size, winners.size).interval)
        seats.append(Estimate(spread.value, (min(ends), max(ends))))
    return Chances(tuple(seats), winners.size, int(np.count_nonzero(winners == 0)))


class _Wins:
    def __init__(self, seats: int) -> None:
        self.games = self.unfinished = 0
        self.shares = [0] * seats

    def add(self, winners: Winners) -> None:
        self.games += len(winners)
        self.unfinished += int(np.count_nonzero(winners == 0))
        for seat in range(len(self.shares)):
            self.shares[seat] += int(shares_of(winners, seat).sum())

    def chances(self) -> Chances:
        seats = tuple(share(won / WHOLE, self.games) for won in self.shares)
        return Chances(seats, self.games, self.unfinished)
