import random
from heapq import heappop, heappush

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from podarki.solvers.cards import rank_of, suit_of
from podarki.solvers.kernels.jit import jit
from podarki.solvers.khrest.board import board_of
from podarki.solvers.khrest.exact.tower_db import (
    by_rank,
    partitions_for,
    tower_bound,
    tower_bounds,
)
from tests.oracles import khrest as oracle
from tests.solvers.khrest.positions import NO_STOP, deal, small_positions, wander

ROOMS = [2000, 20_000, 10**7]


@jit
def _bound(bounds, position):
    return tower_bound(bounds, position)


def bound(position, room, flag=NO_STOP):
    board = board_of(position)
    bounds = tower_bounds(board, room, flag)
    assert len(bounds.distances) <= room
    return _bound(bounds, by_rank(board))


def group_moves(piles, stock, group, sides):
    """The cost, the piles and the stock after each move. The stock's last card is turned."""

    def moved(card, source, target):
        lists = [list(pile) for pile in piles]
        if source is not None:
            lists[source].pop()
        lists[target].append(card)
        return tuple(map(tuple, lists))

    def fits(card, pile):
        return not pile or rank_of(card) <= rank_of(pile[-1])

    for side in range(sides):
        if piles[side] and fits(piles[side][-1], piles[4] or stock):
            yield 1, moved(piles[side][-1], side, 4), stock
        if piles[4] and fits(piles[4][-1], piles[side]):
            yield 1, moved(piles[4][-1], 4, side), stock
        if stock and not piles[4] and fits(stock[-1], piles[side]):
            own = stock[-1] in group
            yield int(own), moved(stock[-1], None, side) if own else piles, stock[:-1]


def plain_distance(board, suits, ranks):
    group = {4 * rank + suit for rank in ranks for suit in suits}
    whole = [board.pile[place, : board.height[place]].tolist() for place in range(5)]
    stock, whole[4] = whole[4][: board.face_down + 1], whole[4][board.face_down + 1 :]
    piles = tuple(tuple(card for card in pile if card in group) for pile in whole)
    queue, seen = [(0, piles, tuple(stock))], set()
    while True:
        cost, piles, stock = heappop(queue)
        if not stock and all(suit_of(card) == n for n, pile in enumerate(piles) for card in pile):
            return cost
        if (piles, stock) not in seen:
            seen.add((piles, stock))
            for price, *later in group_moves(piles, stock, group, board.sides):
                heappush(queue, (cost + price, *later))


@pytest.mark.parametrize("number", range(12))
def test_the_bound_is_that_of_the_groups_played_plainly(number):
    position = wander(deal(1 + number, 12), 9 * number, random.Random(number))
    board, room = board_of(position), ROOMS[number % 2 + (number == 11)]
    sums = [
        sum(plain_distance(board, *group) for group in partition)
        for partition in partitions_for(board, room)
    ]
    assert bound(position, room) == max(sums) > 0


@given(small_positions(), st.sampled_from(ROOMS))
def test_the_bound_never_passes_the_fewest_moves(position, room):
    fewest = oracle.fewest_moves(position)
    assume(fewest)
    assert bound(position, room) <= fewest


def test_half_built_databases_give_no_bound():
    assert bound(deal(1, 12), 10**7, np.ones(1, np.int64)) == 0
