"""`stores/every-kind-vN.sqlite` has a run of each kind, beside what its release exported of it.

When `SCHEMA_VERSION` rises, add the pair: `python -m tests.released.test_exports`.
`every-kind-vN.corrections.json` has the right values of the figures that a release got wrong: the
intervals of means, which were the normal ones and not Student's.
"""

import csv
import io
import json
import re
import shutil
import tempfile
from dataclasses import replace
from functools import reduce
from operator import getitem
from pathlib import Path

import networkx
import pyarrow.parquet
import pytest

from podarki.analysis import runner
from podarki.analysis.storage.database import SCHEMA_VERSION
from podarki.analysis.store import Store
from podarki.solvers.chess import Pgn
from podarki.solvers.records import PodarkiError
from tests.analysis.test_runner import interrupt_after
from tests.cli.running import run_in_process
from tests.released import pinned, sample_rows
from tests.released.test_stores import TWO_SIDES, UNSOLVABLE

VERSIONS = range(1, SCHEMA_VERSION + 1)
UNFINISHED_GAMES = 12


def path_of(version, suffix):
    return pinned.FOLDER / "stores" / f"every-kind-v{version}.{suffix}"


def write_store(path):
    last_of_kind = {experiment.kind: experiment for experiment, _games in sample_rows.samples()}
    with Store(path) as store:
        for kind, experiment in last_of_kind.items():
            for name, keep_moves in ((kind, False), (f"{kind}.moves", True)):
                runner.start(store, replace(experiment, keep_moves=keep_moves), 2, name=name)
        interruption = {"name": "unfinished", "jobs": 1, "progress": interrupt_after(2)}
        with pytest.raises(KeyboardInterrupt):
            runner.start(store, last_of_kind["khrendiki.deals"], UNFINISHED_GAMES, **interruption)
    run_in_process("khrest", "graph", UNSOLVABLE, *TWO_SIDES, "--name", "graph", "--store", path)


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


def exports_of(path):
    with Store(path) as store:
        entries = store.entries()
    found = {}
    for entry in entries:
        formats = ["json", "graphml", "gexf"] if entry.is_graph else ["jsonl", "csv"]
        formats += ["pgn"] * (entry.name in ("chess.duel.moves", "chess.rollouts.moves"))
        found[entry.name] = {format: export(path, entry.name, format) for format in formats}
        found[entry.name]["summary"] = summary(path, entry.name)
    return found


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
        # The standard asks for Black's number after a comment, which the first release left out.
        moves = [re.sub(r"\d+\.\.\.", "", part).split() for part in parts[1::2]]
        return {"tags": tags, "moves": moves}
    read = networkx.read_graphml if format == "graphml" else networkx.read_gexf
    return networkx.node_link_data(read(io.BytesIO(text.encode())), edges="edges")


def corrected(exports, corrections):
    for name, figures in (pinned.read(corrections) if corrections.exists() else {}).items():
        for place, value in figures.items():
            *outer, last = (int(key) if key.isdecimal() else key for key in place.split("/"))
            reduce(getitem, outer, exports[name]["summary"])[last] = value
    return exports


@pytest.fixture(params=VERSIONS)
def released(request, tmp_path):
    """A copy of the store, and its exports."""
    copy = shutil.copy(path_of(request.param, "sqlite"), tmp_path)
    exports, corrections = (path_of(request.param, end) for end in ("json", "corrections.json"))
    return copy, corrected(pinned.read(exports), corrections)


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


def test_an_unfinished_run_resumes_unless_its_solver_has_changed(released):
    path, exports = released
    with Store(path) as store:
        run = store.run("unfinished")
        assert not run.entry.finished
        if run.revision == run.experiment.revision:
            assert runner.resume(store, "unfinished").tally.games == UNFINISHED_GAMES
        else:
            with pytest.raises(PodarkiError, match="run-other-revision"):
                runner.resume(store, "unfinished")
        rows = list(store.records(store.run("unfinished")))
    kept = parse(exports["unfinished"]["jsonl"], "jsonl")
    assert pinned.differences(kept, rows[: len(kept)]) == []


if __name__ == "__main__":
    newest = path_of(SCHEMA_VERSION, "sqlite")
    if newest.exists():
        raise SystemExit(f"{newest.name} is released, and must stay as it is")
    write_store(newest)
    pinned.write(path_of(SCHEMA_VERSION, "json"), exports_of(newest), levels=2)
