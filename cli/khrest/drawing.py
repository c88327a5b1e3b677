"""The places, the table, and moves as a hand makes them, in words that can be typed back."""

import textwrap
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import zip_longest
from typing import Any, NamedTuple

from podarki.cli.document import Board, Document, Notation, Prose
from podarki.cli.formats import card_text, cards_text, shows_suit_signs
from podarki.cli.language import _, as_shown, can_show, current_language, pgettext
from podarki.solvers.cards import Card, card_name, card_names
from podarki.solvers.khrest.notation import position_text
from podarki.solvers.khrest.rules import (
    CENTRE,
    EAST,
    NORTH,
    PLACE_NAMES,
    SOUTH,
    WEST,
    Move,
    MutablePosition,
    Place,
    Position,
)

_BOX = 26  # Three boxes fit a terminal of 80 columns.
# Often enough to find one's place again after a slip, without drowning the moves.
_MOVES_BETWEEN_TABLES = 60
_MOST_TABLES = 30


def place_name(place: int | str) -> str:
    """`north`, from a place or its letter."""
    names = (_("north"), _("east"), _("south"), _("west"), _("centre"))
    return names[PLACE_NAMES.index(place) if isinstance(place, str) else place]


def spells_places() -> bool:
    """Russian has no letter for the north that is not also the centre's, so it uses words."""
    return current_language() == "ru" and shows_suit_signs()


def place_label(place: int) -> str:
    """A place as it stands in a move."""
    return place_name(place) if spells_places() else PLACE_NAMES[place]


def move_text(move: Move) -> str:
    return f"{card_text(move.card)}-{place_label(move.to)}"


def present_table(position: Position) -> Board:
    return Board(_cross(position), face_up_state(position))


def face_up_state(position: Position) -> dict[str, Any]:
    """For the page's scripts."""
    return {"piles": [card_names(pile) for pile in position.piles], "stock": len(position.stock)}


def _cross(position: Position) -> str:
    """Each pile reads from its bottom card to its top one."""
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


def legend() -> Prose:
    moves = _("A move is a card and where it goes: N, E, S, W, or C for the centre.") + "\n"
    piles = _("Each pile is drawn from its bottom card to its top one.")
    return Prose(piles if spells_places() else moves + piles)


def _cells() -> tuple[int, int]:
    """The width of a move in a row, and the moves in a full row."""
    return (11, 5) if spells_places() else (6, 10)


def numbered_moves(moves: Sequence[Move], first: int) -> Document:
    """Rows as `solve` prints them, which can be typed back."""
    (width, per_row), lines = _cells(), []
    for at in range(0, len(moves), per_row):
        cells = (move_text(move).ljust(width) for move in moves[at : at + per_row])
        lines.append(f"{first + at:6} | {''.join(cells)}".rstrip())
    return [Notation("\n".join(lines))] if lines else []


def present_moves(position: Position, moves: Sequence[Move]) -> Document:
    """Rows of moves beside the card that is turned before them, with the table now and then.

    `read_moves` knows the rows by their `NUMBER |`, and the table by its frame.
    """
    table = MutablePosition(position)
    fresh = not any(position.piles[:CENTRE]) and len(position.piles[CENTRE]) == 1
    between = max(_MOVES_BETWEEN_TABLES, len(moves) // _MOST_TABLES)
    header = pgettext("khrest", "Turned").ljust(8) + pgettext("khrest", "Move").rjust(6)
    document: Document = [] if fresh and moves else [present_table(position)]
    cell_width, per_row = _cells()
    cell = cache(lambda move: move_text(move).ljust(cell_width))
    turned = position.piles[CENTRE][0] if fresh else None
    made, drawn_at, lines = 0, 0, [header]
    for row, turns in _rows(table, moves, per_row):
        margin = "" if turned is None else card_text(turned)
        lines.append(f"{margin:>4}{made + 1:10} | {''.join(map(cell, row))}".rstrip())
        made, turned = made + len(row), turns
        left = len(moves) - made
        if not left or (made - drawn_at >= between and 2 * left >= between):
            document += [Notation("\n".join([*lines, ""])), present_table(table.position())]
            drawn_at, lines = made, ["", header]
    return document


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


class Gesture(NamedTuple):
    """One reach of the hand: a move, or the two that carry a card from side to side."""

    card: Card
    source: Place
    to: Place
    before: int
    """How many of the walk's moves come before it."""

    def __str__(self) -> str:
        return f"{card_text(self.card)}: {place_name(self.source)} → {place_name(self.to)}"


@dataclass(frozen=True)
class Walk:
    start: Position
    moves: Sequence[Move]
    first: int
    """The number of its first move in the game."""

    @property
    def last(self) -> int:
        return self.first + len(self.moves) - 1

    @cached_property
    def gestures(self) -> list[Gesture]:
        table = MutablePosition(self.start)
        gestures: list[Gesture] = []
        for before, move in enumerate(self.moves):
            source = table.place_of(move.card)
            assert source is not None
            table.play(move)
            last = gestures[-1] if gestures else None
            if last and (last.card, last.to) == (move.card, CENTRE) and last.source != move.to:
                gestures[-1] = last._replace(to=move.to)
            else:
                gestures.append(Gesture(move.card, source, move.to, before))
        return gestures

    def position_after(self, count: int) -> Position:
        return self.start.play(*self.moves[:count])

    def gesture_at(self, number: int) -> int:
        """The one that holds the move with this number; the first, for an earlier move."""
        after = bisect_right(self.gestures, number - self.first, key=lambda each: each.before)
        return max(0, after - 1)

    def state(self, turns_cards: bool = False) -> dict[str, Any]:
        """For the page. Only a solution, whose player gave the cards, tells those that it turns."""
        gestures = [
            [card_name(card), source, to, self.first + before]
            for card, source, to, before in self.gestures
        ]
        turned = card_names(self.start.stock) if turns_cards else []
        walk = {"turned": turned, "gestures": gestures, "last": self.last}
        return {**face_up_state(self.start), **walk}
