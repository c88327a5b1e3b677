"""The commands that judge one position or one game: `moves`, `perft`, `analyse` and `review`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import count, takewhile
from pathlib import Path

import click

from podarki.cli.chess.options import depth_option, dice_option, position_options
from podarki.cli.chess.pgn_files import add_annotated
from podarki.cli.chess.present import (
    analysis_as_json,
    moves_as_json,
    present_analysis,
    present_moves,
)
from podarki.cli.chess.replay import review_page
from podarki.cli.chess.reviews import (
    ReviewedFiles,
    ReviewedGame,
    annotated_pgn,
    present_review,
    present_totals,
    review_as_json,
    study,
    totals_as_json,
)
from podarki.cli.chess.session import ChessSession, RefereeSession
from podarki.cli.commands import Reply, command
from podarki.cli.document import CutShort, Prose
from podarki.cli.files import INPUT, OutputFile, read_source, write_file
from podarki.cli.formats import fill
from podarki.cli.language import N_, _, ngettext
from podarki.cli.messages import words
from podarki.cli.options import SECONDS, html_option, option
from podarki.cli.render.terminal import warn
from podarki.cli.searching import Limits, jobs_option, limit_options, searching
from podarki.cli.status import Status, done_if
from podarki.cli.table.past_games import saved_session
from podarki.cli.table.stats import Reviewed, are_several, files_in, leave_out
from podarki.solvers import chess
from podarki.solvers.chess import Game, Position, Review, write_pgn
from podarki.solvers.chess.advice import DEFAULT_SECONDS
from podarki.solvers.chess.engine import check_depth
from podarki.solvers.chess.pgn import PgnFile, ReadingStoppedError, WrittenGame
from podarki.solvers.chess.pgn_syntax import MAX_PGN_BYTES
from podarki.solvers.chess.reviews import DEFAULT_DEPTH
from podarki.solvers.chess.rules import Dice
from podarki.solvers.records import InvalidError, PodarkiError
from podarki.solvers.tutor import Decision

_TABLES = [ChessSession, RefereeSession]


@command(
    "podarki chess moves --dice 6,1", "podarki chess moves --dice 2,2 --variant v2 --banks 5,0"
)
@dice_option(required=True)
@position_options
def moves(dice: Dice, position: Position) -> Reply:
    return Reply(present_moves(position, dice), moves_as_json(position, dice), position.rules)


@command(
    "podarki chess perft 5 --variant v2",
    details=N_(
        "Dice, banks and draws are ignored, and a king's capture can only be the last move. In "
        "version 2 the counts are those of ordinary chess."
    ),
)
@click.argument("depth", type=int)
@position_options
@limit_options(300, None, N_("Give up counting after this long."))
@jobs_option
def perft(depth: int, position: Position, limits: Limits, jobs: int) -> Reply:
    with searching(limits) as budget:
        nodes = chess.perft(position, depth, budget=budget, jobs=jobs)
    fields = {**position.as_json(), "depth": depth, "nodes": nodes}
    if nodes is None:
        text = _("The count was not finished. Raise --time-limit, or lower the depth.")
        return Reply([CutShort(text)], fields, position.rules, Status.UNDECIDED)
    text = fill(ngettext("{n:number} sequence", "{n:number} sequences", nodes), n=nodes)
    return Reply([Prose(text)], fields, position.rules)


@command(
    "podarki chess analyse --dice 6,1",
    "podarki chess analyse --dice 2,2 --variant v2 --banks 20,20 --depth 3",
    details=N_(
        "A win chance is the expected score of the side to move, a draw counting one half, if "
        "both sides play as the engine does. In version 2, each move for sale comes with its "
        "price, and with the highest bid that still pays each side. Where the search is "
        "unreliable, as in endgames of version 2, the position is played out; --depth is the "
        "search alone."
    ),
)
@dice_option(required=False)
@position_options
@depth_option(None)
@option("--time", N_("Search and play out for this long; by default 2 seconds."), SECONDS)
@option("--no-pruning", N_("Search everything: slower, with the same values at any --depth."), bool)
@limit_options(seconds=300, memory_mb=256)
@jobs_option
def analyse(
    dice: Dice | None,
    position: Position,
    depth: int | None,
    time: float | None,
    no_pruning: bool,
    limits: Limits,
    jobs: int,
) -> Reply:
    if depth is not None and time is not None:
        raise click.UsageError(_("Give --depth or --time, not both. --time-limit caps a --depth."))
    if depth is None:
        usual = min(DEFAULT_SECONDS, limits.seconds or 0)
        limits = replace(limits, seconds=usual if time is None else time)
    with searching(limits) as budget:
        found = chess.analyse(
            position, dice, depth=depth, budget=budget, jobs=jobs, pruning=not no_pruning
        )
    document, fields = (
        present_analysis(position, dice, found),
        analysis_as_json(position, dice, found),
    )
    return Reply(document, fields, position.rules, done_if(found.complete))


@command(
    "podarki chess review game.pgn --html game.html",
    "podarki chess review '1. e4 {[%dice 6,1]} -- {[%dice 2,2]}'",
    details=N_(
        "PGN is a file, the text itself, or - for standard input. Each move needs its dice, as in"
        " 1. e4 {[%dice 6,1]}. --variant, --fen, --banks and --rule stand in for tags that the "
        "game lacks. A saved game will do too, and without an argument it is the latest. Several "
        "files, or a folder, are reviewed as with --all."
    ),
)
@click.argument("sources", type=INPUT, nargs=-1, metavar="[PGN]...")
@option("--game number", N_("Which game of the file; by default the first."), click.IntRange(1))
@option(
    "--all every_game",
    N_("Review every game of the file, and total each player's luck and mistakes."),
    bool,
)
@depth_option(DEFAULT_DEPTH)
@position_options
@html_option
@option("--pgn", N_("Also write the game with the verdicts."), OutputFile("pgn"))
@limit_options(seconds=300, memory_mb=256)
@jobs_option
def review(
    sources: tuple[str, ...],
    number: int | None,
    every_game: bool,
    depth: int,
    position: Position,
    html: Path | None,
    pgn: Path | None,
    limits: Limits,
    jobs: int,
) -> Reply:
    every_game |= are_several(sources)
    if every_game and (number or html or pgn):
        raise click.UsageError(_("--game, --html and --pgn are for one game, not for several."))
    check_depth(depth)
    totals = ReviewedFiles()
    if are_several(sources):
        files = files_in(sources, [kind.name for kind in _TABLES], ".pgn")
        with searching(limits) as budget:
            judge = partial(study, depth=depth, budget=budget, jobs=jobs)
            for file in takewhile(lambda _file: totals.complete, files):
                try:
                    _review_all(
                        PgnFile(_pgn_of(file), position, budget=budget), judge, totals, file
                    )
                except PodarkiError as error:
                    leave_out(file, error)
                    totals.damaged_files.append(file)
        return _totals(totals, depth, position)
    text = _pgn_of(next(iter(sources), None))
    with searching(limits) as budget:
        games = PgnFile(text, position, budget=budget)
        judge = partial(study, depth=depth, budget=budget, jobs=jobs)
        if every_game:
            _review_all(games, judge, totals)
            return _totals(totals, depth, position)
        try:
            written = _one_game(games, number)
        except ReadingStoppedError as error:
            fields = {"complete": False, "error": error.reason}
            return Reply([CutShort(words(error.reason))], fields, position.rules, Status.UNDECIDED)
        found, decisions = judge(written.game)
    if html is not None:
        write_file(html, review_page(found))
    if pgn is not None:
        add_annotated(pgn, written, partial(annotated_pgn, found))
    document, fields = present_review(found, decisions), review_as_json(found, decisions)
    return Reply(document, fields, found.game.start.rules, done_if(found.complete))


def _pgn_of(source: str | None) -> str | bytes:
    session = saved_session(_TABLES, source)
    return write_pgn(session.game()) if session else read_source(source or "", MAX_PGN_BYTES)


def _one_game(games: PgnFile, number: int | None) -> WrittenGame:
    if number is None and games.has_several():
        warn(_("This is the first of several games; --game N chooses another, --all totals them."))
    written = games.written(number or 1)
    if written.notice:
        warn(words(written.notice))
    return written


def _review_all(
    games: PgnFile,
    judge: Callable[[Game], tuple[Review, Sequence[Decision]]],
    totals: ReviewedFiles,
    file: str | None = None,
) -> None:
    """A damaged game is named and left out."""
    remaining, place = games.each_written(), f"{file}: " * bool(file)
    for number in count(1):
        try:
            written = next(remaining, None)
        except ReadingStoppedError:
            break
        except PodarkiError as error:
            totals.damaged.append(number)
            text = _("Game {number} is left out. {reason}")
            warn(place + fill(text, number=number, reason=words(error.reason)))
            continue
        if written is None:
            if number == 1:
                raise InvalidError("pgn-empty", number=1, count=0)
            return
        if written.notice:
            text = _("Game {number}: {notice}")
            warn(place + fill(text, number=number, notice=words(written.notice)))
        if any(one.file != file and one.review.game == written.game for one in totals.games):
            continue  # A table's saved game and its PGN often lie side by side.
        reviewed = ReviewedGame(file, number, *judge(written.game))
        if not reviewed.review.complete:
            break
        totals.games.append(reviewed)
    totals.complete = False


def _totals(found: ReviewedFiles, depth: int, position: Position) -> Reply:
    fields = {**totals_as_json(found, depth), "rules": position.rules}
    damaged = [*found.damaged, *found.damaged_files]
    return Reviewed(present_totals(found, depth), fields, found.complete, damaged=damaged).reply()
