"""The ways to end a turn, found breadth first, and the few that deserve a close look.

turn   the moves from one turned card to the next
exit   the sides as they lie after a turn's last move, which turns a card
"""

from functools import cached_property
from typing import cast

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels.bits import popcount
from podarki.solvers.kernels.jit import inner, jit
from podarki.solvers.kernels.structs import Ints, Structs
from podarki.solvers.khrest.blind.halves import WAYS, cards_by_side, strays_of
from podarki.solvers.khrest.board import Board, board_after, card_fits, take_step
from podarki.solvers.khrest.exact.bfs import (
    ANY_LENGTH,
    END_BRANCH,
    END_LAYER,
    MOST_POSITIONS,
    Link,
    SearchTree,
)
from podarki.solvers.khrest.rules import Plan

Boards = Structs[Board]

_MOST_EXITS = 5000
_EACH = 3  # exits for each of the two measures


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


def _boards(packed: bytes) -> Boards:
    return cast(Boards, np.frombuffer(bytearray(packed), Board.layout))


def boards_after(board: Board, plans: list[Plan]) -> Boards:
    return _boards(b"".join(board_after(board, plan).tobytes() for plan in plans))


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
        boards = _boards(self.start.tobytes() * len(numbers))
        _lay_out(self.links, numbers, boards, np.empty(self.links[-1].moves, np.uint8))
        return boards


def explore(
    board: Board,
    limit: int,
    flag: Ints,
    *,
    most_moves: int = ANY_LENGTH,
    nearest: bool = False,
    widest: int = MOST_POSITIONS,
) -> Exits:
    """Search at most `limit` positions; with `nearest`, no further than the first exits."""
    return Exits.grow(
        board, limit, flag, END_LAYER if nearest else END_BRANCH, most_moves, widest=widest
    )


@inner
def _straying(board: Board) -> int:
    """How far the sides are from split. The higher a stray, the fewer cards it can travel over."""
    least, sides = 1 << 30, cards_by_side(board)
    for way in range(WAYS):
        total, strays = 0, strays_of(sides, way)
        for rank in range(board.ranks):
            total += (1 + rank) * popcount(strays >> 4 * rank & 0b1111)
        least = min(least, total)
    return least


@inner
def _digging(board: Board, unseen: Ints) -> int:
    """For all the unseen cards together, the fewest cards to lift before each fits somewhere."""
    total = 0
    for card in unseen:
        least = board.cards
        for side in range(board.sides):
            level = board.height[side]
            while level and not card_fits(card, board.pile[side, level - 1], board.wild):
                level -= 1
            least = min(least, board.height[side] - level)
        total += least
    return total


@jit
def _measure(boards: Boards, unseen: Ints, measures: Ints) -> None:
    for number in range(len(boards)):
        measures[0, number] = _straying(boards[number])
        measures[1, number] = _digging(boards[number], unseen)


def shortlist(exits: Exits, planned: list[Plan]) -> list[Plan]:
    """The turns that end nearest to split, and those that leave the most room."""
    start, numbers = exits.start, exits.numbers[:_MOST_EXITS]
    boards = joined([exits.boards(numbers), boards_after(start, planned)])
    lengths = np.array([*exits.links["moves"][numbers].tolist(), *map(len, planned)])
    measures = np.zeros((2, len(boards)), np.int64)
    _measure(boards, start.pile[-1, : start.face_down].astype(np.int64), measures)
    straying, digging = measures
    orders = np.lexsort((lengths, digging, straying)), np.lexsort((lengths, straying, digging))
    chosen = dict.fromkeys(np.column_stack(orders)[:_EACH].ravel().tolist())
    return [
        exits.plan_to(numbers[each]) if each < len(numbers) else planned[each - len(numbers)]
        for each in chosen
    ]
