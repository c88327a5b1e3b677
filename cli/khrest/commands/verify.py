"""`podarki khrest verify`."""

import click

from podarki.cli.commands import command
from podarki.cli.files import INPUT
from podarki.cli.formats import fill
from podarki.cli.khrest.start import Start, moves_argument, start_options
from podarki.cli.khrest.text.places import move_text
from podarki.cli.language import N_, _, ngettext
from podarki.cli.messages import words
from podarki.cli.options import json_option
from podarki.cli.render.terminal import emit_json, say, say_wrapped
from podarki.cli.status import Status


@command(
    'podarki khrest verify --deal 1 "JD-E 9H-N JC-S"',
    "podarki khrest solve --deal 1 | podarki khrest verify --deal 1 -",
    details=N_(
        "Each argument is text, a file, or - for standard input. MOVES are written as 9H-N 9H-C, "
        "or are whatever solve printed.\n\n"
        "The exit status is 0 if every move is legal, won or not, and 1 if one is not."
    ),
)
@click.argument("arguments", type=INPUT, nargs=-1, metavar="[DEAL-or-POSITION] MOVES")
@start_options
@json_option
def verify(arguments: tuple[str, ...], start: Start, as_json: bool) -> Status:
    from podarki.cli.khrest.text.drawing import table_text
    from podarki.solvers import khrest

    source, typed_moves = start.split(arguments)
    position = start.position(source)
    moves = moves_argument(typed_moves)
    outcome = khrest.verify(position, moves)
    if as_json:
        fault = {} if outcome.valid else {"move": outcome.move, "reason": outcome.reason}
        verdict = {"valid": outcome.valid, "won": outcome.won, **fault, "length": len(moves)}
        emit_json({**verdict, "position": khrest.position_text(outcome.position)}, start.rules)
    elif outcome.move is not None and outcome.reason is not None:
        illegal = move_text(moves[outcome.move - 1])
        say(_("Move {n}, {move}, is illegal.").format(n=outcome.move, move=illegal), "bad")
        say_wrapped(words(outcome.reason))
        say(_("The table before that move:"))
        say(table_text(outcome.position))
    elif outcome.won:
        n = len(moves)
        won = ngettext(
            "Legal, and won in {n:number} move.", "Legal, and won in {n:number} moves.", n
        )
        say(fill(won, n=n), "good")
    else:
        say(_("Every move is legal, but the game is not won yet."), "unsure")
        say(table_text(outcome.position))
    return Status.DONE if outcome.valid else Status.NO
