"""The first layer's sum over the men on their squares, updated move by move, as in NNUE.

Each king sees the men from his own square, so a sum is kept for every square that he has stood
on, with the board that it was last made for. The weights are whole numbers, so that a sum does
not depend on the way to it.
"""

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.chess.core.bitboards import (
    BISHOP,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
    without_lowest,
)
from podarki.solvers.chess.core.board import BoardState, king_of, piece_on
from podarki.solvers.chess.network.forward import HIDDEN, Network
from podarki.solvers.chess.network.inputs import FROM_KING, NO_ROW, ON_SQUARE
from podarki.solvers.kernels import simd
from podarki.solvers.kernels.bits import lowest_bit
from podarki.solvers.kernels.jit import inline
from podarki.solvers.kernels.structs import Ints, Struct, array


class Accumulator(Struct):
    """A zeroed one stands for the empty board."""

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
