"""`podarki chess play` and `podarki chess referee`: the tables in the terminal."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from podarki.cli.chess.names import (
    dice_text,
    history,
    outcome_text,
    side_name,
    version_text,
)
from podarki.cli.chess.options import position_options, two_names
from podarki.cli.chess.present import (
    analysis_cut_short,
    present_board,
    present_choices,
    present_options,
    win_chance_text,
)
from podarki.cli.chess.replay import review_page
from podarki.cli.chess.reviews import present_review
from podarki.cli.chess.session import ChessSession, RefereeSession, settings_of
from podarki.cli.commands import command
from podarki.cli.document import Document, Notation, Prose
from podarki.cli.files import PLAYERS, OutputFile, write_file
from podarki.cli.formats import fill
from podarki.cli.language import N_, _
from podarki.cli.options import html_option
from podarki.cli.searching import Limits, searching
from podarki.cli.table.session import Verb
from podarki.cli.table.terminal import Screen, SessionOptions, session_options, table_seed_option
from podarki.solvers.chess import Game, Referee, Review, Seat, analyse, review, write_pgn
from podarki.solvers.chess.players import ROSTER
from podarki.solvers.chess.rules import MAX_BANK
from podarki.solvers.plugins import own_player
from podarki.solvers.records import IllegalError, InvalidError

# The deepest that answers within a second or so in version 2's middle game.
_DEPTH = 3
_SECONDS = 10
_SHOWN = 5
_REVIEW_LIMITS = Limits(seconds=60)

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
            Verb(
                "hint",
                "совет подсказка",
                "",
                N_("ask the engine"),
                lambda _rest: hint(self.session.referee),
            ),
            Verb("review", "разбор", "", N_("look back over the game"), self._review),
            Verb("moves", "ходы", "", N_("list what the dice allow"), self._options),
            Verb("history", "история", "", N_("list the rolls so far"), self._history),
            Verb("fen position", "позиция", "", N_("write the position out"), self._position),
            Verb("pgn", "запись", N_("[FILE]"), N_("write the game as PGN"), self._pgn),
        ]

    def prompt(self) -> str:
        session, referee = self.session, self.session.referee
        asked = {"roll": _("dice"), "action": _("move"), "auction": _("bid"), "offer": _("answer")}
        name = session.names[referee.speaker] or side_name(referee.speaker)
        return "" if session.is_over() else f"{name}, {asked[referee.phase]}"

    def present(self) -> Document:
        session, referee = self.session, self.session.referee
        last = referee.rolls[-1].played if referee.rolls else None
        board = present_board(referee.position, last, session.below, session.sides)
        side = session.sides[referee.speaker]
        if session.is_over():
            return [board, Prose(outcome_text(session.game(), session.sides), "good")]
        if referee.phase == "auction":
            text = _("{side} may bid {least:number} or more, or yield.")
            return [board, Prose(fill(text, side=side, least=referee.standing + 1))]
        if referee.phase == "offer":
            text = _("{side} may accept {amount:number} and lose the roll, or refuse.")
            return [board, Prose(fill(text, side=side, amount=referee.standing))]
        return [board, *(self._options("") if referee.phase == "action" else [])]

    def _review(self, _rest: str) -> Document:
        return present_review(reviewed(self.session.game()))

    def _options(self, _rest: str) -> Document:
        referee = self.session.referee
        referee.expect("action")
        dice, side = referee.current.dice, self.session.sides[referee.speaker]
        text = fill(_("{side} to move, with {dice}."), side=side, dice=dice_text(dice))
        return [Prose(text), present_options(referee.position, dice)]

    def _history(self, _rest: str) -> Document:
        rolls = history(self.session.game(), self.session.sides)
        return [Prose(f"{number}. {text}") for number, text in enumerate(rolls, 1)]

    def _position(self, _rest: str) -> Document:
        position = self.session.referee.position
        white, black = (min(bank, MAX_BANK) for bank in position.banks)
        text = _("A bank is written as {most:number}, the most that --banks takes.")
        capped = [] if (white, black) == position.banks else [Prose(fill(text, most=MAX_BANK))]
        options = f'--variant {position.variant} --fen "{position.fen}" --banks {white},{black}'
        return [*capped, Notation(options)]

    def _pgn(self, name: str) -> Document:
        if not name:
            return [Notation(write_pgn(self.session.game()))]
        path = Path(os.path.expanduser(name.strip("'\"")))
        if path.is_file() and path.suffix.lower() != ".pgn":
            raise InvalidError("chess-not-pgn-file", path=str(path))
        self.session.add_to(path)
        return [Prose(fill(_("The PGN is in {path}."), path=path))]


def hint(referee: Referee) -> Document:
    position, current, phase = referee.position, referee.current, referee.phase
    if phase == "over":
        raise IllegalError("game-over")
    if phase in ("roll", "action"):
        dice = current.dice if phase == "action" else None
        with searching(Limits(_SECONDS)) as budget:
            found = analyse(position, dice, depth=_DEPTH, budget=budget)
        if dice is None:
            return [*analysis_cut_short(found), Prose(win_chance_text(position, dice, found))]
        return [*analysis_cut_short(found), present_choices(position, found.choices[:_SHOWN])]
    seat = Seat(f"engine:{_DEPTH}", position)
    if phase == "offer":
        accepts = seat.accepts(current, referee.standing)
        return [Prose(_("The engine would accept.") if accepts else _("The engine would refuse."))]
    bid = seat.bid(current, referee.standing)
    text = _("The engine would bid {bid:number}.") if bid else _("The engine would yield.")
    return [Prose(fill(text, bid=bid))]


def reviewed(game: Game) -> Review:
    with searching(_REVIEW_LIMITS) as budget:
        return review(game, budget=budget)


_names_option = click.option(
    "--names",
    metavar="W,B",
    callback=two_names,
    help=N_("The names of White and Black, for the table, the PGN and the page."),
)
_pgn_option = click.option(
    "--pgn", type=OutputFile("pgn"), metavar="FILE", help=N_("Write the game as PGN on leaving.")
)


@command(
    "podarki chess play",
    "podarki chess play --variant v2 --players easy,human --seed 7",
    "podarki chess play --resume",
)
@click.option(
    "--players",
    type=PLAYERS,
    default="human,engine:3",
    show_default=True,
    metavar="W,B",
    callback=two_names,
    help=N_("White and Black: human; easy, normal or hard; or any player of batch."),
)
@click.option(
    "--own-dice",
    is_flag=True,
    help=N_("Wait before every roll, so that you can type real dice, or make an offer."),
)
@position_options
@_names_option
@table_seed_option
@_pgn_option
@html_option
@session_options
def play(options: SessionOptions, pgn: Path | None, html: Path | None, **setup: Any) -> None:
    setup["players"] = tuple(own_player(name, ROSTER) or name for name in setup["players"])
    _write_out(options.play(ChessSession, ChessScreen, lambda: settings_of(**setup)), pgn, html)


@command(
    "podarki chess referee --variant v2 --pgn game.pgn",
    "podarki chess referee --resume",
    details=N_(
        "It takes the dice, or rolls them; lists what can be played or bought; runs the auctions,"
        " offers and fines; keeps the banks; and writes the PGN."
    ),
)
@position_options
@_names_option
@table_seed_option
@_pgn_option
@html_option
@session_options
def referee(options: SessionOptions, pgn: Path | None, html: Path | None, **setup: Any) -> None:
    _write_out(options.play(RefereeSession, ChessScreen, lambda: settings_of(**setup)), pgn, html)


def _write_out(session: ChessSession, pgn: Path | None, html: Path | None) -> None:
    if pgn is not None:
        session.add_to(pgn)
    if html is not None:
        write_file(html, review_page(reviewed(session.game())))
