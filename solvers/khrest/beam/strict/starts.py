"""The positions that the strict beam is trained on."""

import numpy as np

from podarki.solvers.cards import KING, deck_of, rank_of, suit_of
from podarki.solvers.khrest.rules import Position, Rules
from podarki.solvers.khrest.split import ALL_HALVES, sides_by_suit

_ENDING, _FIXED_HOMES, _THREE_SIDES = range(3)
_SHARES = (0.2, 0.08, 0.04)  # of those kinds of game; the rest are whole deals
_MOST_ON_THREE_SIDES = 20  # of the four suits: larger deals are seldom solvable there


def split_ending(stock: list[int], rng: np.random.Generator) -> Position:
    """A position like those that blind play ends in: the low cards of a half mostly together."""
    homes_fit = rng.random() < 0.5
    way = len(ALL_HALVES) // 2 * rng.integers(2) if homes_fit else rng.integers(len(ALL_HALVES))
    sides_of = sides_by_suit(ALL_HALVES[way])
    piles: list[list[int]] = [[], [], [], [], stock[:1]]
    filling = rng.integers(2, size=4).tolist()
    for card in sorted(stock[1:], key=rank_of, reverse=True):
        sides = sides_of[suit_of(card)]
        filling[sides[0]] ^= rng.random() < 0.04 + 0.4 * rank_of(card) / KING
        piles[sides[filling[sides[0]]]].append(card)
    return Position.of((), piles)


def draw_start(deck: int, rng: np.random.Generator) -> Position:
    kind = np.searchsorted(np.cumsum(_SHARES), rng.random())
    size = min(deck, _MOST_ON_THREE_SIDES) if kind == _THREE_SIDES else deck
    stock = rng.permutation(deck_of(size)).tolist()
    if kind == _ENDING:
        return split_ending(stock, rng)
    if kind == _FIXED_HOMES:
        piles: list[list[int]] = [[], [], [], [], []]
        piles[rng.integers(4)].append(stock[0])
        return Position.of(stock[1:], piles)
    if kind == _THREE_SIDES:
        return Position.of([card for card in stock if suit_of(card) < 3], rules=Rules(sides=3))
    return Position.of(stock)
