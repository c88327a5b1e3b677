"""A count of samples, cut into blocks for `parallel`."""

from collections.abc import Callable
from typing import TypeVar

from podarki.solvers.budget import Budget, thread_count
from podarki.solvers.parallel import run_in_order
from podarki.solvers.records import InvalidError, record

T = TypeVar("T")

MOST_SAMPLES = 10**9


def run_blocks(
    work: Callable[[range], T | None],
    add: Callable[[T], bool | None],
    count: int,
    block: int,
    jobs: int | None,
    budget: Budget,
    nodes_each: int = 1,
) -> None:
    """When the budget is spent, `work` gives the samples that it has finished, and they count.

    A node of the budget is a playout, and a sample takes `nodes_each` of them.
    """
    if not 1 <= count <= MOST_SAMPLES:
        raise InvalidError("khrendiki-samples", most=MOST_SAMPLES)
    if budget.nodes is not None:
        count = min(count, budget.nodes // nodes_each)
    run_in_order(
        lambda _, start: None if budget.stopped else work(range(count)[start : start + block]),
        range(0, count, block),
        range(thread_count(jobs)),
        add,
        budget,
        lambda done: record("khrendiki-sampling", done=min(done * block, count), planned=count),
    )
