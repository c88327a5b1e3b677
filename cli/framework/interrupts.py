"""Ctrl-C. Inside `on_interrupt` the first one asks the work to stop; the status is then 130."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from podarki.cli.framework.status import leave_interrupted
from podarki.solvers.kernels import clock

heard = threading.Event()
"""Set once Ctrl-C has come."""


@contextmanager
def on_interrupt(stop: Callable[[], None] | None = None) -> Iterator[None]:
    """Call `stop` at the first Ctrl-C. Without it, or at the second, raise KeyboardInterrupt."""
    stopping = False

    def handle(*_signal: object) -> None:
        nonlocal stopping
        heard.set()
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
