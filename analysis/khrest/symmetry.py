"""All the deals of a small deck, but for those that differ only in the names of the suits.

Rename the suits so that those which clash still do, and let each take its side along: every
solution turns into one of the same length. There are eight such renamings.
"""

from collections.abc import Iterator
from itertools import permutations

from podarki.solvers.cards import Card, deck_of
from podarki.solvers.khrest.deals import twins


def distinct_deals(size: int) -> Iterator[tuple[Card, ...]]:
    """The first of each set of twins."""
    return (deal for deal in permutations(deck_of(size)) if deal == min(twins(deal)))
