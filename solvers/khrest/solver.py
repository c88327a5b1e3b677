"""`solve`: the one function that picks a method."""

from collections.abc import Callable
from typing import Literal

from podarki.solvers.budget import Budget, thread_count
from podarki.solvers.khrest.answer import Answer, solved
from podarki.solvers.khrest.rules import Position

EffortName = Literal["quick", "normal"]

DEFAULT_SECONDS = 60


def solve(
    position: Position,
    *,
    effort: EffortName = "normal",
    optimal: bool = False,
    shorten: float = 0,
    jobs: int | None = None,
    budget: Budget | None = None,
) -> Answer:
    """Decide whether the position can be won, knowing the stock's order, and find a short way.

    `optimal` goes on to look for a shortest solution. `shorten` improves the solution for that
    many seconds. Without it, the answer is the same on any number of `jobs` (default: all the
    cores). The default budget is a minute and 1 GB.
    Progress records are `searching` (positions), `searching-sets` (turned, edges), `proving`
    (length, lower_bound) and `shortening` (length).
    """
    # Importing numba takes half a second, which `deal` and `verify` need not wait for.
    from podarki.solvers.khrest.heuristics import EFFORTS
    from podarki.solvers.khrest.portfolio import Portfolio
    from podarki.solvers.khrest.shortening import Shortening

    if effort not in EFFORTS:
        raise ValueError(f"effort must be one of {list(EFFORTS)}, not {effort!r}")
    if position.won:
        return solved(position, b"", "none", 0)
    limits = budget or Budget(seconds=DEFAULT_SECONDS + shorten)
    portfolio = Portfolio(position, limits, thread_count(jobs))

    def run(step: Callable[[], None]) -> None:
        limits.spent()
        limits.watch([step], lambda: limits.report(portfolio.progress()))

    run(lambda: portfolio.decide(EFFORTS[effort]))
    if portfolio.disproof:
        return Answer(position, "unsolvable", proof=portfolio.disproof)
    if portfolio.found is None:
        return Answer(position, "unknown", reason=portfolio.why_undecided())
    if shorten > 0 and not limits.spent():
        shortening = Shortening(portfolio.board, portfolio.found, portfolio.lower_bound)
        portfolio.found = shortening.run(shorten, thread_count(jobs), limits)
    if optimal:
        run(portfolio.prove_shortest)
    return solved(position, *portfolio.found, portfolio.lower_bound)
