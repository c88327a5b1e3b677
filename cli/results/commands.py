"""`podarki claims` tests the essay, and `podarki results` makes the published figures."""

import time
from collections.abc import Callable, Collection
from pathlib import Path

import click

from podarki.analysis.claims import examine, usual_rules
from podarki.analysis.lab import QUICK, Lab
from podarki.analysis.results import PARTS, Part, measure
from podarki.cli.commands import Reply, command
from podarki.cli.document import Notation, Prose
from podarki.cli.files import check_writable, explaining, read_file, write_file
from podarki.cli.formats import fill
from podarki.cli.language import N_, _, current_language
from podarki.cli.options import json_wanted, option, seed_option
from podarki.cli.progress import ProgressLine
from podarki.cli.render.terminal import show
from podarki.cli.results.present import (
    MARK,
    PAGE_NAMES,
    Finding,
    page_files,
    present_finding,
    present_verdicts,
)
from podarki.cli.searching import jobs_option
from podarki.solvers.games import GAMES
from podarki.solvers.records import InvalidError, record


def _watcher(line: ProgressLine, work: Callable[[], str]) -> Callable[[int, int], None]:
    """What a `Lab` reports to. `work` names what it is busy with."""
    return lambda games, planned: line(
        record("measuring", work=work(), games=games, planned=planned)
    )


@command(
    "podarki claims --quick",
    "podarki claims --game chess --json",
    details=N_(
        "Each claim is an experiment between computer players, and its verdict is computed from "
        "the figure by a stated criterion. All ten take about ten minutes on one core."
    ),
)
@option("--quick", N_("Play a tenth of the games."), bool)
@option(
    "--game games",
    N_("Only the claims about this game; may be repeated."),
    click.Choice(GAMES, case_sensitive=False),
    multiple=True,
)
@seed_option
@jobs_option
def claims(quick: bool, games: tuple[str, ...], seed: int, jobs: int) -> Reply:
    found: list[Finding] = []
    with ProgressLine() as line:
        watch = _watcher(line, lambda: _("claim {n}").format(n=len(found) + 1))
        lab = Lab(seed, QUICK if quick else 1, jobs, watch)
        for finding in examine(lab, [game for game in GAMES if game in games or not games]):
            found.append(finding)
            if not json_wanted():
                line.clear()
                show([*present_finding(finding), Notation("")])
    rules = {finding["game"]: usual_rules(finding["game"]) for finding in found}
    return Reply(present_verdicts(found), {"claims": found, "quick": quick, "seed": seed}, rules)


def _data_path(folder: Path, name: str) -> Path:
    return folder / "data" / f"{name}.json"


def stored_parts(folder: Path, names: Collection[str] = PARTS) -> list[Part]:
    paths = {name: _data_path(folder, name) for name in PARTS if name in names}
    return [Part.from_text(name, read_file(path)) for name, path in paths.items() if path.exists()]


def _prepare(folder: Path, wanted: Collection[str]) -> None:
    """Refuse now, and not after minutes of play, whatever would stop the page being written."""
    pages = [folder / name for name in PAGE_NAMES.values()]
    with explaining("cannot-write", folder):
        for page in pages:
            if page.exists() and not read_file(page).startswith(MARK):
                raise InvalidError("results-foreign-page", path=str(page))
        if not stored_parts(folder, set(PARTS) - set(wanted)) and not wanted:
            raise InvalidError("results-no-data", path=str(folder))
        for name in ("data", "plots"):
            (folder / name).mkdir(parents=True, exist_ok=True)
    for path in (*pages, *(_data_path(folder, name) for name in wanted)):
        check_writable(path)


@command(
    "podarki results",
    "podarki results --part khrendiki-mountain -o mine",
    details=N_(
        "Writes a data file for each part as soon as it is measured, and then the plots and the "
        "page, in both languages, from all the data in the folder. All the parts take about an "
        "hour on one core."
    ),
)
@option(
    "--part names",
    N_("Measure only this part; may be repeated. The page names each under its figures."),
    click.Choice(PARTS, case_sensitive=False),
    multiple=True,
    metavar="NAME",
)
@option("--page-only", N_("Measure nothing; only write the page again."), bool)
@option(
    "-o --output folder",
    N_("The folder of the results."),
    click.Path(path_type=Path, readable=False),
    default="results",
    metavar="FOLDER",
)
@seed_option
@jobs_option
def results(names: tuple[str, ...], page_only: bool, folder: Path, seed: int, jobs: int) -> Reply:
    if names and page_only:
        raise click.UsageError(_("Give --part or --page-only, not both."))
    wanted = [] if page_only else [name for name in PARTS if name in names or not names]
    _prepare(folder, wanted)
    written, line = list[Path](), ProgressLine()
    lab = Lab(seed, jobs=jobs, watcher=_watcher(line, lambda: wanted[len(written)]))
    for name in wanted:
        began = time.process_time()
        with line:
            part = measure(name, lab)
        written.append(_data_path(folder, name))
        write_file(written[-1], part.as_text())
        if not json_wanted():
            text = _("{path}: {seconds:number} s of processor time")
            show([Prose(fill(text, path=written[-1], seconds=time.process_time() - began))])
    for path, content in page_files(stored_parts(folder)):
        written.append(folder / path)
        write_file(written[-1], content)
    page = _("The page is {path}.").format(path=folder / PAGE_NAMES[current_language()])
    fields = {"parts": wanted, "files": list(map(str, written)), "seed": seed}
    return Reply([Prose(page)], fields, {game: usual_rules(game) for game in GAMES})
