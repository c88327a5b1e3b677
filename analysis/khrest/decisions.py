"""A row for each move of a game of Khrest."""

from collections.abc import Iterator

from podarki.analysis.experiment import Column, Json
from podarki.solvers.cards import card_named
from podarki.solvers.khrest import Position, Rules, position_text, read_moves

COLUMNS: dict[str, Column] = {}


def decisions(row: Json) -> Iterator[Json]:
    position = Position.of([*map(card_named, row["deal"])], rules=Rules.from_json(row["rules"]))
    is_blind = row["kind"] == "khrest.blind"
    for move in read_moves(" ".join(row["moves"])) if row["moves"] else ():
        yield {
            "seat": 0,
            "player": row["player"] if is_blind else "solver",
            "position": position_text(position, hide_stock=is_blind).replace("\n", "; "),
            "choices": len(position.legal_moves()),
            "action": str(move),
            "result": None if row["verdict"] == "unknown" else float(row["length"] is not None),
        }
        position = position.play(move)
