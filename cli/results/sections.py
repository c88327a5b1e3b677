"""A section of the page of results, and what the games' sections share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from podarki.analysis.comparisons import difference
from podarki.analysis.results import Row
from podarki.cli import formats
from podarki.cli.document import Bars, Block, Table
from podarki.cli.formats import number
from podarki.cli.language import _


@dataclass(frozen=True)
class Section:
    title: str
    method: str
    """How the figures were measured. Any result that it states is filled in from the data."""
    exhibits: Sequence[Block]
    """Tables, and at most one plot."""


class ClaimWords(NamedTuple):
    quotation: str
    """The essay's own words, in every language."""
    statement: str
    method: str


def grouped(rows: Iterable[Row], key: str) -> dict[Any, list[Row]]:
    groups: dict[Any, list[Row]] = {}
    for row in rows:
        groups.setdefault(row[key], []).append(row)
    return groups


def ladder_section(ladders: Mapping[str, Sequence[Row]]) -> Section:
    """`ladders` are by their titles."""
    tables = [_ladder_table(title, rungs) for title, rungs in ladders.items()]
    bars = [
        (rung["player"] + f", {title}" * (len(ladders) > 1), rung["elo"])
        for title, rungs in ladders.items()
        for rung in reversed(rungs)
        if rung["elo"]
    ]
    lowest = next(iter(ladders.values()))[0]
    if f"against {lowest['opponent']}" in lowest:
        method = _(
            "Each player meets every other in duplicate play. The table gives his score against "
            "each one below him, over n games with each. The ratings are Bradley-Terry's, counted "
            "from 0 for random. They fit all the scores at once, so for one pair they are only a "
            "guide."
        )
    else:  # Data that was measured before the ladders were tournaments.
        method = _(
            "Each player meets the one below him, and the leads in Elo are added up from 0 for "
            "random. A rating foretells the score between neighbours; between others it is only a "
            "guide."
        )
    plot = Bars(_("A ladder of the players"), _("Elo rating"), bars, percent=False)
    return Section(plot.title, method, [plot, *tables])


def _ladder_table(title: str, rungs: Sequence[Row]) -> Table:
    opponents = [rung["opponent"] for rung in reversed(rungs)]

    def score(rung: Row, opponent: str) -> str:
        found = rung["score"] if opponent == rung["opponent"] else rung.get(f"against {opponent}")
        return formats.share(found) if found else ""

    rows = [
        [
            rung["player"],
            formats.amount(rung["elo"], sign=True),
            *(score(rung, opponent) for opponent in opponents),
            number(rung["games"]),
        ]
        for rung in reversed(rungs)
    ]
    against = [_("Against {player}").format(player=opponent) for opponent in opponents]
    lowest = [opponents[-1], "0", *[""] * (len(opponents) + 1)]
    return Table(title, [_("Player"), _("Elo rating"), *against, "n"], [*rows, lowest])


def changes_table(
    title: str, rows: Sequence[Row], columns: Mapping[str, str], amounts: Sequence[str]
) -> Table:
    """The first row's figures, and how far each other row's rule moves them.

    `columns` give each key its heading. The keys in `amounts` are numbers, and the rest shares.
    """
    usual, *others = rows

    def figure(key: str) -> str:
        return formats.amount(usual[key]) if key in amounts else formats.share(usual[key])

    def change(row: Row, key: str) -> str:
        if row[key] == usual[key]:  # The seed is the same, so the rule never came into play.
            return _("no change seen")
        moved = difference(row[key], usual[key])
        return formats.amount(moved, True) if key in amounts else formats.share_difference(moved)

    lines = [[f"`{row['rule']}`", *(change(row, key) for key in columns)] for row in others]
    first = [_("the usual rules"), *map(figure, columns)]
    return Table(title, [_("House rule"), *columns.values()], [first, *lines])


Sections = dict[str, Callable[[Sequence[Row]], Section]]
