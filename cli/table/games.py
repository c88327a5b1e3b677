"""`podarki games`, and the list of saved games that the server shows too."""

import hashlib
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import click

from podarki.analysis.installation import product_version
from podarki.cli.commands import Group, Reply, command
from podarki.cli.document import Document, Prose, Table
from podarki.cli.files import is_saved_game
from podarki.cli.formats import fill
from podarki.cli.language import N_, _, current_language, reader_has_browser
from podarki.cli.options import option
from podarki.cli.table.face import face_of, table_of
from podarki.cli.table.saves import GameFile, delete_game, games_folder, saved_paths
from podarki.solvers.kernels.cache import cache_root, read_entry, write_entry
from podarki.solvers.records import PodarkiError

COMMANDS = {
    "list": ("games", N_("List the saved games, the latest first.")),
    "stats": ("stats", N_("Show how well each person plays, and his trend.")),
    "delete": ("games", N_("Delete a saved game.")),
}
group = Group("games", "podarki games list", __package__, COMMANDS)


class Listed(NamedTuple):
    path: Path
    saved: datetime
    table: str
    face: str
    steps: int
    over: bool | None
    """None if it was not opened."""
    summary: str

    def as_json(self) -> dict[str, Any]:
        saved = self.saved.astimezone().isoformat(timespec="seconds")
        state = {"steps": self.steps, "over": self.over}
        return {"path": str(self.path), "table": self.table, "saved": saved, **state}


@command("podarki games list", name="list")
@option("-n most", N_("Only the latest N."), click.IntRange(1))
def list_games(most: int | None) -> Reply:
    games = listed(saved_paths()[:most])
    fields = {"folder": str(games_folder()), "games": [game.as_json() for game in games]}
    return Reply(_present(games), fields)


@command(
    "podarki games delete khrest-play-20260101-120000.txt",
    details=N_("FILE is a path, or a name as the list shows it."),
)
@click.argument("name", metavar="FILE")
def delete(name: str) -> Reply:
    listed_so = Path(name).name == name and not os.path.lexists(name)
    path = games_folder() / name if listed_so else Path(name)
    delete_game(path)
    return Reply([Prose(fill(_("Deleted: {path}"), path=path))], {"deleted": str(path)})


def _present(games: Sequence[Listed]) -> Document:
    if not games:
        return [Prose(_("No game has been saved yet."))]
    rows = [(f"{game.saved:%Y-%m-%d %H:%M}", game.path.name, game.summary) for game in games]
    again = f"podarki {games[0].table} --resume"
    opens = games[0].over is not None
    note = fill(_("To go on with the first: {command}"), command=again) if opens else ""
    return [Table(fill(_("In {path}:"), path=games_folder()), [], rows, note)]


def listed(paths: Sequence[Path]) -> list[Listed]:
    """Those that are saved games, even damaged. Only a file that has changed is played through."""
    reader = current_language(), reader_has_browser()
    key = repr([os.path.realpath(games_folder()), reader, product_version()])
    index = cache_root() / "lists" / hashlib.sha256(key.encode()).hexdigest()[:20]
    before = json.loads(read_entry(index) or "{}")
    known, games = dict(before), []
    for path in paths:
        with suppress(PodarkiError, OSError):
            status = path.stat()
            stamp = [status.st_mtime_ns, status.st_size, status.st_ino]
            if path.name not in known or known[path.name][0] != stamp:
                known[path.name] = stamp, _description(path)
            games.append(
                Listed(path, datetime.fromtimestamp(status.st_mtime), *known[path.name][1])
            )
    if known != before:
        write_entry(index, json.dumps(known).encode())
    return games


def _description(path: Path) -> tuple[str, str, int, bool | None, str]:
    try:
        face = face_of(game := GameFile(path).read())
    except PodarkiError:
        if not is_saved_game(path):
            raise
        return "", "", 0, None, _("The file is damaged, or of a newer version.")
    head = game.table, face.key, len(game.steps) - 1
    if game.names_code():
        return *head, None, _("With a player of your own.")
    try:
        table = table_of(game, seats=())
    except PodarkiError:
        return *head, None, _("The file is damaged.")
    return *head, table.has_ended(), table.summary()
