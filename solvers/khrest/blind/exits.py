"""The ways to end a turn, found breadth first.

turn   the moves from one turned card to the next
exit   the sides as they lie after a turn's last move, which turns a card
"""

from dataclasses import dataclass
from typing import cast

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels.jit import inner, jit, raised
from podarki.solvers.kernels.structs import (
    Int32,
    Ints,
    Struct,
    Structs,
    UInt8,
)
from podarki.solvers.khrest.board import Board, take_step
from podarki.solvers.khrest.exact.state_table import (
    FIELD,
    OUTSIDE,
    Codec,
    allows,
    key_after,
    new_state_table,
    number_of,
    unpack,
)
from podarki.solvers.khrest.plans import Plan

Boards = Structs[Board]

ANY_LENGTH = 2**30


class Link(Struct):
    parent: Int32
    moves: Int32
    step: UInt8
    turns: bool


@jit
def _explore(
    codec: Codec,
    keys: Ints,
    slots: NDArray[np.int32],
    links: Structs[Link],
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
def _trace(links: Structs[Link], number: int, steps: NDArray[np.uint8]) -> int:
    moves: int = links[number].moves
    for time in range(moves - 1, -1, -1):
        steps[time], number = links[number].step, links[number].parent
    return moves


@jit
def _lay_out(links: Structs[Link], numbers: Ints, boards: Boards, steps: NDArray[np.uint8]) -> None:
    for each in range(len(numbers)):
        for time in range(_trace(links, numbers[each], steps)):
            take_step(boards[each], steps[time])


def copies(board: Board, count: int) -> Boards:
    return cast(Boards, np.frombuffer(bytearray(board.tobytes() * count), Board.layout))


def joined(parts: list[Boards]) -> Boards:
    return cast(Boards, np.concatenate(parts))


@dataclass(frozen=True)
class Exits:
    """What a search within one turn reached. Positions are numbered from 0, nearest first."""

    start: Board
    links: Structs[Link]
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
            link = self.links[number]
            steps.append(link.step)
            number = link.parent
        return bytes(reversed(steps))


def explore(
    board: Board, limit: int, flag: Ints, *, most_moves: int = ANY_LENGTH, nearest: bool = False
) -> Exits:
    """Search at most `limit` positions; with `nearest`, no further than the first exits."""
    codec, keys, slots = new_state_table(board, limit)
    links = Link.zeros(limit)
    complete = _explore(codec, keys, slots, links, most_moves, nearest, flag)
    return Exits(board, links[: codec.count], complete)
