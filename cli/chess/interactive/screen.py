"""The chess tables in the terminal."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from podarki.cli.chess.interactive.hints import reviewed, say_hint
from podarki.cli.chess.interactive.live_session import ChessSession
from podarki.cli.chess.text.drawing import say_board, say_options
from podarki.cli.chess.text.names import dice_text, outcome_text, side_name, version_text
from podarki.cli.chess.text.narration import settlement_text
from podarki.cli.chess.text.verdicts import say_review
from podarki.cli.formats import fill
from podarki.cli.language import N_, _
from podarki.cli.render.terminal import say, say_wrapped
from podarki.cli.table.session import Verb
from podarki.cli.table.terminal import Screen
from podarki.solvers.chess import write_pgn
from podarki.solvers.chess.rules import MAX_BANK
from podarki.solvers.records import InvalidError

C = TypeVar("C", bound=ChessSession)


class ChessScreen(Screen[C]):
    def introduction(self) -> str:
        session, position = self.session, self.session.referee.position
        lines = [_("Stochastic chess") + f", {version_text(position)}."]
        if session.own_dice:
            lines.append(_("Type the dice as 6 1, or type roll to have them rolled."))
        lines.append(fill(_("To get the same rolls again: --seed {seed}"), seed=session.seed))
        lines.append(_("Type a move as e4, Nf3 or g1f3."))
        if position.v2:
            lines.append(_("To buy one, type buy Nf3. In an auction, type a bid, or yield."))
        if position.v2 and session.own_dice:
            lines.append(_("Before the next roll, offer 5 asks for a dice move to be given up."))
        return "\n".join(lines)

    def verbs(self) -> Sequence[Verb]:
        return [
            Verb("hint", "совет подсказка", "", N_("ask the engine"), self._say_hint),
            Verb("review", "разбор", "", N_("look back over the game"), self._say_review),
            Verb("moves", "ходы", "", N_("list what the dice allow"), self._say_options),
            Verb("history", "история", "", N_("list the rolls so far"), self._say_history),
            Verb("fen position", "позиция", "", N_("write the position out"), self._say_position),
            Verb("pgn", "запись", N_("[FILE]"), N_("write the game as PGN"), self._write_pgn),
        ]

    def prompt(self) -> str:
        session, referee = self.session, self.session.referee
        asked = {"roll": _("dice"), "action": _("move"), "auction": _("bid"), "offer": _("answer")}
        name = session.names[referee.speaker] or side_name(referee.speaker)
        return "" if session.is_over() else f"{name}, {asked[referee.phase]}"

    def present(self) -> None:
        session, referee = self.session, self.session.referee
        last, side = (
            referee.rolls[-1].played if referee.rolls else None,
            session.sides[referee.speaker],
        )
        say_board(referee.position, last, session.below, session.sides)
        if session.is_over():
            say(outcome_text(session.game(), session.sides), "heading")
        elif referee.phase == "action":
            self._say_options("")
        elif referee.phase == "auction":
            text = _("{side} may bid {least:number} or more, or yield.")
            say(fill(text, side=side, least=referee.standing + 1))
        elif referee.phase == "offer":
            text = _("{side} may accept {amount:number} and lose the roll, or refuse.")
            say(fill(text, side=side, amount=referee.standing))

    def _say_hint(self, _rest: str) -> None:
        say_hint(self.session.referee)

    def _say_review(self, _rest: str) -> None:
        say_review(reviewed(self.session.game()))

    def _say_options(self, _rest: str) -> None:
        referee = self.session.referee
        referee.expect("action")
        dice, side = referee.current.dice, self.session.sides[referee.speaker]
        say(fill(_("{side} to move, with {dice}."), side=side, dice=dice_text(dice)), "heading")
        say_options(referee.position, dice)

    def _say_history(self, _rest: str) -> None:
        referee, sides = self.session.referee, self.session.sides
        played = zip(referee.positions, referee.rolls, strict=False)
        for number, (position, roll) in enumerate(played, 1):
            say_wrapped(
                f"{number}. {dice_text(roll.dice)} {settlement_text(position, roll, sides)}"
            )

    def _say_position(self, _rest: str) -> None:
        position = self.session.referee.position
        white, black = (min(bank, MAX_BANK) for bank in position.banks)
        if (white, black) != position.banks:
            say(
                fill(
                    _("A bank is written as {most:number}, the most that --banks takes."),
                    most=MAX_BANK,
                )
            )
        say(f'--variant {position.variant} --fen "{position.fen}" --banks {white},{black}')

    def _write_pgn(self, name: str) -> None:
        if not name:
            say(write_pgn(self.session.game()))
            return
        path = Path(os.path.expanduser(name.strip("'\"")))
        if path.is_file() and path.suffix.lower() != ".pgn":
            raise InvalidError("chess-not-pgn-file", path=str(path))
        self.session.add_to(path)
        say(fill(_("The PGN is in {path}."), path=path))
