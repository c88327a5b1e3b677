"""The file of an interactive game: its settings, then its events, one a line.

    podarki-game 1
    table: khrest play
    settings: {"deal": "JD 9H ..."}
    > JD-N
    + 9H-E

`>` opens a step, which is what `undo` takes back; `+` is a further event of the same step.
Events before the first `>` happened before anyone typed.
Steps that await `redo` follow as comments: `# undone > JD-N`.
"""

import hashlib
import json
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from podarki.cli.files import cause_of, read_file, write_file
from podarki.solvers.kernels.cache import cache_root
from podarki.solvers.records import InvalidError, PodarkiError, Record
from podarki.solvers.typed_text import as_json

if TYPE_CHECKING:
    from filelock import BaseFileLock

FORMAT = 1
_MAGIC = "podarki-game"
_UNDONE = "# undone "
_MAX_BYTES = 20_000_000  # Two million events; no game played by hand comes near.


@dataclass
class SavedGame:
    table: str
    settings: dict[str, Any]
    steps: list[list[str]] = field(default_factory=lambda: [[]])
    """The first step is what happened before anyone typed, and cannot be undone."""
    undone: list[list[str]] = field(default_factory=list)
    """The steps that `redo` would make, the next one first."""

    def as_text(self) -> str:
        # A line separator or a control character in a name must not break the line.
        settings = "".join(
            letter if letter.isprintable() else json.dumps(letter)[1:-1]
            for letter in json.dumps(self.settings, ensure_ascii=False)
        )
        lines = [f"{_MAGIC} {FORMAT}", f"table: {self.table}", f"settings: {settings}"]
        lines += [f"+ {event}" for event in self.steps[0]]
        lines += _step_lines(self.steps[1:])
        lines += [_UNDONE + line for line in _step_lines(self.undone)]
        return "\n".join(lines) + "\n"


def _step_lines(steps: Sequence[Sequence[str]]) -> list[str]:
    return [f"{'+' if at else '>'} {event}" for step in steps for at, event in enumerate(step)]


def read_text(path: Path) -> str:
    return read_file(path, _MAX_BYTES)


def parse(text: str, path: Path, table: str | None = None) -> tuple[SavedGame, list[int]]:
    """The game, and the line of its settings and of each event. It must be of `table`, if given."""
    lines = [
        (number, line.strip())
        for number, line in enumerate(text.split("\n"), 1)
        if line.strip() and not line.lstrip().startswith("#")
    ]
    magic, _space, version = lines[0][1].partition(" ") if lines else ("", "", "")
    if magic != _MAGIC or len(lines) < 3:
        raise InvalidError("not-a-saved-game", path=str(path))
    if version != str(FORMAT):
        raise InvalidError("save-too-new", path=str(path), version=version)
    saved_table = lines[1][1].removeprefix("table:").strip()
    if table not in (None, saved_table):
        raise InvalidError("save-of-other-table", path=str(path), table=saved_table)
    settings = as_json(lines[2][1].removeprefix("settings:"))
    if not isinstance(settings, dict):
        raise damaged(path, *lines[2])
    game = SavedGame(saved_table, _with_players(settings))
    for number, line in lines[3:]:
        if line[0] not in ">+":
            raise damaged(path, number, line)
        if line[0] == ">":
            game.steps.append([])
        game.steps[-1].append(line[1:].strip())
    for line in text.split("\n"):
        if line.startswith(_UNDONE + ">"):
            game.undone.append([])
        if line.startswith(_UNDONE) and game.undone:
            game.undone[-1].append(line[len(_UNDONE) + 1 :].strip())
    return game, [number for number, _line in lines[2:]]


def _with_players(settings: dict[str, Any]) -> dict[str, Any]:
    from podarki.analysis.storage.own_players import has_sources, with_untrusted_players

    return with_untrusted_players(settings) if has_sources(settings) else settings


def damaged(path: Path, line: int, text: str) -> InvalidError:
    return InvalidError("save-damaged", path=str(path), line=line, text=text[:60])


def games_folder() -> Path:
    from platformdirs import user_data_path

    return Path(os.environ.get("PODARKI_GAMES") or user_data_path("podarki") / "games")


def fresh_path(table: str) -> Path:
    """Claim a name in the games folder, so that two games begun together do not share one."""
    games_folder().mkdir(parents=True, exist_ok=True)
    stem = f"{table.replace(' ', '-')}-{time.strftime('%Y%m%d-%H%M%S')}"
    copies = count(2)
    path = games_folder() / f"{stem}.txt"
    while True:
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            path = path.with_stem(f"{stem}-{next(copies)}")
        else:
            return path


def saved_paths(tables: Sequence[str] = ("",)) -> list[Path]:
    """The games of these tables in the games folder, the latest first."""
    written = []
    for table in tables:
        for path in games_folder().glob(f"{table.replace(' ', '-')}*.txt"):
            with suppress(OSError):
                if path.is_file() and path.stat().st_size and not path.name.startswith("."):
                    written.append((path.stat().st_mtime_ns, path))
    return [path for _time, path in sorted(written, reverse=True)]


def latest_path(*tables: str) -> Path:
    if paths := saved_paths([f"{table} " for table in tables]):
        return paths[0]
    raise InvalidError("no-saved-game", table=", ".join(tables))


# The file that a game is being saved in. Only one sitting at a time may write it.

_PATIENCE_SECONDS = 0.3  # The server holds a game only while it plays a step.


def _lock(path: Path) -> "BaseFileLock | None":
    """The lock lies in the cache, so the user's folder gets no litter. None if it cannot."""
    from filelock import FileLock, Timeout

    name = hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:20]
    try:
        lock = FileLock(cache_root() / "locks" / name, thread_local=False)
        lock.acquire(_PATIENCE_SECONDS)
    except Timeout:
        raise InvalidError("save-in-use", path=str(path)) from None
    except OSError:
        return None  # `save` still sees another's writing.
    return lock


class GameFile:
    """Without a path, it takes a fresh one in the games folder when it is first saved."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        self.written = False
        self.fault: Record | None = None
        """Why the last save failed. The game goes on all the same."""
        self._text: str | None = None
        self._lock: BaseFileLock | None = None

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep other sittings out. It is refused if one of them has the file."""
        self._lock = _lock(self.path) if self.path else None
        try:
            yield
        finally:
            self._release()

    def read(self) -> str:
        assert self.path is not None
        self._text = read_text(self.path)
        return self._text

    def changed_by_another(self) -> bool:
        if self.path is None or self._text is None or not self.path.is_file():
            return False
        return read_text(self.path) != self._text

    def save(self, game: SavedGame) -> None:
        try:
            self.path = self.path or self._fresh_path(game.table)
            if self.changed_by_another():
                raise InvalidError("save-changed", path=str(self.path))
            self._write(self.path, game)
        except PodarkiError as error:
            self.written, self.fault = False, error.reason

    def move(self, path: Path, game: SavedGame) -> None:
        """Save the game under this name from now on."""
        if self.path is not None and path.resolve() == self.path.resolve():
            self.save(game)
            return
        if path.is_file():
            raise InvalidError("save-exists", path=str(path))
        lock = _lock(path)
        self._write(path, game)
        self._release()
        self.path, self._lock = path, lock

    def _write(self, path: Path, game: SavedGame) -> None:
        text = game.as_text()
        write_file(path, text, with_game=True)
        self._text, self.written, self.fault = text, True, None

    def _fresh_path(self, table: str) -> Path:
        try:
            path = fresh_path(table)
        except OSError as error:
            folder = str(games_folder())
            raise InvalidError("cannot-write", path=folder, cause=cause_of(error)) from None
        self._lock = _lock(path)
        return path

    def _release(self) -> None:
        if self._lock is not None:
            self._lock.release()
            self._lock = None
