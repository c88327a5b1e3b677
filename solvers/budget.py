"""What a search may spend, and how it is told to stop."""

import weakref
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import TYPE_CHECKING, TypeVar

from podarki.solvers.kernels import clock
from podarki.solvers.records import Record, record

if TYPE_CHECKING:
    from podarki.solvers.kernels.structs import Ints

T = TypeVar("T")

_POLL_SECONDS = 0.01
# More threads only take memory, and starve the one that watches the clock.
_THREADS_PER_CORE = 2


def all_cores() -> int:
    """The cores that this process may use, within its container's CPU quota."""
    import loky

    return int(loky.cpu_count())


def thread_count(jobs: int | None) -> int:
    """The threads to start for `jobs`: all the cores by default, and at most two for each."""
    return min(jobs, _THREADS_PER_CORE * all_cores()) if jobs else all_cores()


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
        import numpy as np  # Commands with no search start three times as fast without it.

        self.seconds = seconds
        self.nodes = nodes
        self.memory_mb = memory_mb
        self.progress = progress
        self.interrupted = False
        self.flag = np.zeros(1, np.int64)
        """Raised when the search must end; kernels read it with `jit.raised`."""
        self._began = clock.now()
        self._parent: Budget | None = None
        self._descendant_flags: dict[int, weakref.ref[Ints]] = {}

    def child(
        self,
        *,
        seconds: float | None = None,
        nodes: int | None = None,
        memory_mb: int | None = None,
    ) -> "Budget":
        """The budget of a part of the work. It ends when this one does, or sooner on its own."""
        child = Budget(
            seconds=seconds,
            nodes=min((limit for limit in (nodes, self.nodes) if limit is not None), default=None),
            memory_mb=self.memory_mb if memory_mb is None else memory_mb,
        )
        child._parent = self
        ancestor: Budget | None = self
        while ancestor is not None:
            ancestor._adopt(child.flag)
            ancestor = ancestor._parent
        if self.stopped:
            child._raise_flag()
        return child

    def _adopt(self, flag: "Ints") -> None:
        flags, key = self._descendant_flags, id(flag)
        flags[key] = weakref.ref(flag, lambda _: flags.pop(key, None))

    def _raise_flag(self) -> None:
        self.flag[0] = 1
        for reference in self._descendant_flags.copy().values():
            if (flag := reference()) is not None:
                flag[0] = 1

    @property
    def stopped(self) -> bool:
        """Whether the search must end. It reads no clock: under `watch`, that is done for it."""
        return bool(self.flag[0])

    @property
    def reason(self) -> Record | None:
        """Why the search must end: `interrupted` or `time-limit` (seconds). None if it need not."""
        if self.interrupted:
            return record("interrupted")
        if self._parent is not None and self._parent.stopped:
            return self._parent.reason
        return record("time-limit", seconds=self.seconds) if self.stopped else None

    def stop(self) -> None:
        """End the search soon, with the best so far. Safe from any thread or signal handler."""
        self.interrupted = True
        self._raise_flag()

    def elapsed(self) -> float:
        return clock.now() - self._began

    def spent(self) -> bool:
        """Whether the time is up or `stop` was called."""
        if self.seconds is not None and self.elapsed() >= self.seconds:
            self._raise_flag()
        elif self._parent is not None:
            self._parent.spent()
        return self.stopped

    def report(self, progress: Record) -> None:
        if self.progress is not None:
            self.progress(progress)

    def run(self, job: Callable[[], T], progress: Callable[[], Record] | None = None) -> T:
        """`watch` one job, and report its progress. If the time is up already, it is told so."""
        self.spent()
        return self.watch([job], progress and (lambda: self.report(progress())))[0]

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
                    done, running = wait(futures, _POLL_SECONDS, FIRST_EXCEPTION)
                    for future in done:
                        future.result()
                    if not running:
                        return [future.result() for future in futures]
                    self.spent()
                    if glance is not None:
                        glance()
            except BaseException:
                self._raise_flag()
                raise
