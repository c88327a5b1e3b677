"""What the networks are told of a position, and the attack maps that it is read from.

A fact about the board selects one row of the first layer. Each table here gives that row by the
fact's values. A *role* is 0 for the side that rolls, and 1 for the other.
"""

import math

import numpy as np

from podarki.solvers.chess.core.board import BoardState
from podarki.solvers.chess.core.movegen import MoveSet
from podarki.solvers.kernels.jit import inline
from podarki.solvers.kernels.structs import Float32, Ints, Struct, array

AMPLE_BANK = 12
"""Version 1's evaluation counts no more: it pays for two of the longest moves on the worst dice."""
NO_PRICE = 1 << 40

# What a roll may allow. The first four are a gain of each of `captures._GAIN_STEPS` or more.
(
    CHECK,
    SAFE_CHECK,
    GAIN_OR_SAFE_CHECK,
    UNANSWERED_CHECK,  # in check, and with no move that ends it
    CHECKER_TAKEN,
    KING_FORCED_OUT,  # a six, when every step is into attack
    NO_MOVE,
    RESCUE,  # an attacked officer steps out of attack
    EVENT_COUNT,
) = range(4, 13)

NO_ROW = 0
"""Its weights are zero."""
_sizes = [1]


def _rows(*shape: int) -> Ints:
    _sizes.append(math.prod(shape))
    return np.arange(sum(_sizes[:-1]), sum(_sizes)).reshape(shape)


# The men on their squares, as each king sees them. A piece is counted from 0 here.
ON_SQUARE = _rows(2, 6, 64)  # the king's role, his own piece, its square
FROM_KING = _rows(2, 2, 6, 15, 8)  # his role, whether it is his enemy, the piece, ranks, files

HOUSE_RULES = _rows(2, 2)  # bank=extends, pass=free
MEN_LEFT = _rows(17)
WINNING_ROLLS = _rows(13)  # in twelfths, as are the other chances

# Each army, by its role.
PAWNS = _rows(2, 9)
MINOR_PIECES = _rows(2, 4, 4)  # knights, bishops
MAJOR_PIECES = _rows(2, 4, 4)  # rooks, queens
KINDS = _rows(2, 32)  # the set of pieces that it has
BISHOPS = _rows(2, 2, 2, 2)  # on the enemy king's colour, on the other, no other officer
PASSED_PAWN = _rows(2, 7, 2)  # the foremost one's rank, whether its way is clear
# Its rank; the enemy king's distance from where it promotes; whether he has no officer to help.
PAWN_RACE = _rows(2, 7, 8, 2)
MOBILITY = _rows(2, 6, 8)  # the piece, a step of `features._MOBILITY_STEPS`
THREAT = _rows(2, 6, 6, 2)  # the attacker, the victim, whether it is defended
CAPTURING_ROLLS = _rows(2, 4, 13)  # the least victim: pawn, knight, rook, king
KING_ZONE = _rows(2, 7, 5)  # beside the enemy king: squares attacked, and by how many kinds
OPEN_DIAGONALS = _rows(2, 10)  # the squares from which the enemy king can be checked
OPEN_LINES = _rows(2, 12)
SHIELD = _rows(2, 2, 6)  # the one man between it and the enemy king: whether its own, the piece

# The rest are for the last roll's network alone.
BEST_CHECK = _rows(2, 5, 3, 3, 2, 2)  # piece; kinds that take it, or block; supported; captures
CHECKING_DICE = _rows(2, 3, 6)  # checks that any, one or no kind of piece can answer; the dice
STANDING_CHECK = _rows(2, 4, 3, 3)  # kinds that take the checker, or block; the king's flights
UNDEFENDED = _rows(2, 10)  # the pawns' worth that it attacks
EVENT_ROLLS = _rows(EVENT_COUNT, 13)

ROW_COUNT = sum(_sizes)
_MOST_ROWS = 640  # six threats and a shield on every square, and a hundred besides


class Money(Struct):
    """The inputs that depend on the banks. Each is scaled to about 0..1."""

    reserve: Float32
    # The rest are for version 2.
    their_reserve: Float32
    wealth: Float32
    their_wealth: Float32
    log_bank: Float32
    their_log_bank: Float32
    share: Float32
    ratio: Float32
    lead: Float32
    richer: Float32
    can_bid_for_win: Float32
    can_force_check: Float32
    escape_unaffordable: Float32
    escape_outbid: Float32


MONEY_INPUTS = Money.layout.itemsize // 4


class Stakes(Struct):
    """What the roller could win outright, or could need to buy."""

    winning: int  # the rolls that take the king or give mate
    win_price: int  # of the cheapest such move
    check_price: int
    escape_price: int
    stranded: float  # the chance that he is in check, and the dice give no way out


class Features(Struct):
    """By side and piece, 0 standing for all the pieces."""

    move_set: MoveSet
    attacks: Ints = array(2, 7)
    reach: Ints = array(2, 7)  # where they could move, pins and lengths aside
    checking: Ints = array(2, 7)  # the squares from which they give check
    attacked_twice: Ints = array(2)
    shields: Ints = array(2)  # each alone between this side's line piece and the enemy king
    taking: Ints = array(7)  # by victim, the rolls that capture one
    events: Ints = array(EVENT_COUNT)  # the rolls that bring each
    stakes: Stakes
    money: Money
    trial: BoardState
    trial_moves: MoveSet
    static_count: int  # the rows before those of the last roll
    count: int
    rows: Ints = array(_MOST_ROWS)


@inline
def note(features: Features, row: int) -> None:
    features.rows[features.count] = row
    features.count += 1


@inline
def note_if(features: Features, holds: bool, row: int) -> None:
    features.rows[features.count] = row
    features.count += holds
