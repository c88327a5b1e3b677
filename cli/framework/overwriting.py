"""What no output may replace: a store, a saved game, the command's input, or its other output.

`Command` checks every option of the type `OutputFile` before the work starts, and `replacing`
checks any other write. So a command needs no code of its own for this.
"""

import os
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import combinations
from pathlib import Path
from typing import Any

import click

from podarki.solvers.records import InvalidError

_SQLITE_HEADER = b"SQLite format 3\0"
_SQLITE_SIDE_FILE = re.compile("-(?:wal|shm|journal)$")
_SAVED_GAME_HEADER = re.compile(rb"(?:\s|#[^\r\n]*+)*+podarki-game [0-9]")
_HEAD_BYTES = 65_536

# The parameters that have one meaning in every command.
_STORE, _SAVED_GAME, _RUN_NAME = "store", "save", "name"


class OutputFile(click.Path):
    """The type of an option that names a file to write."""


def _head(path: str | Path) -> bytes:
    with suppress(OSError):
        if os.path.isfile(path):
            with open(path, "rb") as file:
                return file.read(_HEAD_BYTES)
    return b""


def _database_of(path: Path) -> str:
    return _SQLITE_SIDE_FILE.sub("", os.path.realpath(path))


def is_store(path: Path) -> bool:
    """Any SQLite file counts: after a crash, the mark of a store may be only in its `-wal` file."""
    # Closing a file drops this process's locks on it, so the `-shm` file itself is not opened.
    return any(_head(file).startswith(_SQLITE_HEADER) for file in (_database_of(path), path))


def is_saved_game(path: Path) -> bool:
    # An editor may have saved it with a byte order mark, or as UTF-16.
    head = _head(path).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    return bool(_SAVED_GAME_HEADER.match(head))


def check_replaceable(path: Path, replacement: Path | None = None) -> None:
    """A store is never replaced, and a saved game only by a saved game."""
    if is_store(path):
        raise InvalidError("store-as-output", path=str(path))
    if is_saved_game(path) and not (replacement and is_saved_game(replacement)):
        raise InvalidError("saved-game-as-output", path=str(path))


def check_outputs(ctx: click.Context, typed: Mapping[str, Any]) -> None:
    """Refuse the command's outputs that would lose data. `typed` has its unconverted values."""
    outputs = {
        option: Path(value)
        for option in ctx.command.params
        if isinstance(option.type, OutputFile) and (value := ctx.params.get(option.name or ""))
        if os.path.isfile(value) or not os.path.exists(value)  # A device keeps nothing.
    }
    for (first, path), (second, other) in combinations(outputs.items(), 2):
        if _same_file(path, other):
            options = [first.opts[-1], second.opts[-1]]
            raise InvalidError("output-twice", path=str(path), options=options)
    for option, path in outputs.items():
        # `--save` replaces no file but the game that it resumes. A store's log may not be there.
        if option.name == _SAVED_GAME and (path.exists() or not is_store(path)):
            continue
        check_replaceable(path)
        if _STORE in ctx.params:  # The store may be yet to be made.
            from podarki.analysis.storage.database import store_path

            if _same_file(Path(_database_of(path)), store_path(ctx.params[_STORE])):
                raise InvalidError("store-as-output", path=str(path))
        if path.exists() and any(_is_input(word, path) for word in _input_words(ctx, typed)):
            raise InvalidError("input-as-output", path=str(path))


def _same_file(one: Path, other: Path) -> bool:
    try:
        return os.path.samefile(one, other)
    except OSError:
        return os.path.realpath(one) == os.path.realpath(other)


def _input_words(ctx: click.Context, typed: Mapping[str, Any]) -> Iterator[str]:
    """Whatever was typed that could name a file to read, such as FILE in `greedy,FILE:NAME`."""
    for parameter in ctx.command.params:
        kind, value = parameter.type, typed.get(parameter.name or "")
        is_text = isinstance(kind, click.Path | click.File | click.types.StringParamType)
        if is_text and not isinstance(kind, OutputFile) and parameter.name != _RUN_NAME:
            values = value if isinstance(value, list | tuple) else [value]
            words = [word for word in values if isinstance(word, str)]
            yield from (*words, " ".join(words), " ".join(words[:-1]))
            players = (player.strip() for word in words for player in re.split("[,;]", word))
            yield from (player.rpartition(":")[0] for player in players if ".py:" in player)


def _is_input(word: str, path: Path) -> bool:
    try:
        source = os.fstat(sys.stdin.fileno()) if word == "-" else os.stat(word)
    except (OSError, ValueError, AttributeError):
        return False
    return os.path.samestat(source, path.stat())
