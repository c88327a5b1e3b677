import csv
import io
import json
import sys

import pyarrow.parquet as pq
import pytest

from podarki.analysis import runner
from podarki.analysis.export import export
from podarki.analysis.store import Store
from podarki.solvers.records import InvalidError, PodarkiError
from tests.analysis.dice import Throws, expected_records


class Nested(Throws):
    def columns(self):
        return {
            "index": int,
            "name": str,
            "cards": [str],
            "actions": [str],
            "rolls": [{"dice": [int], "good": bool}],
            "luck": float,
        }


NESTED = [
    {
        "index": 0,
        "name": '=HYPERLINK("x"), да',
        "cards": ["KH", "TD"],
        "actions": ["flip 5", "take"],
        "rolls": [{"dice": [6, 1], "good": True}],
        "luck": -0.5,
    },
    {"index": 1, "name": None, "cards": [], "actions": None, "rolls": [], "luck": None},
]


def exported(experiment, records, format):
    output = io.BytesIO()
    export(experiment, records, format, output)
    return output.getvalue()


def test_jsonl_and_parquet_give_the_records_back():
    rows = [record | {"kind": "dice.throws", "seed": 1, "rules": {}} for record in NESTED]
    assert [json.loads(line) for line in exported(Nested(), NESTED, "jsonl").splitlines()] == rows
    table = pq.read_table(io.BytesIO(exported(Nested(), NESTED, "parquet")))
    pytest.importorskip("pyarrow", "20", reason="it reads no map as a dict")
    assert table.to_pylist(maps_as_pydicts="strict") == rows


def test_csv_keeps_text_as_text_and_lists_readable():
    first, second = csv.DictReader(io.StringIO(exported(Nested(), NESTED, "csv").decode()))
    assert first["name"] == "'" + NESTED[0]["name"]
    assert (first["cards"], first["luck"]) == ("KH TD", "-0.5")
    assert json.loads(first["actions"]) == NESTED[0]["actions"]
    assert json.loads(first["rolls"]) == NESTED[0]["rolls"]
    assert list(second.values()) == ["1", "", "", "", "", "", "dice.throws", "1", "{}"]


def test_no_games_still_give_the_columns():
    assert exported(Throws(), [], "csv") == b"index,pips,kind,seed,rules\n"
    assert pq.read_table(io.BytesIO(exported(Throws(), [], "parquet"))).column_names == [
        "index",
        "pips",
        "kind",
        "seed",
        "rules",
    ]


@pytest.mark.parametrize("format", ["jsonl", "csv", "parquet"])
def test_the_bytes_do_not_depend_on_the_jobs(tmp_path, format):
    plain = exported(Throws(), expected_records(40_000), format)
    with Store(tmp_path / "runs.sqlite") as store:
        for jobs in (1, 2):
            run = runner.start(store, Throws(), 40_000, jobs=jobs)
            assert exported(run.experiment, store.records(run), format) == plain


def test_a_format_that_cannot_be_written_is_refused(monkeypatch):
    with pytest.raises(InvalidError, match="export-format"):
        exported(Throws(), [], "xls")
    with pytest.raises(InvalidError, match="export-no-pgn"):
        exported(Throws(), expected_records(1), "pgn")
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(PodarkiError, match="extra-missing"):
        exported(Throws(), [], "parquet")
