"""The file of an interactive game: its settings, then its events, one a line.

    podarki-game 1
    table: khrest play
    settings: {"deal": "JD 9H ..."}
    > JD-N
    + 9H-E

`>` opens a step, which is what `undo` takes back; `+` is a further event of the same step.
Events before the first `>` happened before anyone typed.
"""

import json
import os
import time
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from podarki.cli.framework.files import read_file
from podarki.solvers.records import InvalidError
from podarki.solvers.typed_text import as_json

FORMAT = 1
_MAGIC = "podarki-game"
_MAX_BYTES = 20_000_000  # Two million events; no game played by hand comes near.


@dataclass
class SavedGame:
    table: str
    settings: dict[str, Any]
    steps: list[list[str]] = field(default_factory=lambda: [[]])
    """The first step is what happened before anyone typed, and cannot be undone."""

    def as_text(self) -> str:
        settings = json.dumps(self.settings, ensure_ascii=False)
        lines = [f"{_MAGIC} {FORMAT}", f"table: {self.table}", f"settings: {settings}"]
        for number, step in enumerate(self.steps):
            lines += [
                f"{'>' if number and not at else '+'} {event}" for at, event in enumerate(step)
            ]
        return "\n".join(lines) + "\n"


def load(path: Path, table: str) -> tuple[SavedGame, list[int]]:
    """The game, and the line of its settings and of each event."""
    lines = [
        (number, line.strip())
        for number, line in enumerate(read_file(path, _MAX_BYTES).split("\n"), 1)
        if line.strip() and not line.lstrip().startswith("#")
    ]
    magic, _space, version = lines[0][1].partition(" ") if lines else ("", "", "")
    if magic != _MAGIC or len(lines) < 3:
        raise InvalidError("not-a-saved-game", path=str(path))
    if version != str(FORMAT):
        raise InvalidError("save-too-new", path=str(path), version=version)
    saved_table = lines[1][1].removeprefix("table:").strip()
    if saved_table != table:
        raise InvalidError("save-of-other-table", path=str(path), table=saved_table)
    settings = as_json(lines[2][1].removeprefix("settings:"))
    if not isinstance(settings, dict):
        raise damaged(path, *lines[2])
    game = SavedGame(table, settings)
    for number, line in lines[3:]:
        if line[0] not in ">+":
            raise damaged(path, number, line)
        if line[0] == ">":
            game.steps.append([])
        game.steps[-1].append(line[1:].strip())
    return game, [number for number, _line in lines[2:]]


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


def latest_path(table: str) -> Path:
    paths = games_folder().glob(f"{table.replace(' ', '-')}-*.txt")
    written = [(path.stat().st_mtime_ns, path) for path in paths if path.stat().st_size]
    if not written:
        raise InvalidError("no-saved-game", table=table)
    return max(written)[1]
