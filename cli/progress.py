"""A line of progress on standard error: for a search, for compiling, and for a long output."""

import io
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO, Self, cast

from podarki.cli.files import replacing
from podarki.cli.language import _
from podarki.cli.messages import words
from podarki.cli.render.terminal import warn
from podarki.solvers.kernels import clock
from podarki.solvers.records import Record, record

# Seconds of silence at the start, and between updates. A log keeps every line, so it gets fewer.
_TERMINAL_PACE = (0.7, 0.1)
_LOG_PACE = (3.0, 10.0)


class ProgressLine:
    """One line on standard error: rewritten on a terminal, repeated now and then in a log."""

    def __init__(self, now: Callable[[], float] | None = None) -> None:
        self._now = now or clock.now
        self._on_terminal = sys.stderr.isatty()
        silence, self._pause = _TERMINAL_PACE if self._on_terminal else _LOG_PACE
        self._began = self._now()
        self._due = self._began + silence
        self._shown = 0

    def __call__(self, progress: Record) -> None:
        now = self._now()
        if now < self._due:
            return
        self._due = now + self._pause
        text = _("{seconds} s: {work}").format(seconds=int(now - self._began), work=words(progress))
        if self._on_terminal:
            text = text[: shutil.get_terminal_size().columns - 1]
            print("\r" + text.ljust(self._shown), end="", file=sys.stderr, flush=True)
            self._shown = len(text)
        else:
            warn(text)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.clear()

    def clear(self) -> None:
        if self._shown:
            # Two more columns wipe the ^C that the terminal may have echoed.
            print("\r" + " " * (self._shown + 2) + "\r", end="", file=sys.stderr, flush=True)
            self._shown = 0


@contextmanager
def announcing_compilation() -> Iterator[None]:
    """Say once that kernels are being compiled, if they are."""
    said = False

    def announce() -> None:
        nonlocal said
        if not said:
            said = True
            warn(_("Compiling for this computer. It is done once; later runs start at once."))

    clock.listeners.append(announce)
    try:
        yield
    finally:
        clock.listeners.remove(announce)


class _Counted(io.BufferedIOBase):
    def __init__(self, target: BinaryIO, line: ProgressLine) -> None:
        self._target = target
        self._line = line
        self._written = 0

    def writable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._written

    def write(self, piece: Any) -> int:
        count = self._target.write(piece)
        self._written += count
        self._line(record("writing", megabytes=self._written // 10**6))
        return count


@contextmanager
def writing(path: Path | None) -> Iterator[BinaryIO]:
    """The file, which appears only when it is whole; with no path, standard output."""
    if path is None and sys.stdout.isatty():
        yield sys.stdout.buffer
        return
    with ProgressLine() as line, ExitStack() as stack:
        target = sys.stdout.buffer
        if path is not None:
            target = stack.enter_context(stack.enter_context(replacing(path)).open("wb"))
        yield cast(BinaryIO, _Counted(target, line))
