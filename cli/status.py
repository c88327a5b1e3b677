"""How the program ends: exit statuses, and Ctrl-C."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import NoReturn

from podarki.solvers.kernels import clock


class Status(IntEnum):
    DONE = 0
    """Done, or yes; also a solution that is not proved optimal."""
    NO = 1
    """Unsolvable, stuck, or an illegal move."""
    BAD_INPUT = 2
    UNDECIDED = 3
    INTERRUPTED = 130
    BROKEN_PIPE = 141
    """The reader of the output went away; shells report the same for SIGPIPE."""


def done_if(decided: object) -> Status:
    return Status.DONE if decided else Status.UNDECIDED


def leave_interrupted(*_signal: object) -> NoReturn:
    """End at once, without waiting for other threads.

    A shell goes on with its loop unless the program dies of the signal, so at a terminal it does.
    """
    if sys.platform != "win32" and any(map(os.isatty, range(3))):
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)
    os._exit(Status.INTERRUPTED)


interrupted = threading.Event()
"""Set once Ctrl-C has come."""


@contextmanager
def on_interrupt(stop: Callable[[], None] | None = None) -> Iterator[None]:
    """Call `stop` at the first Ctrl-C. Without it, or at the second, raise KeyboardInterrupt."""
    stopping = False

    def handle(*_signal: object) -> None:
        nonlocal stopping
        interrupted.set()
        if clock.in_progress():
            # The compiler cannot be stopped, and swallows exceptions raised in its callbacks.
            os.write(sys.stderr.fileno(), b"\n")
            leave_interrupted()
        if stop is None or stopping:
            raise KeyboardInterrupt
        stopping = True
        stop()

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGINT, handle)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
