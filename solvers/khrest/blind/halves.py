"""Split positions as blind play needs them; `split` has the words.

floor   with wild aces, an ace under a higher card: it takes any card, as an empty side does
run     the cards of a pile above its last floor, which lie in falling order
stray   a card on a side outside its half

With wild aces the piles of a split position need not be in order. The runs are a Tower of Hanoi,
and gathering them on one side frees the other side's floor.
"""

from dataclasses import replace

import numpy as np

from podarki.solvers.cards import KING, rank_of, suit_of
from podarki.solvers.kernels.jit import inline
from podarki.solvers.khrest.board import Board
from podarki.solvers.khrest.plans import Plan, follow
from podarki.solvers.khrest.rules import CENTRE, Pile, Position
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


@inline
def run_start(board: Board, side: int) -> int:
    level: int = max(board.height[side] - 1, 0)
    while level and rank_of(board.pile[side, level - 1]) >= rank_of(board.pile[side, level]):
        level -= 1
    return level


@inline
def ways_for(card: int, side: int) -> int:
    """A bit for each way to split in which the card is no stray on this side."""
    ways: int = _WAYS_FOR[suit_of(card), side]
    return ways


_WAYS_FOR = ((ALLOWED[:, :, None] >> np.arange(4) & 1).T << np.arange(WAYS)).sum(axis=2).T.copy()


def split_halves(position: Position) -> Halves | None:
    """Halves under which the position is split, if there are any."""
    if position.rules.sides < 4 or len(position.piles[CENTRE]) > 1:
        return None
    lying = {(suit_of(card), side) for side in range(4) for card in position.piles[side]}
    for halves, allowed in zip(ALL_HALVES, ALLOWED.tolist(), strict=True):
        if all(allowed[suit] >> side & 1 for suit, side in lying):
            return halves
    return None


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
