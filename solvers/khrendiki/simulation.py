"""Whole deals and matches between any players: the kernel under every batch and all odds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.budget import Budget
from podarki.solvers.interface import Box, Driver, Entrant
from podarki.solvers.kernels.bits import signed
from podarki.solvers.kernels.jit import inline, inner, jit, raised
from podarki.solvers.kernels.structs import Ints, Struct, array
from podarki.solvers.khrendiki import steps
from podarki.solvers.khrendiki.encoding import Scratch, play_checked
from podarki.solvers.khrendiki.lookups import FIRST_COURT
from podarki.solvers.khrendiki.match import Match, MatchState, enter_deal
from podarki.solvers.khrendiki.position import Position
from podarki.solvers.khrendiki.rules import MOST_DEALS, MOST_SEATS, NAME_MASK, Action, Setup
from podarki.solvers.khrendiki.search import Context, choose, context_for
from podarki.solvers.khrendiki.shrewd import NO_ACTION
from podarki.solvers.khrendiki.simple_players import player_code
from podarki.solvers.khrendiki.state import Deal, shuffled_deck, view_of
from podarki.solvers.khrendiki.steps import NOBODY, ActionList, DealInPlay

_LONGEST_DEAL = 192
"""54 flips or draws, as many answers, 27 captures, and six rounds of eight passes."""
_LOGGED_DEALS = 1024


WHOLE = 840
"""A win. Any number of winners divides it, so their parts add up to the same in any order."""

_SHARES = np.array(
    [
        [(mask >> seat & 1) * WHOLE // max(1, mask.bit_count()) for seat in range(8)]
        for mask in range(256)
    ]
)


Log = dict[str, NDArray[Any]]
"""Games that were played. Winners are masks of seats, and `courts` masks of twelve cards.

By deal: `scores` and `courts` (by seat), `outright`, `deal_winners`, `lengths`.
By action, if they are kept: `actions`, packed.
By match: `played` (its deals), `totals` (by seat), `winners`.
If they are kept, `standings` (by seat): the totals after each deal of a match, or else the scores
after each action.
"""


class _Games(Struct):
    game: DealInPlay
    choices: ActionList
    match: MatchState
    # What is asked:
    seed: int
    start: int
    stop: int
    players: Ints = array(MOST_SEATS)
    python_seats: int  # a bit for each
    opening: MatchState
    most_deals: int
    first_moves_on: bool  # from game to game
    games_per_deck: int
    from_position: bool
    position: DealInPlay
    first_action: int
    keeps_scores: bool
    # Where play stands, in game `start + done`:
    done: int
    number: int  # of the deal
    in_deal: bool
    # The log, by deal:
    deals: int
    scores: NDArray[np.int16] = array(_LOGGED_DEALS, MOST_SEATS)
    courts: NDArray[np.int16] = array(_LOGGED_DEALS, MOST_SEATS)
    outright: NDArray[np.int8] = array(_LOGGED_DEALS)
    deal_winners: NDArray[np.uint8] = array(_LOGGED_DEALS)
    lengths: NDArray[np.uint8] = array(_LOGGED_DEALS)
    totals: NDArray[np.int16] = array(_LOGGED_DEALS, MOST_SEATS)
    # by action:
    length: int
    length_before_deal: int
    actions: NDArray[np.uint16] = array(_LOGGED_DEALS * _LONGEST_DEAL)
    running_scores: NDArray[np.int16] = array(_LOGGED_DEALS * _LONGEST_DEAL, MOST_SEATS)
    # and by game:
    played: NDArray[np.uint8] = array(_LOGGED_DEALS)
    winners: NDArray[np.uint8] = array(_LOGGED_DEALS)


@inner
def _deal_around_position(games: _Games) -> None:
    games.position.deal.rng = games.game.deal.rng
    games.game = games.position
    steps.redeal_unseen(games.game.deal)
    if games.first_action != NO_ACTION:
        steps.advance(games.game, games.first_action)


@inline
def _begin_deal(games: _Games, context: Context | None) -> None:
    deal, match, index = games.game.deal, games.match, games.start + games.done
    if games.number == 0:
        games.match = games.opening
        match.first = index % deal.seats if games.first_moves_on else match.first
    if context is not None:
        context.network.solver.aim.match = match
    steps.deal_out(deal, games.seed, index // games.games_per_deck, games.number, match.first)
    if games.number == 0 and games.from_position:
        _deal_around_position(games)
    games.in_deal, games.length_before_deal = True, games.length


@inline
def _log_action(games: _Games, action: int, row: int) -> int:
    """Once it is played. Returns the next row."""
    games.actions[row] = action & NAME_MASK
    for seat in range(games.game.deal.seats if games.keeps_scores else 0):
        games.running_scores[row, seat] = steps.score_of(games.game.deal, seat)
    return row + 1


@inner
def _play_compiled_seats(games: _Games, context: Context | None, flag: Ints) -> None:
    deal, length, python_seats = games.game.deal, games.length, games.python_seats
    while not (deal.over or python_seats >> deal.seat & 1):
        action = choose(games.players[deal.seat], deal, games.choices, context, flag)
        # Not `advance`: nobody is shown the turn of a compiled seat.
        steps.play(deal, action)
        length = _log_action(games, action, length)
    games.length = length


@inline
def _end_deal(games: _Games) -> None:
    deal, match, row = games.game.deal, games.match, games.deals
    for seat in range(deal.seats):
        games.scores[row, seat] = steps.score_of(deal, seat)
        games.courts[row, seat] = deal.hands[seat] >> FIRST_COURT & 0xFFF
    games.outright[row], games.deal_winners[row] = deal.outright, steps.winners_of(deal)
    games.lengths[row] = games.length - games.length_before_deal
    games.deals, games.number, games.in_deal = row + 1, games.number + 1, False
    if games.most_deals > 1:
        enter_deal(match, deal)
        for seat in range(deal.seats):
            games.totals[row, seat] = match.totals[seat]
    if match.winners or games.number == games.most_deals:
        games.played[games.done], games.winners[games.done] = games.number, match.winners
        games.done, games.number = games.done + 1, 0


@inline
def _may_begin_game(games: _Games) -> bool:
    return games.start + games.done < games.stop and games.deals + games.most_deals <= _LOGGED_DEALS


@jit
def _play_on(box: Box[_Games], context: Context | None, answer: int, flag: Ints) -> int:
    """Log a Python seat's answer, if any, go on until such a seat must act, and return that seat.

    It is `NOBODY` once the games are done, the log is full or the flag is raised.
    """
    games = box[0]
    deal = games.game.deal
    if answer != NO_ACTION:
        games.length = _log_action(games, answer, games.length)
    while games.in_deal or games.number or _may_begin_game(games):
        if not games.in_deal:
            _begin_deal(games, context)
        _play_compiled_seats(games, context, flag)
        if raised(flag):
            break
        if not deal.over:
            if not deal.mid_turn:
                steps.forget_turn(games.game)
            return deal.seat
        _end_deal(games)
    return NOBODY


@dataclass(frozen=True)
class Simulation:
    """Numbered games, each of which depends on these settings and its number alone."""

    setup: Setup
    players: Sequence[Entrant]
    seed: int
    match: Match | None = None
    """The match that the players play for; without one, each plays to win the deal."""
    whole_match: bool = False
    first: int | None = None
    """Who begins. By default, game `index` begins with seat `index mod seats`."""
    start: Position | None = None
    """The first deal goes on from here, with the unseen cards dealt afresh."""
    first_action: int = NO_ACTION
    """Packed. It is played at the `start`, before anyone is asked, and is not logged."""
    keep_actions: bool = False
    duplicate: bool = False
    """Game `index` takes the decks of game `index // seats`, so each is begun by every seat."""
    keep_standings: bool = False

    def deals(self, index: int) -> list[Deal]:
        """Those of one game that has no `start`, played to their ends."""
        log = replace(self, keep_actions=True).play(range(index, index + 1), Budget())
        seats, first = self.setup.seats, index if self.first is None else self.first
        decks = index // seats if self.duplicate else index
        deals = []
        for number, packed in enumerate(np.split(log["actions"], log["lengths"].cumsum()[:-1])):
            deck = shuffled_deck(self.setup, self.seed, decks, number)
            actions = map(Action.unpacked, packed.tolist())
            deals.append(Deal(self.setup, deck, (first + number) % seats).play(*actions))
        return deals

    def play(self, indices: range, budget: Budget) -> Log:
        """The games, or the first few of them if the budget is spent."""
        box = self._new_games(indices.start)
        games = box[0]
        context = context_for(games.players[: self.setup.seats].tolist(), self.setup, self.match)
        parts = [self._logged(games)]
        while games.start < indices.stop and not budget.stopped:
            # A Python player's stream is one game's, so such games go one at a time.
            games.stop = games.start + 1 if games.python_seats else indices.stop
            self._fill_log(box, context, budget)
            parts.append(self._logged(games))
            games.start += games.done
            games.done = games.deals = games.length = 0
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def _fill_log(self, box: Box[_Games], context: Context | None, budget: Budget) -> None:
        games, game = box[0], cast("Box[DealInPlay]", box["game"])
        scratch, answer = Scratch.zeros(1), NO_ACTION

        def play_compiled() -> int | None:
            seat = _play_on(box, context, answer, budget.flag)
            return None if seat == NOBODY else seat

        def play(action: object) -> None:
            nonlocal answer
            answer = play_checked(game, action, scratch)

        @cache
        def standing(_deal_number: int) -> Match:
            return Match.from_struct(self.setup, games.match)

        Driver(self.players, self.seed, games.start, budget).run(
            play_compiled,
            lambda: view_of(game, self.setup, self.match and standing(games.number)),
            play,
        )

    def _new_games(self, start: int) -> Box[_Games]:
        self.setup.check_count("players", len(self.players))
        box = _Games.zeros(1)
        games = box[0]
        steps.apply_setup(games.game.deal, self.setup)
        games.seed, games.start = signed(self.seed), start
        for seat, player in enumerate(self.players):
            if callable(player):
                games.python_seats |= 1 << seat
            else:
                games.players[seat] = player_code(player)
        games.keeps_scores = self.keep_standings and not self.whole_match
        games.most_deals = MOST_DEALS if self.whole_match else 1
        games.games_per_deck = self.setup.seats if self.duplicate else 1
        games.opening = (self.match or Match.at(self.setup)).as_struct()
        games.opening.first, games.first_moves_on = self.first or 0, self.first is None
        if self.start is not None:
            games.from_position, games.position = True, self.start.as_struct()[0]
            games.first_action = self.first_action
        return box

    def _logged(self, games: _Games) -> Log:
        played, seats = games.played[: games.done], self.setup.seats
        deals = int(played.sum())
        by_deal = ("scores", "courts", "outright", "deal_winners", "lengths")
        log = {name: getattr(games, name)[:deals] for name in by_deal}
        actions = int(log["lengths"].sum())
        if self.keep_actions:
            log["actions"] = games.actions[:actions]
        if self.whole_match:
            totals = games.totals[played.cumsum(dtype=int) - 1]
            log |= {"played": played, "totals": totals, "winners": games.winners[: games.done]}
        if self.keep_standings:
            log["standings"] = (
                games.totals[:deals] if self.whole_match else games.running_scores[:actions]
            )
        return {
            name: (rows if rows.ndim == 1 else rows[:, :seats]).copy() for name, rows in log.items()
        }


def first_deals(log: Log) -> Ints:
    """Where each game's first deal lies in the log."""
    played = log.get("played", np.ones(len(log["lengths"]))).astype(np.int64)
    return np.cumsum(played) - played


def shares_of(winners: NDArray[Any], seat: int | NDArray[Any]) -> Ints:
    """The seat's part in each game, from the masks of the seats that won."""
    return np.asarray(_SHARES[winners, seat], np.int64)
