"""What the beam's score looks at. Each fact about a position picks one row of the weights.

settled   a card that lies, with all beneath it, as in the won position; the others are loose
needed    the next card to settle on a side
dig       the fewest cards to lift from a pile before a given card fits there
cover     how many cards lie on a given card
focus     the few stock cards that the coming moves must make room for
"""

from podarki.solvers.khrest.beam.tables import WeightTable, amount, kind

LANES = 32
"""The units of the hidden layer. They are 16-bit whole numbers, so all machines agree."""

NOTHING = 0
"""A row of zeros."""

TABLE = WeightTable(rows=1)

MOST = 11
"""Larger counts of cards are all alike."""
FEW = 7
FOCUS = 5

_RANK = amount(14)  # 13 stands for no card
_COUNT = amount(MOST + 1)
_FEW = amount(FEW + 1)

# One card, and what lies beneath it.
SETTLED = TABLE.family(_RANK)
# In the stock: the lower cards before it; whether all the higher ones of its suit are before it.
DUE = TABLE.family(_RANK, _COUNT, kind(2))
LIES = TABLE.family(_RANK, kind(7), kind(6))  # the gap in rank; the place, and whether suited
BURIES = TABLE.family(_RANK, _COUNT, kind(2))  # higher loose cards; whether one is of its suit
BLOCKS = TABLE.family(_RANK, _FEW, kind(3))  # how far below the needed card; how their suits agree
INVERTS = TABLE.family(_RANK, _FEW, kind(4))  # lower loose cards; aces

# One pile.
TOP = TABLE.family(_RANK, _COUNT, kind(2))  # its rank; loose cards, in pairs; whether the centre
NEED = TABLE.family(_RANK, _COUNT)  # the needed rank; loose cards
LEFT = TABLE.family(amount(27), _FEW)  # stock cards, in pairs; loose cards on them

# The whole table. A card is on its home, another side, the centre, or in the stock.
NEEDED = TABLE.family(_RANK, _COUNT, kind(4))  # its cover; where it is
CLEARING = TABLE.family(_COUNT, _COUNT, kind(4))  # loose cards on its home; its cover; where it is
MEETS = TABLE.family(_RANK, _RANK, kind(3))  # a side's top and the centre's; how their suits agree
ROOMS = TABLE.family(_RANK, _RANK, kind(2))  # the two highest tops, and the two lowest
DIG = TABLE.family(_RANK, _COUNT, kind(FOCUS))  # a focus card's least dig
DIGS = TABLE.family(_COUNT, _COUNT, kind(FOCUS))  # its least dig, and the next least
SECOND = TABLE.family(_RANK, _COUNT, kind(4))  # with no stock: the card after the needed one
HOST = TABLE.family(amount(9), _COUNT, kind(2))  # and how far ahead the needed card's side is

ROWS = TABLE.rows
