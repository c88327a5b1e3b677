"""Shares a list of tasks among threads."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import count, takewhile
from typing import Any, TypeVar

from podarki.solvers.budget import Budget
from podarki.solvers.records import record

Worker = TypeVar("Worker")
Task = TypeVar("Task")
Answer = TypeVar("Answer")


def share_out(
    do: Callable[[Worker, Task], Answer | None],
    tasks: Sequence[Task],
    workers: Sequence[Worker],
    budget: Budget,
    progress_code: str,
    **progress: Any,
) -> list[Answer]:
    """The answers in order, up to the first task that `do` gave up, by returning None."""
    answers: dict[int, Answer] = {}
    tickets = count()

    def work(worker: Worker) -> None:
        while (index := next(tickets)) < len(tasks):
            answer = do(worker, tasks[index])
            if answer is None:
                return
            answers[index] = answer

    def report() -> None:
        budget.report(record(progress_code, done=len(answers), total=len(tasks), **progress))

    if tasks:
        budget.watch([partial(work, worker) for worker in workers[: len(tasks)]], report)
    return [answers[index] for index in takewhile(answers.__contains__, count())]
