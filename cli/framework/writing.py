"""Long output, to a file or to standard output, with a line of progress."""

import io
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

from podarki.cli.framework.files import replacing
from podarki.cli.framework.progress import ProgressLine
from podarki.solvers.records import record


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
    line = ProgressLine()
    with ExitStack() as stack:
        stack.callback(line.clear)
        target = sys.stdout.buffer
        if path is not None:
            target = stack.enter_context(stack.enter_context(replacing(path)).open("wb"))
        yield cast(BinaryIO, _Counted(target, line))
