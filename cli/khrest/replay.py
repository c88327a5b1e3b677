"""A row of a run of Khrest, for `runs replay`."""

from pathlib import Path
from typing import Any

from podarki.analysis.exploration.single_games import reading_row
from podarki.cli.formats import fill
from podarki.cli.khrest.text.drawing import say_moves
from podarki.cli.khrest.text.page import write_page
from podarki.cli.language import _, ngettext
from podarki.cli.render.terminal import say
from podarki.solvers.cards import card_named
from podarki.solvers.khrest import Position, Rules, read_moves, verify
from podarki.solvers.records import IllegalError


def show_row(row: dict[str, Any], html: Path | None, as_text: bool) -> None:
    with reading_row():
        position = Position.of(
            tuple(map(card_named, row["deal"])), rules=Rules.from_json(row["rules"])
        )
        moves = read_moves(" ".join(row["moves"])) if row["moves"] else []
        unwon = {
            "lost": _("The player lost this deal."),
            "unsolvable": _("This deal is unsolvable."),
        }.get(row["verdict"], _("This deal was left undecided."))
    checked = verify(position, moves)
    if checked.reason is not None:
        raise IllegalError("graph-illegal-move", move=checked.move, cause=checked.reason.as_json())
    won = ngettext("Won in {n:number} move.", "Won in {n:number} moves.", len(moves))
    outcome = fill(won, n=len(moves)) if checked.won else unwon
    if html is not None:
        write_page(html, position, moves, outcome)
    if as_text:
        say_moves(position, moves)
        say(outcome)
