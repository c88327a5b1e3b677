"""What a search may spend, and how it is told to stop."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import TypeVar

import numpy as np

from podarki.solvers.kernels import clock
from podarki.solvers.records import Record

T = TypeVar("T")

_GLANCE_SECONDS = 0.01


def all_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Budget:
    """The limits of one search. The clock starts now; `None` sets no limit.

    A search limited by `nodes` and `memory_mb` alone gives the same answer on every machine.
    `progress` is called now and then with a record of the work so far.
    """

    def __init__(
        self,
        *,
        seconds: float | None = None,
        nodes: int | None = None,
        memory_mb: int = 1024,
        progress: Callable[[Record], None] | None = None,
    ) -> None:
        self.seconds = seconds
        self.nodes = nodes
        self.memory_mb = memory_mb
        self.progress = progress
        self.interrupted = False
        self.flag = np.zeros(1, np.int64)
        """Raised when the search must end; kernels read it with `kernels.raised`."""
        self._began = clock.now()

    def stop(self) -> None:
        """End the search soon, with the best so far. Safe from any thread or signal handler."""
        self.interrupted = True
        self.flag[0] = 1

    def elapsed(self) -> float:
        return clock.now() - self._began

    def spent(self) -> bool:
        """Whether the time is up or `stop` was called."""
        if self.seconds is not None and self.elapsed() >= self.seconds:
            self.flag[0] = 1
        return bool(self.flag[0])

    def report(self, progress: Record) -> None:
        if self.progress is not None:
            self.progress(progress)

    def watch(
        self, jobs: Sequence[Callable[[], T]], glance: Callable[[], None] | None = None
    ) -> list[T]:
        """Run each job on a thread, and raise the flag when the time is up or Ctrl-C comes.

        A kernel hears no signal, so the calling thread stays free to hear it, and to call `glance`.
        """
        with ThreadPoolExecutor(len(jobs)) as pool:
            futures = [pool.submit(job) for job in jobs]
            try:
                while True:
                    done, running = wait(futures, _GLANCE_SECONDS, FIRST_EXCEPTION)
                    for future in done:
                        future.result()
                    if not running:
                        return [future.result() for future in futures]
                    self.spent()
                    if glance is not None:
                        glance()
            except BaseException:
                self.flag[0] = 1
                raise
