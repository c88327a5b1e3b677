"""A search as the user sees it: limits, a line of progress, and Ctrl-C for the best so far.

    with Limits(seconds=10).search() as budget:      # `options.limit_options` makes the Limits
        result = solve(position, budget=budget)

Each record given to `Budget.report` is shown by `wording.words`.
"""

import shutil
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from podarki.cli.framework.interrupts import on_interrupt
from podarki.cli.text.language import _
from podarki.cli.text.output import warn
from podarki.cli.text.records import words
from podarki.solvers.kernels import clock
from podarki.solvers.records import Record, record

if TYPE_CHECKING:
    from podarki.solvers.budget import Budget

# Seconds of silence at the start, and between updates. A log keeps every line, so it gets fewer.
_TERMINAL_PACE = (0.7, 0.1)
_LOG_PACE = (3.0, 10.0)


class ProgressLine:
    """One line on standard error: rewritten on a terminal, repeated now and then in a log."""

    def __init__(self, now: Callable[[], float] | None = None) -> None:
        self._now = now or clock.now
        self._on_terminal = sys.stderr.isatty()
        silence, self._pause = _TERMINAL_PACE if self._on_terminal else _LOG_PACE
        self._began = self._now()
        self._due = self._began + silence
        self._shown = 0

    def __call__(self, progress: Record) -> None:
        now = self._now()
        if now < self._due:
            return
        self._due = now + self._pause
        text = _("{seconds} s: {work}").format(seconds=int(now - self._began), work=words(progress))
        if self._on_terminal:
            text = text[: shutil.get_terminal_size().columns - 1]
            print("\r" + text.ljust(self._shown), end="", file=sys.stderr, flush=True)
            self._shown = len(text)
        else:
            warn(text)

    def clear(self) -> None:
        if self._shown:
            # Two more columns wipe the ^C that the terminal may have echoed.
            print("\r" + " " * (self._shown + 2) + "\r", end="", file=sys.stderr, flush=True)
            self._shown = 0


@dataclass(frozen=True)
class Limits:
    seconds: float | None = None
    memory_mb: int = 1024
    nodes: int | None = None

    @contextmanager
    def search(self) -> Iterator["Budget"]:
        """A budget whose clock starts now, and which Ctrl-C stops."""
        from podarki.solvers.budget import Budget

        line = ProgressLine()
        budget = Budget(
            seconds=self.seconds, nodes=self.nodes, memory_mb=self.memory_mb, progress=line
        )
        try:
            with on_interrupt(budget.stop):
                yield budget
        finally:
            line.clear()


def compile_with_progress(kernels: Sequence[object], jobs: int) -> None:
    from podarki.solvers.kernels.ahead import compile_ahead

    line = ProgressLine(time.monotonic)
    try:
        compile_ahead(kernels, jobs, lambda done: line(record("compiling", done=int(100 * done))))
    finally:
        line.clear()


@contextmanager
def announcing_compilation() -> Iterator[None]:
    """Say once that kernels are being compiled, if they are."""
    said = False

    def announce() -> None:
        nonlocal said
        if not said:
            said = True
            warn(_("Compiling for this computer. It is done once; later runs start at once."))

    clock.listeners.append(announce)
    try:
        yield
    finally:
        clock.listeners.remove(announce)
