"""What the dice allow. A set of rolls has a bit for each of the 21 distinct ones."""

import numpy as np

from podarki.solvers.chess.core.bitboards import KING, own_rank
from podarki.solvers.chess.core.board import (
    PASS,
    BoardState,
    in_check,
    kings_are_bare,
    length_of,
    make_move,
    piece_of,
    price_of,
    victim_of,
)
from podarki.solvers.chess.core.movegen import ALL_PIECES, MoveSet, generate_moves
from podarki.solvers.kernels.bits import popcount
from podarki.solvers.kernels.jit import inline, inner
from podarki.solvers.kernels.structs import Ints

ROLLS = tuple((high, low) for high in range(1, 7) for low in range(1, high + 1))
ALL_ROLLS = (1 << len(ROLLS)) - 1
DOUBLES = sum(1 << roll for roll, (high, low) in enumerate(ROLLS) if high == low)
CHANCES = np.array([(1 if high == low else 2) / 36 for high, low in ROLLS])


def _roll_tables() -> tuple[Ints, Ints]:
    numbers, giving = np.zeros((8, 8), np.int64), np.zeros((8, 8), np.int64)
    for roll, dice in enumerate(ROLLS):
        for piece, resource in (dice, dice[::-1]):
            numbers[piece, resource] = roll
            giving[piece, : resource + 1] |= 1 << roll
    return numbers, giving


ROLL_NUMBER, ROLLS_GIVING = _roll_tables()
"""By two dice, their roll; and by piece and resource, the rolls that give it that much or more."""

GOES_ON, KING_CAPTURED, CHECKMATE, BARE_KINGS = range(4)


@inline
def chance_of(rolls: int) -> float:
    return (2 * popcount(rolls) - popcount(rolls & DOUBLES)) * (1 / 36)


@inline
def twelfths_of(rolls: int) -> int:
    """Their chance, rounded up."""
    return (2 * popcount(rolls) - popcount(rolls & DOUBLES) + 2) // 3


@inline
def credit(board: BoardState, piece: int) -> int:
    """How much the bank may lengthen this piece's move. A king's only long move is castling."""
    return int(board.banks[board.side]) if board.bank_extends or piece == KING else 0


@inline
def least_resource(board: BoardState, piece: int, length: int) -> int:
    return max(1, length - credit(board, piece))


@inline
def rolls_allowing(board: BoardState, move: int) -> int:
    piece = piece_of(move)
    return int(ROLLS_GIVING[piece, least_resource(board, piece, length_of(move))])


@inline
def bank_after(board: BoardState, move: int, first: int, second: int) -> int:
    """The mover's bank after playing the move by these dice, or -1 if they do not allow it."""
    if not rolls_allowing(board, move) >> ROLL_NUMBER[first, second] & 1:
        return -1
    return int(board.banks[board.side]) + first + second - piece_of(move) - length_of(move)


@inline
def for_sale(board: BoardState, move: int) -> bool:
    return bool(board.v2 and price_of(move) <= board.banks[board.side])


@inner
def passing_rolls(board: BoardState, checked: bool, moves: Ints, count: int) -> int:
    """The rolls on which the mover, who has these legal moves, may pass."""
    binding = 0
    for index in range(count):
        move = moves[index]
        if checked:
            binding |= ALL_ROLLS if for_sale(board, move) else rolls_allowing(board, move)
        elif not board.free_pass:
            binding |= ROLLS_GIVING[piece_of(move), length_of(move)]
    return ALL_ROLLS & ~binding


@inner
def end_roll(board: BoardState, move: int, double: bool, scratch: MoveSet) -> int:
    """Make the move or the pass, decide who rolls next, and say whether the game has ended."""
    us = board.side
    if move != PASS:
        make_move(board, move)
        if victim_of(move) == KING:
            board.castling &= own_rank(0, us)
            return KING_CAPTURED
        if not board.v2:
            return GOES_ON
        if in_check(board, us ^ 1):
            generate_moves(board, ALL_PIECES, scratch)
            return GOES_ON if scratch.count else CHECKMATE
        if kings_are_bare(board):
            return BARE_KINGS
        if not double:
            return GOES_ON
    board.side = us if board.v2 and double else us ^ 1
    board.passant = 0
    return GOES_ON
