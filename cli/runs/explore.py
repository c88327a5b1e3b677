"""Questions to stored runs: `podarki runs top`, `compare` and `replay`."""

from pathlib import Path
from typing import Any

import click

from podarki.analysis.designs.cells import cell_record
from podarki.analysis.experiment import Json
from podarki.analysis.exploration import differences, single_games
from podarki.analysis.exploration.differences import Comparison
from podarki.analysis.games import part_of
from podarki.analysis.statistics import as_fields
from podarki.analysis.store import Run, Store
from podarki.cli.commands import Reply, command
from podarki.cli.document import CutShort, Document, Prose, Table
from podarki.cli.files import INPUT, read_file, read_input
from podarki.cli.formats import amount, fill, number, share, share_difference
from podarki.cli.language import N_, _, pgettext
from podarki.cli.options import (
    html_option,
    index_option,
    json_wanted,
    option,
    trust_option,
)
from podarki.cli.render.terminal import warn
from podarki.cli.runs.batch import existing_store_option, store_option
from podarki.cli.runs.present import standing
from podarki.cli.table.past_games import LARGEST_EXPORT, exported_row, stored_row

# What tells one game from another at a glance, as far as a row has it.
_BRIEF = ("white", "black", "result", "ending", "verdict", "scores", "totals", "winners", "deal")


@command(
    "podarki runs top khrest-1 --by length",
    "podarki runs top khrendiki-1 --by margin --lowest -n 3",
    details=N_(
        "Every game has length. Khrendiki also has scores (the highest in the game), scores.N "
        "(seat N's) and margin; chess has end_banks (the larger)."
    ),
)
@click.argument("name")
@option("--by", N_("The measure."), default="length", metavar="NAME")
@option("-n count", N_("How many games to list."), click.IntRange(1, 10_000), default=10)
@option("--lowest", N_("List the lowest, not the highest."), bool)
@existing_store_option
def top(name: str, by: str, count: int, lowest: bool, store: Store) -> Reply:
    run = store.run(name)
    games = single_games.top(store, run, by, count, lowest=lowest)
    asked = {"run": name, "finished": run.entry.finished, "by": by, "lowest": lowest}
    listed = [{"value": value, **row} for value, row in games]
    return Reply([*_cut_short(run), _top_table(run, games, by)], {**asked, "games": listed})


def _top_table(run: Run, games: list[tuple[int, Json]], by: str) -> Table | Prose:
    if not games:
        return Prose(fill(_("No game of the run has a {key:quoted}."), key=by))
    varied = run.experiment.settings().get("vary", ["players"] * (run.experiment.cell_count > 1))
    keys = [key for key in dict.fromkeys((*varied, *_BRIEF)) if key in games[0][1]]
    rows = [list(map(_brief, (row["index"], value, *map(row.get, keys)))) for value, row in games]
    return Table("", ["index", "value", *keys], rows, figures=[0, 1])


def _brief(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(map(str, value))
    return "" if value is None else str(value)


def _cut_short(*runs: Run) -> list[CutShort]:
    """Beside JSON, they go to standard error."""
    blocks = [block for block in map(standing, runs) if isinstance(block, CutShort)]
    for block in blocks if json_wanted() else ():
        warn(block.text)
    return blocks


@command(
    "podarki runs compare khrendiki-1 khrendiki-2",
    details=N_(
        "In Khrest it is the length of a win; in the other games, the first player's score. Games"
        " with the same deal or dice are paired, which narrows the interval."
    ),
)
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@existing_store_option
def compare(first: str, second: str, store: Store) -> Reply:
    runs = store.run(first), store.run(second)
    found = differences.compare(store, *runs)
    sides = zip(runs, (found.first, found.second), found.samples, found.left_out, strict=True)
    each = [
        {"run": run.entry.name, **as_fields("mean", mean)}
        | {"samples": samples, "left_out": left_out, "finished": run.entry.finished}
        for run, mean, samples, left_out in sides
    ]
    gap = as_fields("difference", found.difference)
    fields = {"measure": found.measure, **gap, "paired": found.paired, "runs": each}
    return Reply(_comparison(found, *runs), fields)


def _comparison(found: Comparison, *runs: Run) -> Document:
    names, means = [run.entry.name for run in runs], (found.first, found.second)
    if found.measure == "score":
        label, gap = pgettext("runs", "Score"), share_difference(found.difference)
        players = (run.experiment.settings()["players"][0] for run in runs)
        texts = [f"{player}: {share(mean)}" for player, mean in zip(players, means, strict=True)]
    else:
        label, gap = _("Moves in a win"), amount(found.difference, sign=True)
        texts = list(map(amount, means))
    counts = (map(number, found.samples), map(number, found.left_out))
    rows = [*zip(names, texts, *counts, strict=True), (_("Difference"), gap, "", "")]
    low, high = found.difference.interval
    notes = [
        _("The games are paired by their deals or dice.")
        if found.paired
        else _("The runs do not share their deals or dice, so the games are not paired."),
        _("At 95%, the difference may be nought.")
        if low <= 0 <= high
        else _("At 95%, the difference is not nought."),
    ]
    if found.measure == "length" and any(found.left_out):
        notes.append(_("Only deals that were won have a length: compare the shares won too."))
    return [*_cut_short(*runs), Table("", ["", label, "n", _("Left out")], rows, " ".join(notes))]


@command(
    "podarki runs replay khrest-1 --index 17 --html game.html",
    "podarki runs replay --from rows.jsonl --index 17",
    details=N_("If its moves were not kept, the game is played again, and must end as it did."),
)
@click.argument("name", required=False)
@index_option(10**15)
@option(
    "--from source",
    N_("Take the game from this export in JSONL, not from the store; - is standard input."),
    INPUT,
)
@html_option
@store_option
@trust_option
def replay(
    name: str | None,
    index: int | None,
    source: str | None,
    html: Path | None,
    store: Path | None,
    trust_players: bool,
) -> Reply:
    if name is not None and source is None:
        row, again = stored_row(name, index, store, trust_players)
    elif name is None and source is not None:
        most = LARGEST_EXPORT
        text = read_input("-", most) if source == "-" else read_file(Path(source), most)
        row, again = exported_row(text, index, trust_players)
    else:
        raise click.UsageError(_("Give either a run's name or --from FILE."))
    shown = part_of("cli", single_games.game_of(row), "replay").present_row(cell_record(row), html)
    return Reply(shown, {"run": name, **row, "played_again": again})
