"""Puts records into words.

Each game, and each area of `_COMMON_AREAS`, has a table `WORDS`. An entry is a template for
`formats.fill`, or a function of the record's fields:

    WORDS: Wording = {
        "card-does-not-fit": N_("{card:card} does not fit on {onto:card}."),
        "searching": lambda f: fill(ngettext("{n} position", "{n} positions", f["n"]), **f),
    }

Two games may use one code: the table of the group whose command is running is asked first.
A test fails on any code raised in the source that has no words.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from podarki.analysis.games import Lazy
from podarki.cli.games import cli_of
from podarki.cli.text.formats import fill
from podarki.cli.text.language import _
from podarki.solvers.games import GAMES
from podarki.solvers.records import Record

Fields = Mapping[str, Any]
Wording = dict[str, str | Callable[[Fields], str]]

_COMMON_AREAS: dict[str, Lazy[Wording]] = {
    "shared": Lazy("podarki.cli.text.shared_wording:WORDS"),
    "files": Lazy("podarki.cli.text.file_wording:WORDS"),
    "tables": Lazy("podarki.cli.interactive.wording:WORDS"),
    **{f"{game} tables": Lazy(f"podarki.cli.{game}.interactive.wording:WORDS") for game in GAMES},
    "players": Lazy("podarki.cli.text.player_wording:WORDS"),
    "server": Lazy("podarki.cli.server.wording:WORDS"),
    "claims": Lazy("podarki.cli.results.wording:WORDS"),
    "runs": Lazy("podarki.cli.runs.wording:WORDS"),
    "comparisons": Lazy("podarki.cli.runs.comparison_wording:WORDS"),
}
_preferred_area = "shared"


def prefer_area(area: str) -> None:
    global _preferred_area
    _preferred_area = area


def _tables(first: str) -> Iterator[Wording]:
    tables = _COMMON_AREAS | {game: cli_of(game).words for game in sorted(GAMES)}
    return (tables[area].load() for area in sorted(tables, key=lambda area: area != first))


def words(reason: Record, area: str | None = None) -> str:
    """The record as text. One that no table knows is shown as its code and fields."""
    for table in _tables(area or _preferred_area):
        if entry := table.get(reason.code):
            return entry(reason.fields) if callable(entry) else fill(_(entry), **reason.fields)
    return " ".join([reason.code, *(f"{name}={value}" for name, value in reason.fields.items())])


def words_of_json(fields: Fields, area: str | None = None, **more: Any) -> str:
    """The words of a record that another one holds, or a file, as JSON."""
    details = {**fields, **more}
    return words(Record(details.pop("code"), details), area)
