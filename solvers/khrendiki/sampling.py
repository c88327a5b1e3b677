"""Numbered samples on several threads, in an order that no thread count can change."""

import threading
from collections.abc import Callable
from typing import TypeVar

from podarki.solvers.budget import Budget, all_cores
from podarki.solvers.records import InvalidError, record

T = TypeVar("T")

MOST_SAMPLES = 10**9


def run_blocks(
    work: Callable[[range], T],
    add: Callable[[T], bool],
    count: int,
    block: int,
    jobs: int | None,
    budget: Budget,
) -> None:
    """Do the samples a block at a time, and `add` the blocks in order, until it says enough.

    When the budget is spent, `work` gives the samples that it has finished.
    """
    if not 1 <= count <= MOST_SAMPLES:
        raise InvalidError("khrendiki-samples", most=MOST_SAMPLES)
    starts, lock = iter(range(0, count, block)), threading.Lock()
    waiting: dict[int, T] = {}
    added, enough = 0, False

    def serve() -> None:
        nonlocal added, enough
        for start in starts:
            result = work(range(start, min(count, start + block)))
            with lock:
                waiting[start] = result
                while added in waiting and not enough:
                    enough = add(waiting.pop(added))
                    added += block
            if enough or budget.flag[0]:
                return

    def report() -> None:
        budget.report(record("khrendiki-sampling", done=min(added, count), planned=count))

    budget.watch([serve] * min(jobs or all_cores(), -(-count // block)), report)
