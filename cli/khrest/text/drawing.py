"""The table and lists of moves, in the terminal."""

import textwrap
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import zip_longest

from podarki.cli.formats import card_text, cards_text
from podarki.cli.khrest.text.places import move_text, place_label, place_name, spells_places
from podarki.cli.language import _, as_shown, can_show, current_page, pgettext
from podarki.cli.render.terminal import say, say_wrapped
from podarki.solvers.cards import Card
from podarki.solvers.khrest.notation.positions import position_text
from podarki.solvers.khrest.rules import (
    CENTRE,
    EAST,
    NORTH,
    SOUTH,
    WEST,
    Move,
    MutablePosition,
    Position,
)

_BOX = 26  # Three boxes fit a terminal of 80 columns.
# Often enough to find one's place again after a slip, without drowning the moves.
_MOVES_BETWEEN_TABLES = 60
_MOST_TABLES = 30


def table_text(position: Position) -> str:
    """The cross. Each pile reads from its bottom card to its top one."""
    if current_page.get() is not None:  # A phone is too narrow for the frames.
        piles = ((place_name(at), pile) for at, pile in enumerate(position.piles) if pile)
        return "\n".join(f"{name}: {cards_text(pile)}" for name, pile in piles)
    blank: list[str] = []
    boxes = [
        _box(position, place) if place < position.rules.sides or place == CENTRE else blank
        for place in range(CENTRE + 1)
    ]
    rows = ((blank, boxes[NORTH]), (boxes[WEST], boxes[CENTRE], boxes[EAST]), (blank, boxes[SOUTH]))
    return "\n".join(
        "".join(parts).rstrip() for row in rows for parts in zip_longest(*row, fillvalue=" " * _BOX)
    )


def _box(position: Position, place: int) -> list[str]:
    frame = list("┌┐└┘─│" if can_show("┌") else "++++-|")
    top_left, top_right, bottom_left, bottom_right, across, down = frame
    heading = as_shown(f"{across} {place_label(place)} {_note(position, place)}").rstrip() + " "
    lines = textwrap.wrap(cards_text(position.piles[place]), _BOX - 4) or [""]
    return [
        top_left + heading.ljust(_BOX - 2, across) + top_right,
        *(f"{down} {line:{_BOX - 4}} {down}" for line in lines),
        bottom_left + across * (_BOX - 2) + bottom_right,
    ]


def _note(position: Position, place: int) -> str:
    """The suit that a side must end with, or how many cards are face down."""
    if place == CENTRE:
        return _("(stock {n})").format(n=len(position.stock)) if position.stock else ""
    suits = (_("hearts"), _("diamonds"), _("clubs"), _("spades"))
    return f"({suits[place]})"


def seen_text(position: Position) -> str:
    """The position as the player sees it, in a form that can be typed back."""
    if not spells_places():
        return position_text(position, hide_stock=True)
    places = (*range(position.rules.sides), CENTRE)
    lines = [f"{place_label(at)}: {cards_text(position.piles[at]) or '-'}" for at in places]
    return "\n".join([*lines, pgettext("khrest", "stock") + (": ?" if position.stock else ": -")])


def say_legend() -> None:
    if not spells_places():
        say_wrapped(_("A move is a card and where it goes: N, E, S, W, or C for the centre."))
    say_wrapped(_("Each pile is drawn from its bottom card to its top one."))


def say_moves(position: Position, moves: Sequence[Move]) -> None:
    """Rows of moves beside the card that is turned before them, with the table now and then.

    `read_moves` knows the rows by their `NUMBER |`, and the table by its frame.
    """
    table = MutablePosition(position)
    fresh = not any(position.piles[:CENTRE]) and len(position.piles[CENTRE]) == 1
    between = max(_MOVES_BETWEEN_TABLES, len(moves) // _MOST_TABLES)
    header = pgettext("khrest", "Turned").ljust(8) + pgettext("khrest", "Move").rjust(6)
    if not fresh or not moves:
        say(table_text(position))
    cell_width, per_row = (11, 5) if spells_places() else (6, 10)
    cell = cache(lambda move: move_text(move).ljust(cell_width))
    turned = position.piles[CENTRE][0] if fresh else None
    made, drawn_at, lines = 0, 0, [header]
    for row, turns in _rows(table, moves, per_row):
        margin = "" if turned is None else card_text(turned)
        lines.append(f"{margin:>4}{made + 1:10} | {''.join(map(cell, row))}".rstrip())
        made, turned = made + len(row), turns
        left = len(moves) - made
        if not left or (made - drawn_at >= between and 2 * left >= between):
            say("\n".join([*lines, "", table_text(table.position())]))
            drawn_at, lines = made, ["", header]


def _rows(
    table: MutablePosition, moves: Sequence[Move], per_row: int
) -> Iterator[tuple[list[Move], Card | None]]:
    """Play the moves a row at a time. A row ends early at a move that turns a card."""
    row: list[Move] = []
    for number, move in enumerate(moves, 1):
        row.append(move)
        turned = table.play(move)
        if turned is not None or len(row) == per_row or number == len(moves):
            yield row, turned
            row = []
