"""The runner, the store and move graphs. No yardstick has a runner.

python -m tests.benchmarks.runs [--quick] [--only khrest|rows|memory|graph]

`--only khrest` gives the speed-up, which needs two idle cores, in about a minute.
"""

import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from podarki.analysis import runner
from podarki.analysis.khrest.experiments import SolvedDeals
from podarki.analysis.khrest.graphs import move_graph
from podarki.analysis.khrest.series import Series
from podarki.analysis.store import Store
from podarki.solvers.budget import Budget
from podarki.solvers.khrest import Position, numbered_deal, solve
from tests.analysis.dice import Throws
from tests.benchmarks import yardsticks

ROOT = Path(__file__).parents[2]
ROUNDS = 3

# Each runs in a process of its own, and prints its peak memory. Linux counts a forked parent's
# pages in `ru_maxrss`, so that is of no use here.
PRELUDE = """
import os, sys
from podarki.analysis import runner
from podarki.analysis.export import export
from podarki.analysis.store import Store
from tests.analysis.dice import Throws
store, games = Store(sys.argv[1]), int(sys.argv[2])
"""
EXPORT = "run = store.run(str(games))\nexport(run.experiment, store.records(run), {!r}, {})"
SINK = "open(os.devnull, 'wb')"
JOBS = {
    "batch": "runner.start(store, Throws(), games, name=str(games))",
    "show": "store.run(str(games)).summary()",
    "export jsonl": EXPORT.format("jsonl", SINK),
    "export parquet": EXPORT.format("parquet", SINK),
}
PEAK = "print(next(line.split()[1] for line in open('/proc/self/status') if 'VmHWM' in line))"


def timed(work):
    """Wall seconds, and CPU seconds of all threads."""
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - cpu


def khrest(store, seconds):
    experiment = SolvedDeals(Series.numbered(36), keep_moves=True)

    def solve_one(number):
        budget = Budget(nodes=experiment.nodes)
        solve(Position.of(numbered_deal(number)), effort="quick", jobs=1, budget=budget)

    def bare(games, threads):
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(solve_one, range(1, games + 1)))

    bare(2, 1)
    games = max(8, round(seconds / timed(lambda: bare(8, 1))[1] * 8))
    ways = {
        "bare 1": lambda: bare(games, 1),
        "bare 2": lambda: bare(games, 2),
        1: lambda: runner.start(store, experiment, games, jobs=1),
        2: lambda: runner.start(store, experiment, games, jobs=2),
    }
    # In turn, so that a busy spell of the machine falls on all four; the best round counts.
    rounds = [{way: timed(work) for way, work in ways.items()} for _ in range(ROUNDS)]
    wall, cpu = (
        {way: min(each[way][clock] for each in rounds) for way in ways} for clock in (0, 1)
    )
    print(f"Khrest, {games} deals of 36 cards, with their moves")
    print(f"  1 job: {games / wall[1]:.1f} deals/s; 2 jobs: {games / wall[2]:.1f} deals/s")
    print(f"  speed-up: {wall[1] / wall[2]:.2f} (target: 1.8)")
    print(f"  speed-up of bare solve() on 2 threads: {wall['bare 1'] / wall['bare 2']:.2f}")
    print(f"  runner and store: {cpu[1] / cpu['bare 1'] - 1:+.1%} CPU over solve() (target: 5%)")


def rows(store, games):
    wall, cpu = timed(lambda: runner.start(store, Throws(), games, jobs=1))
    print(f"Cheap games into the store, 1 job: {games / wall:,.0f} rows/s (target: 500,000)")
    print(f"  {games / cpu:,.0f} rows a CPU-second")


def memory(path, sizes):
    print(f"Peak memory in MB, at {sizes[0]:,} and {sizes[1]:,} games")
    for job, code in JOBS.items():
        script = [sys.executable, "-c", f"{PRELUDE}\n{code}\n{PEAK}", str(path)]
        peaks = [int(subprocess.check_output([*script, str(n)], cwd=ROOT)) / 1024 for n in sizes]
        print(f"  {job}: {peaks[0]:.0f} and {peaks[1]:.0f}")


def graph():
    command = [sys.executable, "-m", "podarki.cli", "khrest", "graph", "--deal=1", "--deck=8"]
    whole = min(yardsticks.timed(*command)[1] for _ in range(ROUNDS))
    start = Position.of(numbered_deal(1, 8))
    counting = min(timed(lambda: move_graph(start))[1] for _ in range(ROUNDS))
    print(f"Graph of 8-card deal 1: {counting:.2f} CPU-s (target: 2)")
    print(f"  the whole command, with Python's start: {whole:.2f} CPU-s")


def main():
    parser = yardsticks.options(__doc__)
    parser.add_argument("--only", choices=("khrest", "rows", "memory", "graph"))
    asked = parser.parse_args()
    most = 1_000_000 if asked.quick else 10_000_000
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder, "runs.sqlite")) as store:
        parts = {
            "khrest": lambda: khrest(store, seconds=1 if asked.quick else 6),
            "rows": lambda: rows(store, most),
            "memory": lambda: memory(store.path, (100_000, most)),
            "graph": graph,
        }
        for name in [asked.only] if asked.only else parts:
            parts[name]()


if __name__ == "__main__":
    main()
