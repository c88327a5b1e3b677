"""One deal as a `State`, a seat's `View` of it, and our players playing on from there."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Self

import numpy as np

from podarki.solvers import interface
from podarki.solvers.budget import Budget
from podarki.solvers.cards import Card
from podarki.solvers.interface import Box, Mask, Observation, checked_number, illegal_action, thawed
from podarki.solvers.kernels.bits import signed
from podarki.solvers.kernels.jit import jit
from podarki.solvers.kernels.structs import Ints, Structs
from podarki.solvers.khrendiki import encoding, shrewd, steps
from podarki.solvers.khrendiki.encoding import ACTION_COUNT, ACTIONS, legal_numbers, play_checked
from podarki.solvers.khrendiki.lookups import NO_CARD, members_of
from podarki.solvers.khrendiki.match import Match
from podarki.solvers.khrendiki.outlook import Doubles
from podarki.solvers.khrendiki.position import Cell, Position, Step, position_text
from podarki.solvers.khrendiki.rules import Action, Setup
from podarki.solvers.khrendiki.search import Context, choose, context_for
from podarki.solvers.khrendiki.simple_players import player_code
from podarki.solvers.khrendiki.steps import NOBODY, ActionList, DealInPlay, DealState


@jit
def _redraw(start: Box[DealInPlay], streams: Ints, games: Structs[DealInPlay]) -> None:
    """Make each game the start, with the face-down cards and the stock dealt from its stream."""
    for row in range(len(games)):
        games[row] = start[0]
        deal = games[row].deal
        deal.rng = streams[row]
        for seat in range(deal.seats):
            deal.secret[seat] = 0  # So that the hands stay as they are.
        steps.redeal_unseen(deal)
        for seat in range(deal.seats):
            deal.secret[seat] = start[0].deal.secret[seat]


@jit
def _play_on(
    games: Structs[DealInPlay],
    outsiders: Ints,
    shares: Doubles,
    player: int,
    choices: ActionList,
    context: Context | None,
    flag: Ints,
) -> None:
    for row in range(len(games)):
        deal = games[row].deal
        while not deal.over and deal.seat != outsiders[row]:
            steps.advance(games[row], choose(player, deal, choices, context, flag))
        for seat in range(deal.seats if deal.over else 0):
            shares[seat] += steps.share_of(deal, seat)


@lru_cache(16)
def _seated(setup: Setup, player: str, _thread: int) -> tuple[Any, ...]:
    """Kept, since loading a network takes as long as many playouts."""
    code = player_code(player)
    return code, ActionList.new(), context_for([code], setup, None), Budget().flag


def play_on(setup: Setup, player: str, games: Structs[DealInPlay], outsiders: Ints) -> Doubles:
    """Play each deal until its outsider must act. Gives each seat's wins in those that end."""
    shares = np.zeros(setup.seats)
    _play_on(games, outsiders, shares, *_seated(setup, player, threading.get_ident()))
    return shares


@jit
def _chance_of_best(game: Box[DealInPlay], options: ActionList, context: Context) -> float:
    deal, network = game[0].deal, context.network
    best = shrewd.rate_options(deal, options, shrewd.list_options(deal, options, network), network)
    return float(network.chances[best])


class KnownHand(NamedTuple):
    cards: tuple[Card, ...]
    hidden: int
    """How many more the hand holds."""


@dataclass(frozen=True, repr=False)
class _Table:
    setup: Setup
    _frozen: bytes
    match: Match | None = None
    """The match that the deal is played for, if any, before this deal is entered."""

    @property
    def seat(self) -> int:
        return self._state.seat

    def legal_actions(self) -> Sequence[Action]:
        return tuple([ACTIONS[number] for number in legal_numbers(self._game())])

    def _game(self) -> Box[DealInPlay]:
        return thawed(DealInPlay, self._frozen)

    @property
    def _state(self) -> DealState:
        return self._game()[0].deal

    @property
    def field(self) -> tuple[Cell, ...]:
        deal = self._state
        return tuple(
            card if card != NO_CARD else "?" if deal.down >> cell & 1 else "-"
            for cell, card in enumerate(deal.up[:-1].tolist())
        )

    def _known_hands(self, viewer: int | None) -> list[KnownHand]:
        deal, hands = self._state, []
        for seat in range(self.setup.seats):
            unseen = 0 if seat == viewer else int(deal.secret[seat])
            hands.append(KnownHand(members_of(int(deal.hands[seat]) & ~unseen), unseen.bit_count()))
        return hands

    def _position(self) -> Position:
        game, count = self._game()[0], self.setup.seats
        deal = game.deal
        seats = [(deal.seat + later) % count for later in range(count)]
        known = self._known_hands(deal.seat)
        return Position(
            self.setup,
            self.field,
            hands=tuple(known[seat].cards for seat in seats),
            hidden=tuple(known[seat].hidden for seat in seats),
            secret=members_of(int(deal.secret[deal.seat])),
            turn=tuple(map(Step.unpacked, game.turn[: game.turn_length].tolist())),
            passes=deal.passes,
            bonus=None if deal.paired == NOBODY else seats.index(deal.paired),
        )

    def _observed_by(self, seat: int) -> Observation:
        out = np.zeros(encoding.observation_size(self.setup.seats), np.float32)
        encoding.observe(self._game(), seat, out)
        return out


class View(_Table, interface.View[Action]):
    """`State.view` makes it. Seats keep their numbers, except in `position`."""

    def __repr__(self) -> str:
        return f"<View of seat {self.seat}; {position_text(self.position)}>".replace("\n", "; ")

    @cached_property
    def position(self) -> Position:
        """The field and the hands, with this seat as seat 0."""
        return self._position()

    def sample(self, rng: np.random.Generator) -> "State":
        game = self._game()
        steps.determinize(game, int(rng.integers(2**63)))
        return State(self.setup, game.tobytes(), self.match)

    def value(self) -> float:
        """In the deal, among players like `shrewd`, after the action that it rates best."""
        _code, options, context, _flag = _seated(self.setup, "shrewd", threading.get_ident())
        # Certain results carry a little of the lead, to break ties.
        return min(1.0, max(0.0, _chance_of_best(self._game(), options, context)))

    def observation(self) -> Observation:
        return self._observed_by(self.seat)

    def action_mask(self) -> Mask:
        mask = np.zeros(ACTION_COUNT, np.bool_)
        mask[legal_numbers(self._game())] = True
        return mask

    def action(self, number: int) -> Action:
        number = checked_number(number, ACTION_COUNT)
        if number not in legal_numbers(self._game()):
            raise illegal_action(number)
        return ACTIONS[number]


class State(_Table, interface.State[Action]):
    """One deal. `new_game` and `View.sample` make it."""

    def __repr__(self) -> str:
        stage = "over" if self.over else f"seat {self.seat} to act"
        return f"<State, {stage}; scores: {self.scores}>"

    @property
    def seats(self) -> int:
        return self.setup.seats

    @property
    def over(self) -> bool:
        return self._state.over

    @property
    def scores(self) -> tuple[int, ...]:
        """The points of each hand as it stands."""
        game = self._game()
        return tuple(steps.score(game, seat) for seat in range(self.seats))

    def view(self) -> View:
        self._expect_over(False)
        return view_of(self._game(), self.setup, self.match)

    def play(self, action: Action) -> Self:
        game = self._game()
        play_checked(game, action)
        return type(self)(self.setup, game.tobytes(), self.match)

    def outcomes(self, action: Action) -> list[tuple[float, "State"]]:
        """A flip or a draw may bring any card that is face down on the field or in the stock."""
        game = self._game()
        deal, after = game[0].deal, State(self.setup, self._frozen, self.match).play(action)
        if action.verb not in ("flip", "draw"):
            return [(1.0, after)]
        field, deck, states = deal.field, deal.deck, []
        places = [field[cell:] for cell in members_of(deal.down)]
        places += [deck[place:] for place in range(deal.top, deal.deck_size)]
        turned = deck[deal.top :] if action.cell is None else field[action.cell - 1 :]
        for place in sorted(places, key=lambda place: place[0]):
            turned[0], place[0] = place[0], turned[0]
            states.append(State(self.setup, game.tobytes(), self.match).play(action))
            turned[0], place[0] = place[0], turned[0]
        return [(1 / len(states), state) for state in states]

    def _redrawn(self, stream: int) -> "State":
        _redraw(self._game(), np.array([stream]), game := DealInPlay.zeros(1))
        return State(self.setup, game.tobytes(), self.match)

    def _play_out(self, player: str, streams: Ints) -> Doubles:
        _redraw(self._game(), streams, games := DealInPlay.zeros(len(streams)))
        return play_on(self.setup, player, games, np.full(len(games), NOBODY))

    def result(self) -> tuple[float, ...]:
        self._expect_over(True)
        winners = steps.winners(self._game())
        return tuple((winners >> seat & 1) / winners.bit_count() for seat in range(self.seats))

    def observation(self, seat: int) -> Observation:
        self.setup.check_seat(seat)
        return self._observed_by(seat)


def new_game(setup: Setup | None = None, seed: int = 1, index: int = 0) -> State:
    """The deal with this index in a batch with this seed. Seat `index mod seats` begins."""
    setup = setup or Setup()
    game = steps.new_table(setup)
    steps.begin_deal(game, signed(seed), signed(index), 0, index % setup.seats)
    return State(setup, game.tobytes())


def view_of(game: Box[DealInPlay], setup: Setup, match: Match | None) -> View:
    # The unseen cards are dealt in one fixed way, which tells nothing of where they lay.
    blind = thawed(DealInPlay, game.tobytes())
    steps.determinize(blind, 0)
    return View(setup, blind.tobytes(), match)
