"""A game of Khrest shown again: as a replay page, and from a row of a run."""

from collections.abc import Sequence
from operator import index
from pathlib import Path
from typing import Any

from podarki.cli.document import CutShort, Document, Prose
from podarki.cli.files import write_file
from podarki.cli.formats import card_face, fill
from podarki.cli.khrest.drawing import face_up_state, place_name, present_moves
from podarki.cli.language import _, ngettext
from podarki.cli.rules import changed_rules
from podarki.cli.table.replay import replay_page
from podarki.solvers.cards import card_named, card_names
from podarki.solvers.khrest import Rules, read_moves, verify
from podarki.solvers.khrest.rules import CENTRE, Move, MutablePosition, Position
from podarki.solvers.khrest.solver import LONGEST_LISTED
from podarki.solvers.records import IllegalError, InvalidError, misshapen_as


def game_page(
    position: Position,
    moves: Sequence[Move],
    outcome: str,
    deal: int | None = None,
    cut_short: CutShort | None = None,
) -> str:
    """The page holds only the cards that get turned, so it gives no unfinished game away."""
    table = MutablePosition(position)
    captions, routes, turned_cards = [_("The start")], [], []
    for move in moves:
        routes.append(f"{table.place_of(move.card)}{move.to}")
        caption = f"{card_face(move.card)} → {place_name(move.to)}"
        if (turned := table.play(move)) is not None:
            turned_cards.append(turned)
            caption = _("{move}; {card} is turned").format(move=caption, card=card_face(turned))
        captions.append(caption)
    if table.position().won:
        captions[-1] = _("{move}. Won!").format(move=captions[-1])
    return replay_page(
        "khrest",
        title=_("Khrest") if deal is None else _("Khrest, deal {n}").format(n=deal),
        subtitle=" · ".join([outcome, *changed_rules(position.rules)]),
        cut_short=cut_short,
        captions=captions,
        data={
            **face_up_state(position),
            "turned": card_names(turned_cards),
            "routes": "".join(routes),
        },
        places={place: place_name(place) for place in (*range(position.rules.sides), CENTRE)},
    )


def _outcome(verdict: str, length: int) -> str:
    if verdict in ("won", "solvable"):
        won = ngettext("Won in {n:number} move.", "Won in {n:number} moves.", length)
        return fill(won, n=index(length))
    return {
        "lost": _("The player lost this deal."),
        "unsolvable": _("This deal is unsolvable."),
        "unknown": _("This deal was left undecided."),
    }[verdict]


def present_row(row: dict[str, Any], html: Path | None) -> Document:
    with misshapen_as(InvalidError("export-row")):
        position = Position.of(
            tuple(map(card_named, row["deal"])), rules=Rules.from_json(row["rules"])
        )
        is_too_long = row["verdict"] == "solvable" and row["length"] > LONGEST_LISTED
        may_be_unlisted = is_too_long or row["verdict"] in ("unsolvable", "unknown")
        is_unlisted = may_be_unlisted and row["moves"] is None
        moves = [] if is_unlisted else read_moves(" ".join(row["moves"]))
        outcome = _outcome(row["verdict"], row["length"])
    checked = verify(position, moves)
    if checked.reason is not None:
        raise IllegalError("graph-illegal-move", move=checked.move, cause=checked.reason.as_json())
    if not is_unlisted and row["length"] != (len(moves) if checked.won else None):
        raise InvalidError("export-row")
    if html is not None:
        write_file(html, game_page(position, moves, outcome))
    return [*present_moves(position, moves), Prose(outcome)]
