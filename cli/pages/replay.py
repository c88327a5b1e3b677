"""Goes once the games call `replay_page`."""

from pathlib import Path
from typing import Any

from podarki.cli.files import write_file
from podarki.cli.table.replay import replay_page


def write_replay(path: Path, game: str, **parts: Any) -> None:
    write_file(path, replay_page(game, **parts))
