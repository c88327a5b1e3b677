"""Picks the few exits that deserve a close look, when none is known to be safe."""

import numpy as np

from podarki.solvers.kernels.bits import popcount
from podarki.solvers.kernels.jit import inner, jit
from podarki.solvers.kernels.structs import Ints
from podarki.solvers.khrest.blind.exits import Boards, Exits, boards_after, joined
from podarki.solvers.khrest.blind.halves import WAYS, cards_by_side, strays_of
from podarki.solvers.khrest.board import Board, card_fits
from podarki.solvers.khrest.plans import Plan

_MOST_EXITS = 5000
_EACH = 3  # exits for each of the two measures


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
