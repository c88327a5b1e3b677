"""What the beam's score looks at. Each fact about a position picks one row of the weights.

settled   a card that lies, with all beneath it, as in the won position; the others are loose
needed    the next card to settle on a side
dig       the fewest cards to lift from a pile before a given card fits there
cover     how many cards lie on a given card
focus     the few stock cards that the coming moves must make room for
"""

from math import prod
from typing import NamedTuple


class Axis(NamedTuple):
    size: int
    ordered: bool
    """Whether neighbouring values are alike, so that training may share what it learns."""


FAMILIES: list[tuple[int, tuple[Axis, ...]]] = []
"""Each family's first row and axes."""

LANES = 32
"""The units of the hidden layer. They are 16-bit whole numbers, so all machines agree."""

NOTHING = 0
"""A row of zeros."""


def _amount(size: int) -> Axis:
    return Axis(size, True)


def _kind(size: int) -> Axis:
    return Axis(size, False)


def row_count() -> int:
    return 1 + sum(prod(axis.size for axis in axes) for _, axes in FAMILIES)


def _family(*axes: Axis) -> tuple[int, int, int]:
    """The family's first row, and the strides of its first two axes."""
    first = row_count()
    FAMILIES.append((first, axes))
    sizes = [axis.size for axis in axes]
    return first, prod(sizes[1:]), prod(sizes[2:])


MOST = 11
"""Larger counts of cards are all alike."""
FEW = 7
FOCUS = 5

_RANK = _amount(14)  # 13 stands for no card
_COUNT = _amount(MOST + 1)
_FEW = _amount(FEW + 1)

# One card, and what lies beneath it.
SETTLED = _family(_RANK)
DUE = _family(_RANK, _COUNT, _kind(2))  # in the stock: lower cards before it; all its suit's higher
LIES = _family(_RANK, _kind(7), _kind(6))  # the gap in rank; the place, and whether suited
BURIES = _family(_RANK, _COUNT, _kind(2))  # higher loose cards; whether one is of its suit
BLOCKS = _family(_RANK, _FEW, _kind(3))  # how far below the needed card; how their suits agree
INVERTS = _family(_RANK, _FEW, _kind(4))  # lower loose cards; aces

# One pile.
TOP = _family(_RANK, _COUNT, _kind(2))  # the top rank; loose cards, in pairs; whether the centre
NEED = _family(_RANK, _COUNT)  # the needed rank; loose cards
LEFT = _family(_amount(27), _FEW)  # stock cards, in pairs; loose cards on them

# The whole table. A card is on its home, another side, the centre, or in the stock.
NEEDED = _family(_RANK, _COUNT, _kind(4))  # its cover; where it is
CLEARING = _family(_COUNT, _COUNT, _kind(4))  # loose cards on its home; its cover; where it is
MEETS = _family(_RANK, _RANK, _kind(3))  # a side's top and the centre's; how their suits agree
ROOMS = _family(_RANK, _RANK, _kind(2))  # the two highest tops, and the two lowest
DIG = _family(_RANK, _COUNT, _kind(FOCUS))  # a focus card's least dig
DIGS = _family(_COUNT, _COUNT, _kind(FOCUS))  # its least dig, and the next least
SECOND = _family(_RANK, _COUNT, _kind(4))  # with no stock: the card after the needed one
HOST = _family(_amount(9), _COUNT, _kind(2))  # and how far ahead the needed card's side is

ROWS = row_count()
