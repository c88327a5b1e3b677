"""The page, its scripts and its styles. The scripts mark their words with `_("…")`."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

from podarki.analysis.games import part_of
from podarki.cli.formats import rank_labels
from podarki.cli.language import _
from podarki.cli.pages.replay import page_environment
from podarki.cli.table.past_games import tables_of
from podarki.solvers.games import GAMES

MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}

_CLI = Path(__file__).parents[1]
_MESSAGE = re.compile(r'\b_\(("(?:[^"\\]|\\.)*")')


def _classic_files() -> list[str]:
    """What the replay pages inline. They are not modules, and their names are global."""
    of_games = (f"{game}/{name}" for game in GAMES for name in tables_of(game).shared_files)
    return ["pages/cards.js", "pages/cards.css", *of_games]


@cache
def static_files() -> dict[str, str]:
    """Every file that is served, by its name under `/static/`."""
    own = (
        f"{folder}/{path.name}"
        for folder, pattern in (("server", "*"), *((game, "table*") for game in GAMES))
        for path in sorted((_CLI / folder / "templates").glob(pattern))
        if path.suffix in MEDIA_TYPES
    )
    return {
        name: (_CLI / name.replace("/", "/templates/")).read_text("utf-8")
        for name in (*_classic_files(), *own)
    }


def _game(game: str) -> dict[str, Any]:
    tables = [
        {
            "key": page.key,
            "title": _(page.title),
            "purpose": _(page.purpose),
            "form": [field._asdict() for field in page.form()],
        }
        for page in tables_of(game).pages
    ]
    return {"key": game, "title": _(part_of("cli", game).TITLE), "tables": tables}


def index_page() -> str:
    files = static_files()
    messages = {json.loads(quoted) for text in files.values() for quoted in _MESSAGE.findall(text)}
    given = {
        "games": list(map(_game, GAMES)),
        "words": {message: _(message) for message in sorted(messages)},
        "rankLabels": rank_labels(),
        "jokerLabel": _("JOKER"),
    }
    return (
        page_environment()
        .get_template("server/templates/index.html")
        .render(
            given=given,
            styles=[name for name in files if name.endswith(".css")],
            scripts=[name for name in _classic_files() if name.endswith(".js")],
            markup="".join(tables_of(game).markup for game in GAMES),
        )
    )
