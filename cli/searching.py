"""A search as the user sees it: its limits, a line of progress, and a stop with the best so far.

    with searching(limits) as budget:      # `limit_options` makes the Limits
        result = solve(position, budget=budget)

The terminal supervises it, with Ctrl-C, unless the server has put itself in its place.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

import click

from podarki.cli.language import N_
from podarki.cli.options import SECONDS, Decorator, bundled
from podarki.cli.progress import ProgressLine
from podarki.cli.status import on_interrupt
from podarki.solvers.budget import Budget, thread_count


@dataclass(frozen=True)
class Limits:
    seconds: float | None = None
    memory_mb: int = 1024
    nodes: int | None = None

    @contextmanager
    def search(self) -> Iterator[Budget]:
        """A budget whose clock starts now, and which Ctrl-C stops."""
        line = ProgressLine()
        budget = Budget(
            seconds=self.seconds, nodes=self.nodes, memory_mb=self.memory_mb, progress=line
        )
        try:
            with on_interrupt(budget.stop):
                yield budget
        finally:
            line.clear()


Search = AbstractContextManager[Budget]

supervisor: ContextVar[Callable[[Limits], Search]] = ContextVar("supervisor", default=Limits.search)


def searching(limits: Limits) -> Search:
    return supervisor.get()(limits)


def unless_stopped(budget: Budget) -> None:
    """For a search whose answer means nothing once a person has stopped it."""
    if budget.interrupted:
        raise KeyboardInterrupt


jobs_option: Decorator = click.option(
    "--jobs",
    type=click.IntRange(1, 1024),
    metavar="N",
    callback=lambda _ctx, _option, jobs: thread_count(jobs),
    help=N_("How many cores to use; all of them by default."),
)


def time_limit_option(seconds: float) -> Decorator:
    """`--time-limit` alone, passed as `time_limit`, for work whose memory is fixed."""
    return click.option(
        "--time-limit",
        type=SECONDS,
        default=seconds,
        show_default=True,
        help=N_("Stop searching after this long, with the best so far."),
    )


def limit_options(seconds: float, memory_mb: int = 1024) -> Decorator:
    """`--time-limit` and `--memory-limit`, with these defaults."""
    memory_option = click.option(
        "--memory-limit",
        type=click.IntRange(1, 2**24),
        default=memory_mb,
        show_default=True,
        metavar="MB",
        help=N_("The most memory that the search may take."),
    )

    def limits(time_limit: float, memory_limit: int) -> Limits:
        return Limits(time_limit, memory_limit)

    return bundled("limits", limits, time_limit_option(seconds), memory_option)
