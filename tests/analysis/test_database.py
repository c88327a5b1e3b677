"""The store's file after a crash, on a full disk, and when it is misused."""

import json
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest

from podarki.analysis.database import address_of
from podarki.analysis.store import Store
from podarki.solvers.records import PodarkiError
from tests.analysis.dice import expected_records
from tests.cli.running import run_in_process

ROOT = Path(__file__).parents[2]
KILLED_RUN = """
import os, sqlite3, sys
from podarki.analysis import runner
from podarki.analysis.store import Store
from tests.analysis.dice import Throws
store = Store(sys.argv[1])
if sys.argv[2:]:  # A reader holds the checkpoints back.
    reader = sqlite3.connect(sys.argv[1])
    reader.executescript("BEGIN; SELECT * FROM entries")
runner.start(store, Throws(), 50, name="a")
os.kill(os.getpid(), 9)
"""
# No file can grow past this limit, as on a full disk.
ON_A_FULL_DISK = """
import resource, sys
import tests.analysis.dice
from podarki.cli.main import run
resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
store = sys.argv[1:]
sys.exit(run(["runs", "list", "--json", *store]) or run(["runs", "export", "a", *store]))
"""


def python(program, *arguments):
    line = [sys.executable, "-c", program, *arguments]
    return subprocess.run(line, cwd=ROOT, capture_output=True, text=True)


def test_after_a_kill_the_file_alone_has_the_games(tmp_path):
    assert python(KILLED_RUN, tmp_path / "store").returncode == -9
    with Store(shutil.copy(tmp_path / "store", tmp_path / "copy")) as copy:
        assert list(copy.records(copy.run("a"))) == expected_records(50)


@pytest.mark.parametrize("games_in_the_log", [False, True])
def test_a_full_disk_still_lists_and_exports(tmp_path, games_in_the_log):
    assert python(KILLED_RUN, tmp_path / "store", *["held"] * games_in_the_log).returncode == -9
    if not games_in_the_log:
        Store(tmp_path / "store").close()
    result = python(ON_A_FULL_DISK, "--store", tmp_path / "store")
    assert result.returncode == 0, result.stderr
    listed, *rows = map(json.loads, result.stdout.splitlines())
    assert listed["runs"][0]["games"] == 50
    assert [row["pips"] for row in rows] == [row["pips"] for row in expected_records(50)]


def test_a_healthy_store_is_not_called_damaged(tmp_path):
    with Store(tmp_path / "a b?#%.db") as store, ThreadPoolExecutor() as pool:
        assert pool.submit(store.entries).exception().reason.code == "store-other-thread"
    with pytest.raises(PodarkiError, match="store-closed"):
        store.entries()
    assert [file.name for file in tmp_path.iterdir()] == ["a b?#%.db"]


def test_an_address_has_no_host():
    assert address_of(PureWindowsPath(r"\\nas\club\a b.db")) == "file:////nas/club/a%20b.db"
    assert address_of(PureWindowsPath(r"C:\club\a.db")) == "file:///C:/club/a.db"
    assert address_of(PurePosixPath("/club/a.db")) == "file:///club/a.db"


def test_a_loop_of_links_is_named(tmp_path):
    (tmp_path / "loop").symlink_to(tmp_path / "loop")
    with pytest.raises(PodarkiError, match="store-unopenable"):
        Store(tmp_path / "loop")


@pytest.mark.parametrize(
    ("name", "table", "column", "word"),
    [
        ("khrest.solved", "entries", "settings", "seed"),
        ("khrest.solved", "entries", "settings", "aces"),
        ("khrendiki.deals", "runs", "tally", "games"),
        ("graph", "graphs", "summary", "dead_ends"),
    ],
)
def test_a_flipped_bit_is_called_damage(tmp_path, name, table, column, word):
    store = shutil.copy(ROOT / "tests/released/stores/every-kind-v1.sqlite", tmp_path)
    flipped = chr(ord(word[0]) ^ 2) + word[1:]
    with closing(sqlite3.connect(store)) as raw, raw:
        raw.execute(f"UPDATE {table} SET {column} = replace({column}, ?, ?)", (word, flipped))
    for command in (["show"], ["report", "-o", tmp_path / "page"]):
        result = run_in_process("runs", *command, name, "--store", store)
        assert (result.status, "is damaged" in result.err) == (2, True), result.err
