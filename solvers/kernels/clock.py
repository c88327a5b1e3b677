"""Knows when kernels are being compiled, without importing numba."""

import time
from collections.abc import Callable

listeners: list[Callable[[], None]] = []
"""Called whenever a compilation starts, which is never when the cache holds the kernel."""

_depth = 0
_began = 0.0
_seconds = 0.0


def begin() -> None:
    global _depth, _began
    if _depth == 0:
        _began = time.monotonic()
        for listener in listeners:
            listener()
    _depth += 1


def end() -> None:
    global _depth, _seconds
    if _depth == 1:
        _seconds += time.monotonic() - _began
    _depth -= 1


def in_progress() -> bool:
    return _depth > 0


def now() -> float:
    """Seconds on a clock that stands still during compilation, so time limits go to search."""
    return (_began if _depth else time.monotonic()) - _seconds
