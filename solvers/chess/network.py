"""The evaluation's neural network: its inputs, and its two hidden layers.

A fact about the board selects one row of the first layer. Each table here gives that row by the
fact's values. A *role* is 0 for the side that rolls, and 1 for the other.

Only a network's first `money_units` see the banks. The *trunk* is all that can be
worked out without them, so one trunk serves all the sums that an auction can end with.
"""

import math

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.chess.board import (
    BISHOP,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
    BoardState,
    king_of,
    occupied_on,
    piece_on,
    without_lowest,
)
from podarki.solvers.chess.movegen import ROLLS, MoveSet
from podarki.solvers.kernels import simd
from podarki.solvers.kernels.bits import lowest_bit, popcount
from podarki.solvers.kernels.jit import inline
from podarki.solvers.kernels.structs import Float32, Ints, Struct, array
from podarki.solvers.learning import Floats

AMPLE_BANK = 12
"""Version 1's evaluation counts no more: it pays for two of the longest moves on the worst dice."""
NO_PRICE = 1 << 40

# What a roll may allow. The first four are a gain of each of `features._GAIN_STEPS` or more.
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


@inline
def reserve_of(board: BoardState, side: int) -> float:
    """The bank as a store of length, whose first points matter most."""
    bank = min(board.banks[side], AMPLE_BANK) if board.bank_extends or board.v2 else 0
    return float(bank / (bank + 4))


@inline
def _doublings(bank: float) -> float:
    """About log2(1 + bank / 8), read from a float's bits: quick, and alike on every machine."""
    return float(np.float64(bank + 8).view(np.int64)) * 2.0**-52 - 1026


@inline
def can_force(board: BoardState, price: int) -> bool:
    """Whether the roller can buy a move at this price, however the other side bids."""
    ours, theirs = board.banks[board.side], board.banks[board.side ^ 1]
    return bool(board.v2 and ours >= price and (ours > theirs or theirs <= price))


@inline
def describe_money(board: BoardState, stakes: Stakes, money: Money) -> None:
    money.reserve = reserve_of(board, board.side)
    if not board.v2:
        return
    bank, their_bank = board.banks[board.side], board.banks[board.side ^ 1]
    # A bank counts for what it would buy at the usual prices.
    buying_power = 100 / board.price_percent
    ours, theirs = bank * buying_power, their_bank * buying_power
    money.their_reserve = reserve_of(board, board.side ^ 1)
    money.wealth, money.their_wealth = 2 * ours / (ours + 50), 2 * theirs / (theirs + 50)
    money.log_bank, money.their_log_bank = 0.2 * _doublings(ours), 0.2 * _doublings(theirs)
    money.share = 2 * (ours - theirs) / (ours + theirs + 16)
    # Each bid that is answered in full doubles the poorer side's bank.
    money.ratio = 0.4 * max(-6.0, min(6.0, _doublings(ours) - _doublings(theirs)))
    money.lead = (ours - theirs) / (abs(ours - theirs) + 4)
    money.richer = 0.5 * max(-1, min(1, bank - their_bank))
    money.can_bid_for_win = bank >= stakes.win_price
    money.can_force_check = can_force(board, stakes.check_price)
    money.escape_unaffordable = stakes.stranded * (bank < stakes.escape_price)
    money.escape_outbid = stakes.stranded * (not can_force(board, stakes.escape_price))


HIDDEN, SECOND_HIDDEN = 128, 32
_BLOCK = 32
QUANTUM = 1 / 256
"""The unit of the first layer's whole numbers."""
FLOORS = np.array([-np.inf] + [0.0] * (HIDDEN - 1), np.float32)
"""Unit 0 of each layer is linear, so that a lead still counts far outside what was fitted."""

STATIC, LAST_ROLL = range(2)
"""The networks of one phase of the game, which value the leaves of depth 0 and 1."""
MIDDLEGAME, ENDGAME = range(2)
PHASES = {"v1": 1, "v2": 2}
"""Version 2's endgames have networks of their own: the banks decide their long races."""
ENDGAME_MEN = 10
MONEY_UNITS = (_BLOCK, 2 * _BLOCK)
"""By phase."""
MOST_MONEY_UNITS = max(MONEY_UNITS)


class Network(Struct):
    first: NDArray[np.int16] = array(ROW_COUNT, HIDDEN)
    money: Floats = array(MONEY_INPUTS, MOST_MONEY_UNITS)
    second: Floats = array(HIDDEN, SECOND_HIDDEN)
    second_bias: Floats = array(SECOND_HIDDEN)
    output: Floats = array(SECOND_HIDDEN)
    # How far each roll's log-odds lie from the position's.
    rolls: Floats = array(len(ROLLS), SECOND_HIDDEN)
    # Outside the hidden layers, so that in version 1 one pass serves every bank that a move leaves.
    their_reserve: float
    money_units: int
    padding: Floats = array(12)  # keeps the next network's rows on cache lines


class Trunk(Struct):
    key: int
    stakes: Stakes
    money_sums: Floats = array(MOST_MONEY_UNITS)
    second_sums: Floats = array(SECOND_HIDDEN)


class Activations(Struct):
    hidden: Floats = array(HIDDEN)


@inline
def phase_of(board: BoardState) -> int:
    return ENDGAME if board.v2 and popcount(occupied_on(board)) <= ENDGAME_MEN else MIDDLEGAME


@inline
def _weighted(number: float, row: Floats) -> simd.Vector:
    weights = simd.load(row, SECOND_HIDDEN)
    return simd.multiply(simd.broadcast(number, weights), weights)


@inline
def _second_sums(
    network: Network, hidden: Floats, start: int, end: int, even: simd.Vector
) -> simd.Vector:
    # Two sums, so that one addition need not wait for the last.
    odd = simd.broadcast(0, even)
    for unit in range(start, end, 2):
        even = simd.add(even, _weighted(hidden[unit], network.second[unit]))
        odd = simd.add(odd, _weighted(hidden[unit + 1], network.second[unit + 1]))
    return simd.add(even, odd)


@inline
def fill_trunk(network: Network, whole: simd.Vector, scratch: Activations, trunk: Trunk) -> None:
    """From the sum of the first layer's rows."""
    sums = simd.to_floats(whole)
    sums = simd.multiply(sums, simd.broadcast(QUANTUM, sums))
    simd.store(scratch.hidden, sums)
    simd.store(trunk.money_sums, simd.load(scratch.hidden, MOST_MONEY_UNITS))
    simd.store(scratch.hidden, simd.maximum(sums, simd.broadcast(0, sums)))
    bias = simd.load(network.second_bias, SECOND_HIDDEN)
    rest = _second_sums(network, scratch.hidden, network.money_units, HIDDEN, bias)
    simd.store(trunk.second_sums, rest)


@inline
def _add_money_block(
    network: Network, trunk: Trunk, money: Money, hidden: Floats, start: int, second: simd.Vector
) -> simd.Vector:
    sums = simd.load(trunk.money_sums[start:], _BLOCK)
    for index in range(MONEY_INPUTS):
        weights = simd.load(network.money[index, start:], _BLOCK)
        amount = simd.broadcast(simd.float_at(money, index), weights)
        sums = simd.add(sums, simd.multiply(amount, weights))
    simd.store(hidden[start:], simd.maximum(sums, simd.load(FLOORS[start:], _BLOCK)))
    return _second_sums(network, hidden, start, start + _BLOCK, second)


@inline
def last_hidden(network: Network, trunk: Trunk, money: Money, scratch: Activations) -> simd.Vector:
    rest = simd.load(trunk.second_sums, SECOND_HIDDEN)
    second = _add_money_block(network, trunk, money, scratch.hidden, 0, rest)
    if network.money_units > _BLOCK:
        nothing = simd.broadcast(0, rest)
        more = _add_money_block(network, trunk, money, scratch.hidden, _BLOCK, nothing)
        second = simd.add(second, more)
    return simd.maximum(second, simd.load(FLOORS, SECOND_HIDDEN))


@inline
def dot(hidden: simd.Vector, weights: Floats) -> float:
    return float(simd.total(simd.multiply(hidden, simd.load(weights, SECOND_HIDDEN))))


class Accumulator(Struct):
    """The first layer's sum over the men on their squares, updated move by move, as in NNUE.

    Each king sees the men from his own square, so one is kept for every square that he has stood
    on, with the board that it was last made for; a zeroed one stands for the empty board. The
    weights are whole numbers, so that a sum does not depend on the way to it.
    """

    sums: NDArray[np.int16] = array(HIDDEN)
    planes: Ints = array(4)  # the three bits of each square's piece, and the king's own men
    rows: NDArray[np.int16] = array(64, 2)  # what each square has added


@inline
def rows_of_square(board: BoardState, side: int, square: int) -> tuple[int, int]:
    """The rows of the man on a square, as this side's king sees him."""
    piece, king = piece_on(board, square), king_of(board, side)
    if piece == 0:
        return NO_ROW, NO_ROW
    role, enemy = side ^ board.side, board.sides[side ^ 1] >> square & 1
    # Turned so that the king plays up the board, from its right half.
    turn = 56 * side ^ (0 if king & 4 else 7)
    square, king = square ^ turn, king ^ turn
    ranks, files = (square >> 3) - (king >> 3), abs((square & 7) - (king & 7))
    absolute = NO_ROW if enemy else ON_SQUARE[role, piece - 1, square]
    return absolute, FROM_KING[role, enemy, piece - 1, ranks + 7, files]


@inline
def updated(
    accumulator: Accumulator, network: Network, board: BoardState, side: int
) -> simd.Vector:
    """The sum for this side's king. The accumulator must be that of his square and his role."""
    men, changed = board.men, 0
    ones, twos = men[PAWN] | men[BISHOP] | men[QUEEN], men[KNIGHT] | men[BISHOP] | men[KING]
    fours = men[ROOK] | men[QUEEN] | men[KING]
    for index, plane in enumerate((ones, twos, fours, board.sides[side])):
        changed |= accumulator.planes[index] ^ plane
        accumulator.planes[index] = plane
    sums = simd.load(accumulator.sums, HIDDEN)
    while changed:
        square, changed = lowest_bit(changed), without_lowest(changed)
        for index, row in enumerate(rows_of_square(board, side, square)):
            old = simd.load(network.first[accumulator.rows[square, index]], HIDDEN)
            sums = simd.add(simd.subtract(sums, old), simd.load(network.first[row], HIDDEN))
            accumulator.rows[square, index] = row
    simd.store(accumulator.sums, sums)
    return sums
