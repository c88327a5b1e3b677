"""Users' files: input arguments, and output that is whole or not there, and that loses nothing.

    text = read_input(argument)                  # the text itself, a path, or `-`
    write_file(path, text)
    with replacing(path) as scratch: ...         # for a library that writes by name

No output may replace a store, a saved game, the command's input or its other output. A command
only gives its parameters their types: `INPUT`, `PLAYERS` and `OUTPUT_FILE`.
"""

import errno
import os
import re
import shutil
import stat
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import combinations
from pathlib import Path
from typing import Any

import click

from podarki.cli.language import _
from podarki.solvers.records import InvalidError
from podarki.solvers.typed_text import MAX_BYTES, as_text

_LOOKS_LIKE_PATH = re.compile(r"(?:\.{0,2}/|~/|[A-Za-z]:\\)[^\n]*|[^\n:;]*\.[A-Za-z]{3,5}")
_SQLITE_HEADER = b"SQLite format 3\0"
_SQLITE_SIDE_FILE = re.compile("-(?:wal|shm|journal)$")
_HEAD_BYTES = 65_536
_KNOWN_ENDINGS = {
    *("csv", "tsv", "json", "jsonl", "parquet", "npz", "xls", "xlsx", "pgn"),
    *("htm", "html", "md", "tex", "doc", "docx", "pdf", "svg", "png", "jpg", "jpeg", "gif"),
}
_INPUTS = "podarki.inputs"

_SAVED_GAME_HEADER = re.compile(r"(?:\s|#.*+)*+podarki-game [0-9]")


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


@contextmanager
def explaining(code: str, path: Path) -> Iterator[None]:
    """Turns the system's refusal into `cannot-read` or `cannot-write`."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        if code == "cannot-read" and isinstance(error, FileNotFoundError):
            raise InvalidError("no-such-file", path=str(path)) from None
        raise InvalidError(code, path=str(path), cause=cause_of(error)) from None


def read_bytes(path: Path, most: int = -1) -> bytes:
    with explaining("cannot-read", path), path.open("rb") as file:
        return file.read(most)


def check_writable(path: Path) -> None:
    """Refuse before the work what `replacing` would refuse after it."""
    with explaining("cannot-write", path):
        try:
            place, fault = path, errno.EISDIR * stat.S_ISDIR(path.stat().st_mode)
        except (FileNotFoundError, NotADirectoryError):
            place = Path(os.path.realpath(path)).parent
            fault = errno.ENOENT * (not os.path.isdir(place))
        if fault or not os.access(place, os.W_OK):
            raise OSError(fault or errno.EACCES, "")


@contextmanager
def replacing(path: Path, *, with_game: bool = False) -> Iterator[Path]:
    """A scratch file that takes the place of `path` only if the block succeeds.

    Only a saved game, `with_game`, may take the place of one.
    """
    check_writable(path)
    target = path.resolve()
    scratch = target.with_name(f".podarki-{os.urandom(8).hex()}{target.suffix[:20]}")
    with explaining("cannot-write", path):
        if path.exists() and not path.is_file():  # A device or a pipe must not be replaced.
            yield path
            return
        try:
            with scratch.open("xb") as file:
                yield scratch
                os.fsync(file.fileno())
            check_replaceable(path, with_game)
            if target.exists():
                shutil.copymode(target, scratch)
            os.replace(scratch, target)
        finally:
            with suppress(OSError):
                scratch.unlink()


def write_file(path: Path, content: str | bytes, *, with_game: bool = False) -> None:
    data = content.encode(errors="replace") if isinstance(content, str) else content
    with replacing(path, with_game=with_game) as scratch:
        scratch.write_bytes(data)


def append_file(path: Path, content: bytes) -> None:
    """Add all of `content` or none. What another process adds meanwhile is kept too."""
    check_writable(path)
    check_replaceable(path)
    with explaining("cannot-write", path), path.open("ab", buffering=0) as file:
        written = file.write(content)
        if written < len(content):
            file.truncate(file.tell() - written)
            raise OSError(errno.ENOSPC, "")
        os.fsync(file.fileno())


def cause_of(error: OSError) -> str:
    causes: dict[int | None, str] = {
        errno.EACCES: _("permission denied"),
        errno.EISDIR: _("it is a folder"),
        errno.ELOOP: _("its links form a loop"),
        errno.ENOENT: _("there is no such folder"),
        errno.ENOSPC: _("the disk is full"),
    }
    return causes.get(error.errno) or error.strerror or str(error)


def _head(path: str | Path) -> bytes:
    with suppress(OSError):
        if os.path.isfile(path):
            with open(path, "rb") as file:
                return file.read(_HEAD_BYTES)
    return b""


def database_of(path: Path) -> Path:
    """The file itself, unless it is named as SQLite names its logs."""
    return Path(_SQLITE_SIDE_FILE.sub("", os.path.realpath(path)))


def is_store(path: Path) -> bool:
    """Any SQLite file counts: after a crash, the mark of a store may be only in its `-wal` file."""
    # Closing a file drops this process's locks on it, so the `-shm` file itself is not opened.
    return any(_head(file).startswith(_SQLITE_HEADER) for file in (database_of(path), path))


def is_saved_game(path: Path) -> bool:
    with suppress(InvalidError):
        return bool(_SAVED_GAME_HEADER.match(as_text(_head(path))))
    return False


def check_replaceable(path: Path, with_game: bool = False) -> None:
    if is_store(path):
        raise InvalidError("store-as-output", path=str(path))
    if not with_game and is_saved_game(path):
        raise InvalidError("saved-game-as-output", path=str(path))


def same_file(one: Path, other: Path) -> bool:
    """Also for two that are yet to be made."""
    try:
        return os.path.samefile(one, other)
    except OSError:
        return os.path.realpath(one) == os.path.realpath(other)


class Input(click.types.StringParamType):
    """The type of a parameter that may name a file to read, or `-`."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if ctx is not None:  # Noted here, since a callback may make anything of the value.
            ctx.meta.setdefault(_INPUTS, []).extend(self.files(value))
        return value

    def files(self, typed: str) -> list[str]:
        return [typed]


class _Players(Input):
    def files(self, typed: str) -> list[str]:
        return [file.strip() for file in re.findall(r"([^,;]+?\.py):", typed)]


class StoreFile(click.Path):
    """The type of the option that names the store, which may be yet to be made."""

    def __init__(self, store_path: Callable[[Path | None], Path]) -> None:
        super().__init__(path_type=Path, readable=False)
        self.store_path = store_path


class OutputFile(click.Path):
    """The type of an option that names a file to write.

    Given the `endings` of its formats, it refuses a name that promises another.
    """

    def __init__(self, *endings: str) -> None:
        super().__init__(dir_okay=False)
        self._endings = endings

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        check_writable(path := Path(value))
        ending = path.suffix.lower().removeprefix(".")
        if self._endings and ending in _KNOWN_ENDINGS and ending not in self._endings:
            endings = [f".{each}" for each in self._endings]
            raise InvalidError("other-format", path=str(path), endings=endings)
        return path


INPUT, PLAYERS, OUTPUT_FILE = Input(), _Players(), OutputFile()


def check_outputs(ctx: click.Context) -> None:
    """Refuse, before the work, the command's outputs that would lose data."""
    values = {option: ctx.params.get(option.name or "") for option in ctx.command.params}
    outputs = {
        option: Path(value)
        for option, value in values.items()
        if isinstance(option.type, OutputFile) and value
        if os.path.isfile(value) or not os.path.exists(value)  # A device keeps nothing.
    }
    stores = [
        option.type.store_path(value)
        for option, value in values.items()
        if isinstance(option.type, StoreFile)
    ]
    for (first, path), (second, other) in combinations(outputs.items(), 2):
        if same_file(path, other):
            options = [first.opts[-1], second.opts[-1]]
            raise InvalidError("output-twice", path=str(path), options=options)
    for option, path in outputs.items():
        # `--save` replaces no file but the game that it resumes. A store's log may not be there.
        if option.name == "save" and (path.exists() or not is_store(path)):
            continue
        check_replaceable(path)
        if any(same_file(database_of(path), store) for store in stores):
            raise InvalidError("store-as-output", path=str(path))
        if any(_is_read_as(word, path) for word in ctx.meta.get(_INPUTS, ())):
            raise InvalidError("input-as-output", path=str(path))


def _is_read_as(word: str, path: Path) -> bool:
    try:
        source = os.fstat(sys.stdin.fileno()) if word == "-" else os.stat(word)
        return os.path.samestat(source, path.stat())
    except (OSError, ValueError, AttributeError):
        return False
