"""Positions whose value is known without a search."""

from podarki.solvers.chess.core.bitboards import (
    BLACK,
    KING,
    KING_ATTACKS,
    KNIGHT,
    PAWN,
    WHITE,
    ahead,
    pawn_attacks,
    piece_attacks,
    without_lowest,
)
from podarki.solvers.chess.core.board import BoardState, in_check, kings_are_bare
from podarki.solvers.chess.core.dice import ROLLS_GIVING, chance_of
from podarki.solvers.kernels.bits import lowest_bit
from podarki.solvers.kernels.jit import inline, inner

UNKNOWN = -1.0


@inner
def _flood(board: BoardState, side: int, piece: int, barred: int) -> tuple[int, int]:
    """Where these men could ever stand, and what they could ever attack, if no pawn moves."""
    pawns = board.men[PAWN]
    region = frontier = board.men[piece] & board.sides[side]
    attacked = 0
    while frontier:
        square = lowest_bit(frontier)
        seen = KING_ATTACKS[square] if piece == KING else piece_attacks(piece, square, pawns)
        found = seen & ~(pawns | barred | region)
        attacked, region = attacked | seen, region | found
        frontier = without_lowest(frontier) | found
    return region, attacked


@inner
def _can_never_attack(board: BoardState, side: int) -> bool:
    """Whether no man of this side can ever capture or give check, if no pawn moves."""
    other = side ^ 1
    their_pawns = board.men[PAWN] & board.sides[other]
    guarded = pawn_attacks(their_pawns, other)
    by_pawns = pawn_attacks(board.men[PAWN] & board.sides[side], side)
    by_officers, their_officers = by_pawns, 0
    for piece in range(KNIGHT, KING):
        by_officers |= _flood(board, side, piece, 0)[1]
        their_officers |= _flood(board, other, piece, 0)[0]
    their_king = _flood(board, other, KING, by_pawns)[0]
    by_king = _flood(board, side, KING, guarded)[1]
    taken = by_officers & (their_pawns | their_officers | their_king)
    return not (taken or by_king & ~guarded & (their_pawns | their_officers))


@inline
def is_dead(board: BoardState) -> bool:
    """Whether locked pawns keep both kings from ever being attacked. It never errs towards yes.

    In version 1 a king may step into attack, so nothing is dead.
    """
    pawns = board.men[PAWN]
    steps = ahead(pawns & board.sides[WHITE], WHITE) | ahead(pawns & board.sides[BLACK], BLACK)
    if steps & ~pawns or not pawns or not board.v2 or board.passant or board.castling:
        return False
    if in_check(board, WHITE) or in_check(board, BLACK):
        return False
    return _can_never_attack(board, WHITE) and _can_never_attack(board, BLACK)


@inline
def exact_value(board: BoardState) -> float:
    """The roller's win chance, or `UNKNOWN`."""
    if kings_are_bare(board):
        # Side by side they wait for a six: v = p + (1 - p)(1 - v). Apart, p is 0.
        six = chance_of(ROLLS_GIVING[KING, 1]) if in_check(board, board.side) else 0.0
        return 1 / (2 - six)
    return 0.5 if is_dead(board) else UNKNOWN
