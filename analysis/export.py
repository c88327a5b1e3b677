"""A run's rows in the formats that other programs read. Each is written as a stream."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice, zip_longest
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple, TextIO

from podarki.analysis.designs.cells import DISPLACED, cell_record, displaced
from podarki.analysis.experiment import Column, Experiment, Json, columns_of
from podarki.analysis.games import part_of
from podarki.analysis.installation import needs_extra
from podarki.solvers.records import InvalidError

if TYPE_CHECKING:
    import pandas

FORMATS = ("jsonl", "csv", "parquet", "pgn")

_BY_SEAT = ("players", "scores", "totals", "banks", "end_banks")
_OF_ANY_DECISION: dict[str, Column] = {"decision": int, "seat": int, "player": str}
_OF_ANY_DECISION |= {"position": str, "choices": int, "action": str, "result": float}
# Fixed, so that the bytes do not depend on the chunks; small, as rows with moves are big in Python.
_PARQUET_BATCH, _BATCHES_IN_ROW_GROUP = 1024, 32
_FORMULA_MARKS = ("=", "+", "-", "@", "\t", "\r")

_as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class Sheet(NamedTuple):
    columns: dict[str, Column]
    rows: Iterator[Json]


def _provenances(experiment: Experiment) -> list[Json]:
    cells = enumerate(experiment.cells)
    return [displaced(cell.provenance(), experiment.labels(number)) for number, cell in cells]


def games_sheet(
    experiment: Experiment, records: Iterable[Json], prepare: Callable[[Any], Any] | None = None
) -> Sheet:
    """The records with their provenance, whose values go through `prepare` just once."""
    cells = _provenances(experiment)
    columns = experiment.columns() | columns_of(cells)
    if prepare is not None:
        cells = [{key: prepare(value) for key, value in cell.items()} for cell in cells]
    return Sheet(columns, (record | cells[record["index"] % len(cells)] for record in records))


def _flat_sheet(experiment: Experiment, records: Iterable[Json]) -> Sheet:
    """A column for each seat in place of a list by seat, and one for each house rule."""
    (nested, rows), cells = games_sheet(experiment, records), _provenances(experiment)
    seats = range(max(len(cell_record(cell).get("players", ())) for cell in cells))
    usual = part_of("solvers", experiment.game).Rules().as_json(with_implied=True)
    nested["rules"] = columns_of([usual | cell["rules"] for cell in cells])

    def flat(row: Json, is_header: bool = False) -> Iterator[tuple[str, Any]]:
        for name, value in row.items():
            if name == "rules":
                yield from ((f"rules_{rule}", each) for rule, each in (usual | value).items())
            elif name == "winners":
                yield from ((f"won_{seat}", bool if is_header else seat in value) for seat in seats)
            elif name.removeprefix(DISPLACED) in _BY_SEAT and isinstance(value, list):
                by_seat = zip_longest(seats, value * len(seats) if is_header else value)
                yield from ((f"{name}_{seat}", each) for seat, each in by_seat)
            else:
                yield name, value

    return Sheet(dict(flat(nested, is_header=True)), (dict(flat(row)) for row in rows))


def _decisions_sheet(experiment: Experiment, records: Iterable[Json]) -> Sheet:
    if not experiment.keep_moves:
        raise InvalidError("export-no-moves")
    game = part_of("analysis", experiment.game, "experiments")
    labels = [{"index": 0, **experiment.labels(cell)} for cell in range(experiment.cell_count)]

    def rows() -> Iterator[Json]:
        for row in games_sheet(experiment, records).rows:
            own = {name: row[name] for name in labels[0]}
            for number, decision in enumerate(game.decisions(cell_record(row))):
                yield own | displaced({"decision": number, **decision}, own)

    own = columns_of(labels)
    return Sheet(own | displaced(_OF_ANY_DECISION | game.DECISION_COLUMNS, own), rows())


SHEETS: dict[str, Callable[[Experiment, Iterable[Json]], Sheet]] = {
    "games": games_sheet,
    "flat": _flat_sheet,
    "decisions": _decisions_sheet,
}


def _sheet(experiment: Experiment, records: Iterable[Json], rows: str) -> Sheet:
    if rows not in SHEETS:
        raise InvalidError("export-format", format=rows, formats=list(SHEETS))
    return SHEETS[rows](experiment, records)


@contextmanager
def _as_text(output: BinaryIO) -> Iterator[TextIO]:
    text = io.TextIOWrapper(output, "utf-8", newline="")
    try:
        yield text
    finally:
        text.detach()


def write_text(pieces: Iterable[str], output: BinaryIO) -> None:
    with _as_text(output) as text:
        text.writelines(pieces)


def _cell(value: object) -> object:
    if isinstance(value, list) and all(isinstance(item, int | float | str) for item in value):
        words = [str(item) for item in value]
        value = " ".join(words) if len(" ".join(words).split()) == len(words) else _as_json(value)
    elif isinstance(value, list | dict | bool):
        value = _as_json(value)
    # A spreadsheet would run such text as a formula.
    if isinstance(value, str) and value.startswith(_FORMULA_MARKS):
        return f"'{value}"
    return value


def write_csv(header: Sequence[str], records: Iterable[Json], output: BinaryIO) -> None:
    """A list of single words or numbers is joined by spaces; anything deeper is JSON."""
    with _as_text(output) as text:
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(header)
        writer.writerows([_cell(record.get(key)) for key in header] for record in records)


def _write_parquet(sheet: Sheet, output: BinaryIO) -> None:
    with needs_extra("parquet"):
        import pyarrow as pa
        import pyarrow.parquet as pq

    def arrow_type(column: Column) -> Any:
        if isinstance(column, list):
            return pa.list_(arrow_type(column[0]))
        if column == {}:  # Parquet has no struct without fields.
            return pa.map_(pa.string(), pa.string())
        if isinstance(column, dict):
            return pa.struct({name: arrow_type(part) for name, part in column.items()})
        return {int: pa.int64(), float: pa.float64(), bool: pa.bool_(), str: pa.string()}[column]

    schema, records = pa.schema(arrow_type(sheet.columns)), sheet.rows
    batches = (
        pa.RecordBatch.from_pylist(rows, schema)
        for rows in iter(lambda: list(islice(records, _PARQUET_BATCH)), [])
    )
    with pq.ParquetWriter(output, schema) as writer:
        while group := list(islice(batches, _BATCHES_IN_ROW_GROUP)):
            writer.write_table(pa.Table.from_batches(group))


def _with_mixtures_as_text(value: Any, column: Column) -> Any:
    """A sweep may have both 100 and `auto` in one column."""
    if isinstance(column, dict) and value is not None:
        return {name: _with_mixtures_as_text(item, column[name]) for name, item in value.items()}
    return str(value) if column is str and value is not None else value


def export(
    experiment: Experiment,
    records: Iterable[Json],
    format: str,
    output: BinaryIO,
    rows: str = "games",
) -> None:
    """Write one of `SHEETS` in one of `FORMATS`. Equal records give equal bytes."""
    formats = [each for each in FORMATS if each != "pgn" or rows == "games"]
    if format not in formats:
        raise InvalidError("export-format", format=format, formats=formats)
    if (format, rows) == ("csv", "games"):
        columns, table = games_sheet(experiment, records, prepare=_cell)
    else:
        columns, table = _sheet(experiment, records, rows)
    if format == "pgn":
        write_text((f"{experiment.pgn(record).rstrip()}\n\n" for record in records), output)
    elif format == "jsonl":
        write_text((f"{_as_json(row)}\n" for row in table), output)
    elif format == "csv":
        write_csv(list(columns), table, output)
    else:
        if experiment.cell_count > 1:
            table = (_with_mixtures_as_text(row, columns) for row in table)
        _write_parquet(Sheet(columns, table), output)


def frame(experiment: Experiment, records: Iterable[Json], rows: str) -> "pandas.DataFrame":
    """The columns of an export. Whole numbers stay whole where some are missing."""
    with needs_extra("pandas"):
        import pandas

    columns, listed = _sheet(experiment, records, rows)
    table = pandas.DataFrame(list(listed), columns=list(columns))
    gappy = [name for name in columns if columns[name] is int and table[name].isna().any()]
    return table.astype(dict.fromkeys(gappy, "Int64"))
