"""The ways to end a turn, found breadth first.

turn   the moves from one turned card to the next
exit   the sides as they lie after a turn's last move, which turns a card
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels.jit import Ints, Struct, inner, jit, raised
from podarki.solvers.khrest.board import BOARD, take_step
from podarki.solvers.khrest.exact.state_table import (
    FIELD,
    OUTSIDE,
    allows,
    key_after,
    new_state_table,
    number_of,
    unpack,
)
from podarki.solvers.khrest.plans import Plan

Boards = NDArray[np.void]

ANY_LENGTH = 2**30
LINK = np.dtype([("parent", "i4"), ("moves", "i4"), ("step", "u1"), ("turns", "?")], align=True)


@jit
def _explore(
    codec: Struct,
    keys: Ints,
    slots: NDArray[np.int32],
    links: NDArray[np.void],
    most_moves: int,
    nearest: bool,
    flag: Ints,
) -> bool:
    face_down = codec.key[0] & FIELD
    number_of(codec, keys, slots, True)
    parent = 0
    while parent < codec.count and links[parent].moves < most_moves:
        if raised(flag):
            return False
        unpack(codec, keys[parent])
        for step in range(0 if links[parent].turns else 8):
            if not allows(codec, step):
                continue
            key_after(codec, keys[parent], step)
            known = codec.count
            child = number_of(codec, keys, slots, True)
            if child == OUTSIDE:
                return False
            if child < known:
                continue
            link = links[child]
            link.parent, link.moves, link.step = parent, links[parent].moves + 1, step
            link.turns = codec.key[0] & FIELD < face_down
            if link.turns and nearest:
                most_moves = link.moves
        parent += 1
    return True


@inner
def _trace(links: NDArray[np.void], number: int, steps: NDArray[np.uint8]) -> int:
    moves: int = links[number].moves
    for time in range(moves - 1, -1, -1):
        steps[time], number = links[number].step, links[number].parent
    return moves


@jit
def _lay_out(
    links: NDArray[np.void], numbers: Ints, boards: Boards, steps: NDArray[np.uint8]
) -> None:
    for each in range(len(numbers)):
        for time in range(_trace(links, numbers[each], steps)):
            take_step(boards[each], steps[time])


def copies(board: Struct, count: int) -> Boards:
    return np.frombuffer(bytearray(board.tobytes() * count), BOARD)


@dataclass(frozen=True)
class Exits:
    """What a search within one turn reached. Positions are numbered from 0, nearest first."""

    start: Struct
    links: NDArray[np.void]
    complete: bool
    """Whether these are all the positions that were asked for."""

    @property
    def numbers(self) -> Ints:
        """Those of the exits."""
        return np.flatnonzero(self.links["turns"])

    def boards(self, numbers: Ints) -> Boards:
        boards = copies(self.start, len(numbers))
        _lay_out(self.links, numbers, boards, np.empty(self.links["moves"][-1], np.uint8))
        return boards

    def plan_to(self, number: int) -> Plan:
        steps = []
        while number:
            number, _moves, step, _turns = self.links[number].item()
            steps.append(step)
        return bytes(reversed(steps))


def explore(
    board: Struct, limit: int, flag: Ints, *, most_moves: int = ANY_LENGTH, nearest: bool = False
) -> Exits:
    """Search at most `limit` positions; with `nearest`, no further than the first exits."""
    codec, keys, slots = new_state_table(board, limit)
    links = np.zeros(limit, LINK)
    complete = _explore(codec, keys, slots, links, most_moves, nearest, flag)
    return Exits(board, links[: codec["count"]], complete)
