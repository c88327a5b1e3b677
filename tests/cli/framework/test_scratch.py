import os
import subprocess
import sys

import pytest

from podarki.cli.framework import scratch
from podarki.cli.framework.scratch import scratch_for

KILLED_WRITE = """
import os, pathlib, sys
from podarki.cli.framework import scratch
if sys.argv[2] == "named":
    scratch._open_nameless = lambda folder: None
with scratch.scratch_for(pathlib.Path(sys.argv[1])) as path:
    path.write_text("half")
    os.kill(os.getpid(), 9)
"""


def kill_a_write(folder, how):
    assert subprocess.run([sys.executable, "-c", KILLED_WRITE, folder / "out", how]).returncode < 0


def test_a_killed_write_leaves_nothing(tmp_path):
    if (descriptor := scratch._open_nameless(tmp_path)) is None:
        pytest.skip("this file system has no nameless files")
    os.close(descriptor)
    kill_a_write(tmp_path, "nameless")
    assert os.listdir(tmp_path) == []


def test_the_next_write_removes_a_dead_writers_file_and_no_other(tmp_path, monkeypatch):
    monkeypatch.setattr(scratch, "_open_nameless", lambda folder: None)
    monkeypatch.setattr(scratch, "_LOCKING_SECONDS", -1)
    (tmp_path / ".podarki-data").touch()
    kill_a_write(tmp_path, "named")
    assert len(os.listdir(tmp_path)) == 2
    with scratch_for(tmp_path / "slow") as slow:
        slow.write_text("slow")
        with scratch_for(tmp_path / "quick") as quick:
            quick.write_text("quick")
    assert sorted(os.listdir(tmp_path)) == [".podarki-data", "quick", "slow"]
