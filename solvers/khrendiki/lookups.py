"""The field's geometry and the cards' points, as tables and bit tricks for kernels.

A set of cards is an int with bit `card` set; a set of cells likewise.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.cards import JACK, JOKERS, Card, rank_of, suit_of
from podarki.solvers.kernels.bits import popcount
from podarki.solvers.kernels.jit import inline
from podarki.solvers.khrendiki.rules import CELLS, pips


def mask_of(members: Iterable[int]) -> int:
    return sum(1 << member for member in members)


def members_of(mask: int) -> tuple[int, ...]:
    return tuple(member for member in range(mask.bit_length()) if mask >> member & 1)


NO_CARD = 54
BOTH_JOKERS = mask_of(JOKERS)
ALL_CELLS = (1 << CELLS) - 1
FIRST_COURT = 4 * JACK
HEARTS = mask_of(range(0, JOKERS[0], 4))
SEVEN = 6
SEVENS = 15 << 4 * SEVEN

LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
LINE_CELLS = np.array(LINES, np.uint8)
LINE_MASKS = np.array([mask_of(line) for line in LINES])


def _partners(cell: int) -> list[list[int]]:
    pairs = [[other for other in line if other != cell] for line in LINES if cell in line]
    return pairs + [[CELLS, CELLS]] * (4 - len(pairs))


PARTNERS = np.array([_partners(cell) for cell in range(CELLS)], np.uint8)
"""The other two cells of each line through a cell, padded to four with a tenth, empty cell."""

TOUCHING = np.array(
    [
        mask_of(b for b in range(CELLS) if max(abs(a // 3 - b // 3), abs(a % 3 - b % 3)) == 1)
        for a in range(CELLS)
    ]
)


def _traits(card: Card) -> int:
    return -1 if card in JOKERS else 16 << rank_of(card) | 1 << suit_of(card)


TRAITS = np.array([*map(_traits, range(NO_CARD)), 0], np.int32)
"""A bit for the rank and one for the suit; a joker has all. The cards of a line share a trait."""

_in_line = (TRAITS[:, None, None] & TRAITS[None, :, None] & TRAITS[None, None, :]) != 0
THIRDS = (_in_line.astype(np.int64) << np.arange(NO_CARD + 1)).sum(axis=2)
"""The cards that make a line with two given ones."""

_PLAIN_CARDS, _WILD = range(JOKERS[0]), [(1 << JOKERS[0]) - 1] * 3
SAME_SUIT = np.array([HEARTS << suit_of(card) for card in _PLAIN_CARDS] + _WILD)
SAME_RANK = np.array([15 << 4 * rank_of(card) for card in _PLAIN_CARDS] + _WILD)
"""Both hold no joker, and for a joker or `NO_CARD` they hold all the other cards."""

_ONES, _TWOS, _FOURS, _EIGHTS = (
    mask_of(card for card in range(NO_CARD) if pips(card) >> place & 1) for place in range(4)
)


def _pips_in_sets(size: int) -> NDArray[np.uint8]:
    """By the twelve bits of a hand's jacks, queens and kings."""
    is_set = np.bitwise_count(np.arange(16)) == size
    jacks, queens, kings = (is_set * size * pips(FIRST_COURT + 4 * court) for court in range(3))
    return np.asarray(kings[:, None, None] + queens[:, None] + jacks, np.uint8).ravel()


_PIPS_IN_TRIADS, _PIPS_IN_FOURS = _pips_in_sets(3), _pips_in_sets(4)


@inline
def plain_points(cards: int) -> int:
    """The points without multipliers."""
    low = popcount(cards & _ONES) + 2 * popcount(cards & _TWOS)
    return low + 4 * popcount(cards & _FOURS) + 8 * popcount(cards & _EIGHTS)


@inline
def premium(cards: int, triad: int, four: int) -> int:
    """What these multipliers add."""
    courts = cards >> FIRST_COURT & 0xFFF
    added: int = (triad - 1) * _PIPS_IN_TRIADS[courts] + (four - 1) * _PIPS_IN_FOURS[courts]
    return added


@inline
def held(cards: int, court: int) -> int:
    """How many jacks (court 0), queens (1) or kings (2) are among the cards."""
    return popcount(cards >> FIRST_COURT + 4 * court & 15)


@inline
def suits_to_beat_with(hand: int) -> int:
    """How many; five stands for a joker."""
    suits = 0
    for suit in range(4):
        suits += hand & HEARTS << suit != 0
    return 5 if hand & BOTH_JOKERS else suits
