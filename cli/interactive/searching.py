"""A table's search, which the terminal or the server shows and can stop."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from contextvars import ContextVar
from typing import TYPE_CHECKING

from podarki.cli.framework.progress import Limits

if TYPE_CHECKING:
    from podarki.solvers.budget import Budget

Search = AbstractContextManager["Budget"]

supervisor: ContextVar[Callable[[Limits], Search]] = ContextVar("supervisor", default=Limits.search)


def searching(limits: Limits) -> Search:
    return supervisor.get()(limits)


def unless_stopped(budget: "Budget") -> None:
    """For a search whose answer means nothing once a person has stopped it."""
    if budget.interrupted:
        raise KeyboardInterrupt
