"""Stochastic chess at the interactive table: what people type, and what the computer does."""

import os
import random
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from podarki.cli.chess.interactive.events import apply_event
from podarki.cli.chess.interactive.hints import say_hint
from podarki.cli.chess.pgn_files import add_game
from podarki.cli.chess.text.drawing import say_board, say_options
from podarki.cli.chess.text.names import dice_text, outcome_text, side_name, version_text
from podarki.cli.chess.text.narration import settlement_text
from podarki.cli.interactive.session import Session, Settings, Verb
from podarki.cli.text.formats import fill
from podarki.cli.text.language import N_, _
from podarki.cli.text.output import say, say_wrapped
from podarki.solvers.chess import (
    PASS,
    Action,
    Game,
    Position,
    Referee,
    Rules,
    Seat,
    read_move,
    write_pgn,
)
from podarki.solvers.chess.notation.amounts import read_dice, read_sum
from podarki.solvers.chess.play.simulation import MAX_ROLLS
from podarki.solvers.chess.players import Player
from podarki.solvers.chess.rules import SIDE_NAMES, Side
from podarki.solvers.records import IllegalError, InvalidError

HUMAN = "human"
_HUMAN_NAMES = (HUMAN, "me", "you", "person", "человек", "я")
_SIDE_WORDS = {"white": 0, "w": 0, "белые": 0, "black": 1, "b": 1, "черные": 1, "чёрные": 1}
# Dice at the start of a line, with perhaps the action after them.
_DICE_FIRST = re.compile(r"([0-9⚀-⚅]+(?:\s*[,:;/ -]\s*[0-9⚀-⚅]+)?)(?:\s+(.+))?")


def settings_of(
    position: Position,
    names: tuple[str, str] | None,
    seed: int,
    players: tuple[str, str] = (HUMAN, HUMAN),
    own_dice: bool = True,
) -> Settings:
    seats = [HUMAN if one.lower() in _HUMAN_NAMES else Player.named(one).name for one in players]
    return {
        **position.as_json(),
        "rules": position.rules.as_json(),
        "players": seats,
        "names": list(names or ("?" if seat == HUMAN else seat for seat in seats)),
        "seed": seed,
        "own_dice": own_dice,
    }


class ChessSession(Session):
    name = "chess play"

    def __init__(self, settings: Settings) -> None:
        self._in_pgn_files: dict[Path, Game] = {}
        rules = Rules.from_json(settings["rules"])
        start = Position.from_fen(settings["fen"], settings["banks"], settings["variant"], rules)
        self.referee = Referee(start)
        white, black = (
            one if one == HUMAN else Player.named(one).name for one in settings["players"]
        )
        self._players = white, black
        self._white, self._black = map(str, settings["names"])
        self._seed, self._own_dice = int(settings["seed"]), bool(settings["own_dice"])
        self._offer_made = False

    def game(self) -> Game:
        return self.referee.game(self._white, self._black)

    def introduction(self) -> str:
        position = self.referee.position
        lines = [_("Stochastic chess") + f", {version_text(position)}."]
        if self._own_dice:
            lines.append(_("Type the dice as 6 1, or type roll to have them rolled."))
        text = _("Rolled dice come from seed {seed}; another --seed gives other dice.")
        lines.append(fill(text, seed=self._seed))
        lines.append(_("Type a move as e4, Nf3 or g1f3."))
        if position.v2:
            lines.append(_("To buy one, type buy Nf3. In an auction, type a bid, or yield."))
        if position.v2 and self._own_dice:
            lines.append(_("Before the next roll, offer 5 asks for a dice move to be given up."))
        return "\n".join(lines)

    def verbs(self) -> Sequence[Verb]:
        rolling = [
            Verb("roll dice", "бросок бросить кубики", "", N_("roll the dice"), self._roll),
        ]
        trading = [
            Verb("buy", "купить выкупить", N_("MOVE"), N_("announce a move to buy"), self._buy),
            Verb("bid raise", "ставка", N_("SUM"), N_("bid in the auction"), self._bid),
            Verb("yield", "уступить уступаю", "", N_("bid no more"), lambda _rest: ["yield"]),
            Verb(
                "offer", "предложить", N_("SUM"), N_("offer a sum for the last move"), self._offer
            ),
            Verb("accept yes", "принять да", "", N_("accept the offer"), lambda _rest: ["accept"]),
            Verb("refuse no", "отказать нет", "", N_("refuse the offer"), lambda _rest: ["refuse"]),
        ]
        return [
            *(rolling if self._own_dice else []),
            Verb("pass --", "пас", "", N_("give up the roll"), self._pass),
            *(trading if self.referee.position.v2 else []),
            Verb("hint", "совет подсказка", "", N_("ask the engine"), self._say_hint),
            Verb("moves", "ходы", "", N_("list what the dice allow"), self._say_options),
            Verb("history", "история", "", N_("list the rolls so far"), self._say_history),
            Verb("fen position", "позиция", "", N_("write the position out"), self._say_position),
            Verb("pgn", "запись", N_("[FILE]"), N_("write the game as PGN"), self._write_pgn),
            Verb("resign", "сдаться сдаюсь", N_("[SIDE]"), N_("give up the game"), self._resign),
            Verb("draw", "ничья", "", N_("agree to a draw"), self._draw),
        ]

    def understand(self, line: str) -> Iterator[str]:
        referee, dice_first = self.referee, _DICE_FIRST.fullmatch(line)
        if referee.phase == "auction" and line.isdecimal():
            yield from self._bid(line)
        elif dice_first and not line.startswith("0-0"):
            referee.expect("roll")
            yield "roll {} {}".format(*read_dice(dice_first[1]))
            if rest := dice_first[2]:
                word, _space, more = rest.partition(" ")
                if word.lower() in ("buy", "купить", "выкупить"):
                    yield from self._buy(more)
                else:
                    yield from (
                        ["pass"] if word.lower() in ("pass", "--", "пас") else self._move(rest)
                    )
        else:
            yield from self._move(line)

    def apply(self, event: str) -> str | None:
        if event.startswith(("roll", "offer")):
            self._offer_made = event.startswith("offer")
        return apply_event(self.referee, event)

    def automatic(self) -> str | None:
        referee = self.referee
        position, current, player = (
            referee.position,
            referee.current,
            self._players[referee.speaker],
        )
        if referee.phase == "roll":
            return self._computer_offer() or (None if self._own_dice else self._thrown())
        if player == HUMAN:
            return self._forced()
        seat = Seat(player, position)
        if referee.phase == "action":
            return str(seat.announce(current.dice, self._seed, len(referee.rolls)))
        if referee.phase == "auction":
            bid = seat.bid(current, referee.standing)
            return "yield" if bid is None else f"bid {bid}"
        return "accept" if seat.accepts(current, referee.standing) else "refuse"

    def prompt(self) -> str:
        referee = self.referee
        asked = {"roll": _("dice"), "action": _("move"), "auction": _("bid"), "offer": _("answer")}
        return "" if self.is_over() else f"{side_name(referee.speaker)}, {asked[referee.phase]}"

    def is_over(self) -> bool:
        unattended = HUMAN not in self._players and len(self.referee.rolls) >= MAX_ROLLS
        return self.referee.phase == "over" or unattended

    def show(self) -> None:
        referee = self.referee
        last = referee.rolls[-1].played if referee.rolls else None
        below = int(self._players[1] == HUMAN != self._players[0])
        say_board(referee.position, last, below)
        if self.is_over():
            say(outcome_text(self.game()), "heading")
        elif referee.phase == "action":
            self._say_options("")
        elif referee.phase == "auction":
            text = _("{side} may bid {least:number} or more, or yield.")
            say(fill(text, side=side_name(referee.speaker), least=referee.standing + 1))
        elif referee.phase == "offer":
            text = _("{side} may accept {amount:number} and lose the roll, or refuse.")
            say(fill(text, side=side_name(referee.speaker), amount=referee.standing))

    def as_json(self) -> Mapping[str, Any]:
        position, game = self.referee.position, self.game()
        return {
            **position.as_json(),
            "result": game.result,
            "ending": position.ending.label,
            "phase": self.referee.phase,
            "rolls": [roll.as_json() for roll in game.rolls],
            "pgn": write_pgn(game),
            "rules": position.rules,
        }

    def _thrown(self) -> str:
        """By the roll's number, so that an undo brings the same dice back."""
        throw = int(36 * random.Random(f"{self._seed} {len(self.referee.rolls)}").random())
        return f"roll {throw // 6 + 1} {throw % 6 + 1}"

    def _forced(self) -> str | None:
        """What a person need not type, since he has no choice."""
        referee = self.referee
        position = referee.position
        # If neither side could ever move, the passes would never end.
        if referee.phase == "action" and len(referee.rolls) < MAX_ROLLS:
            return "pass" if position.actions(referee.current.dice) == [PASS] else None
        broke = position.banks[referee.speaker] <= referee.standing
        return "yield" if referee.phase == "auction" and broke and not self._own_dice else None

    def _computer_offer(self) -> str | None:
        referee = self.referee
        if self._offer_made or not referee.open_to_offers:
            return None
        before = referee.positions[-2]
        mover, opponent = self._players[before.side], self._players[1 - before.side]
        if mover != HUMAN or opponent == HUMAN:
            return None
        amount = Seat(opponent, before).offer(referee.rolls[-1])
        return None if amount is None else f"offer {amount}"

    def _roll(self, rest: str) -> Iterator[str]:
        if rest and not _DICE_FIRST.fullmatch(rest):
            read_dice(rest)
        return self.understand(rest) if rest else iter([self._thrown()])

    def _move(self, text: str, buys: bool = False) -> list[str]:
        referee = self.referee
        dice = referee.current.dice if referee.phase == "action" and not buys else None
        try:
            move = read_move(referee.position, text, dice)
        except IllegalError:
            referee.expect("action")
            raise
        return [str(Action(move, buys))]

    def _buy(self, rest: str) -> list[str]:
        return self._move(rest, buys=True)

    def _pass(self, _rest: str) -> list[str]:
        return ["yield" if self.referee.phase == "auction" else "pass"]

    def _bid(self, rest: str) -> list[str]:
        return [f"bid {read_sum(rest)}"]

    def _offer(self, rest: str) -> list[str]:
        referee = self.referee
        if referee.open_to_offers and self._players[1 - referee.positions[-2].side] != HUMAN:
            raise IllegalError("chess-own-move")
        if not self._own_dice:
            raise IllegalError("chess-offer-needs-pause")
        return [f"offer {read_sum(rest)}"]

    def _resign(self, rest: str) -> list[str]:
        people = [side for side, player in enumerate(self._players) if player == HUMAN]
        side: Side | None = people[0] if len(people) == 1 else self.referee.speaker
        if rest:
            side = _SIDE_WORDS.get(rest.lower())
        if side is None or side not in people:
            raise InvalidError("chess-who-resigns")
        return [f"resign {SIDE_NAMES[side]}"]

    def _draw(self, _rest: str) -> list[str]:
        if self._players != (HUMAN, HUMAN):
            raise IllegalError("chess-no-draw")
        return ["draw"]

    def _say_hint(self, _rest: str) -> None:
        say_hint(self.referee)

    def _say_options(self, _rest: str) -> None:
        referee = self.referee
        referee.expect("action")
        dice = referee.current.dice
        text = _("{side} to move, with {dice}.")
        say(fill(text, side=side_name(referee.speaker), dice=dice_text(dice)), "heading")
        say_options(referee.position, dice)

    def _say_history(self, _rest: str) -> None:
        played = zip(self.referee.positions, self.referee.rolls, strict=False)
        for number, (position, roll) in enumerate(played, 1):
            say_wrapped(f"{number}. {dice_text(roll.dice)} {settlement_text(position, roll)}")

    def _say_position(self, _rest: str) -> None:
        position = self.referee.position
        white, black = position.banks
        say(f'--variant {position.variant} --fen "{position.fen}" --banks {white},{black}')

    def _write_pgn(self, name: str) -> None:
        if not name:
            say(write_pgn(self.game()))
            return
        path = Path(os.path.expanduser(name.strip("'\"")))
        if path.is_file() and path.suffix.lower() != ".pgn":
            raise InvalidError("chess-not-pgn-file", path=str(path))
        self.add_to(path)
        say(fill(_("The PGN is in {path}."), path=path))

    def add_to(self, path: Path) -> None:
        """Add the game to a PGN file, in place of what this session has written there."""
        add_game(path, self.game(), self._in_pgn_files.get(path.resolve()))
        self._in_pgn_files[path.resolve()] = self.game()


class RefereeSession(ChessSession):
    """Two people, and their own dice."""

    name = "chess referee"
