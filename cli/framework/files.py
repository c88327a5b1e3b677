"""Users' files: input arguments, and output that is either whole or not there.

text = read_input(argument)                  # the text itself, a path, or `-`
write_file(path, text)
with replacing(path) as scratch: ...         # for a library that writes by name
"""

import errno
import os
import re
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from podarki.cli.framework.overwriting import check_replaceable
from podarki.cli.framework.scratch import scratch_for
from podarki.cli.text.language import _
from podarki.solvers.records import InvalidError
from podarki.solvers.typed_text import MAX_BYTES, as_text

_LOOKS_LIKE_PATH = re.compile(r"(?:\.{0,2}/|~/|[A-Za-z]:\\)[^\n]*|[^\n:;]*\.[A-Za-z]{3,5}")


def read_input(argument: str | Sequence[str], limit: int = MAX_BYTES) -> str:
    """The text that an input argument stands for. Several words are one text, typed unquoted."""
    return as_text(read_source(argument, limit), limit)


def read_source(argument: str | Sequence[str], limit: int) -> str | bytes:
    """The same before it is decoded, and cut just past the limit."""
    typed = argument if isinstance(argument, str) else " ".join(argument)
    if typed == "-":
        return sys.stdin.buffer.read(limit + 1) if sys.stdin else b""
    if os.path.exists(typed) or _LOOKS_LIKE_PATH.fullmatch(typed[:4096]) or os.path.islink(typed):
        return read_bytes(Path(typed), limit + 1)
    # Bytes that the locale could not decode arrive as surrogates.
    return os.fsencode(typed) if re.search("[\udc80-\udcff]", typed) else typed


def read_file(path: Path, limit: int = MAX_BYTES) -> str:
    return as_text(read_bytes(path, limit + 1), limit)


def read_bytes(path: Path, most: int = -1) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most)
    except FileNotFoundError:
        raise InvalidError("no-such-file", path=str(path)) from None
    except OSError as error:
        raise InvalidError("cannot-read", path=str(path), cause=cause_of(error)) from None


def check_writable(path: Path) -> None:
    """Refuse before the work what `replacing` would refuse after it."""
    if fault := _write_fault(path):
        cause = cause_of(OSError(fault, os.strerror(fault)))
        raise InvalidError("cannot-write", path=str(path), cause=cause)


def _write_fault(path: Path) -> int | None:
    try:
        if stat.S_ISDIR(path.stat().st_mode):
            return errno.EISDIR
    except (FileNotFoundError, NotADirectoryError):
        path = Path(os.path.realpath(path)).parent
        if not os.path.isdir(path):
            return errno.ENOENT
    except OSError as error:
        return error.errno
    return None if os.access(path, os.W_OK) else errno.EACCES


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file that takes the place of `path` only if the block succeeds.

    Its name may have no extension, so tell a library the format.
    """
    check_writable(path)
    try:
        if path.exists() and not path.is_file():  # A device or a pipe must not be replaced.
            yield path
            return
        with scratch_for(path.resolve()) as scratch:
            yield scratch
            check_replaceable(path, scratch)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InvalidError("cannot-write", path=str(path), cause=cause_of(error)) from None


def write_file(path: Path, content: str | bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(
            content.encode(errors="replace") if isinstance(content, str) else content
        )


def append_file(path: Path, content: bytes) -> None:
    """Add all of `content` or none. What another process adds meanwhile is kept too."""
    check_writable(path)
    check_replaceable(path)
    try:
        with path.open("ab", buffering=0) as file:
            written = file.write(content)
            if written < len(content):
                file.truncate(file.tell() - written)
                raise OSError(errno.ENOSPC, "")
            os.fsync(file.fileno())
    except OSError as error:
        raise InvalidError("cannot-write", path=str(path), cause=cause_of(error)) from None


def cause_of(error: OSError) -> str:
    causes: dict[int | None, str] = {
        errno.EACCES: _("permission denied"),
        errno.EISDIR: _("it is a folder"),
        errno.ELOOP: _("its links form a loop"),
        errno.ENOENT: _("there is no such folder"),
        errno.ENOSPC: _("the disk is full"),
    }
    return causes.get(error.errno) or error.strerror or str(error)
