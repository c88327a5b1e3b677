import io
import signal
import socket

import pytest

from podarki.analysis import runner, workers
from podarki.analysis.export import export
from podarki.solvers.records import PodarkiError
from tests.analysis.dice import Throws, expected_records
from tests.analysis.machines import Machines


@pytest.fixture
def machines(tmp_path):
    with Machines(tmp_path) as started:
        yield started


def test_two_workers_then_one_then_none(machines, store, monkeypatch):
    machines.add_workers(2)
    remote = {"scheduler": machines.address}

    exports = []
    for where in (remote, {"jobs": 1}):
        run = runner.start(store, Throws(seed=4), precision=0.02, **where)
        exports.append(io.BytesIO())
        export(run.experiment, store.records(run), "jsonl", exports[-1])
    assert exports[0].getvalue() == exports[1].getvalue() != b""

    def leave(staying):
        def progress(tally, planned):
            if tally.games >= 200 and len(machines.workers) > staying:
                machines.kill_worker()

        return progress

    slow = Throws(pause=0.001)
    run = runner.start(store, slow, 2000, progress=leave(1), **remote)
    assert len(machines.workers) == 1
    assert list(store.records(run)) == expected_records(2000)

    monkeypatch.setattr(workers, "TIMEOUT_SECONDS", 2)
    with pytest.raises(PodarkiError, match="no-workers"):
        runner.start(store, slow, 3000, name="left", progress=leave(0), **remote)
    assert 200 <= store.run("left").tally.games < 3000
    monkeypatch.undo()
    machines.add_workers(1)
    assert list(store.records(runner.resume(store, "left", **remote))) == expected_records(3000)


def test_workers_of_another_version_or_revision_are_refused(machines, store, tmp_path, monkeypatch):
    machines.add_workers(1)
    with monkeypatch.context() as patch:
        patch.setattr(Throws, "revision", 2)
        with pytest.raises(PodarkiError, match=r"worker-version.*r1.*r2"):
            runner.run(Throws(), 10, scheduler=machines.address)

    older = tmp_path / "older" / "podarki-0.1.dist-info"
    older.mkdir(parents=True)
    (older / "METADATA").write_text("Metadata-Version: 2.1\nName: podarki\nVersion: 0.1\n")

    def join_late(tally, planned):
        if len(machines.workers) == 1:
            machines.add_workers(1, path=older.parent)

    with pytest.raises(PodarkiError, match=r"worker-version.*'0\.1'"):
        runner.run(Throws(pause=0.01), 3000, scheduler=machines.address, progress=join_late)
    with pytest.raises(PodarkiError, match=r"worker-version.*'0\.1'"):
        runner.start(store, Throws(), 10, scheduler=machines.address)
    assert store.entries() == []


def test_a_frozen_worker_is_left_out_and_the_last_one_stops_the_run(machines, store, monkeypatch):
    machines.add_workers(2)
    monkeypatch.setattr(workers, "SILENT_SECONDS", 4)

    def freezing(worker):
        def progress(tally, planned):
            if tally.games >= 50:
                worker.send_signal(signal.SIGSTOP)

        return {"scheduler": machines.address, "progress": progress}

    run = runner.start(store, Throws(pause=0.001), 1000, **freezing(machines.workers[0]))
    assert list(store.records(run)) == expected_records(1000)
    with pytest.raises(PodarkiError, match="no-workers"):
        runner.start(store, Throws(pause=0.001), 5000, **freezing(machines.workers[1]))
    with pytest.raises(PodarkiError, match="no-workers"):
        runner.run(Throws(), 10, scheduler=machines.address)


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP])
def test_a_lost_scheduler_stops_the_run(machines, store, monkeypatch, blow):
    machines.add_workers(1)
    monkeypatch.setattr(workers, "TIMEOUT_SECONDS", 2)
    monkeypatch.setattr(workers, "SILENT_SECONDS", 3)

    def kill_scheduler(tally, planned):
        if tally.games >= 50:
            machines.scheduler.send_signal(blow)

    remote = {"scheduler": machines.address, "progress": kill_scheduler}
    with pytest.raises(PodarkiError, match="scheduler-lost"):
        runner.start(store, Throws(pause=0.001), 5000, name="a", **remote)
    assert store.run("a").tally.games >= 50
    with pytest.raises(PodarkiError, match="scheduler-unreachable"):
        runner.resume(store, "a", scheduler=machines.address)


def test_an_address_with_no_scheduler_is_refused(store, monkeypatch):
    monkeypatch.setattr(workers, "TIMEOUT_SECONDS", 0.5)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(PodarkiError, match="scheduler-unreachable"):
            runner.start(store, Throws(), 10, scheduler=f"127.0.0.1:{ours.getsockname()[1]}")
    assert store.entries() == []
