"""Work on several cores: numbered tasks on threads, and processes for what holds the GIL.

Tasks are taken up in an order that no count of threads can change.
"""

import os
import re
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, wait
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Any, TypeVar, cast

from podarki.solvers.budget import Budget, thread_count
from podarki.solvers.records import Record

Worker = TypeVar("Worker")
Task = TypeVar("Task")
Result = TypeVar("Result")

_POLL_SECONDS = 0.05
_CHILD_VARIABLES = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e18",  # Or it would take a growing table for a leak, and warn.
}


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


class ProcessDiedError(Exception):
    def __init__(self, status: int | None) -> None:
        self.status = status


class Processes:
    """A pool that starts when it is first called. Threads may share it.

    Its processes write only to standard error, are deaf to Ctrl-C, are killed in the middle of an
    endless loop, and do not outlive a killed parent.
    """

    def __init__(self, count: int) -> None:
        self._count, self._lock = count, threading.Lock()
        self._pool: Any = None
        self._lifeline: tuple[Any, ...] = ()

    def call(self, job: Callable[[], Result], budget: Budget) -> Result | None:
        """None once the budget is spent. That, or Ctrl-C, kills the processes."""
        future = None
        try:
            with self._lock:
                if budget.spent():
                    return None
                self._pool = self._pool or self._start()
                future = self._pool.submit(job)
            while not wait([future], _POLL_SECONDS).done and not budget.spent():
                pass
            return None if budget.stopped else cast(Result, future.result())
        except BrokenExecutor as error:
            self.close()
            status = re.search(r"\((-?\d+)\)", str(error))  # loky tells it only in words.
            raise ProcessDiedError(int(status[1]) if status else None) from None
        finally:
            if future is not None and not future.done():
                self.close()

    def close(self) -> None:
        with self._lock:
            if self._pool is not None:
                self._pool.shutdown(kill_workers=True)
            self._pool, self._lifeline = None, ()

    def _start(self) -> Any:
        import loky

        self._lifeline = loky.backend.get_context().Pipe(duplex=False)
        variables = {name: os.environ.get(name, ours) for name, ours in _CHILD_VARIABLES.items()}
        return loky.ProcessPoolExecutor(
            self._count, initializer=_become_child, initargs=self._lifeline[:1], env=variables
        )


def _become_child(lifeline: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr

    def end_with_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    threading.Thread(target=end_with_parent, daemon=True).start()
