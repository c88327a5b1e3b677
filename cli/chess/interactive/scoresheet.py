"""The events of a game of chess, what the banker says to each, and their corrections.

They are `roll 6 1`, `e2e4`, `pass`, `buy e2e4`, `bid 13`, `yield`, `offer 5`, `accept`, `refuse`,
`resign white` and `draw`; and `correct roll 3 6 1`, perhaps with another action after it, and
`correct bank white 12`.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from podarki.cli.chess.text.names import dice_text, move_text
from podarki.cli.chess.text.narration import settlement_text
from podarki.cli.formats import fill
from podarki.cli.language import _
from podarki.solvers.chess import PASS, Action, Position, Referee, read_move
from podarki.solvers.chess.notation.amounts import read_dice, read_sum
from podarki.solvers.chess.rules import SIDE_NAMES, Side, check_banks
from podarki.solvers.records import IllegalError, InvalidError, PodarkiError


class Scoresheet:
    def __init__(self, start: Position, sides: Sequence[str]) -> None:
        self.referee, self.sides = Referee(start), sides
        self._events: list[str] = []

    def apply(self, event: str) -> str | None:
        match event.split():
            case ["correct", "roll", number, first, second, *action]:
                return self._correct_roll(int(number), f"roll {first} {second}", " ".join(action))
            case ["correct", "bank", side, amount]:
                return self._correct_bank(SIDE_NAMES.index(side), int(amount))
        told = self._enter(event)
        self._events.append(event)
        return told

    def _replay(self, start: Position, events: Sequence[str]) -> None:
        """If an event has become illegal, the record stays as it was."""
        record = Scoresheet(start, self.sides)
        for event in events:
            record.apply(event)
        self.referee, self._events = record.referee, record._events

    def _correct_roll(self, number: int, roll: str, action: str) -> str:
        events = list(self._events)
        starts = [at for at, event in enumerate(events) if event.startswith("roll")]
        if not 1 <= number <= len(starts):
            raise InvalidError("chess-no-such-roll", number=number, rolls=len(starts))
        at, end = [*starts, len(events)][number - 1 : number + 1]
        events[at] = roll
        if action and events[at + 1 : at + 2] != [action]:
            events[at + 1 : end] = [
                action,
                *["yield"] * (action.startswith("buy") and end < len(events)),
            ]
        try:
            self._replay(self.referee.positions[0], events)
        except PodarkiError as error:
            raise IllegalError("correction-breaks", why=error.reason.as_json()) from None
        return fill(_("Roll {n} is corrected, and the banks are worked out again."), n=number)

    def _correct_bank(self, side: Side, amount: int) -> str:
        """The bank is taken to have been off from the start, if the rolls allow that."""
        referee = self.referee
        start, now = referee.positions[0], referee.position
        told = fill(_("{side}: the bank is now {bank:number}."), side=self.sides[side], bank=amount)
        wanted = _with_bank(now, side, amount)
        with suppress(PodarkiError):
            opening = start.banks[side] + amount - now.banks[side]
            self._replay(_with_bank(start, side, opening), self._events)
        if self.referee.position != wanted:
            if referee.phase not in ("roll", "action"):
                raise IllegalError("chess-not-now", phase=referee.phase)
            dice = referee.current.dice
            self._replay(wanted, [f"roll {dice[0]} {dice[1]}"] * (referee.phase == "action"))
            told += " " + _("The rolls so far cannot give that, so the record begins anew here.")
        return told

    def _enter(self, event: str) -> str | None:
        referee = self.referee
        word, _space, rest = event.partition(" ")
        side = self.sides[referee.speaker]
        match word:
            case "roll":
                referee.roll(read_dice(rest))
                return fill(
                    _("{side} rolls {dice}."), side=side, dice=dice_text(referee.current.dice)
                )
            case "buy":
                move = read_move(referee.position, rest)
                referee.announce(Action(move, buys=True))
                text = _("{side} announces {move}, at the price of {price}.")
                return fill(
                    text, side=side, move=move_text(referee.position, move), price=move.price
                )
            case "bid":
                referee.bid(read_sum(rest))
                if referee.phase == "auction":
                    return fill(_("{side} bids {bid:number}."), side=side, bid=referee.standing)
            case "offer":
                referee.offer(read_sum(rest))
                text = _("{side} offers {amount:number} for the move to be given up.")
                return fill(text, side=self.sides[1 - referee.speaker], amount=referee.standing)
            case "yield":
                referee.give_way()
            case "accept" | "refuse":
                referee.answer(accepts=word == "accept")
                if word == "refuse":
                    return fill(_("{side} refuses."), side=side) + " " + self._settled()
            case "resign" | "draw":
                referee.agree(0.5 if word == "draw" else float(SIDE_NAMES.index(rest)))
                return None
            case "pass":
                referee.announce(PASS)
            case _:
                referee.announce(Action(read_move(referee.position, event)))
        return self._settled()

    def _settled(self) -> str:
        before, after = self.referee.positions[-2:]
        said = [settlement_text(before, self.referee.rolls[-1], self.sides)]
        if not after.ending:
            attacked = (self.sides[side] for side in (0, 1) if after.in_check(side))
            said += [fill(_("{side}: the king is attacked!"), side=side) for side in attacked]
            if after.in_check(1 - after.side):
                text = _("The chance that the next roll can take it is {risk:percent}.")
                said.append(fill(text, risk=after.king_risk()))
            if after.side == before.side:
                said.append(_("A double earns another roll."))
        return " ".join(said)


def _with_bank(position: Position, side: Side, amount: int) -> Position:
    banks = (position.banks[0], amount) if side else (amount, position.banks[1])
    check_banks(banks)
    return replace(position, banks=banks)
