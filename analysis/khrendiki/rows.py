"""Exported rows, read back into deals."""

import operator
from collections.abc import Iterable

from podarki.analysis.experiment import Json
from podarki.analysis.exploration.single_games import reading_row
from podarki.solvers.cards import card_named
from podarki.solvers.khrendiki import Deal, Match, Setup, read_action
from podarki.solvers.records import IllegalError, InvalidError, PodarkiError

_MOST_DEALS = 1000


def deals_of(row: Json, rules: Iterable[str]) -> list[Deal]:
    """The deals of a row of either kind, played as far as it goes and checked against it.

    `rules` are added to the row's own, which an old export lacks.
    """
    with reading_row():
        parts = row.get("deals", [row])
        if len(parts) > _MOST_DEALS:
            raise InvalidError("export-row")
        settings = [*(f"{name}={value}" for name, value in row["rules"].items()), *rules]
        setup = Setup.parse(len(parts[0]["scores"]), len(parts[0]["deck"]), settings)
        deals = [_played(part, number, setup) for number, part in enumerate(parts, 1)]
    if "deals" in row:
        match = Match.at(setup)
        for deal in deals:
            match = match.after(deal.scores, deal.outright)
        if _contradicts(row, {"totals": list(match.totals), "winners": list(match.winners)}):
            raise IllegalError("khrendiki-row-match")
    return deals


def _contradicts(row: Json, found: Json) -> bool:
    results = ("scores", "totals", "winners", "outright")
    return any(row[key] != found[key] for key in results if key in row and key in found)


def players_of(row: Json) -> tuple[str, ...]:
    """Their names, if the row has them."""
    names = row.get("players")
    return tuple(map(str, names)) if isinstance(names, list) else ()


def _played(row: Json, number: int, setup: Setup) -> Deal:
    deal = Deal(setup, [card_named(name) for name in row["deck"]], operator.index(row["first"]))
    for step, text in enumerate(row["actions"], 1):
        try:
            deal = deal.play(read_action(text))
        except PodarkiError as error:
            place = {"deal": number, "step": step, "action": text[:40]}
            raise type(error)(
                "khrendiki-row-action", **place, reason=error.reason.as_json()
            ) from None
    if not deal.over or _contradicts(row, deal.as_json()):
        raise IllegalError("khrendiki-row-result", deal=number)
    return deal
