"""The five rules of the guide for people, as the player `guide` follows them.

Each rule only chooses among the moves that the rules before it find equally good.
"""

from podarki.solvers.chess.board import (
    KING,
    PAWN,
    BoardState,
    attackers,
    copy_board,
    distance,
    king_of,
    occupied_on,
    origin_of,
    piece_of,
    promotion_of,
    target_of,
    victim_of,
)
from podarki.solvers.chess.movegen import CHECKMATE, KING_CAPTURED, MoveSet, end_roll
from podarki.solvers.kernels.jit import inline, inner

WIN, GUARD, ATTACK, TAKE, ADVANCE = range(1, 6)
_GRADE_BITS = 6
_E_FILE = 4


@inline
def _kinds_attacking_king(board: BoardState, side: int) -> int:
    found = attackers(board, king_of(board, side), side ^ 1, occupied_on(board))
    kinds = 0
    for piece in range(PAWN, KING + 1):
        kinds += found & board.men[piece] != 0
    return kinds


@inner
def wins_at_once(board: BoardState, move: int, after: BoardState, scratch: MoveSet) -> bool:
    """It leaves the move made in `after`."""
    copy_board(board, after)
    return end_roll(after, move, False, scratch) in (KING_CAPTURED, CHECKMATE)


@inner
def grade(board: BoardState, move: int, after: BoardState, last_rule: int) -> int:
    """How well a move that does not win suits the rules up to this one; at least 1."""
    us, target = board.side, target_of(move)
    safe = attackers(after, target, us ^ 1, occupied_on(after)) == 0
    attacked = attackers(board, origin_of(move), us ^ 1, occupied_on(board)) != 0
    is_attacked_piece = attacked and piece_of(move) != PAWN
    king = king_of(board, us ^ 1)
    nearer = distance(origin_of(move), king) - distance(target, king)
    is_e_pawn = piece_of(move) == PAWN and origin_of(move) & 7 == _E_FILE
    marks = (
        KING - _kinds_attacking_king(after, us),
        _kinds_attacking_king(after, us ^ 1),
        3 * (victim_of(move) + promotion_of(move)) + safe * (1 + is_attacked_piece),
        16 * is_e_pawn + (0 if piece_of(move) == KING else 8 + nearer),
    )
    total = 1
    for rule in range(GUARD, last_rule + 1):
        total = total << _GRADE_BITS | marks[rule - GUARD]
    return total
