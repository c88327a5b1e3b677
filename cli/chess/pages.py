"""The chess tables in the browser."""

import re
from collections.abc import Sequence
from typing import TypeVar

from chess.svg import PIECES

from podarki.cli.chess.names import (
    attacked_kings,
    move_text,
    outcome_text,
    settlement_text,
    side_name,
    version_text,
)
from podarki.cli.chess.replay import review_page
from podarki.cli.chess.reviews import present_review
from podarki.cli.chess.session import ChessSession, RefereeSession, settings_of
from podarki.cli.chess.tables import hint, reviewed
from podarki.cli.language import N_, _
from podarki.cli.table.page import (
    Answers,
    Field,
    Page,
    Report,
    Reports,
    Tables,
    View,
    choice,
    level_field,
)
from podarki.cli.table.session import Settings
from podarki.cli.table.talk import HUMAN
from podarki.cli.table.terminal import fresh_number
from podarki.solvers.chess import Position, Rules, write_pgn
from podarki.solvers.chess.rules import PIECE_LETTERS, Dice

C = TypeVar("C", bound=ChessSession)


def _rule_fields() -> list[Field]:
    banks = {"extends": _("any move"), "castling-only": _("only castling")}
    passes = {"restricted": _("only to spare the bank"), "free": _("always")}
    return [
        choice("variant", _("Version"), {"v1": _("1: take the king"), "v2": _("2: with auctions")}),
        Field("banks", "number", _("Each bank at the start"), 0, rare=True),
        choice("bank", _("The bank lengthens"), banks, rare=True),
        choice("pass", _("One may pass"), passes, rare=True),
    ]


def _start(answers: Answers) -> Position:
    rules = Rules.from_json({name: answers[name] for name in ("bank", "pass")})
    return Position.from_fen(banks=(answers["banks"],) * 2, variant=answers["variant"], rules=rules)


def _moves(position: Position, dice: Dice) -> list[View]:
    """What the dice allow, and what else is for sale."""
    free = position.dice_moves(dice)
    return [
        {
            "from": move.origin,
            "to": move.target,
            "line": move.uci if move in free else f"buy {move.uci}",
            "promotion": PIECE_LETTERS[move.promotion] if move.promotion else None,
            "price": None if move in free else position.price_of(move),
        }
        for move in dict.fromkeys([*free, *position.for_sale()])
    ]


class _ChessPage(Page[C]):
    def view(self, session: C) -> View:
        referee, over = session.referee, session.is_over()
        position, current = referee.position, referee.current
        rolled = referee.phase != "roll" and not over
        asked = not over and (session.players[referee.speaker] == HUMAN or not rolled)
        move = current.action.move if rolled else None
        last = referee.rolls[-1].played if referee.rolls else None
        moving = asked and referee.phase == "action"
        offerer = referee.open_to_offers and session.players[1 - referee.positions[-2].side]
        return {
            "title": version_text(position),
            "men": position.fen.partition(" ")[0],
            "checks": attacked_kings(position),
            "last": last and [last.origin, last.target],
            "pending": move and {"squares": move[:2], "text": move_text(position, move)},
            "below": session.below,
            "names": [name or side_name(side) for side, name in enumerate(session.names)],
            "people": [player == HUMAN for player in session.players],
            "banks": position.banks,
            "mover": position.side,
            "speaker": referee.speaker,
            "dice": current.dice if rolled else [],
            "asked": referee.phase if asked and (rolled or session.own_dice) else None,
            "moves": _moves(position, current.dice) if moving else [],
            "may_pass": moving and position.may_pass(current.dice),
            "may_offer": session.own_dice and offerer == HUMAN,
            "may_correct": session.own_dice,
            "standing": referee.standing,
            "outcome": outcome_text(session.game(), session.sides) if over else None,
        }

    def reports(self, session: C) -> Reports:
        def history() -> Report:
            played = zip(session.referee.positions, session.referee.rolls, strict=False)
            rolls = [
                {"dice": roll.dice, "text": settlement_text(position, roll, session.sides)}
                for position, roll in played
            ]
            return Report(data={"rolls": rolls})

        def review() -> Report:
            found = reviewed(session.game())
            return Report(present_review(found), replay=review_page(found))

        return {
            "hint": lambda: Report(hint(session.referee)),
            "history": history,
            "pgn": lambda: Report(data={"text": write_pgn(session.game())}),
            "review": review,
        }


class RefereePage(_ChessPage[RefereeSession]):
    key, kind = "chess-referee", RefereeSession
    title, purpose = N_("Banker"), N_("a real board: the dice, the banks and the auctions")

    def form(self) -> Sequence[Field]:
        boxes = [("", side_name(side)) for side in (0, 1)]
        return [Field("names", "names", _("The players"), ["", ""], boxes), *_rule_fields()]

    def settings(self, answers: Answers) -> Settings:
        white, black = answers["names"]
        return settings_of(_start(answers), (white, black), fresh_number())


class PlayPage(_ChessPage[ChessSession]):
    key, kind = "chess-play", ChessSession
    title, purpose = N_("Play"), N_("against the computer")

    def form(self) -> Sequence[Field]:
        dice = {False: _("roll by themselves"), True: _("wait for me, so that I can make offers")}
        return [
            level_field(),
            choice("side", _("Your side"), {side: side_name(side) for side in (0, 1)}),
            *_rule_fields(),
            choice("own_dice", _("The dice"), dice, rare=True),
        ]

    def settings(self, answers: Answers) -> Settings:
        players = (answers["level"], HUMAN) if answers["side"] else (HUMAN, answers["level"])
        return settings_of(_start(answers), None, fresh_number(), players, answers["own_dice"])


# The page's policy allows no inline style, so the men's styles become attributes.
def _without_styles(figure: str) -> str:
    def attributes(style: re.Match[str]) -> str:
        pairs = (rule.partition(":") for rule in style[1].split(";") if rule.strip())
        return " ".join(f'{name.strip()}="{value.strip()}"' for name, _colon, value in pairs)

    return re.sub(r'style="([^"]*)"', attributes, figure)


TABLES = Tables(
    [RefereePage(), PlayPage()],
    ["pieces.js"],
    "".join(f'<g id="man-{letter}">{_without_styles(svg)}</g>' for letter, svg in PIECES.items()),
)
