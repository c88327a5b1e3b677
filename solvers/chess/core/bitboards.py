"""Sets of squares as 64 bits, from a1 = 0 to h8 = 63, and what each piece attacks."""

import numpy as np

from podarki.solvers.kernels.bits import leading_zeros, shift_right, signed, wrapping_add
from podarki.solvers.kernels.jit import inline
from podarki.solvers.kernels.structs import Ints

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
