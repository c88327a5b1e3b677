"""`podarki chess review`."""

from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import click

from podarki.cli.chess.start import position_options
from podarki.cli.commands import command
from podarki.cli.files import INPUT, OUTPUT_FILE, read_source, write_file
from podarki.cli.formats import fill
from podarki.cli.language import N_, _
from podarki.cli.messages import words
from podarki.cli.options import html_option, json_option
from podarki.cli.render.terminal import emit_json, warn
from podarki.cli.searching import Limits, jobs_option, limit_options
from podarki.cli.status import Status
from podarki.solvers.records import InvalidError, PodarkiError

if TYPE_CHECKING:
    from podarki.solvers.chess import Position


@command(
    "podarki chess review game.pgn --html game.html",
    "podarki chess review '1. e4 {[%dice 6,1]} -- {[%dice 2,2]}'",
    details=N_(
        "PGN is a file, the text itself, or - for standard input. Each move needs its dice, as in"
        " 1. e4 {[%dice 6,1]}. --variant, --fen, --banks and --rule stand in for tags that the "
        "game lacks. A saved game will do too, and without an argument it is the latest."
    ),
)
@click.argument("source", type=INPUT, required=False, metavar="[PGN]")
@click.option(
    "--game",
    "number",
    type=click.IntRange(1),
    metavar="N",
    help=N_("Which game of the file; by default the first."),
)
@click.option(
    "--all",
    "every_game",
    is_flag=True,
    help=N_("Review every game of the file, and total each player's luck and mistakes."),
)
@click.option(
    "--depth",
    type=int,
    default=3,
    show_default=True,
    metavar="ROLLS",
    help=N_("Look so many rolls ahead, this one included."),
)
@position_options
@html_option
@click.option(
    "--pgn", type=OUTPUT_FILE, metavar="FILE", help=N_("Also write the game with the verdicts.")
)
@limit_options(seconds=300, memory_mb=256)
@jobs_option
@json_option
def review(
    source: str | None,
    number: int | None,
    every_game: bool,
    depth: int,
    position: "Position",
    html: Path | None,
    pgn: Path | None,
    limits: Limits,
    jobs: int,
    as_json: bool,
) -> Status:
    from podarki.cli.chess.pgn_files import read_game
    from podarki.cli.chess.text.page import write_page
    from podarki.cli.chess.text.verdicts import annotated_pgn, review_as_json, say_review
    from podarki.solvers.chess import review

    source = _as_pgn(source)
    if every_game:
        if number or html or pgn:
            raise click.UsageError(_("--game, --html and --pgn are for one game: leave out --all."))
        return _review_all(source, depth, position, limits, jobs, as_json)
    with limits.search() as budget:
        try:
            written = read_game(source, number, position, budget)
        except PodarkiError as error:
            if error.reason.code != "pgn-stopped":
                raise
            warn(words(error.reason))
            if as_json:
                emit_json({"error": error.reason, "complete": False}, position.rules)
            return Status.UNDECIDED
        game = written.game
        found = review(game, depth, budget=budget, jobs=jobs)
    if as_json:
        emit_json(review_as_json(found), game.start.rules)
    else:
        say_review(found)
    if html is not None:
        write_page(html, found)
    if pgn is not None:
        write_file(pgn, annotated_pgn(found, written))
    if not found.complete:
        text = _("Stopped early. Rolls reviewed: {done:number} of {total:number}.")
        warn(fill(text, done=len(found.rolls), total=len(game.rolls)))
    return Status.DONE if found.complete else Status.UNDECIDED


def _as_pgn(source: str | None) -> str:
    """The argument as it is, unless it stands for a saved game."""
    from podarki.cli.chess.interactive.live_session import ChessSession, RefereeSession
    from podarki.cli.table.past_games import saved_session
    from podarki.solvers.chess import write_pgn

    session = saved_session([ChessSession, RefereeSession], source)
    return (source or "") if session is None else write_pgn(session.game())


def _review_all(
    source: str, depth: int, position: "Position", limits: Limits, jobs: int, as_json: bool
) -> Status:
    """A damaged game is named and left out. The status is then 2."""
    from podarki.cli.chess.text.totals import say_totals, totals_as_json
    from podarki.solvers.chess import Pgn, review
    from podarki.solvers.chess.engine import check_depth
    from podarki.solvers.chess.notation.pgn_encodings import MAX_PGN_BYTES

    check_depth(depth)
    text_or_bytes = read_source(source, MAX_PGN_BYTES)
    reviews, damaged, complete = {}, [], True
    with limits.search() as budget:
        games = iter(Pgn(text_or_bytes, position, budget=budget))
        for number in count(1):
            try:
                game = next(games, None)
            except PodarkiError as error:
                if error.reason.code == "pgn-stopped":
                    complete = False
                    break
                damaged.append(number)
                text = _("Game {number} is left out. {reason}")
                warn(fill(text, number=number, reason=words(error.reason)))
                continue
            if game is None:
                break
            found = review(game, depth, budget=budget, jobs=jobs)
            if not (complete := found.complete):
                break
            reviews[number] = found
    if number == 1 and complete:
        raise InvalidError("pgn-empty", number=1, count=0)
    if as_json:
        fields = {"depth": depth, "complete": complete, "damaged": damaged}
        emit_json(totals_as_json(reviews) | fields, position.rules)
    elif reviews:
        say_totals(reviews, depth)
    if not complete:
        warn(fill(_("Stopped early. Games reviewed: {done:number}."), done=len(reviews)))
        return Status.UNDECIDED
    return Status.BAD_INPUT if damaged else Status.DONE
