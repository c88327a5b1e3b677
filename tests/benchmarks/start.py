"""How long a user waits: for the README's first command, and then for each later one."""

import io
import re
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path
from statistics import mean

from podarki.solvers import khrest
from tests.benchmarks.harness import main
from tests.benchmarks.measuring import (
    PODARKI,
    Figure,
    measurement,
    run_program,
    slow_measurement,
    timed,
)

ROOT = Path(__file__).parents[2]
NO_SEARCH = [
    "khrendiki score JH JD JC",
    "khrest deal --deal 1",
    "khrest verify --deal 1 JD-E",
    "khrest rules",
    "khrendiki rules",
    "chess rules",
]


def by_the_clock(*command):
    began = time.perf_counter()
    run_program(*command)
    return time.perf_counter() - began


@measurement
def commands(quick):
    """Each is the least of several runs, which take turns with those of the import."""

    def beside_import(line):
        rounds = []
        for _ in range(2 if quick else 5):
            numba = by_the_clock(sys.executable, "-c", "import numba")
            rounds.append((by_the_clock(*PODARKI, *line.split()), numba))
            yield
        own, numba = map(min, zip(*rounds, strict=True))
        return own / numba, own

    def figure(name, ratio, seconds):
        return Figure(f"{name}, over importing numba", ratio, "{:.2f}", f"({seconds:.2f} s)")

    for line in NO_SEARCH:
        yield figure(" ".join(line.split()[:2]), *(yield from beside_import(line)))
    solves = []
    for number in range(1, 3 if quick else 11):
        solves.append((yield from beside_import(f"khrest solve --deal {number}")))
    yield figure("khrest solve, deal 1", *solves[0])
    yield figure(f"khrest solve, deals 1-{len(solves)}", *map(mean, zip(*solves, strict=True)))


@slow_measurement
def first_command(quick):
    """In a fresh copy of the commit, with empty caches. It needs a package index."""
    source = Path(khrest.__file__).parents[2]
    commit = "HEAD" if source == ROOT else source.parent.name
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True, check=True)
    with tempfile.TemporaryDirectory() as folder:
        clone = Path(folder, "clone")
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(clone, filter="data")
        command = re.search(r"^python3 .*", (clone / "README.md").read_text("utf-8"), re.M)[0]
        caches = {name: f"{folder}/{name}" for name in ("PODARKI_CACHE", "UV_CACHE_DIR")}
        script = f"cd '{clone}' && {command}"
        _, seconds = timed(run_program, "bash", "-c", script, PYTHONPATH="", **caches)
    yield Figure("the README's first command", seconds, "{:.1f} s")


if __name__ == "__main__":
    main("start")
