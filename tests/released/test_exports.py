"""`stores/every-kind-vN.sqlite` has a run of each kind, beside what its release exported of it.

Neither is ever made again. The runs named `earlier.*` are older still, and need `upgrade`.
"""

import csv
import io
import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import networkx
import pyarrow.parquet
import pytest

from podarki.analysis import runner
from podarki.analysis.database import SCHEMA_VERSION
from podarki.analysis.store import Store
from podarki.analysis.upgrade import RUN_FORMAT
from podarki.solvers.chess import Pgn
from podarki.solvers.records import PodarkiError
from tests.cli.running import run_in_process
from tests.released import pinned

VERSIONS = range(1, SCHEMA_VERSION + 1)
UNFINISHED_GAMES = 12


def path_of(version, suffix):
    return pinned.FOLDER / "stores" / f"every-kind-v{version}.{suffix}"


def export(path, name, format):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, f"export.{format}")
        result = run_in_process("runs", "export", name, "-o", file, "--store", path)
        assert result.status == 0, result.err
        if format == "parquet":
            table = pyarrow.parquet.read_table(file)
            return "\n".join(map(json.dumps, table.to_pylist()))
        return file.read_text(encoding="utf-8")


def summary(path, name):
    return run_in_process("runs", "show", name, "--json", "--store", path).json


def cell_value(cell):
    return json.loads(cell) if cell.startswith(("[", "{")) else cell


def parse(text, format):
    """Into dicts, so that a later release may add keys, columns, tags and attributes."""
    if format == "json":
        return json.loads(text)
    if format == "jsonl":
        return list(map(json.loads, text.splitlines()))
    if format == "csv":
        rows = csv.DictReader(io.StringIO(text))
        return [{column: cell_value(cell) for column, cell in row.items()} for row in rows]
    if format == "pgn":
        parts = text.strip().split("\n\n")
        tags = [dict(line.split(" ", 1) for line in part.split("\n")) for part in parts[::2]]
        moves = [part.split() for part in parts[1::2]]
        return {"tags": tags, "moves": moves}
    read = networkx.read_graphml if format == "graphml" else networkx.read_gexf
    return networkx.node_link_data(read(io.BytesIO(text.encode())), edges="edges")


@pytest.fixture(params=VERSIONS)
def released(request, tmp_path):
    """A copy of the store, and its exports."""
    copy = shutil.copy(path_of(request.param, "sqlite"), tmp_path)
    return copy, pinned.read(path_of(request.param, "json"))


def test_every_run_and_graph_exports_what_it_did(released):
    path, exports = released
    for name, texts in exports.items():
        assert pinned.differences(texts.pop("summary"), summary(path, name), name) == []
        for format, text in texts.items():
            was, now = parse(text, format), parse(export(path, name, format), format)
            assert was
            assert pinned.differences(was, now, f"{name} as {format}") == []
        if "jsonl" in texts:
            rows = parse(export(path, name, "parquet"), "jsonl")
            assert pinned.differences(parse(texts["jsonl"], "jsonl"), rows, name) == []
        if "pgn" in texts:
            assert len(list(Pgn(texts["pgn"]))) == len(texts["jsonl"].splitlines())


@pytest.mark.parametrize("name", ["unfinished", "earlier.unfinished"])
def test_an_unfinished_run_resumes_unless_its_solver_has_changed(released, name):
    path, exports = released
    with Store(path) as store:
        run = store.run(name)
        assert not run.entry.finished
        if run.revision == run.experiment.revision:
            assert runner.resume(store, name).tally.games == UNFINISHED_GAMES
        else:
            with pytest.raises(PodarkiError, match="run-other-revision"):
                runner.resume(store, name)
    kept = parse(exports[name]["jsonl"], "jsonl")
    rows = parse(export(path, name, "jsonl"), "jsonl")
    assert pinned.differences(kept, rows[: len(kept)]) == []


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_every_run_and_graph_is_shown_and_its_store_left_as_it_was(released, lang):
    path, exports = released
    before = Path(path).read_bytes()
    for name in exports:
        result = run_in_process("runs", "show", name, "--store", path, lang=lang)
        assert (result.status, result.out.count("\n") > 3) == (0, True), (name, result.err)
    assert Path(path).read_bytes() == before


def test_a_run_of_a_later_format_is_refused(released):
    path, _exports = released
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE entries SET settings = ?", [f'{{"format": {RUN_FORMAT + 1}}}'])
    assert "newer podarki" in run_in_process("runs", "show", "sprt", "--store", path).err
