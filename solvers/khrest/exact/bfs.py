"""Breadth-first search over exact positions: the only source of "stuck" and "unsolvable"."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.budget import Budget
from podarki.solvers.kernels.jit import jit, raised
from podarki.solvers.kernels.structs import (
    Ints,
)
from podarki.solvers.khrest.board import board_of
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

_FOUND, _EXHAUSTED, _SPENT = range(3)
_LINK_BYTES = 5


@jit
def _bfs(
    codec: Codec,
    keys: Ints,
    slots: NDArray[np.int32],
    parents: NDArray[np.int32],
    steps: NDArray[np.uint8],
    until_turn: bool,
    flag: Ints,
) -> int:
    face_down = codec.key[0] & FIELD
    number_of(codec, keys, slots, True)
    parent = 0
    while parent < codec.count:
        if raised(flag):
            return _SPENT
        unpack(codec, keys[parent])
        for step in range(8):
            if not allows(codec, step):
                continue
            key_after(codec, keys[parent], step)
            known = codec.count
            child = number_of(codec, keys, slots, True)
            if child == OUTSIDE:
                return _SPENT
            if child < known:
                continue
            parents[child], steps[child] = parent, step
            if holds(codec, codec.won) or (until_turn and codec.key[0] & FIELD < face_down):
                return _FOUND
        parent += 1
    return _EXHAUSTED


@dataclass(frozen=True)
class SearchTree:
    """What a breadth-first search reached. Positions are numbered from 0, nearest first."""

    found: bool
    """Whether the last position is the goal."""
    exhausted: bool
    """Whether these are all the positions that can be reached, and none is the goal."""
    face_down: NDArray[np.uint8]
    """For each position, how many cards are still face down."""
    _parents: NDArray[np.int32]
    _steps: NDArray[np.uint8]

    @property
    def positions(self) -> int:
        return len(self.face_down)

    def plan_to(self, number: int) -> Plan:
        """A shortest plan to that position."""
        steps = []
        while number:
            steps.append(self._steps[number])
            number = int(self._parents[number])
        return bytes(reversed(steps))

    def furthest(self) -> NDArray[np.intp]:
        """The positions that have turned the most cards."""
        return np.flatnonzero(self.face_down == self.face_down.min())


def most_positions(position: Position, budget: Budget) -> int:
    """The size of the largest search that the budget allows."""
    room = capacity_within(board_of(position), budget.memory_mb, _LINK_BYTES + 10)
    return room if budget.nodes is None else max(1, min(room, budget.nodes))


def bfs(
    position: Position,
    limit: int,
    budget: Budget,
    *,
    until_turn: bool = False,
    meter: Callable[[Callable[[], int]], None] | None = None,
) -> SearchTree:
    """Search at most `limit` positions for the win, or with `until_turn` for a turning move too.

    `meter` is handed a function that another thread may call for the count so far.
    """
    codec, keys, slots = new_state_table(board_of(position), limit)
    if meter is not None:
        meter(lambda: codec.count)
    parents, steps = np.empty(limit, np.int32), np.empty(limit, np.uint8)
    outcome = _bfs(codec, keys, slots, parents, steps, until_turn, budget.flag)
    del slots
    face_down = keys[: codec.count, 0].astype(np.uint8) & np.uint8(FIELD)
    return SearchTree(outcome == _FOUND, outcome == _EXHAUSTED, face_down, parents, steps)
