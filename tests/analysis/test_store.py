import os
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra import numpy as arrays

from podarki.analysis import database, runner
from podarki.analysis.database import pack, unpack
from podarki.analysis.store import Store
from podarki.solvers.records import InvalidError, PodarkiError
from tests.analysis.dice import Throws, expected_records


@pytest.fixture
def path(tmp_path):
    """A store with one finished run, `old`."""
    with Store(tmp_path / "runs.sqlite") as store:
        runner.start(store, Throws(), 100, name="old")
    return store.path


def holds_the_old_run(path):
    with Store(path, create=False) as store:
        return list(store.records(store.run("old"))) == expected_records(100)


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


@given(arrays.arrays(arrays.integer_dtypes(), arrays.array_shapes(min_side=0)))
def test_arrays_survive_packing(array):
    unpacked = unpack(pack({"первый": array, "second": array.T}))
    assert list(unpacked) == ["первый", "second"]
    assert unpacked["первый"].dtype == array.dtype
    assert np.array_equal(unpacked["second"], array.T)


def test_the_path_comes_from_the_environment_or_the_current_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PODARKI_STORE", raising=False)
    Store().close()
    assert (tmp_path / "results" / "runs.sqlite").exists()
    monkeypatch.setenv("PODARKI_STORE", "я ?#%.db")
    Store().close()
    assert (tmp_path / "я ?#%.db").exists()


def test_reading_makes_no_file(tmp_path):
    with Store(tmp_path / "none" / "runs.sqlite", create=False) as store:
        assert store.entries() == []
    assert list(tmp_path.iterdir()) == []


def test_a_run_keeps_its_settings(path):
    experiment = Throws(ones_undecided=True, seed=2**20, keep_moves=True)
    with Store(path) as store:
        runner.start(store, experiment, 10, name="new", command="podarki dice")
    with Store(path) as store:
        run = store.run("new")
    assert run.experiment == experiment
    assert (run.entry.command, run.entry.games) == ("podarki dice", 10)


def test_unnamed_runs_are_numbered(path):
    with Store(path) as store:
        names = [runner.start(store, Throws(), 1).entry.name for _ in range(2)]
    assert names == ["dice-1", "dice-2"]


@pytest.mark.parametrize("name", ["'; DROP TABLE runs; --", '"<script>', "=1+1", "%", "OLD"])
def test_a_name_is_only_text(path, name):
    with Store(path) as store:
        runner.start(store, Throws(), 5, name=name)
        assert [entry.name for entry in store.entries()] == ["old", name]
        store.delete(name)
    assert holds_the_old_run(path)


@pytest.mark.parametrize("name", ["old", "", " ", "a\nb", "\x1b[2J", "\udcff", "x" * 201])
def test_a_name_in_use_or_unfit_is_refused(path, name):
    with Store(path) as store:
        with pytest.raises(InvalidError, match="run-name"):
            runner.start(store, Throws(seed=2), 5, name=name)
        assert len(store.entries()) == 1
    assert holds_the_old_run(path)


def test_delete_frees_the_name_and_the_disk(path):
    with Store(path) as store:
        runner.start(store, Throws(), 2_000_000, name="big")
    size = path.stat().st_size
    with Store(path) as store:
        store.delete("big")
        with pytest.raises(InvalidError, match="run-unknown"):
            store.run("big")
    assert path.stat().st_size < size / 5
    assert holds_the_old_run(path)


@pytest.mark.parametrize("content", [b"x", b"my notes\n" * 500, None])
def test_a_foreign_file_is_refused_untouched(tmp_path, content):
    path = tmp_path / "theirs"
    if content is None:
        execute(path, "CREATE TABLE runs (name)")
    else:
        path.write_bytes(content)
    before = path.read_bytes()
    with pytest.raises(PodarkiError, match="store-foreign"):
        Store(path)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_a_newer_store_is_refused_untouched(path):
    execute(path, f"PRAGMA user_version = {database.SCHEMA_VERSION + 1}")
    before = path.read_bytes()
    with pytest.raises(PodarkiError, match="store-newer"):
        Store(path)
    assert path.read_bytes() == before


def test_a_folder_is_no_store(tmp_path, path):
    for wrong in (tmp_path, path / "runs.sqlite"):
        with pytest.raises(PodarkiError, match="store-unopenable"):
            Store(wrong)


def test_damaged_rows_are_noticed(path):
    execute(path, "UPDATE chunks SET arrays = substr(arrays, 1, 40) WHERE start = 0")
    with pytest.raises(PodarkiError, match="store-damaged"):
        holds_the_old_run(path)


def test_a_run_of_an_unknown_game_is_listed_but_not_read(path):
    execute(path, "UPDATE entries SET kind = 'go.games'")
    with Store(path) as store:
        assert store.entries()[0].game == "go"
        with pytest.raises(InvalidError, match="run-kind"):
            store.run("old")


def test_a_full_disk_stops_the_run_and_resume_finishes_it(path):
    with Store(path) as store:
        store._connection.execute("PRAGMA max_page_count = 20")
        with pytest.raises(PodarkiError, match="store-full"):
            runner.start(store, Throws(), 300_000, name="new")
    assert holds_the_old_run(path)
    with Store(path) as store:
        assert list(store.records(runner.resume(store, "new"))) == expected_records(300_000)


def test_a_read_only_folder_can_be_read_but_not_written(path, monkeypatch):
    # Permissions do not bind root, who runs the tests in a container.
    monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(PodarkiError, match="store-read-only"):
        Store(path)
    with Store(path, create=False) as store:
        assert list(path.parent.iterdir()) == [path]
        with pytest.raises(PodarkiError, match="store-read-only"):
            store.delete("old")
    assert holds_the_old_run(path)
