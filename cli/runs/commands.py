"""`podarki runs`: the store's runs and graphs."""

import sys
from pathlib import Path
from typing import Any

import click

from podarki.analysis import runner
from podarki.analysis.database import damage_explained
from podarki.analysis.export import FORMATS as RUN_FORMATS
from podarki.analysis.export import SHEETS, write_csv
from podarki.analysis.export import export as export_rows
from podarki.analysis.store import Entry, Store
from podarki.cli.commands import Reply, command
from podarki.cli.document import CutShort, Headline, Notation, Prose, Table
from podarki.cli.files import OUTPUT_FILE, OutputFile, write_file
from podarki.cli.formats import fill, number
from podarki.cli.language import N_, _
from podarki.cli.options import json_wanted, option, trust_option
from podarki.cli.progress import writing
from podarki.cli.render.report import REPORT_FORMATS, report_file
from podarki.cli.render.terminal import warn
from podarki.cli.runs.batch import (
    existing_store_option,
    progress_bar,
    run_reply,
    scheduler_option,
    telling_how_to_resume,
)
from podarki.cli.runs.graphs import (
    GRAPH_FORMATS,
    format_of,
    graph_reply,
    present_graph,
    write_graph_as,
)
from podarki.cli.runs.present import present, settings_of, settings_table, standing, started
from podarki.cli.searching import jobs_option
from podarki.solvers.records import InvalidError

_LISTED = ("name", "kind", "created", "version", "games", "planned", "finished", "nodes", "command")


_name_argument = click.argument("name")


def _size_and_state(entry: Entry) -> tuple[str, str]:
    if entry.is_graph:
        return number(entry.nodes or 0), _("graph")
    return number(entry.games or 0), _("finished") if entry.finished else _("unfinished")


@command("podarki runs list", name="list")
@option("--csv as_csv", N_("Print the list as CSV."), bool)
@existing_store_option
def list_entries(as_csv: bool, store: Store) -> Reply | None:
    entries = store.entries()
    records = [{key: getattr(entry, key) for key in _LISTED} for entry in entries]
    if as_csv and not json_wanted():
        write_csv(_LISTED, records, sys.stdout.buffer)
        return None
    rows = [[each.name, each.kind, *_size_and_state(each), started(each)] for each in entries]
    table = Table(
        "", [_("Name"), _("Kind"), _("Size"), _("State"), _("Started")], rows, figures=[2]
    )
    empty = Prose(fill(_("There are no runs in {path}."), path=store.path))
    return Reply([table if rows else empty], {"runs": records})


@command("podarki runs show khrest-1", name="show")
@_name_argument
@existing_store_option
def show_entry(name: str, store: Store) -> Reply:
    with damage_explained(store.path):
        if store.entry(name).is_graph:
            return graph_reply(store.graph_summary(name), name)
        return run_reply(store.run(name))


@command(
    "podarki runs resume khrest-1",
    details=N_(
        "The rows end up the same as those of an undisturbed run. Some stored games are played "
        "again first; if the solver now answers differently, nothing is added."
    ),
)
@_name_argument
@existing_store_option
@jobs_option
@scheduler_option
@trust_option
def resume(name: str, store: Store, **how: Any) -> Reply:
    return _go_on(name, store, **how)


def _go_on(name: str, store: Store, **how: Any) -> Reply:
    run = store.run(name)
    with telling_how_to_resume(store, [name]), progress_bar(run.experiment, run.tally.games) as bar:
        run = runner.resume(store, name, progress=bar, **how)
    return run_reply(run)


@command(
    "podarki runs extend khrest-1 -n 5000",
    details=N_(
        "The rows end up the same as those of a run that was started with -n N. In a sweep or a "
        "tournament, N is for each cell or pair."
    ),
)
@_name_argument
@option("-n --games", N_("How many games to have in all."), int, required=True)
@existing_store_option
@jobs_option
@scheduler_option
@trust_option
def extend(name: str, store: Store, **how: Any) -> Reply:
    return _go_on(name, store, **how)


@command(
    "podarki runs export khrest-1 --format csv",
    "podarki runs export khrest-1 -o games.parquet",
    "podarki runs export khrendiki-1 --rows decisions -o decisions.csv",
    details=N_(
        "A run is written as jsonl, csv, parquet or, for chess, pgn. A graph is written as "
        "graphml, gexf, json, dot or svg."
    ),
    json=False,
)
@_name_argument
@option(
    "--format",
    N_("By default the file's extension; with no file, jsonl for a run and json for a graph."),
    click.Choice(RUN_FORMATS + GRAPH_FORMATS, case_sensitive=False),
    metavar="FORMAT",
)
@option("-o --output", N_("Write to this file, not to standard output."), OUTPUT_FILE)
@option(
    "--rows",
    N_(
        "A row for each game; the same, with a plain column for each seat and rule; or a row for "
        "each decision, if the moves were kept."
    ),
    click.Choice(list(SHEETS), case_sensitive=False),
    default="games",
)
@existing_store_option
def export(name: str, format: str | None, output: Path | None, rows: str, store: Store) -> None:
    is_graph = store.entry(name).is_graph and rows == "games"
    formats, usual = (GRAPH_FORMATS, "json") if is_graph else (RUN_FORMATS, "jsonl")
    format = format or (format_of(output, formats) if output else usual)
    if format not in formats:
        raise InvalidError("export-format", format=format, formats=list(formats))
    if output is not None:
        OutputFile(format, *["json"] * (format == "jsonl")).convert(output, None, None)
    if format == "parquet" and output is None and sys.stdout.isatty():
        raise InvalidError("export-binary")
    if is_graph:
        with writing(output) as file:
            write_graph_as(store.graph(name), format, file)
        return
    run = store.run(name)
    if isinstance(notice := standing(run), CutShort):
        warn(notice.text)
    with writing(output) as file:
        export_rows(run.experiment, store.records(run), format, file, rows)


@command(
    "podarki runs report khrest-1 -o report.html",
    "podarki runs report khrest-1 -o plots.pdf",
    details=N_(
        "The file's extension names the format: html for one self-contained page, md or tex for "
        "the tables, and svg or pdf for the plots."
    ),
    json=False,
)
@_name_argument
@option("-o --output", N_("The report's file."), OutputFile(*REPORT_FORMATS, "htm"), required=True)
@existing_store_option
def report(name: str, output: Path, store: Store) -> Reply:
    format = format_of(output, REPORT_FORMATS, usual="html")
    with damage_explained(store.path):
        entry = store.entry(name)
        if entry.is_graph:
            summary = store.graph_summary(name)
            document, settings = present_graph(summary), summary["rules"]
        else:
            run = store.run(name)
            document, settings = present(run), settings_of(run)
        document.append(settings_table(entry, settings))
    if entry.command:
        document += [Headline(_("To make it again")), Notation(entry.command)]
    write_file(output, report_file(name, document, format))
    return Reply([Prose(fill(_("Written: {path}"), path=output))], {})


@command("podarki runs delete khrest-1")
@_name_argument
@existing_store_option
def delete(name: str, store: Store) -> Reply:
    store.delete(name)
    return Reply([Prose(fill(_("Deleted {name:quoted}."), name=name))], {"deleted": name})
