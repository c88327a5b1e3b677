"""A position as the kernels hold it.

Ranks are renumbered from 0 without gaps, so that a deck of any size looks alike. The centre's pile
includes the stock, as it does on a real table; `face_down` counts those cards.
"""

from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.cards import ACE, Card, rank_of, suit_of
from podarki.solvers.kernels.jit import inline, inner, jit
from podarki.solvers.kernels.structs import Ints, Struct, array
from podarki.solvers.khrest.plans import LIFT, Plan
from podarki.solvers.khrest.rules import CENTRE, Position

MOST_CARDS = 52
NO_CARD = 52
PLACES = 5

Steps = NDArray[np.uint8]
"""A plan, as an array."""


class Board(Struct):
    cards: int
    ranks: int
    suits: int  # a bit for each suit in the deck
    sides: int
    wild: int
    face_down: int
    height: Ints = array(PLACES)
    pile: NDArray[np.int8] = array(PLACES, MOST_CARDS)


def renumbering(position: Position) -> dict[Card, int]:
    """Each card's number on a board."""
    cards = position.cards
    ranks = sorted({rank_of(card) for card in cards})
    return {card: 4 * ranks.index(rank_of(card)) + suit_of(card) for card in cards}


def board_of(position: Position) -> Board:
    numbers = renumbering(position)
    board = Board.new()
    board.cards = len(numbers)
    board.ranks = rank_of(max(numbers.values())) + 1
    board.suits = sum({1 << suit_of(card) for card in numbers})
    board.sides = position.rules.sides
    board.wild = position.rules.aces == "wild" and rank_of(min(numbers)) == ACE
    board.face_down = len(position.stock)
    heights, piles = board.height, board.pile
    for place, pile in enumerate(position.piles):
        cards = position.stock[::-1] + pile if place == CENTRE else pile
        heights[place], piles[place, : len(cards)] = len(cards), [numbers[card] for card in cards]
    return board


def won_board(board: Board) -> Board:
    """The same deck, won."""
    won = board.copy()
    won.height[:], won.face_down = 0, 0
    for suit in range(4):
        if board.suits >> suit & 1:
            won.height[suit] = board.ranks
            won.pile[suit, : board.ranks] = 4 * np.arange(board.ranks)[::-1] + suit
    return won


@inline
def card_fits(card: int, onto: int, wild: int) -> bool:
    """Whether the card may be laid on `onto`, which is `NO_CARD` for an empty place."""
    low_enough = (rank_of(card) <= rank_of(onto)) | ((rank_of(onto) == ACE) & (wild != 0))
    return (onto == NO_CARD) | (low_enough & (suit_of(card) ^ suit_of(onto) != 1))


@cache
def fit_table(wild: int) -> list[list[bool]]:
    """`card_fits` for Python, by card and then by the card beneath."""
    fits, cards = card_fits.py_func, range(MOST_CARDS)  # type: ignore[attr-defined]
    return [[fits(card, onto, wild) for onto in cards] for card in cards]


@inline
def side_of(step: int) -> int:
    return step & (LIFT - 1)


@inline
def source_of(step: int) -> int:
    return step - LIFT if step >= LIFT else CENTRE


@inline
def target_of(step: int) -> int:
    return CENTRE if step >= LIFT else step


@inline
def top_of(board: Board, place: int) -> int:
    height = board.height[place]
    top: int = board.pile[place, height - 1] if height else NO_CARD
    return top


@inline
def may_step(board: Board, step: int) -> bool:
    card = top_of(board, source_of(step))
    if card == NO_CARD or side_of(step) >= board.sides:
        return False
    return card_fits(card, top_of(board, target_of(step)), board.wild)


@inner
def copy_board(source: Board, target: Board) -> None:
    target.cards, target.ranks, target.suits = source.cards, source.ranks, source.suits
    target.sides, target.wild, target.face_down = source.sides, source.wild, source.face_down
    for place in range(PLACES):
        target.height[place] = source.height[place]
        for level in range(source.height[place]):
            target.pile[place, level] = source.pile[place, level]


@inline
def shift_card(board: Board, source: int, target: int) -> None:
    """Move a top card, whatever the rules say, and turn nothing."""
    board.height[source] -= 1
    board.pile[target, board.height[target]] = board.pile[source, board.height[source]]
    board.height[target] += 1


@inline
def take_step(board: Board, step: int) -> None:
    shift_card(board, source_of(step), target_of(step))
    if 0 < board.face_down == board.height[CENTRE]:
        board.face_down -= 1


@jit
def take_steps(board: Board, steps: Steps) -> None:
    for step in steps:
        take_step(board, step)


def board_after(board: Board, plan: Plan) -> Board:
    """A new board. The plan is trusted to be legal."""
    later = board.copy()
    take_steps(later, np.frombuffer(bytearray(plan), np.uint8))
    return later


def pile_in_order(board: Board, place: int) -> bool:
    """Whether no face-up card lies on a lower one, as only wild aces allow."""
    face_up = board.pile[place, board.face_down if place == CENTRE else 0 : board.height[place]]
    return all(rank_of(under) >= rank_of(card) for under, card in pairwise(face_up.tolist()))


def in_order(board: Board) -> bool:
    return all(pile_in_order(board, place) for place in range(PLACES))
