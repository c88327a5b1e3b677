"""Chess at the table: what people type, what the banker says, and what the computer does.

The events are `roll 6 1`, `e2e4`, `pass`, `buy e2e4`, `bid 13`, `yield`, `offer 5`, `accept`,
`refuse`, `resign white` and `draw`. The corrections are `set roll 3 6 1`, with perhaps an action,
and `set bank white 12`, with perhaps the roll from which it holds: `before 3`.
"""

import random
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import takewhile, zip_longest
from pathlib import Path
from typing import Any, Self

from podarki.cli.chess.names import (
    bank_text,
    decision_text,
    dice_text,
    move_text,
    settlement_text,
    side_name,
    typed_move,
)
from podarki.cli.chess.pgn_files import add_game
from podarki.cli.formats import fill
from podarki.cli.language import N_, _, reader_has_browser
from podarki.cli.searching import whole_search
from podarki.cli.table.session import Rewrite, Settings, Told, Verb, correction, verb_of
from podarki.cli.table.talk import (
    HUMAN,
    HUMAN_WORDS,
    computer_name,
    in_digits,
    level_of,
    player_of,
    seat_named,
    sum_in_digits,
)
from podarki.cli.table.tutoring import TutoredSession
from podarki.solvers.card_words import folded
from podarki.solvers.chess import (
    PASS,
    Action,
    Game,
    Position,
    Referee,
    Rules,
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


def settings_of(
    position: Position,
    names: tuple[str, str] | None,
    seed: int,
    players: tuple[Entrant, Entrant] = (HUMAN, HUMAN),
    own_dice: bool = True,
) -> Settings:
    seats = list(map(_player, players))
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


def _player(player: Entrant) -> Entrant:
    """Text never names a player of one's own here: only a terminal's command makes one."""
    if callable(player):
        return player
    if level := level_of(player.lower()):
        return player_of(level)
    return HUMAN if player.lower() in HUMAN_WORDS else str(ROSTER.parse(player))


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
        self._in_pgn_files: dict[Path, Game] = {}
        self._as_resumed: Game | None = None
        rules = Rules.from_json(settings["rules"])
        start = Position.from_fen(settings["fen"], settings["banks"], settings["variant"], rules)
        white, black = map(_player, settings["players"])
        self.players = white, black
        self._white, self._black = map(str, settings["names"])
        self.rules, self._levels = rules, list(settings["levels"])
        self.people = [side for side in (0, 1) if self.players[side] == HUMAN]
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
            case "offer" if referee.open_to_offers:
                return [1 - referee.positions[-2].side]
            case "draw" | "set":
                return self.people
            case "roll" if self.players[referee.speaker] != HUMAN:
                return ()
        return [referee.speaker]

    def count(self) -> int:
        return len(self.referee.rolls)

    def game(self, *, as_shown: bool = False) -> Game:
        """Its record has a computer's own name, which `as_shown` replaces."""
        if as_shown and (reader_has_browser() or any(self._given_names())):
            return self.referee.game(*self.names)
        return self.referee.game(self._white, self._black)

    def add_to(self, path: Path) -> None:
        """Add the game to a PGN file, in place of what was written of it before."""
        add_game(path, self.game(), self._in_pgn_files.get(path.resolve(), self._as_resumed))
        self._in_pgn_files[path.resolve()] = self.game()

    def take_over(self, earlier: Self) -> None:
        self._in_pgn_files, self._as_resumed = earlier._in_pgn_files, earlier._as_resumed

    def note_resumed(self) -> None:
        self._as_resumed = self.game()

    def verbs(self) -> Sequence[Verb]:
        rolling = [
            Verb(
                "roll dice",
                "бросок бросить кубики бросаю выпало",
                "",
                N_("roll the dice"),
                self._roll,
            ),
        ]
        purpose = N_("change roll N's dice, and perhaps its move; or, as white 12, a bank")
        correcting = [correction(N_("N DICE"), purpose, self._correct)]
        trading = [
            Verb(
                "buy",
                "купить выкупить выкупаю покупаю куплю",
                N_("MOVE"),
                N_("announce a move to buy"),
                self._buy,
            ),
            Verb(
                "bid raise",
                "ставка ставлю поставить даю",
                N_("SUM"),
                N_("bid in the auction"),
                self._bid,
            ),
            Verb("yield", "уступить уступаю", "", N_("bid no more"), lambda _rest: ["yield"]),
            Verb(
                "offer",
                "предложить предлагаю",
                N_("SUM"),
                N_("offer a sum for the last move"),
                self._offer,
            ),
            Verb(
                "accept yes",
                "принять да принимаю согласен согласна",
                "",
                N_("accept the offer"),
                lambda _rest: ["accept"],
            ),
            Verb(
                "refuse no",
                "отказать нет отказываюсь отказ",
                "",
                N_("refuse the offer"),
                lambda _rest: ["refuse"],
            ),
        ]
        return [
            *(rolling if self.own_dice else []),
            Verb("pass --", "пас пасую пропускаю", "", N_("give up the roll"), self._pass),
            *(trading if self.referee.position.v2 else []),
            Verb("resign", "сдаться сдаюсь", N_("[SIDE]"), N_("give up the game"), self._resign),
            Verb("draw", "ничья", "", N_("agree to a draw"), self._draw),
            *(correcting if self.own_dice else []),
        ]

    def understand(self, line: str) -> Iterator[str]:
        referee, dice_first = self.referee, _DICE_FIRST.fullmatch(in_digits(line))
        if referee.phase == "auction" and sum_in_digits(line).isdecimal():
            yield from self._bid(line)
        elif dice_first and not line.startswith("0-0"):
            referee.expect("roll")
            yield "roll {} {}".format(*read_dice(dice_first[1]))
            if dice_first[2]:
                yield self._action(referee.position, referee.current.dice, dice_first[2])
        else:
            yield from self._move(line)

    def _action(self, position: Position, dice: Dice, text: str) -> str:
        """A move, a purchase or a pass that follows the dice in one line."""
        verb, rest = verb_of(text, self.verbs())
        if verb is not None and verb.act == self._pass:
            return "pass"
        buys = verb is not None and verb.act == self._buy
        text = rest if buys else text
        move = typed_move(position, text, None if buys else dice)
        return _checked(position, dice, Action(move, buys), text)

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
                text, price = (
                    N_("{side} announces {move}, at the price of {price}."),
                    referee.standing,
                )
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
        unattended = HUMAN not in self.players and len(self.referee.rolls) >= MAX_ROLLS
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
        referee = self.referee
        if self._offer_made or self.players == (HUMAN, HUMAN) or not referee.open_to_offers:
            return None
        before = referee.positions[-2]
        opponent = self.players[1 - before.side]
        both_ours = not any(one == HUMAN or callable(one) for one in self.players)
        if both_ours or opponent == HUMAN:
            return None
        with whole_search() as budget:
            amount = Seat(opponent, before, budget).offer(referee.rolls[-1])
        return None if amount is None else f"offer {amount}"

    def _roll(self, rest: str) -> Iterator[str]:
        if rest and not _DICE_FIRST.fullmatch(in_digits(rest)):
            read_dice(rest)
        return self.understand(rest) if rest else iter([self._thrown()])

    def _move(self, text: str, buys: bool = False) -> list[str]:
        referee = self.referee
        dice = referee.current.dice if referee.phase == "action" and not buys else None
        try:
            move = typed_move(referee.position, text, dice)
        except IllegalError:
            referee.expect("action")
            raise
        referee.expect("action")
        return [_checked(referee.position, referee.current.dice, Action(move, buys), text)]

    def _buy(self, rest: str) -> list[str]:
        return self._move(rest, buys=True)

    def _pass(self, _rest: str) -> list[str]:
        return ["yield" if self.referee.phase == "auction" else "pass"]

    def _bid(self, rest: str) -> list[str]:
        return [f"bid {read_sum(sum_in_digits(rest))}"]

    def _offer(self, rest: str) -> list[str]:
        referee = self.referee
        if referee.open_to_offers and self.players[1 - referee.positions[-2].side] != HUMAN:
            raise IllegalError("chess-own-move")
        if not self.own_dice:
            raise IllegalError("chess-offer-needs-pause")
        return [f"offer {read_sum(sum_in_digits(rest))}"]

    def _resign(self, rest: str) -> list[str]:
        people = [side for side, player in enumerate(self.players) if player == HUMAN]
        side: Side | None = people[0] if len(people) == 1 else self.referee.speaker
        if rest:
            side = self._side_named(rest)
        if side is None or side not in people:
            raise InvalidError("chess-who-resigns")
        return [f"resign {SIDE_NAMES[side]}"]

    def _draw(self, _rest: str) -> list[str]:
        if self.players != (HUMAN, HUMAN):
            raise IllegalError("chess-no-draw")
        return ["draw"]

    def _side_named(self, typed: str) -> Side:
        side = _SIDE_WORDS.get(folded(typed))
        return seat_named(typed, self.names) if side is None else side

    def _correct(self, rest: str) -> list[str]:
        number, _space, more = in_digits(rest).partition(" ")
        if number.isdecimal() and len(number) < 9 and (dice_first := _DICE_FIRST.fullmatch(more)):
            dice, action = read_dice(dice_first[1]), ""
            if dice_first[2] and 1 <= int(number) <= len(self.referee.positions):
                action = self._action(self.referee.positions[int(number) - 1], dice, dice_first[2])
            return [f"set roll {int(number)} {dice[0]} {dice[1]} {action}".strip()]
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
        before_action = list(takewhile(banks.__contains__, after_dice))
        trade = ["yield"] * (action.startswith("buy") and end < len(events))
        after_dice = [*before_action, action, *trade, *banks[len(before_action) :]]
    return [*events[:start], roll, *after_dice, *events[end:]]


def _checked(position: Position, dice: Dice, action: Action, typed: str) -> str:
    """The event of a move. A refusal names the move as it was typed."""
    try:
        position.check_action(action, dice)
    except IllegalError as error:
        raise IllegalError(
            error.reason.code, **{**error.reason.fields, "uci": typed[:40]}
        ) from None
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
