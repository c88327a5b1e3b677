"""The saved games of every table, for a list or a review."""

import re
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, cast

from podarki.analysis.games import part_of
from podarki.cli.files import is_saved_game
from podarki.cli.language import _
from podarki.cli.table import saves
from podarki.cli.table.page import Page, Tables
from podarki.cli.table.saves import GameFile, SavedGame
from podarki.cli.table.sitting import S, Sitting
from podarki.solvers.games import GAMES
from podarki.solvers.records import InvalidError, PodarkiError

_BUILT_IN_OR_PERSON = re.compile(r"[^:]*|[a-z]+:[0-9]+")


def tables_of(game: str) -> Tables:
    return cast(Tables, part_of("cli", game, "pages").TABLES)


@cache
def pages() -> list[Page[Any]]:
    return [page for game in GAMES for page in tables_of(game).pages]


def page_of(game: SavedGame, path: Path) -> Page[Any]:
    for page in pages():
        if page.kind.name == game.table and page.shows(game.settings):
            return page
    raise InvalidError("not-a-saved-game", path=str(path))


def names_code(game: SavedGame) -> bool:
    """Whether a player of one's own sits in it, so that opening it might run a program."""
    players = game.settings.get("players", [])
    return not isinstance(players, list) or not all(
        isinstance(name, str) and _BUILT_IN_OR_PERSON.fullmatch(name) for name in players
    )


def saved_session(kinds: Sequence[type[S]], argument: str | None) -> S | None:
    """The game that a review's argument names; without one, the latest of these tables.

    None if the argument is anything but a saved game. The file is only read.
    """
    if argument is not None and not is_saved_game(Path(argument)):
        return None
    names = [kind.name for kind in kinds]
    path = saves.latest_path(*names) if argument is None else Path(argument)
    text = saves.read_text(path)
    table = saves.parse(text, path)[0].table
    kind = next((kind for kind in kinds if kind.name == table), kinds[0])
    return Sitting.resumed(kind, path, text, GameFile()).session


class Listed(NamedTuple):
    path: Path
    table: str
    page: str
    saved: float
    steps: int
    over: bool | None
    """None if it was not opened."""
    summary: str

    @property
    def when(self) -> str:
        return f"{datetime.fromtimestamp(self.saved):%Y-%m-%d %H:%M}"

    def as_json(self) -> dict[str, Any]:
        saved = datetime.fromtimestamp(self.saved).astimezone().isoformat(timespec="seconds")
        state = {"steps": self.steps, "over": self.over}
        return {"path": str(self.path), "table": self.table, "saved": saved, **state}


def listed(path: Path) -> Listed | None:
    """None for a file that is no saved game. A damaged one is still listed."""
    try:
        saved, text = path.stat().st_mtime, saves.read_text(path)
        game, _lines = saves.parse(text, path)
        page = page_of(game, path)
    except (PodarkiError, OSError):
        return None
    head = path, game.table, page.key, saved, len(game.steps) - 1
    if names_code(game):
        return Listed(*head, None, _("With a player of your own."))
    try:
        session = Sitting.resumed(page.kind, path, text, GameFile()).session
    except PodarkiError:
        return Listed(*head, None, _("The file is damaged."))
    return Listed(*head, session.is_over(), session.summary())
