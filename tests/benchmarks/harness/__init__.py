"""Measures Podarki by CPU time: alone, or in turns with an earlier commit."""

import argparse
import importlib
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import platformdirs

from tests.benchmarks.harness.worker import ROOT, started_worker
from tests.benchmarks.measuring import measurements_of

LAYERS = ("solvers", "analysis", "cli")


def _git(repository, *arguments):
    done = subprocess.run(["git", *arguments], cwd=repository, capture_output=True)
    if done.returncode:
        raise LookupError(done.stderr.decode().strip())
    return done.stdout


def unpack(revision, repository=ROOT):
    """A folder that holds `podarki` as it was. Raises `LookupError` with git's reason.

    Numba keys its cache by path, so a fresh folder at each run would compile everything again.
    """
    found = _git(repository, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    commit = found.decode().strip()
    cache = os.environ.get("PODARKI_CACHE") or platformdirs.user_cache_dir("podarki")
    folder = Path(cache, "commits", commit).resolve()
    if not (folder / "podarki").exists():
        folder.mkdir(parents=True, exist_ok=True)
        archive = _git(repository, "archive", "--prefix=podarki/", commit, *LAYERS)
        with tempfile.TemporaryDirectory(dir=folder) as partial:
            subprocess.run(["tar", "-x", "-C", partial], input=archive, check=True)
            Path(partial, "podarki").rename(folder / "podarki")
    return str(folder)


def figures_in_turns(workers, name):
    """Each figure of the measurement, as a list by worker, with None where one has none."""
    for worker in workers:
        worker.begin(name)
    order = list(workers)
    while any(worker.running for worker in workers):
        found = dict.fromkeys(workers)
        while waiting := [each for each in order if each.running and found[each] is None]:
            for worker in waiting:
                found[worker] = worker.take_turn()
            order.reverse()  # Going first or second may itself cost time.
        if any(found.values()):
            yield list(found.values())


def print_row(name, ours, theirs="", ratio=""):
    print(f"{name:<57} {ours:<35} {theirs:<35} {ratio}".rstrip(), flush=True)


def print_figures(figures):
    cells = [str(figure or "-") for figure in figures]
    if len(figures) == 2 and all(figures) and figures[1].value:
        cells.append(f"{figures[0].value / figures[1].value:.3f}")
    print_row(next(filter(None, figures)).name, *cells)


def measure_area(area, names, quick, versions):
    """Print the figures. `versions` maps a label to its unpacked folder; ours, first, has None.

    Returns whether ours all ran: an earlier commit may simply lack what is measured.
    """
    all_ran = True
    with ExitStack() as stack:
        workers = [
            stack.enter_context(started_worker(area, quick, each)) for each in versions.values()
        ]
        for name in names:
            for figures in figures_in_turns(workers, name):
                print_figures(figures)
            for label, worker in zip(versions, workers, strict=True):
                if worker.failure:
                    print(f"{name} failed on {label}: {worker.failure}", flush=True)
            all_ran &= not workers[0].failure
    return all_ran


def _parser(names):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", metavar="REV", help="also measure this commit")
    parser.add_argument("--quick", action="store_true", help="small samples; skip what is slow")
    parser.add_argument(
        "--only", nargs="+", choices=names, metavar="NAME", help=f"of: {', '.join(names)}"
    )
    return parser


def main(*areas):
    offered = {
        area: measurements_of(importlib.import_module(f"tests.benchmarks.{area}")) for area in areas
    }
    parser = _parser(list({name: None for each in offered.values() for name in each}))
    options = parser.parse_args()

    def wanted(name, generator):
        return name in options.only if options.only else not (options.quick and generator.slow)

    versions, all_ran = {"the working tree": None}, True
    if options.against:
        try:
            versions[options.against] = unpack(options.against)
        except (LookupError, OSError) as error:
            parser.error(f"cannot unpack {options.against}: {error}")
    for area, measurements in offered.items():
        if names := [name for name, each in measurements.items() if wanted(name, each)]:
            print_row(f"== {area}", *([*versions, "ratio"] if options.against else [""]))
            all_ran &= measure_area(f"tests.benchmarks.{area}", names, options.quick, versions)
    sys.exit(0 if all_ran else 1)
