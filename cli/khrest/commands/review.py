"""`podarki khrest review`, and a review in words for the tables too."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from podarki.cli.commands import command
from podarki.cli.files import INPUT
from podarki.cli.khrest.commands.hint import say_fatal, say_numbered
from podarki.cli.khrest.start import Start, moves_argument, start_options
from podarki.cli.khrest.text.places import move_text
from podarki.cli.language import N_, _
from podarki.cli.messages import words
from podarki.cli.options import json_option
from podarki.cli.render.terminal import emit_json, say, say_wrapped
from podarki.cli.searching import Limits, limit_options
from podarki.cli.status import Status

if TYPE_CHECKING:
    from podarki.solvers.khrest import Better, Move, Review, Seen

REVIEW_LIMITS = Limits(seconds=60)


@command(
    'podarki khrest review "6H 7H 8H 9H 6D ?" "6H-N 7H-E 8H-S 9H-W"',
    "podarki khrest review --deal 1 my-moves.txt",
    details=N_(
        "Each argument is text, a file, or - for standard input. The deal may be just the cards "
        "that were seen, and then ?; the game counts as lost once no order of the others can be "
        "won. A saved game will do too, and without an argument it is the latest.\n\n"
        "The exit status is 0 if the answer is proved, 1 if a move is illegal, and 3 if a limit "
        "was reached first."
    ),
)
@click.argument("arguments", type=INPUT, nargs=-1, metavar="[DEAL-or-POSITION] [MOVES]")
@start_options
@limit_options(seconds=60)
@json_option
def review(arguments: tuple[str, ...], start: Start, limits: Limits, as_json: bool) -> Status:
    from podarki.solvers import khrest

    seen, moves = _game(arguments, start)
    with limits.search() as budget:
        result = khrest.review(seen, moves, budget=budget)
    if as_json:
        emit_json(result.as_json(), seen.rules)
    else:
        say_review(result, moves)
    return Status.DONE if result.proved else Status.UNDECIDED


def _game(arguments: tuple[str, ...], start: Start) -> tuple["Seen", Sequence["Move"]]:
    """A saved game has its own deck and rules."""
    if start.deal is None and len(arguments) < 2:
        from podarki.cli.khrest.interactive.coach_session import CoachSession
        from podarki.cli.khrest.interactive.play_session import KhrestSession
        from podarki.cli.table.past_games import saved_session

        if session := saved_session([KhrestSession, CoachSession], next(iter(arguments), None)):
            return session.seen(), session.moves
    source, typed_moves = start.split(arguments)
    return start.seen(source), moves_argument(typed_moves)


def say_review(result: "Review", moves: Sequence["Move"]) -> None:
    def about(text: str, number: int) -> str:
        return text.format(n=number, move=move_text(moves[number - 1]))

    if result.lost_from_start:
        say(_("The game was lost before the first move."), "bad")
        _say_proof(result)
        return
    if result.risk_at is not None:
        say(about(_("Move {n}, {move}, took the first risk."), result.risk_at), "unsure")
        say_wrapped(_("After it, no sure way to win blind was found."))
        say_fatal(result.fatal)
        _say_better(result.safer)
    elif result.proved:
        say(_("No move took a risk."), "good")
    if result.lost_at is not None:
        text = _("Move {n}, {move}, lost the game.")
        if not result.proved:
            text = _("The game was lost by move {n}, {move}, or earlier.")
        say(about(text, result.lost_at), "bad")
        say_wrapped(_("After it, even a player who knew the cards given could not win."))
        _say_proof(result)
        if result.rescue != result.safer:
            _say_better(result.rescue)
    elif result.won:
        say(_("The game was won."), "good")
    elif result.proved:
        say(_("The game is still alive."), "good")
    else:
        say(_("It is not known whether the game is still alive."), "unsure")
    if result.reason is not None:
        say_wrapped(words(result.reason))


def _say_proof(result: "Review") -> None:
    if result.proof is not None:
        say_wrapped(words(result.proof))


def _say_better(better: "Better | None") -> None:
    from podarki.cli.khrest.text.drawing import table_text

    if better is None:
        return
    say(_("The table before move {n}:").format(n=better.first))
    say(table_text(better.position))
    say(_("This was safe:") if better.safe else _("With hindsight, this kept the game alive:"))
    say_numbered(better.moves, better.first)
