"""The lower bound from sums of tower databases, which holds with strict aces."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.cards import rank_of, suit_of
from podarki.solvers.kernels.jit import inline
from podarki.solvers.kernels.structs import Ints, Struct, Structs, array
from podarki.solvers.khrest.board import PLACES, Board, source_of, top_of
from podarki.solvers.khrest.exact.tower_db import (
    Distances,
    Group,
    digits_for,
    fill_ending,
    fill_turn,
    turns_of,
)
from podarki.solvers.khrest.planner.arrangements import ARRANGEMENTS, Arrangement, arrangements
from podarki.solvers.khrest.rules import CENTRE
from podarki.solvers.khrest.symbolic.levels import MOST_LEVELS, arrangement_numbers

_LARGEST_DATABASE = 25_000_000  # two suits of five ranks
_PAIRINGS = ((0, 1), (2, 3)), ((0, 2), (1, 3)), ((0, 3), (1, 2))
_SINGLE_SUITS = ((0,), (1,), (2,), (3,))


class ByRank(Struct):
    """A position, as the databases read it."""

    to_lay: int  # the stock, with the turned card
    arrangement: NDArray[np.int16] = array(MOST_LEVELS + 3)


class _Index(Struct):
    """How to find a position in one group's database for one turn."""

    first: int
    lowest_rank: int
    ranks: int
    ends_partition: int
    stride: Ints = array(MOST_LEVELS)


class TowerBounds(NamedTuple):
    """Several partitions of the deck, or none. The best one's sum is the bound."""

    indices: Structs[_Index]
    """By group, and by the cards still to lay."""
    digits: NDArray[np.int16]
    """By group and arrangement."""
    distances: Distances
    arrangements: Structs[Arrangement]


def _stock(board: Board) -> list[int]:
    cards: list[int] = board.pile[CENTRE, : min(board.height[CENTRE], board.face_down + 1)].tolist()
    return cards


def by_rank(board: Board) -> ByRank:
    position = ByRank.new()
    position.to_lay = len(_stock(board))
    piles = [board.pile[place, : board.height[place]].tolist() for place in range(PLACES)]
    del piles[CENTRE][: position.to_lay]
    for rank in range(board.ranks):
        stacks = (tuple(suit_of(card) for card in pile if rank_of(card) == rank) for pile in piles)
        position.arrangement[rank] = arrangement_numbers()[tuple(stacks)]
    return position


def _groups(board: Board, suit_sets: tuple[tuple[int, ...], ...], runs: int) -> Iterator[Group]:
    for suits in suit_sets:
        if in_deck := tuple(suit for suit in suits if board.suits >> suit & 1):
            for run in range(runs):
                ends = (board.ranks * each // runs for each in (run, run + 1))
                yield Group(in_deck, range(*ends))


def _partition(board: Board, suit_sets: tuple[tuple[int, ...], ...], room: int) -> list[Group]:
    """With the longest runs of ranks whose databases fit; empty if none do."""
    for runs in range(1, board.ranks + 1):
        groups = list(_groups(board, suit_sets, runs))
        sizes = [turns_of(group, _stock(board), board.sides)["positions"] for group in groups]
        if np.max(sizes) <= _LARGEST_DATABASE and np.sum(sizes) <= room:
            return groups
    return []


def partitions_for(board: Board, room: int) -> list[list[Group]]:
    """Pairs of suits see them compete for the sides; a single suit's tower can be taller."""
    partitions = [_partition(board, pairing, room // 4) for pairing in _PAIRINGS]
    if not all(groups and len(groups[0].ranks) == board.ranks for groups in partitions):
        partitions.append(_partition(board, _SINGLE_SUITS, room // 4))
    return [list(groups) for groups in dict.fromkeys(map(tuple, partitions)) if groups]


def tower_bounds(board: Board, room: int, flag: Ints) -> TowerBounds:
    """Databases of `room` bytes at most: none with wild aces, or once `flag` is raised."""
    partitions, stock = [] if board.wild else partitions_for(board, room), _stock(board)
    groups = [group for partition in partitions for group in partition]
    turns = [turns_of(group, stock, board.sides) for group in groups]
    indices = _Index.zeros(len(groups), len(stock) + 1)
    digits = np.empty((len(groups), ARRANGEMENTS), np.int16)
    distances = np.empty(sum(int(each["positions"].sum()) for each in turns), np.uint8)
    endings: dict[tuple[int, int], int] = {}
    used = 0
    for number, group, by_turn in zip(count(), groups, turns):
        digits[number], row = digits_for(group.suits), indices[number : number + 1]
        row["lowest_rank"], row["ranks"] = group.ranks.start, len(group.ranks)
        row["stride"] = by_turn["stride"][:, :MOST_LEVELS]
        shape, following = (len(group.suits), len(group.ranks)), distances[:0]
        for to_lay, turn in enumerate(by_turn):
            first = used if to_lay else endings.setdefault(shape, used)
            row[0, to_lay].first, database = first, distances[first : first + turn.positions]
            if to_lay:
                fill_turn(turn, by_turn[to_lay - 1], database, following, flag)
            elif first == used:
                fill_ending(group, turn, database, flag)
            if flag[0]:
                return tower_bounds(board, 0, flag)
            used, following = max(used, first + turn.positions), database
    indices["ends_partition"][np.cumsum([len(each) for each in partitions], dtype=int) - 1] = 1
    return TowerBounds(indices, digits, distances, arrangements())


@inline
def after_step(bounds: TowerBounds, board: Board, step: int, now: ByRank, later: ByRank) -> None:
    card = top_of(board, source_of(step))
    for rank in range(len(now.arrangement)):
        later.arrangement[rank] = now.arrangement[rank]
    arrangement, later.to_lay = now.arrangement[rank_of(card)], now.to_lay
    if source_of(step) == CENTRE and board.height[CENTRE] == now.to_lay:
        arrangement = bounds.arrangements[arrangement].exposing[suit_of(card)]
        later.to_lay -= 1
    later.arrangement[rank_of(card)] = bounds.arrangements[arrangement].after[step]


@inline
def tower_bound(bounds: TowerBounds, position: ByRank) -> int:
    best = total = 0
    for group in range(len(bounds.digits)):
        index = bounds.indices[group, position.to_lay]
        entry = index.first
        for rank in range(index.ranks):
            arrangement = position.arrangement[index.lowest_rank + rank]
            entry += bounds.digits[group, arrangement] * index.stride[rank]
        total += bounds.distances[entry]
        if index.ends_partition:
            best, total = max(best, total), 0
    return best
