"""The commands that search from one position.

`solve` and `rate` know the order of the stock; `hint` and `odds` see only the face-up cards.
"""

import json
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Literal

import click
from click.core import ParameterSource

from podarki.cli.commands import Reply, command
from podarki.cli.document import Prose
from podarki.cli.files import INPUT, PLAYERS, OutputFile, replacing, write_file
from podarki.cli.khrest.present import (
    answer_verdict,
    present_answer,
    present_hint,
    present_odds,
    present_rating,
    with_assumed_deck,
)
from podarki.cli.khrest.replay import game_page
from podarki.cli.khrest.start import RATING_SECONDS, Start, effort_options, start_options
from podarki.cli.language import N_, _
from podarki.cli.messages import words
from podarki.cli.options import (
    SECONDS,
    Decorator,
    games_option,
    html_option,
    json_wanted,
    option,
    seed_option,
)
from podarki.cli.progress import ProgressLine
from podarki.cli.render.terminal import warn
from podarki.cli.searching import Limits, jobs_option, limit_options, searching
from podarki.cli.status import Status, done_if
from podarki.solvers import khrest
from podarki.solvers.cards import card_names
from podarki.solvers.kernels.ahead import compile_ahead
from podarki.solvers.khrest import Answer, Move, Position
from podarki.solvers.khrest.heuristics import beam_kernels
from podarki.solvers.khrest.split import halves_of
from podarki.solvers.records import PodarkiError, record

_STATUSES = {"solvable": Status.DONE, "unsolvable": Status.NO, "unknown": Status.UNDECIDED}
_STATUSES |= {"go-on": Status.DONE, "stuck": Status.NO}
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
@option(
    "--shorten",
    N_("Go on improving the solution for this long."),
    SECONDS,
    default=0,
    show_default=False,
)
@jobs_option
@limit_options(seconds=60)
@option(
    "-o --output",
    N_("Also write the moves to a file, however many; or the proof that there are none."),
    OutputFile("txt", "json"),
)
@html_option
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
) -> Reply:
    position = start.position(source)
    _compile_beam(position, jobs)
    origin = click.get_current_context().get_parameter_source("time_limit")
    if origin is ParameterSource.DEFAULT and limits.seconds is not None:
        limits = replace(limits, seconds=limits.seconds + shorten)  # It must not cut --shorten off.
    with searching(limits) as budget:
        answer = khrest.solve(
            position, effort=effort, optimal=optimal, shorten=shorten, jobs=jobs, budget=budget
        )
    if output is not None and answer.verdict == "unsolvable":
        _write_certificate(output, answer, limits)
    elif output is not None:
        _write_moves(output, answer)
    if html is not None:
        _write_page(html, answer, start.deal)
    # A document may be huge.
    document = [] if json_wanted() else present_answer(answer, with_bound=optimal)
    if answer.moves is None and answer.length is not None and output is None:
        document.append(Prose(_("The moves are too many to show; -o FILE writes them to a file.")))
    fields = {**answer.as_json(), "position": khrest.position_text(position)}
    return Reply(document, fields, status=_STATUSES[answer.verdict])


def _compile_beam(position: Position, jobs: int) -> None:
    # Any other position may well be decided without it.
    if position.won or not halves_of(position):
        return
    with ProgressLine(time.monotonic) as line:
        compile_ahead(
            beam_kernels(position),
            jobs,
            lambda done: line(record("compiling", done=int(100 * done))),
        )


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
    warn(_("The proof is in {path}; verify checks it, with the same position.").format(path=path))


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
def rate(source: tuple[str, ...], start: Start, jobs: int, limits: Limits) -> Reply:
    deal = start.position(source)
    with searching(limits) as budget:
        rating = khrest.rate(deal, jobs=jobs, budget=budget)
    status = Status.NO if rating.verdict == "unsolvable" else done_if(rating.percentile)
    return Reply(present_rating(rating), rating.as_json(), start.rules, status)


player_option: Decorator = option(
    "--player",
    N_(
        "The blind player. safe, the default, follows the hints. casual:N takes a shortest way "
        "to the next card, and gives up if that is over N moves. tidy:N spends up to N moves on "
        "stacking equal ranks and keeping a side empty."
    ),
    PLAYERS,
    metavar="NAME",
)


@command(
    'podarki khrest hint "N: 9H; E: JD; S: 7C; centre: KH; stock: ?"',
    "podarki khrest hint position.txt --rule aces=wild",
    details=N_(
        "A position has the lines N:, E:, S:, W: and centre:, each bottom card first, and stock: "
        "?. The moves go as far as the one that turns a card, or to the win. A hint is safe if it"
        " is proved that following the hints wins, whatever the order of the stock.\n\n"
        "The exit status is 0 if there are moves, 1 if it is proved that the game is stuck, and 3"
        " if a limit was reached first."
    ),
)
@click.argument("source", type=INPUT, nargs=-1, metavar="[POSITION]")
@start_options
@limit_options(seconds=20)
def hint(source: tuple[str, ...], start: Start, limits: Limits) -> Reply:
    seen = start.seen(source)
    with searching(limits) as budget:
        advice = khrest.hint(seen, budget=budget)
    document = with_assumed_deck(present_hint(advice), seen, start.deck)
    fields = {**advice.as_json(), "deck": card_names(advice.position.cards)}
    return Reply(document, fields, status=_STATUSES[advice.verdict])


@command(
    "podarki khrest odds --player casual:10 --deck 16",
    "podarki khrest odds position.txt -n 200",
    details=N_(
        "The game is a fresh one, or goes on from POSITION (see hint). The chance is exact if the"
        " game is proved safe or stuck; otherwise it is estimated from games."
    ),
)
@click.argument("source", type=INPUT, nargs=-1, metavar="[POSITION]")
@start_options
@player_option
@games_option(1000)
@limit_options(seconds=60)
@seed_option
@jobs_option
def odds(
    source: tuple[str, ...], start: Start, player: str | None, limits: Limits, **how: int
) -> Reply:
    seen = start.seen(source) if source or start.deal is not None else start.unknown_deal()
    with searching(limits) as budget:
        result = khrest.odds(seen, player or "safe", budget=budget, **how)
    document = with_assumed_deck(present_odds(result), seen, start.deck)
    fields = {**result.as_json(), "seed": how["seed"], "deck": card_names(seen.position().cards)}
    return Reply(
        document, fields, start.rules, done_if(result.proof or result.games > result.unknown)
    )
