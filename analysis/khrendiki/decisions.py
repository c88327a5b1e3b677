"""A row for each action of a deal or a match."""

from collections.abc import Iterator

from podarki.analysis.experiment import Column, Json
from podarki.analysis.khrendiki.rows import deals_of
from podarki.solvers.khrendiki import position_text

COLUMNS: dict[str, Column] = {"deal": int, "points": int, "gain": int}


def decisions(row: Json) -> Iterator[Json]:
    winners = row["winners"] or range(len(row["players"]))
    for number, deal in enumerate(deals_of(row, ())):
        for before, action, after in deal.steps():
            seat = before.seat
            yield {
                "seat": seat,
                "player": row["players"][seat],
                "position": position_text(before.position()).replace("\n", "; "),
                "choices": len(before.legal_actions()),
                "action": str(action),
                "result": (seat in winners) / len(winners),
                "deal": number,
                "points": before.scores[seat],
                "gain": after.scores[seat] - before.scores[seat],
            }
