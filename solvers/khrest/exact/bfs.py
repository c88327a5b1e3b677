"""Breadth-first search over exact positions: the only source of "stuck" and "unsolvable"."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.budget import Budget
from podarki.solvers.kernels.jit import jit, raised
from podarki.solvers.kernels.structs import Int32, Ints, Struct, Structs, UInt8
from podarki.solvers.khrest.board import Board, board_of
from podarki.solvers.khrest.exact.state_table import (
    FIELD,
    OUTSIDE,
    Codec,
    allows,
    capacity_within,
    holds,
    key_after,
    new_state_table,
    number_of,
    unpack,
)
from podarki.solvers.khrest.plans import Plan
from podarki.solvers.khrest.rules import Position
from podarki.solvers.records import Record, record

Meter = Callable[[Callable[[], int]], None]
"""Is handed a function that another thread may call for the count of positions so far."""

ANY_LENGTH = 2**30
GO_ON, END_SEARCH, END_BRANCH, END_LAYER = range(4)
"""What a search does at a move that turns a card. The last finds all the nearest such moves."""

_FOUND, _EXHAUSTED, _SPENT = range(3)
_BYTES_EACH = 15  # a link, and room to look through the links


class Link(Struct):
    parent: Int32
    moves: Int32
    step: UInt8
    face_down: UInt8


@jit
def _bfs(
    codec: Codec,
    keys: Ints,
    slots: NDArray[np.int32],
    links: Structs[Link],
    at_turn: int,
    most_moves: int,
    flag: Ints,
) -> int:
    face_down = links[0].face_down = codec.key[0] & FIELD
    number_of(codec, keys, slots, True)
    parent = 0
    while parent < codec.count and links[parent].moves < most_moves:
        if raised(flag):
            return _SPENT
        unpack(codec, keys[parent])
        for step in range(8 if at_turn == GO_ON or codec.face_down == face_down else 0):
            if not allows(codec, step):
                continue
            key_after(codec, keys[parent], step)
            known = codec.count
            child = number_of(codec, keys, slots, True)
            if child == OUTSIDE:
                return _SPENT
            if child < known:
                continue
            link = links[child]
            link.parent, link.moves, link.step = parent, links[parent].moves + 1, step
            link.face_down = codec.key[0] & FIELD
            turns = link.face_down < face_down
            if holds(codec, codec.won) or (turns and at_turn == END_SEARCH):
                return _FOUND
            if turns and at_turn == END_LAYER:
                most_moves = link.moves
        parent += 1
    return _EXHAUSTED


@dataclass(frozen=True)
class SearchTree:
    """What a breadth-first search reached. Positions are numbered from 0, nearest first."""

    start: Board
    links: Structs[Link]
    found: bool
    """Whether the last position is the goal."""
    exhausted: bool
    """Whether these are all the positions that were asked for, and none is the goal."""

    @classmethod
    def grow(
        cls,
        board: Board,
        limit: int,
        flag: Ints,
        at_turn: int,
        most_moves: int = ANY_LENGTH,
        meter: Meter | None = None,
    ) -> Self:
        (codec, keys, slots), links = new_state_table(board, limit), Link.zeros(limit)
        if meter is not None:
            meter(lambda: codec.count)
        outcome = _bfs(codec, keys, slots, links, at_turn, most_moves, flag)
        return cls(board, links[: codec.count], outcome == _FOUND, outcome == _EXHAUSTED)

    @property
    def positions(self) -> int:
        return len(self.links)

    @property
    def cards_turned(self) -> int:
        """The most that any position has turned."""
        return self.start.face_down - int(self.links["face_down"].min())

    def plan_to(self, number: int) -> Plan:
        """A shortest plan to that position."""
        steps, parents, plan = self.links["step"], self.links["parent"], []
        while number:
            plan.append(steps[number])
            number = parents[number]
        return bytes(reversed(plan))

    def furthest(self) -> Ints:
        """The positions that have turned the most cards."""
        return np.flatnonzero(self.links["face_down"] == self.links["face_down"].min())


def most_positions(position: Position, budget: Budget) -> int:
    """The size of the largest search that the budget allows."""
    room = capacity_within(board_of(position), budget.memory_mb, _BYTES_EACH)
    return room if budget.nodes is None else max(1, min(room, budget.nodes))


def what_ran_out(position: Position, budget: Budget) -> Record:
    """Why the largest search that the budget allows settled nothing."""
    if most_positions(position, budget) == budget.nodes:
        return budget.reason or record("node-limit", nodes=budget.nodes)
    return budget.reason or record("memory-limit", megabytes=budget.memory_mb)


def bfs(
    position: Position,
    limit: int,
    budget: Budget,
    *,
    until_turn: bool = False,
    meter: Meter | None = None,
) -> SearchTree:
    """Search at most `limit` positions for the win, or with `until_turn` for a turning move too."""
    at_turn = END_SEARCH if until_turn else GO_ON
    return SearchTree.grow(board_of(position), limit, budget.flag, at_turn, meter=meter)
