"""The ways to end a turn: how near each is to split, and the few that deserve a close look.

turn    the moves from one turned card to the next
exit    the sides as they lie after a turn's last move, which turns a card
stray   a card on a side outside its half; see `split`
"""

from typing import NamedTuple, Self

import numpy as np

from podarki.solvers.cards import rank_of
from podarki.solvers.interface import thawed
from podarki.solvers.kernels.bits import leading_zeros, popcount
from podarki.solvers.kernels.jit import inline, inner, jit
from podarki.solvers.kernels.structs import Ints, Structs
from podarki.solvers.khrest.board import MOST_CARDS, Board, board_after, card_fits
from podarki.solvers.khrest.exact.bfs import SearchTree
from podarki.solvers.khrest.rules import Plan
from podarki.solvers.khrest.split import ALL_HALVES, sides_by_suit
from podarki.solvers.learning import Floats

Boards = Structs[Board]
Sides = tuple[int, int, int, int]
"""For each side, a bit for each of its cards."""

SIDES = np.array([sides_by_suit(halves) for halves in ALL_HALVES])
"""By the way to split and the suit: its two sides."""
ALLOWED = (1 << SIDES).sum(axis=2)
"""The same, as a bit for each side."""
WAYS = len(ALL_HALVES)

_SUIT_OF_CARD = np.arange(MOST_CARDS) % 4
_STRAYS = (1 << np.arange(MOST_CARDS)) @ (~ALLOWED[:, _SUIT_OF_CARD, None] >> np.arange(4) & 1)
"""By the way to split and the side: a bit for each card that would be a stray there."""

_HOME_WAYS = 0, WAYS // 2  # to split, in which every suit's half holds its home
_MOST_EXITS = 5000
_EACH = 3  # exits for each of the two measures


@inline
def _cards_on(board: Board, side: int) -> int:
    cards = 0
    for level in range(board.height[side]):
        cards |= 1 << board.pile[side, level]
    return cards


@inline
def cards_by_side(board: Board) -> Sides:
    return _cards_on(board, 0), _cards_on(board, 1), _cards_on(board, 2), _cards_on(board, 3)


@inline
def strays_of(sides: Sides, way: int) -> int:
    """A bit for each card."""
    strays = 0
    for side in range(4):
        strays |= sides[side] & _STRAYS[way, side]
    return strays


@inline
def nearest_way(sides: Sides) -> int:
    """The first way to split whose highest strays are the lowest."""
    nearest = 0
    for way in range(1, WAYS):
        if strays_of(sides, way) < strays_of(sides, nearest):
            nearest = way
    return nearest


@inline
def stray_ranks(strays: int) -> int:
    """How many ranks reach up to the highest stray: 0 in a split position."""
    return rank_of(63 - leading_zeros(strays)) + 1


class Turn(NamedTuple):
    plan: Plan
    to_come: float = 0
    """The estimate of the moves after it."""
    way: int | None = None
    """The way to split that its exit is judged in, as a number in `ALL_HALVES`."""
    strays: int = 0
    """A bit for each."""

    @property
    def highest_stray(self) -> int:
        return self.strays.bit_length() - 1


class Estimates(NamedTuple):
    """For each exit."""

    moves: Floats
    """Infinite if a stray is too high."""
    ways: Ints
    """The way to split that it is judged in."""
    strays: Ints

    @classmethod
    def blank(cls, boards: Boards, free_ranks: int) -> Self:
        """With 0 moves for those whose strays are all of the lowest `free_ranks` ranks."""
        blank = cls(np.zeros(len(boards), np.float32), *np.zeros((2, len(boards)), np.int64))
        _note_strays(boards, free_ranks, blank)
        return blank


@jit
def ways_for(board: Board, free_ranks: int) -> tuple[int, int]:
    """The nearer home way, or both, if only the free ranks stray; or else the nearest way."""
    sides, (first, second) = cards_by_side(board), _HOME_WAYS
    ways, fewest = (nearest_way(sides), nearest_way(sides)), board.cards + 1
    for way in first, second:
        strays = strays_of(sides, way)
        if stray_ranks(strays) <= free_ranks and popcount(strays) <= fewest:
            ways, fewest = (way, ways[0] if popcount(strays) == fewest else way), popcount(strays)
    return ways


@jit
def _note_strays(boards: Boards, free_ranks: int, estimates: Estimates) -> None:
    for number in range(len(boards)):
        way = estimates.ways[number] = ways_for(boards[number], free_ranks)[0]
        strays = estimates.strays[number] = strays_of(cards_by_side(boards[number]), way)
        if boards[number].sides < 4 or stray_ranks(strays) > free_ranks:
            estimates.moves[number] = np.inf


def boards_after(board: Board, plans: list[Plan]) -> Boards:
    return thawed(Board, b"".join(board_after(board, plan).tobytes() for plan in plans))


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


def shortlist(search: SearchTree, planned: list[Plan]) -> list[Plan]:
    """The turns that end nearest to split, and those that leave the most room."""
    start, numbers = search.start, search.exits[:_MOST_EXITS]
    parts = search.boards(numbers), boards_after(start, planned)
    boards = thawed(Board, b"".join(part.tobytes() for part in parts))
    lengths = np.array([*search.links["moves"][numbers].tolist(), *map(len, planned)])
    measures = np.zeros((2, len(boards)), np.int64)
    _measure(boards, start.pile[-1, : start.face_down].astype(np.int64), measures)
    straying, digging = measures
    orders = np.lexsort((lengths, digging, straying)), np.lexsort((lengths, straying, digging))
    chosen = dict.fromkeys(np.column_stack(orders)[:_EACH].ravel().tolist())
    return [
        search.plan_to(numbers[each]) if each < len(numbers) else planned[each - len(numbers)]
        for each in chosen
    ]
