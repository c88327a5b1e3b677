"""Knows when our kernels are being compiled, without importing numba."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

listeners: list[Callable[[], None]] = []
"""Called whenever a compilation starts, which is never when the cache holds the kernel."""

_depth = 0
_began = 0.0
_seconds = 0.0


@contextmanager
def compiling() -> Iterator[None]:
    global _depth, _began, _seconds
    if _depth == 0:
        _began = time.monotonic()
        for listener in listeners:
            listener()
    _depth += 1
    try:
        yield
    finally:
        if _depth == 1:
            _seconds += time.monotonic() - _began
        _depth -= 1


def in_progress() -> bool:
    return _depth > 0


def now() -> float:
    """Seconds on a clock that stands still during compilation, so time limits go to search."""
    return (_began if _depth else time.monotonic()) - _seconds
