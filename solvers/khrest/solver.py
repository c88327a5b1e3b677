"""`solve`: the one function that picks a method."""

from collections.abc import Callable
from typing import Literal

from podarki.solvers.budget import Budget, all_cores
from podarki.solvers.khrest.answer import Answer, solved
from podarki.solvers.khrest.rules import Position

Effort = Literal["quick", "normal"]

DEFAULT_SECONDS = 60


def solve(
    position: Position,
    *,
    effort: Effort = "normal",
    optimal: bool = False,
    shorten: float = 0,
    jobs: int | None = None,
    budget: Budget | None = None,
) -> Answer:
    """Decide whether the position can be won, knowing the stock's order, and find a short way.

    `optimal` goes on to look for a shortest solution. `shorten` improves the solution for that
    many seconds on `jobs` cores (default: all). The default budget is a minute and 1 GB.
    Progress records are `searching` (positions), `proving` (length, lower_bound) and
    `shortening` (length).
    """
    # Importing numba takes half a second, which `deal` and `verify` need not wait for.
    from podarki.solvers.khrest.heuristics import PAINS
    from podarki.solvers.khrest.portfolio import Inquiry
    from podarki.solvers.khrest.shortening import Shortening

    if effort not in PAINS:
        raise ValueError(f"effort must be one of {list(PAINS)}, not {effort!r}")
    if position.won:
        return solved(position, b"", "none", 0)
    limits = budget or Budget(seconds=DEFAULT_SECONDS + shorten)
    inquiry = Inquiry(position, limits)

    def run(step: Callable[[], None]) -> None:
        limits.spent()
        limits.watch([step], lambda: limits.report(inquiry.progress()))

    run(lambda: inquiry.decide(PAINS[effort]))
    if inquiry.disproof:
        return Answer(position, "unsolvable", proof=inquiry.disproof)
    if inquiry.found is None:
        return Answer(position, "unknown", reason=inquiry.what_ran_out())
    if shorten > 0 and not limits.spent():
        shortening = Shortening(inquiry.board, inquiry.found, inquiry.lower_bound)
        inquiry.found = shortening.run(shorten, jobs or all_cores(), limits)
    if optimal:
        run(inquiry.prove_shortest)
    return solved(position, *inquiry.found, inquiry.lower_bound)
