"""Exported rows, read back into deals."""

from collections.abc import Iterable
from typing import Any

from podarki.analysis.designs.cells import cell_record
from podarki.analysis.experiment import Json
from podarki.analysis.exploration.single_games import row_at, rows_in
from podarki.solvers.cards import card_named
from podarki.solvers.khrendiki import Deal, Setup, read_action
from podarki.solvers.records import IllegalError, InvalidError, PodarkiError

_MOST_DEALS = 1000


def find_row(text: str, index: int | None) -> Json:
    """The row with this index, or else the first, of one JSON object or of one a line."""
    if (row := row_at(text, index)) is not None:
        return cell_record(row) | {"index": row.get("index", 0)}
    if any(rows_in(text)):
        raise InvalidError("khrendiki-no-such-row", index=index)
    raise InvalidError("khrendiki-row")


def deals_of(row: Json, rules: Iterable[str]) -> list[Deal]:
    """The deals of a row of either kind, played as far as it goes and checked against it.

    `rules` are added to the row's own, which an old export lacks.
    """
    parts = row.get("deals", [row])
    if not (
        isinstance(parts, list) and 0 < len(parts) <= _MOST_DEALS and all(map(_is_deal, parts))
    ):
        raise InvalidError("khrendiki-row")
    own = row["rules"] if isinstance(row.get("rules"), dict) else {}
    settings = [*(f"{name}={value}" for name, value in own.items()), *rules]
    setup = Setup.parse(len(parts[0]["scores"]), len(parts[0]["deck"]), settings)
    return [_played(part, number, setup) for number, part in enumerate(parts, 1)]


def players_of(row: Json) -> tuple[str, ...]:
    """Their names, if the row has them."""
    names = row.get("players")
    return tuple(map(str, names)) if isinstance(names, list) else ()


def _is_deal(row: Any) -> bool:
    def holds(key: str, kind: type) -> bool:
        return isinstance(row.get(key), list) and all(type(item) is kind for item in row[key])

    lists = (("deck", str), ("actions", str), ("scores", int))
    return (
        isinstance(row, dict)
        and type(row.get("first")) is int
        and all(holds(*pair) for pair in lists)
    )


def _played(row: Json, number: int, setup: Setup) -> Deal:
    deal = Deal(setup, [card_named(name) for name in row["deck"]], row["first"])
    for step, text in enumerate(row["actions"], 1):
        try:
            deal = deal.play(read_action(text))
        except PodarkiError as error:
            place = {"deal": number, "step": step, "action": text[:40]}
            raise type(error)(
                "khrendiki-row-action", **place, reason=error.reason.as_json()
            ) from None
    if not deal.over or list(deal.scores) != row["scores"]:
        raise IllegalError("khrendiki-row-result", deal=number)
    return deal
