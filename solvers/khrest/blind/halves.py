"""Split positions as blind play needs them; `split` has the words.

floor   with wild aces, an ace under a higher card: it takes any card, as an empty side does
run     the cards of a pile above its last floor, which lie in falling order
stray   a card on a side outside its half

With wild aces the piles of a split position need not be in order. The runs are a Tower of Hanoi,
and gathering them on one side frees the other side's floor.
"""

from dataclasses import replace

import numpy as np

from podarki.solvers.cards import KING, rank_of
from podarki.solvers.kernels.bits import leading_zeros
from podarki.solvers.kernels.jit import inline
from podarki.solvers.khrest.board import MOST_CARDS, Board
from podarki.solvers.khrest.rules import CENTRE, Pile, Plan, Position, follow
from podarki.solvers.khrest.split import (
    ALL_HALVES,
    Halves,
    PlainPlayer,
    place_plainly,
    sides_by_suit,
)

SIDES = np.array([sides_by_suit(halves) for halves in ALL_HALVES])
"""By the way to split and the suit: its two sides."""
ALLOWED = (1 << SIDES).sum(axis=2)
"""The same, as a bit for each side."""
WAYS = len(ALL_HALVES)

_SUIT_OF_CARD = np.arange(MOST_CARDS) % 4
_STRAYS = (1 << np.arange(MOST_CARDS)) @ (~ALLOWED[:, _SUIT_OF_CARD, None] >> np.arange(4) & 1)
"""By the way to split and the side: a bit for each card that would be a stray there."""

Sides = tuple[int, int, int, int]
"""For each side, a bit for each of its cards."""


@inline
def run_start(board: Board, side: int) -> int:
    level: int = max(board.height[side] - 1, 0)
    while level and rank_of(board.pile[side, level - 1]) >= rank_of(board.pile[side, level]):
        level -= 1
    return level


@inline
def _cards_on(board: Board, side: int) -> int:
    cards = 0
    for level in range(board.height[side]):
        cards |= 1 << board.pile[side, level]
    return cards


@inline
def cards_by_side(board: Board) -> Sides:
    return _cards_on(board, 0), _cards_on(board, 1), _cards_on(board, 2), _cards_on(board, 3)


@inline
def strays_of(sides: Sides, way: int) -> int:
    """A bit for each card."""
    strays = 0
    for side in range(4):
        strays |= sides[side] & _STRAYS[way, side]
    return strays


@inline
def nearest_way(sides: Sides) -> int:
    """The first way to split whose highest strays are the lowest."""
    nearest = 0
    for way in range(1, WAYS):
        if strays_of(sides, way) < strays_of(sides, nearest):
            nearest = way
    return nearest


@inline
def stray_ranks(strays: int) -> int:
    """How many ranks reach up to the highest stray: 0 in a split position."""
    return rank_of(63 - leading_zeros(strays)) + 1


def _run(pile: Pile) -> Pile:
    floors = (at for at in range(1, len(pile)) if rank_of(pile[at - 1]) < rank_of(pile[at]))
    return pile[max(floors, default=0) :]


def _runs_alone(position: Position) -> Position:
    return replace(position, piles=tuple(map(_run, position.piles)))


def plain_turn(position: Position, halves: Halves) -> Plan:
    """Takes the turned card off a split position, and leaves it split. It cannot fail."""
    return place_plainly(_runs_alone(position), halves)


def free_floors(position: Position, halves: Halves) -> Plan:
    """Puts every pile of a split position with no stock in falling order."""
    plan = plain_turn(position, halves) if position.piles[CENTRE] else b""
    position = follow(position, plan)
    for half in halves:
        for side, other in (half.sides, half.sides[::-1]):
            while _run(position.piles[side]) != position.piles[side]:
                player = PlainPlayer(_runs_alone(position))
                player.gather(KING, side, other)
                plan, position = plan + player.steps, follow(position, bytes(player.steps))
    return plan
