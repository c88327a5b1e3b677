"""The beam's learned score of a position: lower is nearer to the win.

It is a network with one hidden layer. The rows that the position's facts pick are added lane by
lane, and the positive lanes are summed with alternating signs.
"""

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.cards import rank_of
from podarki.solvers.kernels import simd
from podarki.solvers.kernels.jit import inline, inner
from podarki.solvers.khrest.beam.wild.features import (
    CLEARING,
    DIG,
    DIGS,
    FOCUS,
    HOST,
    LANES,
    MEETS,
    MOST,
    NEEDED,
    NOTHING,
    ROOMS,
    SECOND,
)
from podarki.solvers.khrest.beam.wild.pile_pool import (
    CARD_ROWS,
    PILE_ROWS,
    Node,
    Pile,
    Piles,
    Pool,
    agreement,
    row,
)
from podarki.solvers.khrest.board import MOST_CARDS, NO_CARD, PLACES
from podarki.solvers.khrest.rules import CENTRE

_LANE_SIGNS = np.array([1, -1] * (LANES // 2), np.int32)

# Where each family starts among a node's rows. The last ones serve with a stock, or without.
_HIGH_ROOMS, _LOW_ROOMS, _MEETS, _NEEDED, _CLEARING, _DIG = 0, 1, 2, 6, 10, 14
_DIGS, _HOST, _SECOND = _DIG + FOCUS, _DIG, _DIG + 4
NODE_ROWS = _DIGS + FOCUS
MOST_ROWS = NODE_ROWS + PLACES * PILE_ROWS + MOST_CARDS * CARD_ROWS

Rows = NDArray[np.uint16]


@inline
def _in_order(a: int, b: int, c: int, d: int) -> tuple[int, int, int, int]:
    a, b, c, d = min(a, b), max(a, b), min(c, d), max(c, d)
    a, c, b, d = min(a, c), max(a, c), min(b, d), max(b, d)
    return a, min(b, c), max(b, c), d


@inline
def _whereabouts(
    sides: tuple[Pile, Pile, Pile, Pile], centre: Pile, home: Pile, card: int
) -> tuple[int, int]:
    """The card's cover, and where it lies: 0 at home, 1 elsewhere, 2 on the centre, 3 in stock."""
    central = centre.depth[card]
    depth = sides[0].depth[card] | sides[1].depth[card] | sides[2].depth[card]
    depth |= sides[3].depth[card] | central
    where = (home.depth[card] == 0) + (central > 0) + (central > centre.loose)
    return min(max(int(np.int64(depth)) - 1, 0), MOST), where


@inline
def _note_node(pool: Pool, piles: Piles, node: Node, rows: Rows) -> None:
    """The rows of the facts that involve more than one pile."""
    numbers = node.pile
    sides = (piles[numbers[0]], piles[numbers[1]], piles[numbers[2]], piles[numbers[3]])
    north, east, south, west = sides
    centre = piles[numbers[CENTRE]]
    lowest, low, high, highest = _in_order(north.top, east.top, south.top, west.top)
    rows[_HIGH_ROOMS] = row(ROOMS, rank_of(highest), rank_of(high), 0)
    rows[_LOW_ROOMS] = row(ROOMS, rank_of(low), rank_of(lowest), 1)
    for suit in range(4):
        home = piles[numbers[suit]]
        needed = home.needed
        cover, where = _whereabouts(sides, centre, home, needed)
        rows[_MEETS + suit] = row(
            MEETS, rank_of(home.top), rank_of(centre.top), agreement(home.top, centre.top)
        )
        rows[_NEEDED + suit] = row(NEEDED, rank_of(needed), cover, where)
        rows[_CLEARING + suit] = row(CLEARING, min(home.loose, MOST), cover, where)
        if not centre.stock:
            host = needed
            for side in sides:
                host = side.needed if side.depth[needed] else host
            lead = min(max(rank_of(needed) - rank_of(host), -4), 4) + 4
            rows[_HOST + suit] = row(HOST, lead, cover, host ^ needed == 1)
            second = needed - 4 if 4 <= needed < NO_CARD else NO_CARD
            cover, where = _whereabouts(sides, centre, home, second)
            rows[_SECOND + suit] = row(SECOND, rank_of(second), cover, where)
    if not centre.stock:
        rows[NODE_ROWS - 2] = rows[NODE_ROWS - 1] = NOTHING
        return
    for slot in range(FOCUS):
        card = pool.focus[centre.stock, slot]
        digs = _in_order(north.dig[card], east.dig[card], south.dig[card], west.dig[card])
        least, next_least = min(digs[0], MOST), min(digs[1], MOST)
        rows[_DIG + slot] = row(DIG, rank_of(card), least, slot)
        rows[_DIGS + slot] = row(DIGS, least, next_least, slot) if card != NO_CARD else NOTHING


@inline
def score_of(pool: Pool, piles: Piles, node: Node, rows: Rows) -> int:
    """`rows` is scratch space."""
    _note_node(pool, piles, node, rows)
    sums = simd.load(piles[node.pile[CENTRE]].sums, LANES)
    for side in range(4):
        sums = simd.add(sums, simd.load(piles[node.pile[side]].sums, LANES))
    for each in range(NODE_ROWS):
        sums = simd.add(sums, simd.load(pool.weights[rows[each]], LANES))
    positive = simd.widen(simd.maximum(sums, simd.broadcast(0, sums)))
    score: int = simd.total(simd.multiply(positive, simd.load(_LANE_SIGNS, LANES)))
    return score


@inner
def list_rows(pool: Pool, piles: Piles, node: Node, rows: Rows) -> int:
    """List every row that the score adds up, for training, and return how many there are."""
    _note_node(pool, piles, node, rows)
    count = NODE_ROWS
    for place in range(PLACES):
        pile = piles[node.pile[place]]
        for each in range(PILE_ROWS):
            rows[count] = pile.pile_rows[each]
            count += 1
        while pile.top != NO_CARD:
            for each in range(CARD_ROWS):
                rows[count] = pile.card_rows[each]
                count += rows[count] != NOTHING
            pile = piles[pile.under]
    return count
