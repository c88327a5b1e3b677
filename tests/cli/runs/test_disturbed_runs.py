"""The real program, signalled as it plays, and on a Dask scheduler that is started here."""

import json
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from podarki.analysis.store import Store
from tests.analysis.machines import Machines

# A deck on two sides: deals of both verdicts, each decided in milliseconds.
DEALS = ("khrest", "batch", "--deck", "A234:HD", "--rule", "sides=2", "--keep-moves")
FORMATS = ("jsonl", "csv", "parquet")


def exports(cli, name):
    for format in FORMATS:
        assert cli("runs", "export", name, "-o", f"rows.{format}").status == 0
    return [Path(f"rows.{format}").read_bytes() for format in FORMATS]


def games_kept():
    with Store(create=False) as store:
        return sum(entry.games for entry in store.entries() if entry.name == "disturbed")


@contextmanager
def playing(*arguments):
    """The program, as soon as it has stored more games."""
    before = games_kept()
    with subprocess.Popen(
        [sys.executable, "-m", "podarki.cli", "--lang=en", *map(str, arguments), "--json"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A background job of a shell hands down an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            while games_kept() == before:
                assert process.poll() is None, process.stderr.read()
                time.sleep(0.02)
            yield process
        finally:
            process.kill()


def games_lasting(cli, seconds):
    """So that the run outlasts its disturbances, however quick the solver or the machine."""
    cli(*DEALS, "-n", 5, "--jobs", 1)
    began = time.process_time()
    cli(*DEALS, "-n", 40, "--jobs", 1)
    return round(40 * seconds / (time.process_time() - began))


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
def test_after_ctrl_c_and_kill_9_resume_ends_as_an_undisturbed_run(cli):
    games = games_lasting(cli, 3)
    with playing(*DEALS, "-n", games, "--jobs", 1, "--name", "disturbed") as process:
        process.send_signal(signal.SIGINT)
        out, err = process.communicate()
    assert process.returncode == 130
    assert "podarki runs resume disturbed" in err
    assert "Traceback" not in err
    assert json.loads(out) == cli("runs", "show", "disturbed", "--json").json

    with playing("runs", "resume", "disturbed", "--jobs", 1) as process:
        process.kill()
    assert json.loads(out)["games"] < games_kept() < games

    resumed = cli("runs", "resume", "disturbed", "--jobs", 1, "--json").json
    calm = cli(*DEALS, "-n", games, "--jobs", 2, "--name", "calm", "--json").json
    assert {**resumed, "run": "calm"} == calm
    assert exports(cli, "disturbed") == exports(cli, "calm")


def test_one_job_two_jobs_and_dask_export_the_same_bytes(cli, tmp_path, monkeypatch):
    with Machines(tmp_path) as machines:
        machines.add_workers(2)
        ways = {"a": ("--jobs", 1), "b": ("--jobs", 2), "c": ("--scheduler", machines.address)}
        for name, way in ways.items():
            assert cli(*DEALS, "-n", 60, "--name", name, *way).status == 0
        assert exports(cli, "a") == exports(cli, "b") == exports(cli, "c")

        listed = ("--from", "rows.csv", "--name", "listed")
        assert cli(*DEALS, *listed, *ways["c"]).status == 0
        assert exports(cli, "listed") == exports(cli, "a")

        machines.kill_worker()
        machines.kill_worker()
        monkeypatch.setattr("podarki.analysis.workers.TIMEOUT_SECONDS", 1)
        deserted = cli(*DEALS, "-n", 60, *ways["c"])
    assert deserted.status == 2
    assert "has no workers" in deserted.err
