"""The ways to end a turn, found breadth first.

turn   the moves from one turned card to the next
exit   the sides as they lie after a turn's last move, which turns a card
"""

from functools import cached_property
from typing import cast

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels.jit import inner, jit
from podarki.solvers.kernels.structs import Ints, Structs
from podarki.solvers.khrest.board import Board, take_step, take_steps
from podarki.solvers.khrest.exact.bfs import ANY_LENGTH, END_BRANCH, END_LAYER, Link, SearchTree
from podarki.solvers.khrest.plans import Plan

Boards = Structs[Board]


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


def boards_after(board: Board, plans: list[Plan]) -> Boards:
    boards = copies(board, len(plans))
    for later, plan in zip(boards, plans, strict=True):
        take_steps(later, np.frombuffer(bytearray(plan), np.uint8))
    return boards


def joined(parts: list[Boards]) -> Boards:
    return cast(Boards, np.concatenate(parts))


class Exits(SearchTree):
    """A search within one turn."""

    @property
    def turns(self) -> NDArray[np.bool_]:
        """Whether each position is an exit."""
        return self.links["face_down"] < self.start.face_down

    @cached_property
    def numbers(self) -> Ints:
        """Those of the exits."""
        return np.flatnonzero(self.turns)

    def boards(self, numbers: Ints) -> Boards:
        boards = copies(self.start, len(numbers))
        _lay_out(self.links, numbers, boards, np.empty(self.links[-1].moves, np.uint8))
        return boards


def explore(
    board: Board, limit: int, flag: Ints, *, most_moves: int = ANY_LENGTH, nearest: bool = False
) -> Exits:
    """Search at most `limit` positions; with `nearest`, no further than the first exits."""
    return Exits.grow(board, limit, flag, END_LAYER if nearest else END_BRANCH, most_moves)
