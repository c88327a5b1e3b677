"""`podarki runs replay`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from podarki.analysis.games import part_of
from podarki.cli.commands import command
from podarki.cli.files import INPUT, read_file, read_input
from podarki.cli.language import N_, _
from podarki.cli.options import html_option, json_option, trust_option
from podarki.cli.render.terminal import emit_json
from podarki.cli.runs.batch import store_option
from podarki.cli.runs.commands import existing_store
from podarki.cli.searching import Limits
from podarki.solvers.records import InvalidError

if TYPE_CHECKING:
    from podarki.analysis.experiment import Experiment

_MOST_BYTES = 128_000_000


@command(
    "podarki runs replay khrest-1 --index 17 --html game.html",
    "podarki runs replay --from rows.jsonl --index 17",
    details=N_("If its moves were not kept, the game is played again, and must end as it did."),
)
@click.argument("name", required=False)
@click.option(
    "--index",
    type=click.IntRange(0, 10**15),
    metavar="N",
    help=N_("Which game, counting from 0; by default the first."),
)
@click.option(
    "--from",
    "source",
    type=INPUT,
    metavar="FILE",
    help=N_("Take the game from this export in JSONL, not from the store; - is standard input."),
)
@html_option
@store_option
@trust_option
@json_option
def replay(
    name: str | None,
    index: int | None,
    source: str | None,
    html: Path | None,
    store: Path | None,
    trust_players: bool,
    as_json: bool,
) -> None:
    from podarki.analysis.designs.cells import cell_record
    from podarki.analysis.exploration import replays

    cell = None
    if name is not None and source is None:
        with existing_store(store) as opened:
            run = opened.run(name)
            (row,) = opened.rows_at(run, [index or 0])
        cell = run.experiment.locate(row["index"])[0]
    elif name is None and source is not None:
        row = _row_of_file(source, index)
    else:
        raise click.UsageError(_("Give either a run's name or --from FILE."))
    show_row = part_of("cli", replays.game_of(row), "replay").show_row
    if again := not replays.has_moves(row):
        row = with_moves(cell or replays.experiment_of(row), row, trust_players)
    show_row(cell_record(row), html, not as_json)
    if as_json:
        emit_json({"run": name, **row, "played_again": again})


def _row_of_file(source: str, index: int | None) -> dict[str, Any]:
    from podarki.analysis.exploration.replays import row_at, rows_in

    text = read_input("-", _MOST_BYTES) if source == "-" else read_file(Path(source), _MOST_BYTES)
    if (row := row_at(text, index)) is not None:
        return row
    if any(rows_in(text)):
        raise InvalidError("export-no-such-row", index=index)
    raise InvalidError("export-row")


def with_moves(cell: "Experiment", row: dict[str, Any], trusted: bool) -> dict[str, Any]:
    from podarki.analysis.exploration.replays import played_again
    from podarki.analysis.storage.own_players import running_if_trusted

    with running_if_trusted(cell.settings(), trusted), Limits().search() as budget:
        (played,) = budget.watch([lambda: played_again(cell, row, budget)])
    if budget.interrupted:
        raise KeyboardInterrupt
    return played
