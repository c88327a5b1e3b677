"""Deals and matches in which some seats are players of one's own. Ours stay in the kernel."""

from collections import defaultdict
from dataclasses import replace
from functools import partial
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.budget import Budget
from podarki.solvers.interface import Box, thawed
from podarki.solvers.kernels.batched import ILLEGAL
from podarki.solvers.kernels.bits import signed
from podarki.solvers.kernels.jit import jit
from podarki.solvers.kernels.structs import Ints, Struct, array
from podarki.solvers.khrendiki.actions import NAME_MASK, Action
from podarki.solvers.khrendiki.core.dealing import apply_setup
from podarki.solvers.khrendiki.core.lookups import FIRST_COURT, mask_of
from podarki.solvers.khrendiki.core.rules import NOBODY
from podarki.solvers.khrendiki.interface import steps
from podarki.solvers.khrendiki.interface.states import game_at, play_checked, view_of
from podarki.solvers.khrendiki.interface.steps import DealInPlay, Scratch, advance
from podarki.solvers.khrendiki.match import Match
from podarki.solvers.khrendiki.players.context import Context
from podarki.solvers.khrendiki.players.dispatch import choose, context_for
from podarki.solvers.khrendiki.players.names import GREEDY, player_code
from podarki.solvers.khrendiki.position import Position
from podarki.solvers.khrendiki.rollouts.games import Log, Simulation
from podarki.solvers.khrendiki.rules import MOST_DEALS, MOST_SEATS
from podarki.solvers.own_players.player import OwnPlayer
from podarki.solvers.own_players.seated import Seated

_LOG_ROOM = 256


class _Table(Struct):
    game: DealInPlay
    scratch: Scratch
    players: Ints = array(MOST_SEATS)
    own_seats: int  # a bit for each
    length: int
    actions: NDArray[np.uint16] = array(_LOG_ROOM)


@jit
def _play_ours(box: Box[_Table], context: Context | None, action: int, flag: Ints) -> int:
    """Log the action just played, if any, and play on. Returns the seat to ask, or `NOBODY`."""
    table = box[0]
    deal = table.game.deal
    while True:
        if action != ILLEGAL:
            table.actions[table.length] = action & NAME_MASK
            table.length += 1
        if deal.over or table.own_seats >> deal.seat & 1:
            return NOBODY if deal.over else deal.seat
        action = choose(table.players[deal.seat], deal, table.scratch.choices, context, flag)
        advance(table.game, table.scratch, action)


def play_games(
    simulation: Simulation, indices: range, budget: Budget, start: Position | None = None
) -> Log:
    """`simulation.play`, whoever the players are, with `start` as its position."""
    if not any(isinstance(player, OwnPlayer) for player in simulation.players):
        position = None if start is None else start.as_struct()
        return replace(simulation, position=position).play(indices, budget)
    return OwnGames(simulation, budget, start).play(indices)


def decide_own(player: OwnPlayer, position: Position, match: Match | None, seed: int) -> Action:
    game = game_at(position)
    view, play = view_of(game, position.setup, match), partial(play_checked, game, Scratch.zeros(1))
    return Action.unpacked(Seated(player, seed, None, 0).act(view, play))


class OwnGames:
    """The same decks, and the same log, as the simulation's own kernel gives."""

    def __init__(
        self,
        simulation: Simulation,
        budget: Budget,
        start: Position | None,
        opening: Action | None = None,
    ) -> None:
        """`opening` is played in `start` before anyone is asked."""
        self._simulation, self._budget, self._opening = simulation, budget, opening
        self._start = None if start is None else game_at(start).tobytes()
        players = simulation.players
        self._own = {seat: one for seat, one in enumerate(players) if isinstance(one, OwnPlayer)}
        codes = [GREEDY if isinstance(one, OwnPlayer) else player_code(one) for one in players]
        self._context = context_for(codes, simulation.setup, simulation.match)
        self._box = _Table.zeros(1)
        self._table = table = self._box[0]
        self._game = cast("Box[DealInPlay]", self._box["game"])
        self._play = partial(play_checked, self._game, Scratch.zeros(1))
        table.players[: len(codes)], table.own_seats = codes, mask_of(self._own)
        apply_setup(table.game.deal, simulation.setup)

    def play(self, indices: range) -> Log:
        setup, rows = self._simulation.setup, defaultdict[str, list[Any]](list)
        for index in indices:
            game = self._play_game(index)
            if self._budget.stopped:
                break
            for name, values in game.items():
                rows[name] += values
        # A log of no games has the right names, types and shapes.
        empty = replace(self._simulation, players=["greedy"] * setup.seats)
        return {
            name: np.array(rows[name], column.dtype).reshape(-1, *column.shape[1:])
            for name, column in empty.play(range(0), self._budget).items()
        }

    def _play_game(self, index: int) -> dict[str, list[Any]]:
        simulation, rows = self._simulation, defaultdict[str, list[Any]](list)
        setup, match = simulation.setup, simulation.match
        first = index % setup.seats if simulation.first is None else simulation.first
        match = match and replace(match, first=first)
        seated = {
            seat: Seated(one, simulation.seed, index, seat) for seat, one in self._own.items()
        }
        for number in range(MOST_DEALS if simulation.whole_match else 1):
            self._begin(index, number, (first + number) % setup.seats)
            self._play_deal(seated, match)
            if self._budget.stopped:
                return {}
            self._log_deal(rows)
            if match and simulation.whole_match:
                outright = rows["outright"][-1]
                match = match.after(rows["scores"][-1], None if outright == NOBODY else outright)
                if match.winners:
                    break
        if match:
            rows.update(played=[number + 1], totals=[match.totals])
            rows["winners"] = [mask_of(match.winners)]
        return rows

    def _begin(self, index: int, number: int, first: int) -> None:
        simulation, table = self._simulation, self._table
        deck = index // simulation.setup.seats if simulation.duplicate else index
        steps.begin_deal(self._game, signed(simulation.seed), deck, number, first)
        table.length = 0
        if self._start is not None and number == 0:
            rng, table.game = table.game.deal.rng, thawed(DealInPlay, self._start)[0]
            steps.determinize(self._game, rng)
            if self._opening is not None:
                self._play(self._opening)

    def _play_deal(self, seated: dict[int, Seated], match: Match | None) -> None:
        box, context, flag = self._box, self._context, self._budget.flag
        game, setup, action = self._game, self._simulation.setup, ILLEGAL
        if context is not None and match is not None:
            context.match = match.as_struct()
        while (seat := _play_ours(box, context, action, flag)) != NOBODY and not flag[0]:
            action = seated[seat].act(view_of(game, setup, match), self._play)

    def _log_deal(self, rows: dict[str, list[Any]]) -> None:
        table, seats = self._table, self._simulation.setup.seats
        game, deal = self._game, table.game.deal
        rows["scores"].append([steps.score(game, seat) for seat in range(seats)])
        rows["courts"].append(deal.hands[:seats] >> FIRST_COURT & 0xFFF)
        rows["outright"].append(deal.outright)
        rows["deal_winners"].append(steps.winners(game))
        rows["lengths"].append(table.length)
        rows["actions"] += table.actions[: table.length].tolist()
