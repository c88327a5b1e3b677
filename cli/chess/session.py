"""Chess at the table: what people type, what the banker says, and what the computer does.

The events are `roll 6 1`, `e2e4`, `pass`, `buy e2e4`, `bid 13`, `yield`, `offer 5`, `accept`,
`refuse`, `resign white` and `draw`. The corrections are `set roll 3 6 1`, with perhaps an action,
and `set bank white 12`, with perhaps the roll from which it holds: `before 3`.
"""

import random
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import takewhile, zip_longest
from typing import Any

from podarki.cli.chess.names import (
    bank_text,
    decision_text,
    dice_text,
    move_text,
    settlement_text,
    side_name,
    typed_move,
)
from podarki.cli.formats import fill
from podarki.cli.language import N_, _, reader_has_browser
from podarki.cli.searching import whole_search
from podarki.cli.table.session import Rewrite, Settings, Told, Verb, correction, verb_of
from podarki.cli.table.talk import (
    HUMAN,
    computer_name,
    in_digits,
    level_of,
    player_of,
    seat_named,
    sum_in_digits,
    whole_number,
)
from podarki.cli.table.tutoring import TutoredSession
from podarki.solvers.card_words import folded
from podarki.solvers.chess import (
    PASS,
    Action,
    Game,
    Position,
    Referee,
    Seat,
    read_move,
    tutor,
    write_pgn,
)
from podarki.solvers.chess.notation import read_dice, read_sum
from podarki.solvers.chess.players import ROSTER
from podarki.solvers.chess.rules import SIDE_NAMES, Dice, Side
from podarki.solvers.chess.state import View, view_of
from podarki.solvers.chess.steps import MAX_ROLLS
from podarki.solvers.interface import Entrant
from podarki.solvers.records import IllegalError, InvalidError

_SIDE_WORDS = {
    **dict.fromkeys(("white", "w", "белые", "белых", "белым"), 0),
    **dict.fromkeys(("black", "b", "черные", "черных", "черным"), 1),
}
_LONGEST_NAME = 200
# Dice at the start of a line, with perhaps the action after them.
_DICE_FIRST = re.compile(r"([0-9⚀-⚅]+(?:\s*[,:;/ -]\s*[0-9⚀-⚅]+)?)(?:\s+(.+))?")

_ROLLING = [("roll dice", "бросок бросить кубики бросаю выпало", "", N_("roll the dice"))]
_PASSING = [("pass --", "пас пасую пропускаю", "", N_("give up the roll"))]
_TRADING = [
    ("buy", "купить выкупить выкупаю покупаю куплю", N_("MOVE"), N_("announce a move to buy")),
    ("bid raise", "ставка ставлю поставить даю", N_("SUM"), N_("bid in the auction")),
    ("yield", "уступить уступаю", "", N_("bid no more")),
    ("offer", "предложить предлагаю", N_("SUM"), N_("offer a sum for the last move")),
    ("accept yes", "принять да принимаю согласен согласна", "", N_("accept the offer")),
    ("refuse no", "отказать нет отказываюсь отказ", "", N_("refuse the offer")),
]
_ENDING = [
    ("resign", "сдаться сдаюсь", N_("[SIDE]"), N_("give up the game")),
    ("draw", "ничья", "", N_("agree to a draw")),
]


def settings_of(
    position: Position,
    names: tuple[str, str] | None,
    seed: int,
    players: tuple[Entrant, Entrant] = (HUMAN, HUMAN),
    own_dice: bool = True,
) -> Settings:
    seats = [player_of(one, ROSTER) for one in players]
    levels = [level_of(str(one).lower()) for one in players]
    usual = ["?" if seat == HUMAN else str(seat) for seat in seats]
    return {
        **position.as_json(),
        "rules": position.rules.as_json(),
        "players": seats,
        "levels": levels,
        "names": [
            _one_line(name or other) for name, other in zip(names or usual, usual, strict=True)
        ],
        "seed": seed,
        "own_dice": own_dice,
    }


def _one_line(name: str) -> str:
    """A name has to fit a line of a PGN."""
    plain = re.sub(r"\x1b\[[\d;]*m", "", name[:_LONGEST_NAME])
    return " ".join("".join(c if c.isprintable() else " " for c in plain).split()) or "?"


class ChessSession(TutoredSession):
    name = "chess play"
    tutor = tutor
    corrections = ("set ",)
    has_names = True

    def __init__(self, settings: Settings) -> None:
        start = Position.from_json(settings)
        white, black = (player_of(one, ROSTER) for one in settings["players"])
        self.players = white, black
        self._white, self._black = map(str, settings["names"])
        self.rules, self._levels = start.rules, list(settings["levels"])
        self.people = self.humans = [side for side in (0, 1) if self.players[side] == HUMAN]
        self.referee = Referee(start)
        self.seed, self.own_dice = int(settings["seed"]), bool(settings["own_dice"])
        self._offer_made = False

    def _given_names(self) -> list[str]:
        """Empty for a person who gave none."""
        seats = zip((self._white, self._black), self.players, self._levels, strict=True)
        return [
            computer_name(player, level) if name == str(player) != HUMAN else name * (name != "?")
            for name, player, level in seats
        ]

    @property
    def names(self) -> list[str]:
        return [name or side_name(side) for side, name in enumerate(self._given_names())]

    @property
    def sides(self) -> list[str]:
        named = enumerate(self._given_names())
        return [side_name(side) + f" ({name})" * bool(name) for side, name in named]

    def renamed(self, settings: Settings, seat: int, name: str) -> Settings:
        names = [self._white, _one_line(name)] if seat else [_one_line(name), self._black]
        return {**settings, "names": names}

    def whose(self, event: str) -> Collection[int]:
        word, _space, rest = event.partition(" ")
        referee = self.referee
        match word:
            case "resign":
                return [SIDE_NAMES.index(rest)]
            case "offer" if (offerer := self.offerer()) is not None:
                return [offerer]
            case "draw" | "set":
                return self.people
            case "roll" if self.players[referee.speaker] != HUMAN:
                return ()
        return [referee.speaker]

    def offerer(self) -> Side | None:
        """Who may now make an offer for the last move, if anyone may."""
        return 1 - self.referee.positions[-2].side if self.referee.open_to_offers else None

    def count(self) -> int:
        return len(self.referee.rolls)

    def game(self, *, as_shown: bool = False) -> Game:
        """Its record has a computer's own name, which `as_shown` replaces."""
        if as_shown and (reader_has_browser() or any(self._given_names())):
            return self.referee.game(*self.names)
        return self.referee.game(self._white, self._black)

    def verbs(self) -> Sequence[Verb]:
        own_dice, v2 = self.own_dice, self.referee.position.v2
        spoken = _ROLLING * own_dice + _PASSING + _TRADING * v2 + _ENDING
        verbs = [Verb(*words, partial(self._say, words[0].split()[0])) for words in spoken]
        purpose = N_("change roll N's dice, and perhaps its move; or, as white 12, a bank")
        return verbs + [correction(N_("N DICE"), purpose, self._correct)] * own_dice

    def _say(self, verb: str, rest: str) -> Iterable[str]:
        """Most verbs are events as they are."""
        match verb:
            case "roll":
                if rest and not _DICE_FIRST.fullmatch(in_digits(rest)):
                    read_dice(rest)  # It says what is wrong with them.
                return self.understand(rest) if rest else [self._thrown()]
            case "pass" if self.referee.phase == "auction":
                return ["yield"]
            case "buy":
                return [self._move(rest, buys=True)]
            case "offer" if self.offerer() not in (None, *self.humans):
                raise IllegalError("chess-own-move")
            case "offer" if not self.own_dice:
                raise IllegalError("chess-offer-needs-pause")
            case "bid" | "offer":
                return [f"{verb} {read_sum(sum_in_digits(rest))}"]
            case "resign":
                usual = self.humans[0] if len(self.humans) == 1 else self.referee.speaker
                if (side := self._side_named(rest) if rest else usual) not in self.humans:
                    raise InvalidError("chess-who-resigns")
                return [f"resign {SIDE_NAMES[side]}"]
            case "draw" if len(self.humans) < 2:
                raise IllegalError("chess-no-draw")
        return [verb]

    def understand(self, line: str) -> Iterator[str]:
        referee, dice_first = self.referee, _DICE_FIRST.fullmatch(in_digits(line))
        if referee.phase == "auction" and sum_in_digits(line).isdecimal():
            yield from self._say("bid", line)
        elif dice_first and not line.startswith("0-0"):
            referee.expect("roll")
            yield "roll {} {}".format(*read_dice(dice_first[1]))
            if dice_first[2]:
                yield self._action(referee.position, referee.current.dice, dice_first[2])
        else:
            yield self._move(line)

    def _action(self, position: Position, dice: Dice, text: str) -> str:
        """A move, a purchase or a pass that follows the dice in one line."""
        verb, rest = verb_of(text, self.verbs())
        if verb is not None and verb.name == "pass":
            return "pass"
        buys = verb is not None and verb.name == "buy"
        return _move_event(position, dice, rest if buys else text, buys)

    def _move(self, text: str, buys: bool = False) -> str:
        referee = self.referee
        if referee.phase != "action":
            with suppress(IllegalError):  # A mistyped command is not told that it is out of turn.
                typed_move(referee.position, text, None)
            referee.expect("action")
        return _move_event(referee.position, referee.current.dice, text, buys)

    def deciding(self) -> View | None:
        if self.referee.phase in ("roll", "over"):
            return None
        return view_of(self.referee.in_play, self.referee.position.rules)

    def worded(self, event: str) -> str:
        return decision_text(self.referee.position, event)

    def caution(self, event: str) -> str | None:
        referee = self.referee
        if not event.startswith("buy ") or referee.phase != "action":
            return None
        move = read_move(referee.position, event.removeprefix("buy "))
        if move not in referee.position.dice_moves(referee.current.dice):
            return None
        text = _("The dice allow {move} as it is. Buying it costs {price}, and opens an auction.")
        position = referee.position
        return fill(text, move=move_text(position, move), price=position.price_of(move))

    def apply(self, event: str) -> Told | None:
        referee = self.referee
        word, _space, rest = event.partition(" ")
        position, side = referee.position, referee.speaker
        if word in ("roll", "offer"):
            self._offer_made = word == "offer"
        match word:
            case "roll":
                referee.roll(read_dice(rest))
                dice = dice_text(referee.current.dice)
                return self._of(side, N_("{side} rolls {dice}."), dice=dice)
            case "buy":
                move = read_move(position, rest)
                referee.announce(Action(move, buys=True))
                text = N_("{side} announces {move}, at the price of {price}.")
                price = referee.standing
                return lambda _seats: fill(
                    _(text), side=self.sides[side], move=move_text(position, move), price=price
                )
            case "bid":
                referee.bid(read_sum(rest))
                if referee.phase == "auction":
                    return self._of(side, N_("{side} bids {bid:number}."), bid=referee.standing)
            case "offer":
                referee.offer(read_sum(rest))
                text = N_("{side} offers {amount:number} for the move to be given up.")
                return self._of(1 - referee.speaker, text, amount=referee.standing)
            case "yield":
                referee.give_way()
            case "accept" | "refuse":
                referee.answer(accepts=word == "accept")
                if word == "refuse":
                    refused, settled = self._of(side, N_("{side} refuses.")), self._settled()
                    return lambda seats: f"{refused(seats)} {settled(seats)}"
            case "set":
                name, amount = rest.removeprefix("bank ").split()
                referee.correct(SIDE_NAMES.index(name), read_sum(amount))
                return lambda _seats: bank_text(self.sides[SIDE_NAMES.index(name)], int(amount))
            case "resign" | "draw":
                if referee.phase == "offer":  # The move was made, so it stays in the record.
                    referee.answer(accepts=False)
                referee.agree(0.5 if word == "draw" else float(SIDE_NAMES.index(rest)))
                return None
            case "pass":
                referee.announce(PASS)
            case _:
                referee.announce(Action(read_move(position, event)))
        return self._settled()

    def _of(self, side: Side, text: str, **fields: object) -> Told:
        return lambda _seats: fill(_(text), side=self.sides[side], **fields)

    def _settled(self) -> Told:
        (before, after), roll = self.referee.positions[-2:], self.referee.rolls[-1]

        def news(_seats: Collection[int]) -> str:
            sides = self.sides
            said = [settlement_text(before, roll, sides)]
            if not after.ending:
                attacked = (sides[side] for side in (0, 1) if after.in_check(side))
                said += [fill(_("{side}: the king is attacked!"), side=side) for side in attacked]
                if after.in_check(1 - after.side):
                    text = _("The chance that the next roll can take it is {risk:percent}.")
                    said.append(fill(text, risk=after.king_risk()))
                if after.side == before.side:
                    said.append(_("A double earns another roll."))
            return " ".join(said)

        return news

    def place(self, event: str) -> str:
        of_last_roll = self.referee.phase == "roll" and not event.startswith("roll")
        return fill(_("Roll {n}"), n=len(self.referee.rolls) + (not of_last_roll))

    def correct(self, event: str, events: Sequence[str], rewrite: Rewrite) -> Told | None:
        match event.split():
            case ["set", "roll", number, first, second, *action]:
                fines, roll = _fines(self.referee), f"roll {first} {second}"
                rewritten = _with_roll(events, int(number), roll, " ".join(action))
                if rewritten[-2:] == [roll, "pass"] and int(number) == len(fines) and not action:
                    dice = read_dice(f"{first} {second}")
                    if not self.referee.positions[-2].may_pass(dice):
                        rewritten.pop()  # The wrong dice had left him no move, and these do.
                rewrite(rewritten)
                return partial(_corrected_text, number, fines, _fines(self.referee))
            case ["set", "bank", side, bank, "before", number]:
                start = [*_roll_starts(events), len(events)][int(number) - 1]
                rewrite([*events[:start], f"set bank {side} {bank}", *events[start:]])
                return None
        return self.apply(event)

    def automatic(self) -> str | None:
        referee = self.referee
        position, player = referee.position, self.players[referee.speaker]
        if referee.phase == "roll":
            return self._computer_offer() or (None if self.own_dice else self._thrown())
        if player == HUMAN:
            return self._forced()
        with whole_search() as budget:
            return self._decision(Seat(player, position, budget))

    def _decision(self, seat: Seat) -> str:
        referee, current = self.referee, self.referee.current
        if referee.phase == "action":
            return str(seat.announce(current.dice, self.seed, len(referee.rolls)))
        if referee.phase == "auction":
            bid = seat.bid(current, referee.standing)
            return "yield" if bid is None else f"bid {bid}"
        return "accept" if seat.accepts(current, referee.standing) else "refuse"

    def is_over(self) -> bool:
        unattended = not self.humans and len(self.referee.rolls) >= MAX_ROLLS
        return self.referee.phase == "over" or unattended

    def as_json(self) -> Mapping[str, Any]:
        position, game = self.referee.position, self.game()
        return {
            **position.as_json(),
            "seed": self.seed,
            "result": game.result,
            "ending": position.ending.label,
            "phase": self.referee.phase,
            "rolls": [roll.as_json() for roll in game.rolls],
            "pgn": write_pgn(game),
            "rules": position.rules,
        }

    def _thrown(self) -> str:
        """By the roll's number, so that an undo brings the same dice back."""
        throw = int(36 * random.Random(f"{self.seed} {len(self.referee.rolls)}").random())
        return f"roll {throw // 6 + 1} {throw % 6 + 1}"

    def _forced(self) -> str | None:
        """What a person need not type, since he has no choice."""
        referee = self.referee
        position = referee.position
        # If neither side could ever move, the passes would never end.
        if referee.phase == "action" and len(referee.rolls) < MAX_ROLLS:
            return "pass" if position.actions(referee.current.dice) == [PASS] else None
        broke = position.banks[referee.speaker] <= referee.standing
        return "yield" if referee.phase == "auction" and broke and not self.own_dice else None

    def _computer_offer(self) -> str | None:
        both_ours = not any(one == HUMAN or callable(one) for one in self.players)
        if self._offer_made or both_ours or len(self.humans) == 2:
            return None
        if (side := self.offerer()) is None or side in self.humans:
            return None
        with whole_search() as budget:
            seat = Seat(self.players[side], self.referee.positions[-2], budget)
            amount = seat.offer(self.referee.rolls[-1])
        return None if amount is None else f"offer {amount}"

    def _side_named(self, typed: str) -> Side:
        side = _SIDE_WORDS.get(folded(typed))
        return seat_named(typed, self.names) if side is None else side

    def _correct(self, rest: str) -> list[str]:
        typed, _space, more = in_digits(rest).partition(" ")
        number, dice_first = whole_number(typed), _DICE_FIRST.fullmatch(more)
        if number is not None and dice_first:
            dice, action = read_dice(dice_first[1]), ""
            if dice_first[2] and 1 <= number <= len(self.referee.positions):
                action = self._action(self.referee.positions[number - 1], dice, dice_first[2])
            return [f"set roll {number} {dice[0]} {dice[1]} {action}".strip()]
        named = [word for word in rest.split() if folded(word) not in ("bank", "банк")]
        if len(named) < 2 or named[0].isdecimal():
            raise InvalidError("chess-correct-form")
        side = self._side_named(" ".join(named[:-1]).rstrip(":"))
        return [f"set bank {SIDE_NAMES[side]} {read_sum(sum_in_digits(named[-1]))}"]


class RefereeSession(ChessSession):
    """Two people, and their own dice."""

    name = "chess referee"

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.people = []  # Anyone may keep the bank.


def _roll_starts(events: Sequence[str]) -> list[int]:
    return [at for at, event in enumerate(events) if event.startswith("roll")]


def _with_roll(events: Sequence[str], number: int, roll: str, action: str) -> list[str]:
    """The events, with other dice for one roll. Another action takes the place of its trade too."""
    starts = _roll_starts(events)
    if not 1 <= number <= len(starts):
        raise InvalidError("chess-no-such-roll", number=number, rolls=len(starts))
    start, end = [*starts, len(events)][number - 1 : number + 1]
    after_dice = events[start + 1 : end]
    if action and action not in after_dice:
        banks = [event for event in after_dice if event.startswith("set bank")]
        before_action = list(takewhile(lambda event: event in banks, after_dice))
        trade = ["yield"] * (action.startswith("buy") and end < len(events))
        after_dice = [*before_action, action, *trade, *banks[len(before_action) :]]
    return [*events[:start], roll, *after_dice, *events[end:]]


def _move_event(position: Position, dice: Dice, typed: str, buys: bool) -> str:
    """A refusal names the move as it was typed."""
    action = Action(typed_move(position, typed, None if buys else dice), buys)
    try:
        position.check_action(action, dice)
    except IllegalError as error:
        fields = {**error.reason.fields, "uci": typed[:40]}
        raise IllegalError(error.reason.code, **fields) from None
    return str(action)


def _corrected_text(
    number: str, before: list[int | None], after: list[int | None], _seats: Collection[int]
) -> str:
    """`before` and `after` are each roll's fine."""
    said = [fill(_("Roll {n} is corrected, and the banks are worked out again."), n=number)]
    for roll, (old, new) in enumerate(zip_longest(before, after), 1):
        if old != new:
            made = _("On roll {n} a bid is now above the bank: it is void, and the fine is {fine}.")
            lifted = _("On roll {n} the fine is lifted, and the bid stands.")
            said.append(fill(lifted if new is None else made, n=roll, fine=new))
    return " ".join(said)


def _fines(referee: Referee) -> list[int | None]:
    played = zip(referee.positions, referee.rolls, strict=False)
    return [None if roll.overbid is None else at.fine_for(roll) for at, roll in played]
