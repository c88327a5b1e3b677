"""The board as kernels hold it: sets of squares, what the pieces attack, and making a move.

A set has 64 bits, from a1 = 0 to h8 = 63. A move is one number.
"""

import numpy as np

from podarki.solvers.kernels.bits import (
    leading_zeros,
    lowest_bit,
    scramble,
    shift_right,
    signed,
    wrapping_add,
)
from podarki.solvers.kernels.jit import inline, inner
from podarki.solvers.kernels.structs import Ints, Struct, array

WHITE, BLACK = 0, 1
PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING = range(1, 7)

EVERYWHERE = -1
FILE_A = 0x0101010101010101
FILE_H = signed(FILE_A << 7)
END_RANKS = signed(0xFF000000000000FF)
DARK_SQUARES = signed(0xAA55AA55AA55AA55)
FILE, RANK, DIAGONAL, ANTIDIAGONAL = range(4)

_LINE_STEPS = ((0, 1), (1, 0), (1, 1), (-1, 1))
_KING_STEPS = (*_LINE_STEPS, *((-files, -ranks) for files, ranks in _LINE_STEPS))
_KNIGHT_STEPS = ((1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2))


def _ray(square: int, files: int, ranks: int) -> list[int]:
    steps = ((square % 8 + files * n, square // 8 + ranks * n) for n in range(1, 8))
    return [8 * rank + file for file, rank in steps if 0 <= file < 8 and 0 <= rank < 8]


def _set_of(squares: list[int]) -> int:
    return signed(sum(1 << square for square in squares))


def _leaps(steps: tuple[tuple[int, int], ...]) -> Ints:
    landings = ([to for step in steps for to in _ray(square, *step)[:1]] for square in range(64))
    return np.array([_set_of(squares) for squares in landings], np.int64)


def _line_tables() -> tuple[Ints, Ints]:
    halves, between = np.zeros((64, 4, 2), np.int64), np.zeros((64, 64), np.int64)
    for square in range(64):
        for way, step in enumerate(_KING_STEPS):
            ray = _ray(square, *step)
            halves[square, way % 4, int(way < 4)] = _set_of(ray)
            for passed, to in enumerate(ray):
                between[square, to] = _set_of(ray[:passed])
    return halves, between


def _squares_within() -> Ints:
    ranks, files = np.divmod(np.arange(64), 8)
    apart = np.maximum(abs(ranks[:, None] - ranks), abs(files[:, None] - files))
    near = apart[:, None, :] <= np.arange(8)[:, None]
    return np.asarray(np.bitwise_or.reduce(near << np.arange(64), axis=2), np.int64)


KNIGHT_ATTACKS = _leaps(_KNIGHT_STEPS)
KING_ATTACKS = _leaps(_KING_STEPS)
HALF_LINES, BETWEEN = _line_tables()
"""By square and line, its lower and upper half; and the squares strictly between two squares."""
WITHIN = _squares_within()
"""By square and length, the squares no further away than that."""


@inline
def without_lowest(squares: int) -> int:
    return squares & wrapping_add(squares, -1)


@inline
def distance(origin: int, target: int) -> int:
    return max(abs((origin & 7) - (target & 7)), abs((origin >> 3) - (target >> 3)))


@inline
def line_through(square: int, line: int) -> int:
    return int(HALF_LINES[square, line, 0] | HALF_LINES[square, line, 1])


@inline
def _slide(square: int, line: int, occupied: int) -> int:
    # The obstruction difference: its 4 KB of tables compile far faster than magic bitboards' 800.
    lower, upper = HALF_LINES[square, line, 0], HALF_LINES[square, line, 1]
    above = upper & occupied
    minus_nearest_below = -1 << (63 - leading_zeros(lower & occupied | 1))
    return int((lower | upper) & (above ^ wrapping_add(above, minus_nearest_below)))


@inline
def bishop_attacks(square: int, occupied: int) -> int:
    return _slide(square, DIAGONAL, occupied) | _slide(square, ANTIDIAGONAL, occupied)


@inline
def rook_attacks(square: int, occupied: int) -> int:
    return _slide(square, FILE, occupied) | _slide(square, RANK, occupied)


@inline
def piece_attacks(piece: int, square: int, occupied: int) -> int:
    """What a knight, bishop, rook or queen attacks."""
    if piece == KNIGHT:
        return int(KNIGHT_ATTACKS[square])
    attacks = bishop_attacks(square, occupied) if piece != ROOK else 0
    return attacks | (rook_attacks(square, occupied) if piece != BISHOP else 0)


@inline
def ahead(squares: int, side: int) -> int:
    return shift_right(squares, 8) if side == BLACK else squares << 8


@inline
def westward(squares: int) -> int:
    return shift_right(squares & ~FILE_A, 1)


@inline
def eastward(squares: int) -> int:
    return (squares & ~FILE_H) << 1


@inline
def pawn_attacks(pawns: int, side: int) -> int:
    return ahead(westward(pawns) | eastward(pawns), side)


@inline
def own_rank(rank: int, side: int) -> int:
    """The rank, from 0, as this side counts them."""
    return 0xFF << 8 * (rank ^ 7 * side)


class BoardState(Struct):
    men: Ints = array(7)  # by the piece's number; 0 takes the writes for "no victim"
    sides: Ints = array(2)
    side: int
    castling: int  # the corners whose rooks still may
    passant: int  # a set of one square, and only if a pawn attacks it
    banks: Ints = array(2)
    v2: int
    bank_extends: int
    free_pass: int
    doubles_roll_again: int  # never in version 1
    price_percent: int


PASS = 0
"""The move that moves nothing."""
SHORT_CASTLING, LONG_CASTLING = 4, 5
"""Their lengths."""


@inline
def new_move(origin: int, target: int, piece: int, length: int, victim: int) -> int:
    return origin | target << 6 | piece << 12 | length << 15 | victim << 18


@inline
def promoting(move: int, piece: int) -> int:
    return move | piece << 21


@inline
def origin_of(move: int) -> int:
    return move & 63


@inline
def target_of(move: int) -> int:
    return move >> 6 & 63


@inline
def piece_of(move: int) -> int:
    return move >> 12 & 7


@inline
def length_of(move: int) -> int:
    return move >> 15 & 7


@inline
def victim_of(move: int) -> int:
    return move >> 18 & 7


@inline
def promotion_of(move: int) -> int:
    return move >> 21 & 7


@inline
def price_of(board: BoardState, move: int) -> int:
    usual = piece_of(move) + length_of(move) + victim_of(move)
    return (usual * board.price_percent + 99) // 100


@inline
def copy_board(source: BoardState, copy: BoardState) -> None:
    for piece in range(7):
        copy.men[piece] = source.men[piece]
    for side in range(2):
        copy.sides[side], copy.banks[side] = source.sides[side], source.banks[side]
    copy.side, copy.castling, copy.passant = source.side, source.castling, source.passant
    copy.v2, copy.bank_extends, copy.free_pass = source.v2, source.bank_extends, source.free_pass
    copy.doubles_roll_again, copy.price_percent = source.doubles_roll_again, source.price_percent


@inline
def occupied_on(board: BoardState) -> int:
    return int(board.sides[0] | board.sides[1])


@inline
def piece_on(board: BoardState, square: int) -> int:
    """The piece's number, or 0, put together bit by bit so that nothing branches."""
    men = board.men
    ones = (men[PAWN] | men[BISHOP] | men[QUEEN]) >> square & 1
    twos = (men[KNIGHT] | men[BISHOP] | men[KING]) >> square & 1
    fours = (men[ROOK] | men[QUEEN] | men[KING]) >> square & 1
    return int(ones | twos << 1 | fours << 2)


@inline
def king_of(board: BoardState, side: int) -> int:
    return lowest_bit(board.men[KING] & board.sides[side])


@inline
def kings_are_bare(board: BoardState) -> bool:
    return bool(occupied_on(board) == board.men[KING])


@inner
def attackers(board: BoardState, square: int, side: int, occupied: int) -> int:
    """This side's men that attack the square."""
    men = board.men
    found = pawn_attacks(1 << square, side ^ 1) & men[PAWN]
    found |= KNIGHT_ATTACKS[square] & men[KNIGHT] | KING_ATTACKS[square] & men[KING]
    found |= bishop_attacks(square, occupied) & (men[BISHOP] | men[QUEEN])
    found |= rook_attacks(square, occupied) & (men[ROOK] | men[QUEEN])
    return int(found & board.sides[side] & occupied)


@inline
def in_check(board: BoardState, side: int) -> bool:
    return attackers(board, king_of(board, side), side ^ 1, occupied_on(board)) != 0


@inline
def _toggle(board: BoardState, side: int, piece: int, squares: int) -> None:
    board.men[piece] ^= squares
    board.sides[side] ^= squares


@inner
def make_move(board: BoardState, move: int) -> None:
    """Move the men and hand the turn over. The banks are the caller's business."""
    us, piece = board.side, piece_of(move)
    origin, target = origin_of(move), target_of(move)
    taken, passant = 1 << target & board.sides[us ^ 1], 0
    if piece == PAWN:
        if 1 << target == board.passant:
            taken = 1 << (target ^ 8)
        elif length_of(move) == 2:
            enemy_pawns = board.men[PAWN] & board.sides[us ^ 1]
            passant = 1 << (target ^ 8) & pawn_attacks(enemy_pawns, us ^ 1)
    elif piece == KING:
        board.castling &= ~own_rank(0, us)
        if length_of(move) >= SHORT_CASTLING:
            corner = origin + 3 if target > origin else origin - 4
            _toggle(board, us, ROOK, 1 << corner | 1 << ((origin + target) >> 1))
    _toggle(board, us ^ 1, victim_of(move), taken)
    _toggle(board, us, piece, 1 << origin)
    _toggle(board, us, max(piece, promotion_of(move)), 1 << target)
    board.castling &= ~(1 << origin | 1 << target)
    board.passant, board.side = passant, us ^ 1


@inline
def board_key(board: BoardState) -> int:
    """A hash of all but the banks and the version."""
    men = board.men
    # Three planes spell each square's piece. Each is scrambled with its own offset, so that no
    # two of them can change places.
    key = scramble(men[PAWN] | men[BISHOP] | men[QUEEN])
    key ^= scramble(wrapping_add(men[KNIGHT] | men[BISHOP] | men[KING], 0x243F6A8885A308D3))
    key ^= scramble(wrapping_add(men[ROOK] | men[QUEEN] | men[KING], 0x13198A2E03707344))
    key ^= scramble(wrapping_add(board.sides[0], 0x452821E638D01377))
    rights = board.castling | board.passant | board.side << 8
    rights |= board.bank_extends << 9 | board.free_pass << 10
    rights |= board.doubles_roll_again << 11 | board.price_percent << 24
    return key ^ scramble(wrapping_add(rights, 0x3F84D5B5B5470917))
