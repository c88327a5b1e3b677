"""The banker of a live game: it takes one word at a time, and refuses any that breaks a rule."""

from typing import Literal

from podarki.solvers.chess.game import Game
from podarki.solvers.chess.position import Position
from podarki.solvers.chess.rules import Action, Dice, Roll, Side, check_dice
from podarki.solvers.records import IllegalError

Phase = Literal["roll", "action", "auction", "offer", "over"]


class Referee:
    """A dice move is made at once. An offer for it, before the next roll, takes it back."""

    def __init__(self, start: Position) -> None:
        self.positions = [start]
        self.rolls: list[Roll] = []
        self.phase: Phase = "over" if start.ending else "roll"
        self.current = Roll((0, 0), Action())
        """The roll in hand, as far as it has gone; an offer stands in it as a bid."""
        self.agreed_score: float | None = None

    @property
    def position(self) -> Position:
        return self.positions[-1]

    @property
    def speaker(self) -> Side:
        """Whose word is awaited."""
        opponent_bids = self.phase == "auction" and len(self.current.bids) % 2 == 0
        return self.position.side ^ opponent_bids

    @property
    def standing(self) -> int:
        """The last bid or offer, or else the price."""
        move = self.current.action.move
        return self.current.bids[-1] if self.current.bids else move.price if move else 0

    @property
    def open_to_offers(self) -> bool:
        if self.phase != "roll" or not self.rolls or not self.position.v2:
            return False
        last = self.rolls[-1]
        return bool(last.played) and not last.action.buys and not self.positions[-2].in_check()

    def game(self, white: str = "?", black: str = "?") -> Game:
        """The rolls that are settled."""
        return Game(self.positions[0], tuple(self.rolls), white, black, self.agreed_score)

    def expect(self, phase: Phase) -> None:
        if self.phase != phase:
            raise IllegalError("chess-not-now", phase=self.phase)

    def roll(self, dice: Dice) -> None:
        self.expect("roll")
        check_dice(dice)
        self.current, self.phase = Roll(dice, Action()), "action"

    def announce(self, action: Action) -> None:
        self.expect("action")
        self.position.check_action(action, self.current.dice)
        self.current = self.current._replace(action=action)
        if action.buys:
            self.phase = "auction"
        else:
            self._settle(self.current)

    def bid(self, amount: int) -> None:
        """A bid above the bidder's bank is void: he has yielded, and is fined."""
        self.expect("auction")
        if amount > max(self.standing, self.position.banks[self.speaker]):
            self._settle(self.current._replace(overbid=amount))
            return
        raised = self.current._replace(bids=(*self.current.bids, amount))
        self.position.check_bids(raised)
        self.current = raised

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
        offered = last._replace(bids=(amount,))
        self.positions[-2].check_bids(offered)
        del self.positions[-1], self.rolls[-1]
        self.current, self.phase = offered, "offer"

    def answer(self, accepts: bool) -> None:
        self.expect("offer")
        self._settle(self.current if accepts else self.current._replace(bids=()))

    def agree(self, score: float) -> None:
        """End the game with this score for White: a resignation, or a draw."""
        if self.phase == "over":
            raise IllegalError("chess-over")
        self.agreed_score, self.phase = score, "over"

    def _settle(self, roll: Roll) -> None:
        self.positions.append(self.position.after(roll))
        self.rolls.append(roll)
        self.phase = "over" if self.position.ending else "roll"
