"""The file of an interactive game: its settings, then its events, one a line.

    podarki-game 1
    table: khrest play
    settings: {"deal": "JD 9H ..."}
    > JD-N
    + 9H-E

`>` opens a step, which is what `undo` takes back; `+` is a further event of the same step.
Events before the first `>` happened before anyone typed.
Steps that await `redo` follow as comments: `# undone > JD-N`. So do the notes, which change
nothing in the game: `# note NAME WORD...`.
"""

import hashlib
import json
import os
import re
import stat
import time
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, Self

from filelock import BaseFileLock, FileLock, Timeout
from platformdirs import user_data_path

from podarki.cli.files import explaining, is_saved_game, read_bytes, write_file
from podarki.solvers.kernels.cache import cache_root
from podarki.solvers.plugins import has_sources, with_sources, with_untrusted_players
from podarki.solvers.records import InvalidError, PodarkiError
from podarki.solvers.typed_text import as_json, as_text

_FORMAT = "1"
_MAGIC = "podarki-game"
_UNDONE = "# undone "
_NOTE = "# note "
_ANSWERED = "answered"
_IDS_KEPT = 32  # A step that comes again later than that finds its question gone.
_MAX_BYTES = 20_000_000  # Two million events; no game played by hand comes near.
_BUILT_IN_OR_PERSON = re.compile(r"[^:]*|[a-z]+:[0-9]+")
_PATIENCE_SECONDS = 0.3  # The server holds a game only while it plays a step.

Step = Sequence[str]


class NotSavedError(InvalidError):
    """The file could not be written."""


class InUseError(InvalidError):
    """Another sitting holds the file."""


class SavedGame(NamedTuple):
    table: str
    settings: Mapping[str, Any]
    steps: Sequence[Step] = ((),)
    """The first step is what happened before anyone typed, and cannot be undone."""
    undone: Sequence[Step] = ()
    """The steps that `redo` would make, the next one first."""
    path: Path = Path()
    lines: Sequence[int] = ()
    """Where the settings and each event were read, in `path`."""
    notes: Mapping[str, Sequence[str]] = {}

    @property
    def question(self) -> str:
        """An id of what is asked now. It holds nothing secret: only what people typed or sent."""
        typed = [step[0] for step in self.steps[1:]]
        digest = zlib.crc32(" ".join([*typed, *self.notes.get(_ANSWERED, ())[-1:]]).encode())
        return f"{sum(map(len, self.steps))}-{digest:x}"

    def noting(self, name: str, words: Sequence[str]) -> Self:
        return self._replace(notes={**self.notes, name: words})

    def answering(self, step_id: str) -> Self:
        ids = [*self.notes.get(_ANSWERED, ()), step_id][-_IDS_KEPT:]
        return self.noting(_ANSWERED, ids) if step_id else self

    def has_answered(self, step_id: str) -> bool:
        return step_id in self.notes.get(_ANSWERED, ())

    def names_code(self) -> bool:
        """Whether a player of one's own sits in it, so that opening it might run a program."""
        players = self.settings.get("players", [])
        return not isinstance(players, list) or not all(
            isinstance(name, str) and _BUILT_IN_OR_PERSON.fullmatch(name) for name in players
        )

    def as_text(self) -> str:
        plain = with_sources(self.settings) if self.names_code() else self.settings
        settings = json.dumps(plain, ensure_ascii=False)
        if not settings.isprintable():  # A line separator in a name must not break the line.
            settings = json.dumps(plain)
        lines = [f"{_MAGIC} {_FORMAT}", f"table: {self.table}", f"settings: {settings}"]
        lines += [f"+ {event}" for event in self.steps[0]]
        lines += _step_lines(self.steps[1:])
        lines += [_UNDONE + line for line in _step_lines(self.undone)]
        lines += [_NOTE + " ".join([name, *words]) for name, words in self.notes.items()]
        return "\n".join(lines) + "\n"


def _step_lines(steps: Sequence[Step]) -> list[str]:
    return [f"{'+' if at else '>'} {event}" for step in steps for at, event in enumerate(step)]


def parse(text: str, path: Path) -> SavedGame:
    lines = [
        (number, line.strip())
        for number, line in enumerate(text.split("\n"), 1)
        if line.strip() and not line.lstrip().startswith("#")
    ]
    magic, _space, version = lines[0][1].partition(" ") if lines else ("", "", "")
    if magic != _MAGIC or len(lines) < 3:
        raise InvalidError("not-a-saved-game", path=str(path))
    if version != _FORMAT:
        raise InvalidError("save-too-new", path=str(path), version=version)
    table = lines[1][1].removeprefix("table:").strip()
    settings = as_json(lines[2][1].removeprefix("settings:"))
    if not isinstance(settings, dict):
        raise damaged(path, *lines[2])
    for number, line in lines[3:]:
        if line[0] not in ">+":
            raise damaged(path, number, line)
    steps = _steps_in(line for _number, line in lines[3:])
    undone = _steps_in(_comments(text, _UNDONE))[1:]
    notes = {name: words for name, *words in map(str.split, _comments(text, _NOTE))}
    settings = with_untrusted_players(settings) if has_sources(settings) else settings
    numbers = [number for number, _line in lines[2:]]
    return SavedGame(table, settings, steps, undone, path, numbers, notes)


def _steps_in(lines: Iterable[str]) -> list[list[str]]:
    steps: list[list[str]] = [[]]
    for line in lines:
        if line.startswith(">"):
            steps.append([])
        steps[-1].append(line[1:].strip())
    return steps


def _comments(text: str, opening: str) -> list[str]:
    return re.findall(rf"^{opening} *(\S.*)", text, re.MULTILINE)


def damaged(path: Path, line: int, text: str) -> InvalidError:
    return InvalidError("save-damaged", path=str(path), line=line, text=text[:60])


def games_folder() -> Path:
    return Path(os.environ.get("PODARKI_GAMES") or user_data_path("podarki") / "games")


def saved_paths(tables: Sequence[str] = ("",)) -> list[Path]:
    """The games of these tables in the games folder, the latest first."""
    written = []
    for table in tables:
        for path in games_folder().glob(f"{table.replace(' ', '-')}*.txt"):
            with suppress(OSError):
                status = path.stat()
                if stat.S_ISREG(status.st_mode) and status.st_size and path.name[0] != ".":
                    written.append((status.st_mtime_ns, path))
    return [path for _time, path in sorted(written, reverse=True)]


def latest_path(*tables: str) -> Path:
    if paths := saved_paths([f"{table} " for table in tables]):
        return paths[0]
    raise InvalidError("no-saved-game", table=", ".join(tables))


class GameFile:
    """Where a game is being saved. Without a path, the first save takes one in the games folder."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        self.written: bool | None = None
        """Whether the last save succeeded, if there was one."""
        self._data: bytes | None = None
        self._lock: BaseFileLock | None = None

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep other sittings out. It is refused if one of them has the file."""
        if self.path is not None:
            self._lock = _acquired(self.path, self._lock)
        try:
            yield
        finally:
            self._release()

    def read(self) -> SavedGame:
        assert self.path is not None
        self._data = read_bytes(self.path, _MAX_BYTES + 1)
        return parse(as_text(self._data, _MAX_BYTES), self.path)

    def changed_by_another(self) -> bool:
        if self.path is None or self._data is None or not self.path.is_file():
            return False
        return read_bytes(self.path, _MAX_BYTES + 1) != self._data

    def save(self, game: SavedGame) -> None:
        self.written = False
        try:
            if self.path is None:
                self.path = _fresh_path(game.table)
                self._lock = _acquired(self.path)
            if self.changed_by_another():
                raise InvalidError("save-changed", path=str(self.path))
            self._write(self.path, game)
        except PodarkiError as error:
            raise NotSavedError(error.reason.code, **error.reason.fields) from None

    def move(self, path: Path, game: SavedGame) -> None:
        """Save the game under this name from now on."""
        if self.path is not None and path.resolve() == self.path.resolve():
            self.save(game)
            return
        if path.is_file():
            raise InvalidError("save-exists", path=str(path))
        lock = _acquired(path)
        self._write(path, game)
        self._release()
        self.path, self._lock = path, lock

    def _write(self, path: Path, game: SavedGame) -> None:
        data = game.as_text().encode(errors="replace")
        write_file(path, data, with_game=True)
        self._data, self.written = data, True

    def _release(self) -> None:
        if self._lock is not None:
            self._lock.release()


class DraftFile(GameFile):
    """For a game that is not to be kept, or not yet."""

    def save(self, game: SavedGame) -> None:
        pass


def delete_game(path: Path) -> None:
    """Only a saved game is deleted, and only if nobody is playing it."""
    read_bytes(path, 1)
    if not is_saved_game(path):
        raise InvalidError("not-a-saved-game", path=str(path))
    with explaining("cannot-write", path), GameFile(path).held():
        path.unlink()


def _fresh_path(table: str) -> Path:
    """Claim a name, so that two games begun together do not share one."""
    folder, stem = games_folder(), f"{table.replace(' ', '-')}-{time.strftime('%Y%m%d-%H%M%S')}"
    path, copies = folder / f"{stem}.txt", count(2)
    with explaining("cannot-write", folder):
        folder.mkdir(parents=True, exist_ok=True)
        while True:
            with suppress(FileExistsError):
                path.touch(exist_ok=False)
                return path
            path = path.with_stem(f"{stem}-{next(copies)}")


def _acquired(path: Path, lock: BaseFileLock | None = None) -> BaseFileLock | None:
    """The file's lock, made if none is given; None if there can be none.

    It lies in the cache, so the user's folder gets no litter.
    """
    try:
        if lock is None:
            name = hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:20]
            lock = FileLock(cache_root() / "locks" / name, thread_local=False)
        lock.acquire(_PATIENCE_SECONDS)
    except Timeout:
        raise InUseError("save-in-use", path=str(path)) from None
    except OSError:
        return None  # `save` still sees another's writing.
    return lock
