"""A run's rows in the formats that other programs read. Each is written as a stream."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING, Any, BinaryIO, TextIO

from podarki.analysis.experiment import Column, Experiment, Json, column_of
from podarki.analysis.installation import needs_extra
from podarki.solvers.records import InvalidError

if TYPE_CHECKING:
    import pandas

# Fixed, so that the bytes do not depend on the chunks; small, as rows with moves are big in Python.
_PARQUET_BATCH, _BATCHES_IN_ROW_GROUP = 1024, 32
_FORMULA_MARKS = ("=", "+", "-", "@", "\t", "\r")

_as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def exported_columns(experiment: Experiment) -> dict[str, Column]:
    provenance = column_of(experiment.provenance())
    assert isinstance(provenance, dict)
    return experiment.columns() | provenance


def exported_rows(
    experiment: Experiment, records: Iterable[Json], prepare: Callable[[Any], Any] | None = None
) -> Iterator[Json]:
    """The records with their provenance, whose values go through `prepare` just once."""
    cells = experiment.provenance()
    if prepare is not None:
        cells = [{key: prepare(value) for key, value in cell.items()} for cell in cells]
    return (record | cells[record["index"] % len(cells)] for record in records)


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
        writer.writerows([_cell(record[key]) for key in header] for record in records)


def _csv(experiment: Experiment, records: Iterator[Json], output: BinaryIO) -> None:
    write_csv(list(exported_columns(experiment)), exported_rows(experiment, records, _cell), output)


def _jsonl(experiment: Experiment, records: Iterator[Json], output: BinaryIO) -> None:
    write_text((f"{_as_json(row)}\n" for row in exported_rows(experiment, records)), output)


def _pgn(experiment: Experiment, records: Iterator[Json], output: BinaryIO) -> None:
    write_text((f"{experiment.pgn(record).rstrip()}\n\n" for record in records), output)


def _parquet(experiment: Experiment, records: Iterator[Json], output: BinaryIO) -> None:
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

    columns, records = exported_columns(experiment), exported_rows(experiment, records)
    if experiment.cell_count > 1:
        records = (_with_mixtures_as_text(record, columns) for record in records)
    schema = pa.schema(arrow_type(columns))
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
        return {name: _with_mixtures_as_text(value[name], part) for name, part in column.items()}
    return str(value) if column is str and value is not None else value


_WRITERS: dict[str, Callable[[Experiment, Iterator[Json], BinaryIO], None]] = {
    "jsonl": _jsonl,
    "csv": _csv,
    "parquet": _parquet,
    "pgn": _pgn,
}
FORMATS = tuple(_WRITERS)


def export(experiment: Experiment, records: Iterable[Json], format: str, output: BinaryIO) -> None:
    """Write the records in one of `FORMATS`. Equal records give equal bytes."""
    if format not in _WRITERS:
        raise InvalidError("export-format", format=format, formats=list(FORMATS))
    _WRITERS[format](experiment, iter(records), output)


def frame(experiment: Experiment, records: Iterable[Json]) -> "pandas.DataFrame":
    """The columns of an export. Whole numbers stay whole where some are missing."""
    with needs_extra("pandas"):
        import pandas

    columns = exported_columns(experiment)
    table = pandas.DataFrame(list(exported_rows(experiment, records)), columns=list(columns))
    gappy = [name for name in columns if columns[name] is int and table[name].isna().any()]
    return table.astype(dict.fromkeys(gappy, "Int64"))
