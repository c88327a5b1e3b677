"""Whole deals and matches between our players: the kernel under every batch and all odds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.budget import Budget
from podarki.solvers.kernels.jit import inner, jit, raised
from podarki.solvers.kernels.structs import Ints, Struct, array
from podarki.solvers.khrendiki.actions import NAME_MASK
from podarki.solvers.khrendiki.core.dealing import apply_setup, lay_out, redeal_unseen, shuffle
from podarki.solvers.khrendiki.core.lookups import FIRST_COURT
from podarki.solvers.khrendiki.core.match import MatchState, enter_deal
from podarki.solvers.khrendiki.core.rules import ActionList, DealState, play, score_of, winners_of
from podarki.solvers.khrendiki.match import Match
from podarki.solvers.khrendiki.players.context import Context
from podarki.solvers.khrendiki.players.dispatch import choose, context_for
from podarki.solvers.khrendiki.players.names import player_code
from podarki.solvers.khrendiki.rules import MOST_DEALS, MOST_SEATS, Setup

_LONGEST_DEAL = 192
"""54 flips or draws, as many answers, 27 captures, and six rounds of eight passes."""
_LOGGED_DEALS = 1024


class _Game(Struct):
    choices: ActionList
    match: MatchState
    deal: DealState
    position: DealState
    opening: MatchState
    players: Ints = array(MOST_SEATS)
    most_deals: int
    first: int
    first_moves_on: bool  # from game to game
    from_position: bool
    true_hands: bool
    games_per_deck: int
    # The log, by deal:
    deals: int
    scores: NDArray[np.int16] = array(_LOGGED_DEALS, MOST_SEATS)
    courts: NDArray[np.int16] = array(_LOGGED_DEALS, MOST_SEATS)
    outright: NDArray[np.int8] = array(_LOGGED_DEALS)
    deal_winners: NDArray[np.uint8] = array(_LOGGED_DEALS)
    lengths: NDArray[np.uint8] = array(_LOGGED_DEALS)
    # by action:
    steps: int
    actions: NDArray[np.uint16] = array(_LOGGED_DEALS * _LONGEST_DEAL)
    # and by game:
    played: NDArray[np.uint8] = array(_LOGGED_DEALS)
    totals: NDArray[np.int16] = array(_LOGGED_DEALS, MOST_SEATS)
    winners: NDArray[np.uint8] = array(_LOGGED_DEALS)


@inner
def _play_and_log(game: _Game, context: Context | None, flag: Ints) -> None:
    deal, row, steps = game.deal, game.deals, game.steps
    if context is not None:
        context.match = game.match
    while not deal.over:
        action = choose(game.players[deal.seat], deal, game.choices, context, flag)
        game.actions[steps] = action & NAME_MASK
        steps += 1
        play(deal, action)
    for seat in range(deal.seats):
        game.scores[row, seat] = score_of(deal, seat)
        game.courts[row, seat] = deal.hands[seat] >> FIRST_COURT & 0xFFF
    game.outright[row], game.deal_winners[row] = deal.outright, winners_of(deal)
    game.lengths[row], game.deals, game.steps = steps - game.steps, row + 1, steps


@jit
def _play_games(
    game: _Game, context: Context | None, seed: int, start: int, stop: int, flag: Ints
) -> int:
    """Play games until the log is full, and return their number."""
    deal, match = game.deal, game.match
    game.deals = game.steps = done = 0
    while start + done < stop and game.deals + game.most_deals <= _LOGGED_DEALS:
        index, number = start + done, 0
        first = game.first + (index if game.first_moves_on else 0)
        game.match = game.opening
        while number < game.most_deals and not match.winners:
            shuffle(deal, seed, index // game.games_per_deck, number)
            if number == 0 and game.from_position:
                game.position.rng = deal.rng
                game.deal = game.position
                for seat in range(deal.seats if game.true_hands else 0):
                    deal.secret[seat] = 0
                redeal_unseen(deal)
                for seat in range(deal.seats if game.true_hands else 0):
                    deal.secret[seat] = game.position.secret[seat]
            else:
                lay_out(deal, (first + number) % deal.seats)
            _play_and_log(game, context, flag)
            if raised(flag):
                return done
            if game.most_deals > 1:
                enter_deal(match, deal)
            number += 1
        game.played[done], game.winners[done] = number, match.winners
        for seat in range(deal.seats):
            game.totals[done, seat] = match.totals[seat]
        done += 1
    return done


Log = dict[str, NDArray[Any]]
"""Games that were played. Winners are masks of seats, and `courts` masks of twelve cards.

By deal: `scores` and `courts` (by seat), `outright`, `deal_winners`, `lengths`.
By action, if they are kept: `actions`, packed.
By match: `played` (its deals), `totals` (by seat), `winners`.
"""


@dataclass(frozen=True)
class Simulation:
    """Numbered games, each of which depends on these settings and its number alone."""

    setup: Setup
    players: Sequence[str]
    seed: int
    match: Match | None = None
    """The match that the players play for; without one, each plays to win the deal."""
    whole_match: bool = False
    first: int | None = None
    """Who begins. By default, game `index` begins with seat `index mod seats`."""
    position: DealState | None = None
    """A `DealState` that is played on, with its unseen cards dealt afresh, as the first deal."""
    true_hands: bool = False
    """The position's hands stay as they are, and only the field and the stock are dealt afresh."""
    keep_actions: bool = False
    duplicate: bool = False
    """Game `index` takes the decks of game `index // seats`, so each is begun by every seat."""

    def play(self, indices: range, budget: Budget) -> Log:
        """The games, or the first few of them if the budget is spent."""
        game, start = self._new_game(), indices.start
        context = context_for(list(map(player_code, self.players)), self.setup, self.match)
        parts = [self._logged(game, 0)]
        while start < indices.stop and not budget.stopped:
            done = _play_games(game, context, self.seed, start, indices.stop, budget.flag)
            parts.append(self._logged(game, done))
            start += done
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def _new_game(self) -> _Game:
        game, codes = _Game.new(), [player_code(name) for name in self.players]
        self.setup.check_count("players", len(codes))
        apply_setup(game.deal, self.setup)
        game.players[: len(codes)] = codes
        game.most_deals = MOST_DEALS if self.whole_match else 1
        game.first, game.first_moves_on = self.first or 0, self.first is None
        game.games_per_deck = self.setup.seats if self.duplicate else 1
        game.opening = (self.match or Match.at(self.setup)).as_struct()
        if self.position is not None:
            game.from_position, game.position = True, self.position
            game.true_hands = self.true_hands
        return game

    def _logged(self, game: _Game, games: int) -> Log:
        deals = int(game.played[:games].sum())
        rows = dict.fromkeys(("scores", "courts", "outright", "deal_winners", "lengths"), deals)
        if self.keep_actions:
            rows["actions"] = int(game.lengths[:deals].sum())
        if self.whole_match:
            rows |= dict.fromkeys(("played", "totals", "winners"), games)
        log = {name: getattr(game, name)[:count] for name, count in rows.items()}
        return {
            name: (array if array.ndim == 1 else array[:, : self.setup.seats]).copy()
            for name, array in log.items()
        }
