"""What a measurement is written with. To add one, put a generator in an area's module:

    @measurement
    def solving(quick):
        answers, seconds = yield from timed_each(khrest.solve, deals(36, 5 if quick else 200))
        yield Figure("solve, a deal", 1000 * mean(seconds), "{:.0f} ms")

It may also run on an earlier commit, so it uses only the command line and the public names of
docs/library.md. Reach a new name through its package, as `khrest.solve`: then a commit that lacks
it loses this measurement alone. At every `yield`, bare or not, the other commit takes its turn.

An area's `warm_up()`, if it has one, runs first, to load or compile kernels off the clock.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

PODARKI = (sys.executable, "-m", "podarki.cli")

# Linux counts the parent's pages in a child's `ru_maxrss`, so the child must report its own peak.
_PODARKI_WITH_PEAK = """
import atexit, runpy, sys
atexit.register(lambda: sys.stderr.write(open("/proc/self/status").read()))
runpy.run_module("podarki.cli", run_name="__main__")
"""


class Figure(NamedTuple):
    """The ratio of two commits is that of `value`, which `form` prints. `note` follows it."""

    name: str
    value: float
    form: str = "{:,.0f}"
    note: str = ""

    def __str__(self):
        return f"{self.form.format(self.value)} {self.note}".strip()


def measurement(generator):
    generator.slow = False
    return generator


def slow_measurement(generator):
    """A measurement that no small sample makes quick. `--quick` skips it unless it is named."""
    generator.slow = True
    return generator


def measurements_of(area):
    return {
        name.replace("_", "-"): value
        for name, value in vars(area).items()
        if hasattr(value, "slow")
    }


def share_figure(name, estimate, note=""):
    low, high = estimate.interval
    return Figure(name, estimate.value, "{:.1%}", f"({low:.1%}-{high:.1%}) {note}")


def cpu_seconds():
    """Of this process's threads, and of its children that have ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(work, *arguments, **options):
    """The result, and its CPU seconds."""
    began = cpu_seconds()
    return work(*arguments, **options), cpu_seconds() - began


def timed_each(work, items, **options):
    """The results and their CPU seconds, as two lists. Each item is a turn."""
    results, times = [], []
    for item in items:
        result, seconds = timed(work, item, **options)
        results.append(result)
        times.append(seconds)
        yield
    return results, times


def best_of(rounds, work, *arguments, **options):
    """The last result and the least CPU seconds, so a first round that compiles does not count."""
    results, times = yield from timed_each(lambda _: work(*arguments, **options), range(rounds))
    return results[-1], min(times)


def run_program(*command, text="", **variables):
    """The finished process, given `text` as its input and these further environment variables."""
    done = subprocess.run(
        [str(word) for word in command],
        input=text,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | variables,
    )
    if done.returncode:
        raise RuntimeError(f"status {done.returncode}: {done.stderr.strip()}")
    return done


def podarki(*arguments, **variables):
    """What the command prints."""
    return run_program(*PODARKI, *arguments, **variables).stdout


def peak_megabytes(*arguments):
    """The peak memory of the command, on Linux."""
    status = run_program(sys.executable, "-c", _PODARKI_WITH_PEAK, *arguments).stderr
    return int(status.rpartition("VmHWM:")[2].split()[0]) / 1024


def first_run(name, *arguments):
    with tempfile.TemporaryDirectory() as cache:
        _, seconds = timed(podarki, *arguments, PODARKI_CACHE=cache)
    return Figure(f"{name}, compiling included", seconds, "{:.1f} s")
