"""Numbered deals: the order in which PySolFC deals its game of that number."""

import random
from collections.abc import Collection, Sequence
from itertools import permutations

from podarki.solvers.cards import CLUBS, DIAMONDS, HEARTS, SPADES, Card, deck_of, rank_of, suit_of
from podarki.solvers.khrest.rules import clash
from podarki.solvers.records import InvalidError

LAST_DEAL = 10**20 - 1
_LAST_MICROSOFT_DEAL = 32_000

RENAMINGS = [suits for suits in permutations(range(4)) if clash(suits[0], suits[1])]
"""Each gives the new suit for each old one. Suits that clash still do, so the game is the same."""


def twins(deal: Sequence[Card]) -> list[tuple[Card, ...]]:
    """The deal under each renaming. For a deck of four suits, all eight are different."""
    return [tuple(4 * rank_of(card) + suits[suit_of(card)] for card in deal) for suits in RENAMINGS]


def _microsoft_order(number: int) -> list[Card]:
    cards = [4 * rank + suit for rank in range(13) for suit in (CLUBS, DIAMONDS, HEARTS, SPADES)]
    state = number
    for last in range(51, 0, -1):
        state = (state * 214_013 + 2_531_011) % 2**31
        chosen = (state >> 16) % (last + 1)
        cards[last], cards[chosen] = cards[chosen], cards[last]
    return cards[::-1]


def _twister_order(number: int) -> list[Card]:
    cards = [4 * rank + suit for suit in (CLUBS, SPADES, HEARTS, DIAMONDS) for rank in range(13)]
    twister = random.Random(number)
    for last in range(51, 0, -1):
        chosen = int(twister.random() * (last + 1))
        cards[last], cards[chosen] = cards[chosen], cards[last]
    return cards[::-1]


def numbered_deal(number: int, deck: int | Collection[Card] = 36) -> tuple[Card, ...]:
    """The cards in the order that they are turned. `deck` is a size, or the deck's cards."""
    if not 1 <= number <= LAST_DEAL:
        raise InvalidError("khrest-deal-number", number=number, last=LAST_DEAL)
    kept = set(deck_of(deck) if isinstance(deck, int) else deck)
    order = _microsoft_order if number <= _LAST_MICROSOFT_DEAL else _twister_order
    return tuple(card for card in order(number) if card in kept)
