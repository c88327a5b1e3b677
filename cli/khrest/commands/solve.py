"""`podarki khrest solve`."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click
from click.core import ParameterSource

from podarki.cli.commands import command
from podarki.cli.files import INPUT, OUTPUT_FILE, replacing
from podarki.cli.formats import fill
from podarki.cli.khrest.start import Start, start_options
from podarki.cli.language import N_, _, ngettext
from podarki.cli.messages import words
from podarki.cli.options import SECONDS, Decorator, html_option, json_option
from podarki.cli.progress import ProgressLine
from podarki.cli.render.terminal import emit_json, say, say_wrapped, warn
from podarki.cli.searching import Limits, jobs_option, limit_options
from podarki.cli.status import Status
from podarki.solvers.records import record

if TYPE_CHECKING:
    from podarki.solvers.khrest import Answer, Move, Position

_STATUSES = {"solvable": Status.DONE, "unsolvable": Status.NO, "unknown": Status.UNDECIDED}
_STYLES = {"solvable": "good", "unsolvable": "bad", "unknown": "unsure"}
_MOVES_A_LINE = 16


def effort_options(default: str) -> Decorator:
    """`--effort` and `--optimal`."""
    effort_option = click.option(
        "--effort",
        type=click.Choice(["quick", "normal"]),
        default=default,
        show_default=True,
        help=N_("How hard to look for a short solution."),
    )
    optimal_option = click.option(
        "--optimal",
        is_flag=True,
        help=N_("Look for the fewest moves, and prove it. This is for small decks and endgames."),
    )
    return lambda function: effort_option(optimal_option(function))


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
    type=OUTPUT_FILE,
    metavar="FILE",
    help=N_("Also write the moves to a file, however many there are."),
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
    from podarki.solvers import khrest

    position = start.position(source)
    _compile_beam(position, jobs)
    origin = click.get_current_context().get_parameter_source("time_limit")
    if origin is ParameterSource.DEFAULT and limits.seconds is not None:
        limits = replace(limits, seconds=limits.seconds + shorten)  # It must not cut --shorten off.
    with limits.search() as budget:
        answer = khrest.solve(
            position, effort=effort, optimal=optimal, shorten=shorten, jobs=jobs, budget=budget
        )
    # The files come first: a reader that closes the pipe early must not cost them.
    if output is not None:
        _write_moves(output, answer)
    if html is not None:
        _write_page(html, answer, start.deal)
    if as_json:
        emit_json({**answer.as_json(), "position": khrest.position_text(position)})
    else:
        _say_answer(answer, optimal, output)
    return _STATUSES[answer.verdict]


def _compile_beam(position: "Position", jobs: int) -> None:
    from podarki.solvers.khrest.split import halves_of

    # Any other position may well be decided without it.
    if halves_of(position) and not position.won:
        from podarki.solvers.khrest.heuristics import beam_kernels

        compile_with_progress(beam_kernels(position), jobs)


def _headline(answer: "Answer") -> str:
    if answer.length is None:
        unsolvable = answer.verdict == "unsolvable"
        return (
            _("Unsolvable.") if unsolvable else _("Unknown: neither a win nor a proof was found.")
        )
    n = answer.length
    if n == 0:
        return _("Solvable: this position is already won.")
    headline = fill(
        ngettext("Solvable in {n:number} move.", "Solvable in {n:number} moves.", n), n=n
    )
    return headline + " " + _("No solution is shorter.") if answer.optimal else headline


def _say_answer(answer: "Answer", optimal_wanted: bool, output: Path | None) -> None:
    from podarki.cli.khrest.text.drawing import say_legend, say_moves

    say(_headline(answer), _STYLES[answer.verdict])
    for reason in filter(None, (answer.proof, answer.reason)):
        say_wrapped(words(reason))
    if optimal_wanted and answer.lower_bound is not None and not answer.optimal:
        message = _("It is not proved to be the shortest. The proved lower bound is {n:number}.")
        say_wrapped(fill(message, n=answer.lower_bound))
    if answer.moves is not None:
        say_legend()
        say()
        say_moves(answer.position, answer.moves)
    elif answer.length is not None and output is None:
        say_wrapped(_("The moves are too many to show; -o FILE writes them to a file."))


def _lines(moves: Iterator["Move"]) -> Iterator[str]:
    while line := " ".join(map(str, islice(moves, _MOVES_A_LINE))):
        yield line + "\n"


def _write_moves(path: Path, answer: "Answer") -> None:
    if answer.length is None:
        warn(_("There are no moves, so {path} is not written.").format(path=path))
        return
    with replacing(path) as scratch, scratch.open("w", encoding="ascii") as file:
        file.writelines(_lines(answer.all_moves()))
    warn(_("The moves are in {path}.").format(path=path))


def _write_page(path: Path, answer: "Answer", deal: int | None) -> None:
    from podarki.cli.khrest.text.page import write_page

    if answer.moves is None and answer.length is not None:
        warn(_("The moves are too many for a page, which shows only the start."))
    write_page(path, answer.position, answer.moves or (), _headline(answer), deal)


def compile_with_progress(kernels: Sequence[object], jobs: int) -> None:
    from podarki.solvers.kernels.ahead import compile_ahead

    line = ProgressLine(time.monotonic)
    try:
        compile_ahead(kernels, jobs, lambda done: line(record("compiling", done=int(100 * done))))
    finally:
        line.clear()
