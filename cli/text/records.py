"""Puts records into words.

Each area has a table `WORDS`, in `cli/<game>/wording.py` or `cli/<area>_wording.py`, which is found
by its file name. An entry is a template for `formats.fill`, or a function of the record's fields:

    WORDS: Wording = {
        "card-does-not-fit": N_("{card:card} does not fit on {onto:card}."),
        "searching": lambda f: fill(ngettext("{n} position", "{n} positions", f["n"]), **f),
    }

Two games may use one code: the table of the group whose command is running is asked first.
A test fails on any code raised in the source that has no words.
"""

from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from typing import Any

from podarki.cli.text.formats import fill
from podarki.cli.text.language import _
from podarki.solvers.records import Record

Fields = Mapping[str, Any]
Wording = dict[str, str | Callable[[Fields], str]]

_preferred_area = "shared"


def prefer_area(area: str) -> None:
    global _preferred_area
    _preferred_area = area


def table_modules() -> dict[str, str]:
    """Each area, and the module that holds its table."""
    return {
        "claims": "podarki.cli.results.wording",
        "runs": "podarki.cli.runs.wording",
        "shared": "podarki.cli.text.shared_wording",
        **{game: f"podarki.cli.{game}.text.wording" for game in ("chess", "khrendiki", "khrest")},
    }


def _tables(first: str) -> Iterator[Wording]:
    modules = table_modules()
    for area in sorted(modules, key=lambda area: (area != first, area != "shared")):
        yield import_module(modules[area]).WORDS


def words(reason: Record, area: str | None = None) -> str:
    """The record as text. One that no table knows is shown as its code and fields."""
    for table in _tables(area or _preferred_area):
        if entry := table.get(reason.code):
            return entry(reason.fields) if callable(entry) else fill(_(entry), **reason.fields)
    return " ".join([reason.code, *(f"{name}={value}" for name, value in reason.fields.items())])
