"""Exit statuses. A command returns one, or None for `DONE`."""

import os
import signal
import sys
from enum import IntEnum
from typing import NoReturn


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


def leave_interrupted(*_signal: object) -> NoReturn:
    """End at once, without waiting for other threads.

    A shell goes on with its loop unless the program dies of the signal, so at a terminal it does.
    """
    if sys.platform != "win32" and any(map(os.isatty, range(3))):
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)
    os._exit(Status.INTERRUPTED)
