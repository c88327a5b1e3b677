"""A game as a `State`, and a side's `View` of it, which lacks only the dice to come."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

import numpy as np

from podarki.solvers import interface
from podarki.solvers.chess import encoding, steps
from podarki.solvers.chess.game import Position
from podarki.solvers.chess.playouts import play_on, value_of
from podarki.solvers.chess.rules import (
    ACCEPT,
    REFUSE,
    SIDE_NAMES,
    YIELD,
    Action,
    Dice,
    Move,
    Rules,
    Sums,
    Trade,
)
from podarki.solvers.chess.steps import (
    ACTION,
    ANSWER,
    AUCTION,
    CHANCES,
    OVER,
    ROLLS,
    GameInPlay,
    Scratch,
)
from podarki.solvers.interface import Box, Mask, Observation, checked_number, illegal_action, thawed
from podarki.solvers.kernels.batched import ILLEGAL, NO_SEAT
from podarki.solvers.kernels.bits import signed
from podarki.solvers.kernels.structs import Ints
from podarki.solvers.records import InvalidError

Decision = Action | Trade
Phase = Literal["action", "auction", "offer", "answer", "over"]
_PHASES: tuple[Phase, ...] = ("action", "auction", "offer", "answer", "over")


@dataclass(frozen=True, repr=False)
class _Table:
    _rules: Rules
    _frozen: bytes

    def __repr__(self) -> str:
        roll = f"{self.phase} by {SIDE_NAMES[self.seat]}, dice {self.dice}"
        stage = "over" if self.phase == "over" else roll
        return f"<{type(self).__name__}, {stage}; {self.position.fen}, banks {self.position.banks}>"

    @property
    def seat(self) -> int:
        """0 is White."""
        return steps.deciding_side(self._game())

    @cached_property
    def position(self) -> Position:
        """As it was before the roll in hand."""
        game = self._game()[0]
        return Position.held_in(game.board, self._rules, game.ending)

    @property
    def dice(self) -> Dice:
        first, second = self._game()[0].dice.tolist()
        return first, second

    @property
    def phase(self) -> Phase:
        """What is decided: the roll's action, a bid, an offer, or the answer to an offer."""
        return _PHASES[self._game()[0].phase]

    @property
    def announced(self) -> Move | None:
        """The move that the auction or the offer is about."""
        return Action.from_code(self._game()[0].move).move

    @property
    def standing(self) -> int:
        """Its price, or the last bid or offer."""
        return self._game()[0].standing

    def legal_actions(self) -> Sequence[Decision]:
        return _legal_actions(self._game(), Scratch.zeros(1))

    def _game(self) -> Box[GameInPlay]:
        return thawed(GameInPlay, self._frozen)

    def _redrawn(self, stream: int) -> "State":
        game = self._game()
        game["rng"] = stream
        return State(self._rules, game.tobytes())

    def _observed_by(self, seat: int) -> Observation:
        out = np.zeros(encoding.OBSERVATION_SIZE, np.float32)
        encoding.observe(self._game(), seat, out)
        return out


class View(_Table, interface.View[Decision]):
    """`State.view` makes it."""

    def sample(self, rng: np.random.Generator) -> "State":
        return self._redrawn(int(rng.integers(2**63)))

    def value(self) -> float:
        return value_of(self.position, self._game())

    def observation(self) -> Observation:
        return self._observed_by(self.seat)

    def action_mask(self) -> Mask:
        game = self._game()
        mask = np.zeros(encoding.action_count(bool(game[0].board.v2)), np.bool_)
        encoding.mark_legal(game, Scratch.zeros(1), mask)
        return mask

    def action(self, number: int) -> Decision:
        game = self._game()
        number = checked_number(number, encoding.action_count(bool(game[0].board.v2)))
        packed = encoding.decode(game, Scratch.zeros(1), number)
        if packed == ILLEGAL:
            raise illegal_action(number)
        if game[0].phase == ACTION:
            return Action.from_code(packed)
        if game[0].phase == ANSWER:
            return ACCEPT if packed else REFUSE
        return Trade(_verb(game), packed) if packed else YIELD


class State(_Table, interface.State[Decision]):
    """`new_game` and `View.sample` make it. It rolls the dice itself."""

    @property
    def seats(self) -> int:
        return 2

    @property
    def over(self) -> bool:
        return self._game()[0].phase == OVER

    @property
    def unfinished(self) -> bool:
        return self.over and not self._game()[0].ending

    def view(self) -> View:
        self._expect_over(False)
        return view_of(self._game(), self._rules)

    def play(self, action: Decision) -> Self:
        game, scratch = self._game(), Scratch.zeros(1)
        steps.play_packed(game, scratch, packed_if_legal(game, scratch, action))
        return type(self)(self._rules, game.tobytes())

    def outcomes(self, action: Decision) -> list[tuple[float, "State"]]:
        """The 21 rolls, the higher die first; unless a word about money, or the end, comes next."""
        after = self.play(action)
        game, outcomes = after._game(), []
        if game[0].phase != ACTION:
            return [(1.0, after)]
        for roll, chance in zip(ROLLS, CHANCES.tolist(), strict=True):
            game["dice"] = max(roll), min(roll)
            outcomes.append((chance, State(self._rules, game.tobytes())))
        return outcomes

    def _play_out(self, player: str, streams: Ints) -> tuple[float, float]:
        games = thawed(GameInPlay, self._frozen * len(streams))
        games["rng"] = streams
        white = play_on(self.position, player, games, np.full(len(games), NO_SEAT))
        return white, len(games) - white

    def result(self) -> tuple[float, ...]:
        """A draw and an unfinished game are shared."""
        self._expect_over(True)
        white = self.position.score
        return (0.5, 0.5) if white is None else (white, 1 - white)

    def observation(self, seat: int) -> Observation:
        if seat not in (0, 1):
            raise InvalidError("no-such-seat", seat=seat, seats=2)
        return self._observed_by(seat)


def new_game(start: Position | None = None, seed: int = 1, index: int = 0) -> State:
    """A game with its first dice rolled. They are those of this pair of a duplicate batch."""
    start = start or Position.from_fen()
    game = start.in_play()
    steps.begin_game(game, signed(seed), signed(index))
    return State(start.rules, game.tobytes())


def view_of(game: Box[GameInPlay], rules: Rules) -> View:
    blind = thawed(GameInPlay, game.tobytes())
    blind["rng"][0] = 0
    return View(rules, blind.tobytes())


def packed_if_legal(game: Box[GameInPlay], scratch: Box[Scratch], action: object) -> int:
    """What may be anything at all, as `advance` takes it; or `IllegalError`."""
    if isinstance(action, Action | Trade) and action in _legal_actions(game, scratch):
        if isinstance(action, Action):
            return action.code
        return steps.ACCEPT if action == ACCEPT else int(action.amount)
    raise illegal_action(action)


def _legal_actions(game: Box[GameInPlay], scratch: Box[Scratch]) -> Sequence[Decision]:
    phase = game[0].phase
    if phase == ACTION:
        count = steps.legal_actions(game, scratch)
        return tuple(map(Action.from_code, scratch["actions"][0, :count].tolist()))
    if phase in (ANSWER, OVER):
        return (REFUSE, ACCEPT) if phase == ANSWER else ()
    bank = int(game[0].board.banks[steps.deciding_side(game)])
    return Sums(_verb(game), range(game[0].standing + 1, bank + 1))


def _verb(game: Box[GameInPlay]) -> str:
    return "bid" if game[0].phase == AUCTION else "offer"
