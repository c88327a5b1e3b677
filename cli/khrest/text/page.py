"""The replay page of a game of Khrest."""

from collections.abc import Sequence
from pathlib import Path

from podarki.cli.formats import card_face
from podarki.cli.khrest.text.places import place_name
from podarki.cli.language import _
from podarki.cli.pages.replay import write_replay
from podarki.solvers.cards import card_names
from podarki.solvers.khrest.rules import CENTRE, STANDARD, Move, MutablePosition, Position


def write_page(
    path: Path, position: Position, moves: Sequence[Move], outcome: str, deal: int | None = None
) -> None:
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
    standard = STANDARD.as_json().items()
    changed = [
        f"{rule[0]}={rule[1]}" for rule in position.rules.as_json().items() if rule not in standard
    ]
    write_replay(
        path,
        "khrest",
        title=_("Khrest") if deal is None else _("Khrest, deal {n}").format(n=deal),
        subtitle=" · ".join([outcome, *changed]),
        captions=captions,
        data={
            "piles": [card_names(pile) for pile in position.piles],
            "stock": len(position.stock),
            "turned": card_names(turned_cards),
            "routes": "".join(routes),
        },
        places={place: place_name(place) for place in (*range(position.rules.sides), CENTRE)},
    )
