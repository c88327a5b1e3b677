"""IDA*: depth-first searches to ever greater lengths, each of which proves its length too short.

A move changes the centre's height by one, so all solutions of a position are even, or all odd.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.budget import Budget
from podarki.solvers.kernels.jit import inline, inner, jit, raised
from podarki.solvers.kernels.structs import Ints, Struct, Structs, array
from podarki.solvers.khrest.board import Board, may_step, shift_card, source_of, target_of, top_of
from podarki.solvers.khrest.exact.bfs import (
    OUTSIDE,
    StateTable,
    capacity_within,
    holds,
    new_state_table,
    number_of,
    step_key,
)
from podarki.solvers.khrest.exact.pattern_db import (
    MOST_PARTITIONS,
    ON_CARD,
    Grouping,
    bounds_for,
    distance_in,
)
from podarki.solvers.khrest.exact.tower_db import (
    ByRank,
    TowerBounds,
    after_step,
    by_rank,
    tower_bound,
    tower_bounds,
)
from podarki.solvers.khrest.rules import CENTRE, LIFT, Plan

_TOO_SHORT, _SPENT = -1, -2
_DEEPEST = 2000  # far past any length that can be proved


class _Frame(Struct):
    step: int  # the one being tried
    by_rank: ByRank
    sum: Ints = array(MOST_PARTITIONS)
    key: Ints = array(MOST_PARTITIONS)  # of the groups of the card that moved
    distance: Ints = array(MOST_PARTITIONS)


class _Search(NamedTuple):
    frames: Structs[_Frame]
    grouping: Grouping
    databases: Ints
    towers: TowerBounds
    table: StateTable
    """Its codec holds the position in hand."""
    visits: NDArray[np.int16]
    """For each position in the state table, the fewest moves to it, and that round's limit."""
    flag: Ints


@inline
def _distance(search: _Search, group: int, key: int) -> int:
    grouping = search.grouping
    database = search.databases[grouping.first[group] : grouping.first[group + 1]]
    return distance_in(database, key, grouping.beyond[group])


@inline
def _within(search: _Search, board: Board, step: int, depth: int, moves_left: int) -> bool:
    """Whether the bounds allow a win in so many moves after this step. Fills the next frame."""
    grouping, frame, following = search.grouping, search.frames[depth], search.frames[depth + 1]
    if not board.wild:
        after_step(search.towers, board, step, frame.by_rank, following.by_rank)
        if tower_bound(search.towers, following.by_rank) > moves_left:
            return False
    card, target = top_of(board, source_of(step)), target_of(step)
    for partition in range(grouping.partitions):
        group, support = grouping.group[partition, card], target
        for level in range(board.height[target] - 1, -1, -1):
            if grouping.group[partition, board.pile[target, level]] == group:
                support = ON_CARD + grouping.number[partition, board.pile[target, level]]
                break
        shift = 4 * np.int64(grouping.number[partition, card])
        key = following.key[partition] = grouping.key[group] & ~(15 << shift) | support << shift
        distance = following.distance[partition] = _distance(search, group, key)
        following.sum[partition] = frame.sum[partition] + distance - grouping.distance[group]
        if following.sum[partition] > moves_left:
            return False
    return True


@inner
def _make(search: _Search, step: int, frame: _Frame) -> None:
    """Take the step, swapping the card's groups with the frame's. The reverse step undoes it."""
    grouping, codec = search.grouping, search.table.codec
    card, distances = top_of(codec.board, source_of(step)), grouping.distance
    step_key(codec, step)
    shift_card(codec.board, source_of(step), target_of(step))
    for each in range(grouping.partitions):
        group = grouping.group[each, card]
        grouping.key[group], frame.key[each] = frame.key[each], grouping.key[group]
        distances[group], frame.distance[each] = frame.distance[each], distances[group]


@inline
def _is_new(search: _Search, depth: int, limit: int) -> bool:
    """Whether the position has not been reached sooner, nor as soon in this round."""
    known = search.table.codec.count
    number = number_of(search.table, True)
    if number == OUTSIDE:
        return True
    visit = search.visits[number]
    if number < known and (visit[0] < depth or (visit[0] == depth and visit[1] == limit)):
        return False
    visit[0], visit[1] = depth, limit
    return True


@jit
def _begin(search: _Search) -> int:
    """Look up the first position, and give its bound."""
    grouping, frame = search.grouping, search.frames[0]
    bound = tower_bound(search.towers, frame.by_rank)
    for group in range(grouping.groups):
        grouping.distance[group] = _distance(search, group, grouping.key[group])
        frame.sum[grouping.partition[group]] += grouping.distance[group]
        bound = max(bound, frame.sum[grouping.partition[group]])
    return bound


@jit
def _round(search: _Search, limit: int, nodes: int) -> tuple[int, int]:
    """The length of a win within `limit` moves, whose steps the frames keep; and the nodes left."""
    frames, depth = search.frames, 0
    codec, board = search.table.codec, search.table.codec.board
    frames[0].step = -1
    while depth >= 0:
        step = frames[depth].step = frames[depth].step + 1
        if step == 8:
            depth -= 1
            if depth >= 0:
                _make(search, frames[depth].step ^ LIFT, frames[depth + 1])
            continue
        if not may_step(board, step) or (depth and step == frames[depth - 1].step ^ LIFT):
            continue
        if not _within(search, board, step, depth, limit - depth - 1):
            continue
        nodes -= 1
        if nodes < 0 or raised(search.flag):
            return _SPENT, 0
        _make(search, step, frames[depth + 1])
        depth += 1
        if holds(codec, codec.won):
            return depth, nodes
        frames[depth].step = -1 if _is_new(search, depth, limit) else 7
    return _TOO_SHORT, nodes


class IdaStar:
    """A search of at most `nodes` nodes, on databases for groups of `size` cards.

    The tower databases may have so many `entries` in all.
    """

    def __init__(self, board: Board, size: int, entries: int, nodes: int, budget: Budget) -> None:
        face_up, self._centre = board.copy(), int(board.height[CENTRE])
        # Which cards are face down makes no difference to one who knows them.
        face_up.face_down = 0
        memory = budget.memory_mb * 2**20 // (2 if board.wild else 4)
        patterns = bounds_for(board, size, memory, budget.flag)
        towers = tower_bounds(board, min(entries, memory), budget.flag)
        room = min(nodes + 1, capacity_within(board, budget.memory_mb * 2 // 5, extra_bytes=4))
        frames, self._nodes = _Frame.zeros(_DEEPEST + 2), nodes
        frames[0].by_rank = by_rank(board)
        table, visits = new_state_table(face_up, room), np.empty((room, 2), np.int16)
        self._search = _Search(frames, *patterns, towers, table, visits, budget.flag)

    def shortest(self, known: int, bound: int, proved: Callable[[int], None]) -> Plan | None:
        """A shortest plan, if one is under `known` moves and the budget lasts.

        `bound` is a lower bound already proved, and `proved` hears of each better one.
        """
        bound = max(bound, _begin(self._search))
        bound += (bound + self._centre) % 2
        proved(bound)
        while bound < min(known, _DEEPEST):
            length, self._nodes = _round(self._search, bound, self._nodes)
            if length == _SPENT:
                break
            if length != _TOO_SHORT:
                return bytes(self._search.frames["step"][:length].tolist())
            bound += 2
            proved(bound)
        return None
