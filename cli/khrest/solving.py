"""`solve` and `rate`: the commands that know the order of the stock."""

import json
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Literal

import click
from click.core import ParameterSource

from podarki.cli.commands import command
from podarki.cli.document import Prose
from podarki.cli.files import INPUT, OutputFile, replacing, write_file
from podarki.cli.khrest.present import answer_verdict, present_answer, present_rating
from podarki.cli.khrest.replay import game_page
from podarki.cli.khrest.start import RATING_SECONDS, Start, effort_options, start_options
from podarki.cli.language import N_, _
from podarki.cli.messages import words
from podarki.cli.options import SECONDS, html_option, json_option
from podarki.cli.progress import ProgressLine
from podarki.cli.render.terminal import emit_json, show, warn
from podarki.cli.searching import Limits, jobs_option, limit_options, searching
from podarki.cli.status import Status
from podarki.solvers import khrest
from podarki.solvers.kernels.ahead import compile_ahead
from podarki.solvers.khrest import Answer, Move, Position
from podarki.solvers.khrest.heuristics import beam_kernels
from podarki.solvers.khrest.split import halves_of
from podarki.solvers.records import PodarkiError, record

_STATUSES = {"solvable": Status.DONE, "unsolvable": Status.NO, "unknown": Status.UNDECIDED}
_MOVES_A_LINE = 16


@command(
    "podarki khrest solve --deal 1",
    'podarki khrest solve "KH AS KC AD AH KD AC KS" --optimal',
    "podarki khrest solve my-deal.txt --rule aces=wild --html solution.html",
    details=N_(
        "Give the cards as text, as a file, or as - for standard input. A deal lists them in the "
        "order that they are turned. A position has the lines N:, E:, S:, W: and centre:, each "
        "bottom card first, and stock:, next card first.\n\n"
        "The exit status is 0 if it can be won, 1 if it is proved that it cannot, and 3 if a "
        "limit was reached first."
    ),
)
@click.argument("source", type=INPUT, nargs=-1, metavar="[DEAL-or-POSITION]")
@start_options
@effort_options(default="normal")
@click.option(
    "--shorten",
    type=SECONDS,
    default=0,
    help=N_("Go on improving the solution for this long."),
)
@jobs_option
@limit_options(seconds=60)
@click.option(
    "-o",
    "--output",
    type=OutputFile("txt", "json"),
    metavar="FILE",
    help=N_("Also write the moves to a file, however many; or the proof that there are none."),
)
@html_option
@json_option
def solve(
    source: tuple[str, ...],
    start: Start,
    effort: Literal["quick", "normal"],
    optimal: bool,
    shorten: float,
    jobs: int,
    limits: Limits,
    output: Path | None,
    html: Path | None,
    as_json: bool,
) -> Status:
    position = start.position(source)
    _compile_beam(position, jobs)
    origin = click.get_current_context().get_parameter_source("time_limit")
    if origin is ParameterSource.DEFAULT and limits.seconds is not None:
        limits = replace(limits, seconds=limits.seconds + shorten)  # It must not cut --shorten off.
    with searching(limits) as budget:
        answer = khrest.solve(
            position, effort=effort, optimal=optimal, shorten=shorten, jobs=jobs, budget=budget
        )
    # The files come first: a reader that closes the pipe early must not cost them.
    if output is not None and answer.verdict == "unsolvable":
        _write_certificate(output, answer, limits)
    elif output is not None:
        _write_moves(output, answer)
    if html is not None:
        _write_page(html, answer, start.deal)
    if as_json:
        emit_json({**answer.as_json(), "position": khrest.position_text(position)})
    else:
        show(present_answer(answer, with_bound=optimal))
        if answer.moves is None and answer.length is not None and output is None:
            show([Prose(_("The moves are too many to show; -o FILE writes them to a file."))])
    return _STATUSES[answer.verdict]


def _compile_beam(position: Position, jobs: int) -> None:
    # Any other position may well be decided without it.
    if position.won or not halves_of(position):
        return
    line = ProgressLine(time.monotonic)
    try:
        compile_ahead(
            beam_kernels(position),
            jobs,
            lambda done: line(record("compiling", done=int(100 * done))),
        )
    finally:
        line.clear()


def _lines(moves: Iterator[Move]) -> Iterator[str]:
    while line := " ".join(map(str, islice(moves, _MOVES_A_LINE))):
        yield line + "\n"


def _write_moves(path: Path, answer: Answer) -> None:
    if answer.length is None:
        warn(_("There are no moves, so {path} is not written.").format(path=path))
        return
    with replacing(path) as scratch, scratch.open("w", encoding="ascii") as file:
        file.writelines(_lines(answer.all_moves()))
    warn(_("The moves are in {path}.").format(path=path))


def _write_certificate(path: Path, answer: Answer, limits: Limits) -> None:
    try:
        with searching(limits) as budget:
            certificate = khrest.certificate(answer, budget=budget)
    except PodarkiError as error:  # The verdict stands without it.
        warn(f"{_('{path} is not written.').format(path=path)} {words(error.reason)}")
        return
    write_file(path, json.dumps(certificate, separators=(",", ":")) + "\n")
    warn(_("The proof is in {path}; podarki khrest verify checks it.").format(path=path))


def _write_page(path: Path, answer: Answer, deal: int | None) -> None:
    if answer.moves is None and answer.length is not None:
        warn(_("The moves are too many for a page, which shows only the start."))
    cut_short, verdict = answer_verdict(answer)
    write_file(path, game_page(answer.position, answer.moves or (), verdict.text, deal, cut_short))


@command(
    "podarki khrest rate --deal 1",
    "podarki khrest rate my-deal.txt --rule aces=wild",
    details=N_(
        "The first time that an unusual deck is rated, a hundred of its deals are solved.\n\n"
        "The exit status is 0 if it is rated, 1 if it is proved that it cannot be won, and 3 if a"
        " limit was reached first."
    ),
)
@click.argument("source", type=INPUT, nargs=-1, metavar="[DEAL]")
@start_options
@jobs_option
@limit_options(seconds=RATING_SECONDS)
@json_option
def rate(source: tuple[str, ...], start: Start, jobs: int, limits: Limits, as_json: bool) -> Status:
    deal = start.position(source)
    with searching(limits) as budget:
        rating = khrest.rate(deal, jobs=jobs, budget=budget)
    if as_json:
        emit_json(rating.as_json(), start.rules)
    else:
        show(present_rating(rating))
    if rating.percentile is not None:
        return Status.DONE
    return Status.NO if rating.verdict == "unsolvable" else Status.UNDECIDED
