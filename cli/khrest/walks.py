"""A run of moves as a hand makes them, to be followed a few at a time."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from podarki.cli.formats import card_text
from podarki.cli.khrest.drawing import face_up_state, place_name
from podarki.solvers.cards import Card, card_name, card_names
from podarki.solvers.khrest.rules import CENTRE, Move, MutablePosition, Place, Position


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
        return max(
            0, bisect_right([each.before for each in self.gestures], number - self.first) - 1
        )

    def state(self, turns_cards: bool = False) -> dict[str, Any]:
        """For the page. Only a solution, whose player gave the cards, tells those that it turns."""
        gestures = [
            [card_name(card), source, to, self.first + before]
            for card, source, to, before in self.gestures
        ]
        turned = card_names(self.start.stock) if turns_cards else []
        walk = {"turned": turned, "gestures": gestures, "last": self.last}
        return {**face_up_state(self.start), **walk}
