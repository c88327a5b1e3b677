"""The processes in which players of one's own run. This needs no numpy: every command loads it."""

import os
import re
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, wait
from contextlib import closing, contextmanager, suppress
from typing import Any, TypeVar, cast

Result = TypeVar("Result")

_POLL_SECONDS = 0.05
_CHILD_VARIABLES = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e18",  # Or it would take a growing table for a leak, and warn.
}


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

    def call(self, job: Callable[[], Result], spent: Callable[[], bool]) -> Result | None:
        """None once the time is `spent`. That, or Ctrl-C, kills the processes."""
        future = None
        try:
            with self._lock:
                if spent():
                    return None
                self._pool = self._pool or self._start()
                future = self._pool.submit(job)
            while not wait([future], _POLL_SECONDS).done and not spent():
                pass
            return None if spent() else cast(Result, future.result())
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


apart: Processes | None = None
"""Under `players_apart`, the process that loads players and makes their single decisions."""


@contextmanager
def players_apart() -> Iterator[None]:
    """Meanwhile no named player's code runs in this process, which it could hang, end or spoil."""
    global apart
    before, apart = apart, Processes(1)
    try:
        with closing(apart):
            yield
    finally:
        apart = before
