"""A search as the user sees it: its limits, a line of progress, and a stop with the best so far.

    with searching(limits) as budget:      # `limit_options` makes the Limits
        result = solve(position, budget=budget)

The terminal supervises it, with Ctrl-C, unless the server has put itself in its place.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import asdict, dataclass

import click

from podarki.cli.language import N_
from podarki.cli.options import SECONDS, Decorator, bundled, option
from podarki.cli.progress import ProgressLine
from podarki.cli.status import on_interrupt
from podarki.solvers.budget import Budget, thread_count
from podarki.solvers.records import Record


@dataclass(frozen=True)
class Limits:
    seconds: float | None = None
    memory_mb: int = 1024
    nodes: int | None = None

    def budget(self, progress: Callable[[Record], None]) -> Budget:
        """Its clock starts now."""
        return Budget(**asdict(self), progress=progress)


@contextmanager
def _in_terminal(limits: Limits) -> Iterator[Budget]:
    with ProgressLine() as line, on_interrupt((budget := limits.budget(line)).stop):
        yield budget


Search = AbstractContextManager[Budget]

_NO_LIMITS = Limits()

supervisor: ContextVar[Callable[[Limits], Search]] = ContextVar("supervisor", default=_in_terminal)


def searching(limits: Limits = _NO_LIMITS) -> Search:
    return supervisor.get()(limits)


@contextmanager
def whole_search(limits: Limits = _NO_LIMITS) -> Iterator[Budget]:
    """One whose answer means nothing once a person has stopped it."""
    with searching(limits) as budget:
        yield budget
    if budget.interrupted:
        raise KeyboardInterrupt


_JOBS = "--jobs", N_("How many cores to use; all of them by default."), click.IntRange(1, 1024)
jobs_option = option(*_JOBS, callback=lambda _ctx, _option, jobs: thread_count(jobs))
jobs_as_typed_option = option(*_JOBS)
"""For a command that seldom searches: counting the cores would add a quarter to its time."""


def memory_option(megabytes: int, help: str) -> Decorator:
    return option("--memory-limit", help, click.IntRange(1, 2**24), default=megabytes, metavar="MB")


def limit_options(
    seconds: float,
    memory_mb: int | None = 1024,
    help: str = N_("Stop searching after this long, with the best so far."),
) -> Decorator:
    """`--time-limit` with this help, and `--memory-limit` unless the work's memory is fixed."""
    time = option("--time-limit", help, SECONDS, default=seconds)
    if memory_mb is None:
        return bundled("limits", lambda time_limit: Limits(time_limit), time)
    memory = memory_option(memory_mb, N_("The most memory that the search may take."))
    return bundled(
        "limits", lambda time_limit, memory_limit: Limits(time_limit, memory_limit), time, memory
    )
