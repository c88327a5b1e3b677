"""The saved games as a browser knows them: by an id, and never by a file's name."""

import hashlib
import os
import threading
from functools import lru_cache
from pathlib import Path
from typing import Any

from podarki.cli.language import current_language
from podarki.cli.server.open_game import OpenGame
from podarki.cli.table.page import View
from podarki.cli.table.past_games import Listed, listed, pages
from podarki.cli.table.saves import GameFile, saved_paths
from podarki.cli.table.sitting import Sitting
from podarki.solvers.records import InvalidError

_MOST_OPEN = 64
_LISTED_AT_ONCE = 20


def _id_of(path: Path) -> str:
    return hashlib.sha256(os.fsencode(path.name)).hexdigest()[:16]


@lru_cache(maxsize=1024)
def _listed(path: Path, _written: int, _language: str) -> Listed | None:
    return listed(path)


class Lobby:
    def __init__(self) -> None:
        self._open: dict[tuple[str, str], tuple[Path, OpenGame]] = {}
        self._lock = threading.Lock()

    def games(self, skip: int) -> View:
        paths, language = saved_paths(), current_language()
        chosen = paths[skip : skip + _LISTED_AT_ONCE]
        found = (_listed(path, path.stat().st_mtime_ns, language) for path in chosen)
        games = [
            {
                "id": _id_of(game.path),
                "table": game.page,
                "saved": game.saved,
                "over": game.over,
                "summary": game.summary,
            }
            for game in found
            if game is not None
        ]
        following = skip + _LISTED_AT_ONCE
        return {"games": games, "next": following if following < len(paths) else None}

    def begin(self, table: Any, given: Any) -> View:
        page = next((page for page in pages() if page.key == table), None)
        if page is None or not isinstance(given, dict):
            raise InvalidError("bad-request")
        answers = {field.name: field.answer(given.get(field.name)) for field in page.form()}
        file = GameFile()
        with file.held():
            Sitting.new(page.kind, page.settings(answers), file).save()
        if file.fault is not None:
            raise InvalidError(file.fault.code, **file.fault.fields)
        assert file.path is not None
        return {"id": _id_of(file.path)}

    def open(self, game_id: str) -> OpenGame:
        key = game_id, current_language()
        with self._lock:
            path, game = self._open.pop(key, (None, None))
            if path is None or game is None or not path.is_file():
                path = next((path for path in saved_paths() if _id_of(path) == game_id), None)
                if path is None:
                    raise InvalidError("no-such-saved-game")
                game = OpenGame(path, key[1])
            idle = [key for key, (_path, other) in self._open.items() if not other.unfinished()]
            for oldest in idle[: max(0, len(self._open) + 1 - _MOST_OPEN)]:
                del self._open[oldest]
            self._open[key] = path, game
        return game
