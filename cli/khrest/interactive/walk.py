"""A long run of moves, to be followed with real cards a few at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from podarki.cli.formats import card_text
from podarki.cli.khrest.text.places import place_name
from podarki.solvers.cards import Card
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
