"""`solve`: the one function that picks a method."""

from typing import Literal

from podarki.solvers.budget import Budget
from podarki.solvers.khrest.answer import Answer, solved
from podarki.solvers.khrest.rules import Position
from podarki.solvers.khrest.split import halves_of, win_plainly
from podarki.solvers.records import record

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
    from podarki.solvers.khrest.breadth_first import flood, most_positions

    budget = budget or Budget(seconds=DEFAULT_SECONDS)
    if position.won:
        return solved(position, b"", "none", 0)
    halves = halves_of(position)
    if halves and len(position.cards) > 12:
        return solved(position, win_plainly(position, halves), "split", 0)
    (search,) = budget.watch([lambda: flood(position, most_positions(position, budget), budget)])
    if search.found:
        plan = search.plan_to(search.positions - 1)
        return solved(position, plan, "breadth-first", len(plan))
    if search.exhausted:
        turned = len(position.stock) - int(search.face_down.min())
        proof = record("stuck", positions=search.positions)
        if turned:
            proof = record("exhausted", positions=search.positions, turned=turned)
        return Answer(position, "unsolvable", proof=proof)
    return Answer(position, "unknown", reason=record("memory-limit", megabytes=budget.memory_mb))
