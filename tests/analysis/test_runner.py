import random
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from podarki.analysis import runner
from podarki.analysis.store import Store
from podarki.analysis.workers import Threads, play_chunk
from podarki.solvers.budget import Budget
from podarki.solvers.records import InvalidError, PodarkiError
from tests.analysis import dice
from tests.analysis.dice import Throws, expected_records

ROOT = Path(__file__).parents[2]


def interrupt_after(games):
    def progress(tally, planned):
        if tally.games >= games:
            raise KeyboardInterrupt

    return progress


def start_and_interrupt(store, experiment=Throws(), games=5000, after=50, **more):  # noqa: B008
    with pytest.raises(KeyboardInterrupt):
        runner.start(store, experiment, games, name="a", progress=interrupt_after(after), **more)


@pytest.mark.parametrize("jobs", [1, 2, 5])
def test_the_tally_is_that_of_one_plain_pass(jobs):
    experiment = Throws(seed=3)
    plain = play_chunk(experiment, range(100_000), Budget(), keep_rows=False).tally
    assert runner.run(experiment, 100_000, jobs=jobs).as_json() == plain.as_json()


@pytest.mark.parametrize("games", [1, 2, 70_001])
def test_a_stored_run_holds_every_game_once_and_in_order(store, games):
    run = runner.start(store, Throws(seed=9), games, jobs=3)
    assert list(store.records(run)) == expected_records(games, seed=9)
    assert run.summary()["games"] == games
    assert run.summary()["finished"]
    assert run.tally.as_json() == runner.run(Throws(seed=9), games).as_json()


def test_precision_ends_soon_after_the_interval_is_that_narrow():
    tally = runner.run(Throws(), precision=0.01)
    assert 0.009 < 2 * Throws().estimate(tally).half_width <= 0.01


def test_precision_ends_at_one_game_whatever_the_jobs_or_interruptions(store):
    games = runner.run(Throws(), precision=0.02, jobs=1).games
    assert runner.run(Throws(), precision=0.02, jobs=4).games == games
    start_and_interrupt(store, games=None, after=1000, precision=0.02)
    assert store.run("a").tally.games < games
    assert list(store.records(runner.resume(store, "a"))) == expected_records(games)


def test_a_count_caps_a_precision():
    assert runner.run(Throws(), 777, precision=0.0001).games == 777


def test_undecided_games_do_not_make_a_run_endless():
    experiment = Throws(ones_undecided=True)
    tally = runner.run(experiment, 10**6, precision=0.02)
    assert tally.games < 20_000
    assert 2 * experiment.estimate(tally).half_width == pytest.approx(1 / 6, abs=0.04)


@pytest.mark.parametrize(
    ("games", "precision"), [(None, None), (0, None), (10**13, None), (5, 0), (5, float("nan"))]
)
def test_a_senseless_goal_is_refused(games, precision):
    with pytest.raises(InvalidError):
        runner.run(Throws(), games, precision=precision)


def test_an_interruption_keeps_the_finished_games_and_no_rubbish(store):
    start_and_interrupt(store, Throws(pause=0.0001), jobs=4)
    kept = store.run("a")
    assert 50 <= kept.tally.games < 5000
    assert not kept.summary()["finished"]
    assert list(store.records(runner.resume(store, "a", jobs=4))) == expected_records(5000)


def test_games_behind_a_slow_one_are_stored_and_the_gap_is_filled(store, monkeypatch):
    released, play = threading.Event(), Throws.play

    def stall_on_the_first(self, indices, budget):
        if indices.start == 0:
            released.wait(30)
        return play(self, indices, budget)

    monkeypatch.setattr(Throws, "play", stall_on_the_first)
    start_and_interrupt(store, jobs=2)
    assert next(store.records(store.run("a")))["index"] == 1
    released.set()
    assert list(store.records(runner.resume(store, "a"))) == expected_records(5000)


def test_resume_refuses_another_revision(store, monkeypatch):
    start_and_interrupt(store)
    monkeypatch.setattr(Throws, "revision", 2)
    with pytest.raises(PodarkiError, match="run-other-revision"):
        runner.resume(store, "a")


def test_resume_refuses_a_solver_that_changed_without_saying_so(store, monkeypatch):
    start_and_interrupt(store)
    before, pips_of = store.run("a").tally.games, dice.pips_of
    monkeypatch.setattr(dice, "pips_of", lambda seed, indices: pips_of(seed + 1, indices))
    with pytest.raises(PodarkiError, match="run-other-answers"):
        runner.resume(store, "a")
    assert store.run("a").tally.games == before


def test_a_second_resume_takes_the_run_over(store):
    def resume_elsewhere(tally, planned):
        with Store(store.path) as other:
            runner.resume(other, "a")

    with pytest.raises(PodarkiError, match="run-taken-over"):
        runner.start(store, Throws(), 3000, name="a", progress=resume_elsewhere)
    assert list(store.records(store.run("a"))) == expected_records(3000)


def test_a_run_deleted_under_its_runner_stays_deleted(store):
    def delete(tally, planned):
        if store.entries():
            store.delete("a")

    with pytest.raises(PodarkiError, match="run-deleted"):
        runner.start(store, Throws(), 3000, name="a", progress=delete)
    assert store.entries() == []


def test_chunks_stay_short_when_games_are_slow(store):
    run = runner.start(store, Throws(pause=0.01), 300, jobs=2)
    longest = max(len(indices) for indices, _ in store.chunks(run))
    assert longest * 0.01 <= Threads.chunk_seconds


SLOW_RUN = """
import sys
from podarki.analysis import runner
from podarki.analysis.store import Store
from tests.analysis.dice import Throws

with Store(sys.argv[1]) as store:
    tell = lambda tally, planned: print(tally.games, flush=True)
    if sys.argv[2] in [entry.name for entry in store.entries()]:
        runner.resume(store, sys.argv[2], jobs=2, progress=tell)
    else:
        runner.start(store, Throws(pause=0.001), int(sys.argv[3]), name=sys.argv[2], jobs=2,
                     progress=tell)
"""


def slow_run(path, name, games):
    command = [sys.executable, "-c", SLOW_RUN, str(path), name, str(games)]
    return subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True)


def test_a_run_killed_again_and_again_ends_as_an_undisturbed_one(tmp_path):
    path, luck, kept = tmp_path / "runs.sqlite", random.Random(1), []
    for mark in (1, 2500, 5000):
        with slow_run(path, "a", 9000) as process:
            seen = next(int(line) for line in process.stdout if int(line) >= mark)
            time.sleep(luck.random() / 4)
            process.kill()
        with Store(path) as store:
            run = store.run("a")
            assert len(list(store.records(run))) == run.tally.games
        # Two jobs play at most 2,000 games a second.
        assert seen - run.tally.games <= 2000
        kept.append(run.tally.games)
    assert 0 < kept[-1] < 9000
    with Store(path) as store:
        assert list(store.records(runner.resume(store, "a", jobs=8))) == expected_records(9000)


def test_several_processes_make_and_share_one_store(tmp_path):
    path = tmp_path / "new" / "runs.sqlite"
    processes = [slow_run(path, name, 2000) for name in "abc"]
    for process in processes:
        process.communicate()
        assert process.returncode == 0
    with Store(path) as store:
        for name in "abc":
            assert list(store.records(store.run(name))) == expected_records(2000)


def test_progress_hears_of_no_game_that_comes_after_an_unfinished_one():
    class FirstIsLong(Throws):
        def play(self, indices, budget):
            time.sleep(0.3 if indices.start == 0 else 0)
            return super().play(indices, budget)

    def progress(tally, planned):
        prefix = play_chunk(Throws(), range(tally.games), Budget(), keep_rows=False).tally
        assert tally.as_json() == prefix.as_json()

    assert runner.run(FirstIsLong(), 500, jobs=2, progress=progress).games == 500


def test_a_spent_budget_ends_the_run_with_its_first_games():
    budget = Budget()

    def progress(tally, planned):
        if tally.games >= 100:
            budget.stop()

    tally = runner.run(Throws(), 10**12, jobs=2, progress=progress, budget=budget)
    assert 100 <= tally.games < 10**12
    assert tally.as_json() == runner.run(Throws(), tally.games).as_json()
