"""One deal as a `State`, and a seat's `View` of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from podarki.solvers import interface
from podarki.solvers.interface import Box, Mask, Observation, checked_number, illegal_action, thawed
from podarki.solvers.kernels.batched import ILLEGAL
from podarki.solvers.kernels.bits import signed
from podarki.solvers.khrendiki.actions import CARD_SHIFT, VERB_MASK, VERBS, Action
from podarki.solvers.khrendiki.core.dealing import apply_setup
from podarki.solvers.khrendiki.core.lookups import NO_CARD, members_of
from podarki.solvers.khrendiki.core.rules import NOBODY
from podarki.solvers.khrendiki.interface import encoding, steps
from podarki.solvers.khrendiki.interface.steps import ACTION_COUNT, ACTIONS, DealInPlay, Scratch
from podarki.solvers.khrendiki.match import Match
from podarki.solvers.khrendiki.position import Cell, Position, Step, position_text
from podarki.solvers.khrendiki.rules import Setup

_NUMBERS = {action: number for number, action in enumerate(ACTIONS)}


@dataclass(frozen=True, repr=False)
class _Table:
    setup: Setup
    _frozen: bytes
    match: Match | None = None
    """The match that the deal is played for, if any, before this deal is entered."""

    @property
    def seat(self) -> int:
        return self._game()[0].deal.seat

    def legal_actions(self) -> tuple[Action, ...]:
        return tuple([ACTIONS[number] for number in self._legal_numbers()])

    def _game(self) -> Box[DealInPlay]:
        return thawed(DealInPlay, self._frozen)

    def _legal_numbers(self) -> list[int]:
        scratch = Scratch.zeros(1)
        count = steps.legal_numbers(self._game(), scratch)
        numbers: list[int] = scratch["numbers"][0, :count].tolist()
        return numbers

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
        game, count = self._game()[0], self.setup.seats
        deal = game.deal
        seats = [(deal.seat + later) % count for later in range(count)]
        secret = [int(deal.secret[seat]) for seat in seats]
        unseen = [0, *secret[1:]]
        field: list[Cell] = [
            card if card != NO_CARD else "?" if deal.down >> cell & 1 else "-"
            for cell, card in enumerate(deal.up[:-1].tolist())
        ]
        hands = zip(deal.hands[seats].tolist(), unseen, strict=True)
        return Position(
            self.setup,
            tuple(field),
            hands=tuple(members_of(hand & ~cards) for hand, cards in hands),
            hidden=tuple(cards.bit_count() for cards in unseen),
            secret=members_of(secret[0]),
            turn=tuple(map(_unpacked_step, game.turn[: game.turn_length].tolist())),
            passes=deal.passes,
            bonus=None if deal.paired == NOBODY else seats.index(deal.paired),
        )

    def sample(self, rng: np.random.Generator) -> "State":
        game = self._game()
        steps.determinize(game, int(rng.integers(2**63)))
        return State(self.setup, game.tobytes(), self.match)

    def observation(self) -> Observation:
        return self._observed_by(self.seat)

    def action_mask(self) -> Mask:
        mask = np.zeros(ACTION_COUNT, np.bool_)
        mask[self._legal_numbers()] = True
        return mask

    def action(self, number: int) -> Action:
        number = checked_number(number, ACTION_COUNT)
        if number not in self._legal_numbers():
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
        return self._game()[0].deal.over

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
        play_checked(game, Scratch.zeros(1), action)
        return type(self)(self.setup, game.tobytes(), self.match)

    def result(self) -> tuple[float, ...]:
        self._expect_over(True)
        winners = steps.winners(self._game())
        return tuple((winners >> seat & 1) / winners.bit_count() for seat in range(self.seats))

    def observation(self, seat: int) -> Observation:
        self.setup.check_seat(seat)
        return self._observed_by(seat)


def new_game(setup: Setup | None = None, seed: int = 1, index: int = 0) -> State:
    """The deal with this index in a batch with this seed. Seat `index mod seats` begins."""
    setup, game = setup or Setup(), DealInPlay.zeros(1)
    apply_setup(game[0].deal, setup)
    steps.begin_deal(game, signed(seed), signed(index), 0, index % setup.seats)
    return State(setup, game.tobytes())


def view_of(game: Box[DealInPlay], setup: Setup, match: Match | None) -> View:
    # The unseen cards are dealt in one fixed way, which tells nothing of where they lay.
    blind = thawed(DealInPlay, game.tobytes())
    steps.determinize(blind, 0)
    return View(setup, blind.tobytes(), match)


def game_at(position: Position) -> Box[DealInPlay]:
    """A deal that looks like the position to seat 0."""
    box = DealInPlay.zeros(1)
    game = box[0]
    game.deal = position.as_struct()
    # A typed turn may be longer than any real one; the rules read only its end.
    turn = position.turn[-steps.LONGEST_TURN :]
    game.turn_length = len(turn)
    game.turn[: len(turn)] = [
        VERBS.index(verb) | (NO_CARD if card is None else card) << CARD_SHIFT for verb, card in turn
    ]
    return box


def play_checked(game: Box[DealInPlay], scratch: Box[Scratch], action: object) -> int:
    """Play what may be anything at all, or raise `IllegalError`. Returns the packed action."""
    number = _NUMBERS.get(action, ILLEGAL) if isinstance(action, Action) else ILLEGAL
    packed = steps.play_numbered(game, scratch, number)
    if packed == ILLEGAL:
        raise illegal_action(action)
    return packed


def _unpacked_step(packed: int) -> Step:
    card = packed >> CARD_SHIFT
    return Step(VERBS[packed & VERB_MASK], None if card == NO_CARD else card)
