"""A position as the kernels hold it: pile by pile, or rank by rank.

Ranks are renumbered from 0 without gaps, so that a deck of any size looks alike. The centre's pile
includes the stock, as it does on a real table; `face_down` counts those cards.

arrangement   one of the ways that the cards of one rank, known by their suits, can lie on the five
              places. Arrangement 0 has no card.
"""

from functools import cache
from itertools import pairwise
from typing import cast

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.cards import ACE, Card, rank_of, suit_of
from podarki.solvers.kernels.jit import inline, jit
from podarki.solvers.kernels.structs import Ints, Struct, Structs, array
from podarki.solvers.khrest.rules import CENTRE, LIFT, Plan, Position

MOST_CARDS = 52
NO_CARD = 52
PLACES = 5

Steps = NDArray[np.uint8]
"""A plan, as an array."""

ARRANGEMENTS = 2721
NO_SUIT = 4
ABSENT = PLACES
"""The place of a card that has not yet come out of the stock."""

Stacks = tuple[tuple[int, ...], ...]
"""The suits of one rank on each place, bottom first."""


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


def piles_of(board: Board) -> list[list[int]]:
    return [board.pile[place, : board.height[place]].tolist() for place in range(PLACES)]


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


@inline
def steps_allowed(board: Board) -> int:
    """A bit for each legal step."""
    allowed = 0
    for step in range(2 * LIFT):
        allowed |= may_step(board, step) << step
    return allowed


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


def steps_of(plan: Plan) -> Steps:
    return np.frombuffer(bytearray(plan), np.uint8)


def board_after(board: Board, plan: Plan) -> Board:
    """A new board. The plan is trusted to be legal."""
    later = board.copy()
    take_steps(later, steps_of(plan))
    return later


def pile_in_order(board: Board, place: int) -> bool:
    """Whether no face-up card lies on a lower one, as only wild aces allow."""
    face_up = board.pile[place, board.face_down if place == CENTRE else 0 : board.height[place]]
    return all(rank_of(under) >= rank_of(card) for under, card in pairwise(face_up.tolist()))


def in_order(board: Board) -> bool:
    return all(pile_in_order(board, place) for place in range(PLACES))


class Arrangement(Struct):
    after: NDArray[np.int16] = array(8)  # each step, whatever the clashes
    exposing: NDArray[np.int16] = array(4)  # each absent suit on top of the centre
    top: NDArray[np.uint8] = array(PLACES)
    place: NDArray[np.uint8] = array(4)


def _moved(stacks: Stacks, suit: int, source: int, target: int) -> Stacks:
    changed = list(stacks)
    if source != ABSENT:
        changed[source] = stacks[source][:-1]
    changed[target] += (suit,)
    return tuple(changed)


@cache
def _enumerated() -> tuple[Structs[Arrangement], list[Stacks], dict[Stacks, int]]:
    known: list[Stacks] = [((),) * PLACES]
    numbers = {known[0]: 0}

    def number_of(stacks: Stacks) -> int:
        if stacks not in numbers:
            numbers[stacks] = len(known)
            known.append(stacks)
        return numbers[stacks]

    rows = []
    for stacks in known:
        tops = [stack[-1] if stack else NO_SUIT for stack in stacks]
        places = {suit: place for place, stack in enumerate(stacks) for suit in stack}
        after, exposing = [0] * 8, [0] * 4
        for side in range(4):
            if stacks[CENTRE]:
                after[side] = number_of(_moved(stacks, tops[CENTRE], CENTRE, side))
            if stacks[side]:
                after[LIFT + side] = number_of(_moved(stacks, tops[side], side, CENTRE))
        for suit in set(range(4)) - set(places):
            exposing[suit] = number_of(_moved(stacks, suit, ABSENT, CENTRE))
        rows.append((after, exposing, tops, [places.get(suit, ABSENT) for suit in range(4)]))
    return cast(Structs[Arrangement], np.array(rows, Arrangement.layout)), known, numbers


def arrangements() -> Structs[Arrangement]:
    return _enumerated()[0]


def stacks_by_number() -> list[Stacks]:
    return _enumerated()[1]


def arrangement_numbers() -> dict[Stacks, int]:
    return _enumerated()[2]


def arranged(board: Board) -> list[int]:
    """Each rank's arrangement, from the lowest up, without the stock and the turned card."""
    piles = piles_of(board)
    del piles[CENTRE][: board.face_down + 1]

    def stacks(rank: int) -> Stacks:
        runs = ([card for card in pile if rank_of(card) == rank] for pile in piles)
        return tuple(tuple(map(suit_of, run)) for run in runs)

    return [arrangement_numbers()[stacks(rank)] for rank in range(board.ranks)]
