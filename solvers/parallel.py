"""Numbered tasks on several threads, taken up in an order that no count of threads can change."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from typing import TypeVar

from podarki.solvers.budget import Budget, thread_count
from podarki.solvers.records import Record

Worker = TypeVar("Worker")
Task = TypeVar("Task")
Result = TypeVar("Result")


def run_in_order(
    work: Callable[[Worker, Task], Result | None],
    tasks: Sequence[Task],
    workers: Sequence[Worker],
    collect: Callable[[Result], bool | None],
    budget: Budget,
    progress: Callable[[int], Record],
) -> None:
    """Give `collect` the results in the order of their tasks, until it says that it has enough.

    Each worker, which is one thread's own memory, takes the next task when it is free. `work` gives
    up, as when the budget is spent, by returning None. No later result then counts, or a stop would
    favour the quick tasks. `progress` makes a record of how many results were collected.
    """
    tickets, lock = count(), threading.Lock()
    waiting: dict[int, Result] = {}
    collected, end = 0, len(tasks)

    def serve(worker: Worker) -> None:
        nonlocal collected, end
        while (index := next(tickets)) < end:
            result = work(worker, tasks[index])
            with lock:
                if result is None:
                    end = min(end, index)
                    return
                waiting[index] = result
                while collected < end and collected in waiting:
                    if collect(waiting.pop(collected)):
                        end = collected + 1
                    collected += 1

    if tasks:
        jobs = [partial(serve, worker) for worker in workers[: thread_count(len(tasks))]]
        budget.watch(jobs, lambda: budget.report(progress(collected)))


def map_in_order(
    work: Callable[[Worker, Task], Result | None],
    tasks: Sequence[Task],
    workers: Sequence[Worker],
    budget: Budget,
    progress: Callable[[int], Record],
) -> list[Result]:
    """The results as a list, up to the first task that was given up."""
    results: list[Result] = []
    run_in_order(work, tasks, workers, results.append, budget, progress)
    return results
