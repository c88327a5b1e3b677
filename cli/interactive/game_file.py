"""The file that a game is being saved in. Only one sitting at a time may write it."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from podarki.cli.framework.files import cause_of, write_file
from podarki.cli.interactive import saved_game
from podarki.cli.interactive.saved_game import SavedGame
from podarki.solvers.kernels.folders import cache_root
from podarki.solvers.records import InvalidError, PodarkiError, Record

if TYPE_CHECKING:
    from filelock import BaseFileLock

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
        self._text = saved_game.read_text(self.path)
        return self._text

    def changed_by_another(self) -> bool:
        if self.path is None or self._text is None or not self.path.is_file():
            return False
        return saved_game.read_text(self.path) != self._text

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
        write_file(path, text)
        self._text, self.written, self.fault = text, True, None

    def _fresh_path(self, table: str) -> Path:
        try:
            path = saved_game.fresh_path(table)
        except OSError as error:
            folder = str(saved_game.games_folder())
            raise InvalidError("cannot-write", path=folder, cause=cause_of(error)) from None
        self._lock = _lock(path)
        return path

    def _release(self) -> None:
        if self._lock is not None:
            self._lock.release()
            self._lock = None
