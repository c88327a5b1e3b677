"""Version 2's stakes: the roller's mates in one, and the prices of his checks and escapes."""

from podarki.solvers.chess.core.bitboards import (
    BISHOP,
    END_RANKS,
    KING,
    KING_ATTACKS,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
    pawn_attacks,
    piece_attacks,
    without_lowest,
)
from podarki.solvers.chess.core.board import (
    SHORT_CASTLING,
    BoardState,
    attackers,
    copy_board,
    king_of,
    occupied_on,
    origin_of,
    piece_of,
    price_of,
    promoting,
    target_of,
)
from podarki.solvers.chess.core.dice import CHECKMATE, chance_of, end_roll, rolls_allowing
from podarki.solvers.chess.core.movegen import move_to
from podarki.solvers.chess.network.inputs import NO_PRICE, Features
from podarki.solvers.kernels.bits import lowest_bit
from podarki.solvers.kernels.jit import inline, inner


@inner
def _mates(board: BoardState, move: int, features: Features) -> bool:
    copy_board(board, features.trial)
    return end_roll(features.trial, move, False, features.trial_moves) == CHECKMATE


@inline
def _leaves_a_flight(board: BoardState, move: int, flights: int, features: Features) -> bool:
    """A quick proof that a plain move is no mate."""
    us, piece, origin, target = board.side, piece_of(move), origin_of(move), target_of(move)
    occupied = occupied_on(board) & ~(board.men[KING] & board.sides[us ^ 1] | 1 << origin)
    if piece == PAWN:
        flights &= ~pawn_attacks(1 << target, us)
    else:
        flights &= ~(
            KING_ATTACKS[target] if piece == KING else piece_attacks(piece, target, occupied)
        )
    if not flights:
        return False
    attacks = features.attacks[us]
    opens_a_line = (attacks[BISHOP] | attacks[ROOK] | attacks[QUEEN]) >> origin & 1
    return not opens_a_line or attackers(board, lowest_bit(flights), us, occupied) == 0


@inline
def _find_mates(board: BoardState, features: Features) -> None:
    us, stakes = board.side, features.stakes
    king, attacked = king_of(board, us ^ 1), features.attacks[us, 0]
    flights = KING_ATTACKS[king] & ~board.sides[us ^ 1] & ~attacked
    # A king that was left in check can be mated by any move.
    uncovering = -1 if attacked >> king & 1 else features.shields[us] & board.sides[us]
    for index in range(features.move_set.count):
        group = features.move_set.groups[index]
        piece, checking = group.piece, features.checking[us, group.piece]
        if piece == PAWN:
            special, movers = END_RANKS | board.passant, board.men[PAWN]
        else:
            special, movers = -(group.length >= SHORT_CASTLING), 1 << group.origin
        targets = group.targets & (-1 if uncovering & movers else checking | special) & ~(1 << king)
        while targets:
            target = lowest_bit(targets)
            move, targets = move_to(board, group, target), without_lowest(targets)
            if checking >> target & 1:
                stakes.check_price = min(stakes.check_price, price_of(move))
            if not special >> target & 1 and _leaves_a_flight(board, move, flights, features):
                continue
            if piece == PAWN and END_RANKS >> target & 1:
                mates = _mates(board, promoting(move, QUEEN), features)
                mates = mates or _mates(board, promoting(move, KNIGHT), features)
            else:
                mates = _mates(board, move, features)
            if mates:
                stakes.winning |= rolls_allowing(board, move)
                stakes.win_price = min(stakes.win_price, price_of(move))


@inline
def _find_escapes(board: BoardState, features: Features) -> None:
    escapes, stakes = 0, features.stakes
    for index in range(features.move_set.count):
        group = features.move_set.groups[index]
        targets = group.targets
        while targets:
            move, targets = move_to(board, group, lowest_bit(targets)), without_lowest(targets)
            escapes |= rolls_allowing(board, move)
            stakes.escape_price = min(stakes.escape_price, price_of(move))
    stakes.stranded = 1 - chance_of(escapes)


@inner
def find_stakes(board: BoardState, features: Features) -> None:
    """Add to the captures of the king, which `stakes` must hold."""
    stakes = features.stakes
    stakes.check_price, stakes.escape_price, stakes.stranded = NO_PRICE, NO_PRICE, 0.0
    _find_mates(board, features)
    if features.move_set.checkers:
        _find_escapes(board, features)
