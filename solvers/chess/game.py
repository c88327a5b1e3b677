"""The record of one game, and the banker who writes it as it is played."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Literal, Self

from podarki.solvers.chess import steps
from podarki.solvers.chess.position import Position
from podarki.solvers.chess.rules import PASS, Action, Banks, Dice, Roll, Side, check_dice
from podarki.solvers.records import IllegalError

RESULTS: dict[float | None, str] = {1.0: "1-0", 0.0: "0-1", 0.5: "1/2-1/2", None: "*"}
"""By White's score, as PGN writes them."""

Phase = Literal["roll", "action", "auction", "offer", "over"]
_PHASES: dict[int, Phase] = {
    steps.ROLL: "roll",
    steps.ACTION: "action",
    steps.AUCTION: "auction",
    steps.ANSWER: "offer",
    steps.OVER: "over",
}


@dataclass(frozen=True)
class Game:
    start: Position
    rolls: tuple[Roll, ...] = ()
    white: str = "?"
    black: str = "?"
    agreed_score: float | None = None
    """White's score, if the players ended the game themselves: by resigning, or in a draw."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "rolls", tuple(self.rolls))

    def __repr__(self) -> str:
        # No result: it takes a replay, which an illegal roll would break.
        return f"<Game {self.white} - {self.black}, {len(self.rolls)} rolls from {self.start}>"

    def _with_positions(self, positions: Sequence[Position]) -> Self:
        """For a reader that has replayed the game already."""
        vars(self)["positions"] = tuple(positions)
        return self

    @cached_property
    def positions(self) -> tuple[Position, ...]:
        """The position before each roll, and the last one."""
        return tuple(accumulate(self.rolls, Position.after, initial=self.start))

    @property
    def score(self) -> float | None:
        """White's; None if the game is unfinished."""
        last = self.positions[-1]
        return last.score if last.ending else self.agreed_score

    @property
    def result(self) -> str:
        return RESULTS[self.score]


class Referee:
    """It takes one word at a time, and refuses any that breaks a rule.

    A dice move is made at once. An offer for it, before the next roll, takes it back.
    """

    def __init__(self, start: Position) -> None:
        self.positions = [start]
        self.rolls: list[Roll] = []
        self.current = Roll((0, 0), PASS)
        """The roll in hand, as far as it has gone; an offer stands in it as a bid."""
        self.agreed_score: float | None = None
        self.in_play = start.in_play()
        """The game's machine, which says whose word is awaited."""

    @property
    def position(self) -> Position:
        return self.positions[-1]

    @property
    def phase(self) -> Phase:
        return _PHASES[self.in_play[0].phase] if self.agreed_score is None else "over"

    @property
    def speaker(self) -> Side:
        """Whose word is awaited."""
        return steps.deciding_side(self.in_play)

    @property
    def standing(self) -> int:
        """The last bid or offer, or else the price."""
        return self.in_play[0].standing

    @property
    def open_to_offers(self) -> bool:
        if self.phase != "roll" or not self.rolls:
            return False
        return self.positions[-2].during(self.rolls[-1])[0].phase == steps.OFFER

    def game(self, white: str = "?", black: str = "?") -> Game:
        """The rolls that are settled."""
        game = Game(self.positions[0], tuple(self.rolls), white, black, self.agreed_score)
        return game._with_positions(self.positions)

    def expect(self, phase: Phase) -> None:
        if self.phase != phase:
            raise IllegalError("chess-not-now", phase=self.phase)

    def roll(self, dice: Dice) -> None:
        self.expect("roll")
        check_dice(dice)
        self.current, self.in_play = Roll(dice, PASS), self.position.in_play(dice)

    def announce(self, action: Action) -> None:
        self.expect("action")
        announced = self.current._replace(action=action)
        if action.buys:
            self._hold(self.position, announced)
        else:
            self._settle(announced)

    def bid(self, amount: int) -> None:
        """A bid above the bidder's bank is void: he has yielded, and is fined."""
        self.expect("auction")
        if amount > max(self.standing, self.position.banks[self.speaker]):
            self._settle(self.current._replace(overbid=amount))
        else:
            self._hold(self.position, self.current._replace(bids=(*self.current.bids, amount)))

    def give_way(self) -> None:
        """Yield in the auction."""
        self.expect("auction")
        self._settle(self.current)

    def offer(self, amount: int) -> None:
        if not self.position.v2:
            raise IllegalError("chess-no-trade")
        last = self.rolls[-1] if self.rolls and self.phase == "roll" else None
        if last is None or last.played is None or last.action.buys:
            raise IllegalError("chess-no-offer")
        before = self.positions[-2]
        # A correction made since the move goes before it, so that the offer can draw on it.
        sums = zip(before.banks, self.position.banks, before.banks_after(last), strict=True)
        before = before.with_banks([max(0, old + now - ruled) for old, now, ruled in sums])
        self._hold(before, Roll(last.dice, last.action, (amount,)))
        del self.positions[-1], self.rolls[-1]
        self._set_banks(before.banks)

    def answer(self, accepts: bool) -> None:
        self.expect("offer")
        self._settle(self.current if accepts else self.current._replace(bids=()))

    def agree(self, score: float) -> None:
        """End the game with this score for White: a resignation, or a draw."""
        if self.phase == "over":
            raise IllegalError("chess-over")
        self.agreed_score = score

    def correct(self, side: Side, bank: int) -> None:
        """Set a bank from here on. The rolls so far stay as they were played."""
        white, black = self.position.banks
        corrected = self.position.with_banks((white, bank) if side else (bank, black))
        if self.phase in ("auction", "offer"):
            self._hold(corrected, self.current)
        else:
            self.in_play = corrected.in_play(self.current.dice if self.phase == "action" else None)
        self._set_banks(corrected.banks)

    def _set_banks(self, banks: Banks) -> None:
        self.positions[-1] = self.position.with_banks(banks)
        if self.rolls:
            as_ruled = banks == self.positions[-2].banks_after(self.rolls[-1])
            self.rolls[-1] = self.rolls[-1]._replace(corrected=None if as_ruled else banks)

    def _hold(self, position: Position, roll: Roll) -> None:
        """Leave the roll open, for a bid or an answer."""
        position.check_action(roll.action, roll.dice)
        position.check_bids(roll)
        self.current, self.in_play = roll, position.during(roll)

    def _settle(self, roll: Roll) -> None:
        self.positions.append(self.position.after(roll))
        self.rolls.append(roll)
        self.current, self.in_play = roll, self.position.in_play()
