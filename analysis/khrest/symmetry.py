"""All the deals of a small deck, but for those that differ only in the names of the suits.

Rename the suits so that those which clash still do, and let each take its side along: every
solution turns into one of the same length. There are eight such renamings.
"""

from collections.abc import Iterator, Sequence
from itertools import permutations

from podarki.solvers.cards import Card, deck_of, rank_of, suit_of
from podarki.solvers.khrest.rules import clash

RENAMINGS = [suits for suits in permutations(range(4)) if clash(suits[0], suits[1])]
"""Each gives the new suit for each old one."""


def twins(deal: Sequence[Card]) -> list[tuple[Card, ...]]:
    """The deal under each renaming. For a deck of four suits, all eight are different."""
    return [tuple(4 * rank_of(card) + suits[suit_of(card)] for card in deal) for suits in RENAMINGS]


def distinct_deals(size: int) -> Iterator[tuple[Card, ...]]:
    """The first of each set of twins."""
    return (deal for deal in permutations(deck_of(size)) if deal == min(twins(deal)))
