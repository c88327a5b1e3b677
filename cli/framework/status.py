"""Exit statuses. A command returns one, or None for `DONE`."""

from enum import IntEnum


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
