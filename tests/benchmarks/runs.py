"""The runner, the store and move graphs."""

import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

from podarki.analysis import runner
from podarki.analysis.khrest.experiments import SolvedDeals
from podarki.analysis.khrest.graphs import move_graph
from podarki.analysis.khrest.series import Series
from podarki.analysis.store import Store
from podarki.solvers import khrest
from tests.benchmarks.harness import main
from tests.benchmarks.khrendiki import against_greedy
from tests.benchmarks.khrest import deals
from tests.benchmarks.measuring import (
    Figure,
    best_of,
    measurement,
    peak_megabytes,
    podarki,
    slow_measurement,
    timed,
)


@contextmanager
def temporary_store():
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder, "runs.sqlite")) as store:
        yield store


@measurement
def overhead(quick):
    """The speed-up is by the wall clock, so it needs two idle cores."""
    games = 10 if quick else 250
    experiment = SolvedDeals(Series.numbered(36), keep_moves=True)

    def solve_bare():
        for position in deals(36, games):
            khrest.solve(position, effort="quick", jobs=1)

    wall, cpu = defaultdict(list), defaultdict(list)
    with temporary_store() as store:
        ways = {
            "bare": solve_bare,
            "1 job": lambda: runner.start(store, experiment, games, jobs=1),
            "2 jobs": lambda: runner.start(store, experiment, games, jobs=2),
        }
        # In turn, so that a busy spell of the machine falls on all three; the best round counts.
        for _ in range(3):
            for way, work in ways.items():
                began = time.perf_counter()
                cpu[way].append(timed(work)[1])
                wall[way].append(time.perf_counter() - began)
                yield
    yield Figure("Khrest deals a second, with their moves", games / min(cpu["1 job"]), "{:.1f}")
    yield Figure("  CPU time over bare solve", min(cpu["1 job"]) / min(cpu["bare"]), "{:.2f}")
    yield Figure("  speed-up on 2 jobs", min(wall["1 job"]) / min(wall["2 jobs"]), "{:.2f}")


@measurement
def storing(quick):
    """The cheapest of our games, where the store weighs most."""
    experiment, games = against_greedy("greedy"), 50_000 if quick else 500_000
    with temporary_store() as store:
        _, seconds = yield from best_of(3, runner.start, store, experiment, games, jobs=1)
    yield Figure("greedy deals of Khrendiki a second, into the store", games / seconds)


@slow_measurement
def memory(quick):
    against_greedy("greedy")
    for games in (10_000, 100_000) if quick else (100_000, 1_000_000):
        with tempfile.TemporaryDirectory() as folder:
            export = "runs", "export", "run", "-o", Path(folder, "rows"), "--format"
            for name, command in {
                "batch": ("khrendiki", "batch", "-n", games, "--name", "run"),
                "show": ("runs", "show", "run"),
                "export as JSONL": (*export, "jsonl"),
                "export as Parquet": (*export, "parquet"),
            }.items():
                peak = peak_megabytes(*command, "--store", Path(folder, "runs.sqlite"))
                yield Figure(f"peak memory, {games:,} deals: {name}", peak, "{:.0f} MB")


@measurement
def graph(quick):
    rounds = 2 if quick else 5
    _, seconds = yield from best_of(rounds, move_graph, deals(8, 1)[0])
    yield Figure("the graph of 8-card deal 1", seconds, "{:.2f} s")
    _, seconds = yield from best_of(rounds, podarki, "khrest", "graph", "--deal=1", "--deck=8")
    yield Figure("  the whole command", seconds, "{:.2f} s")


if __name__ == "__main__":
    main("runs")
