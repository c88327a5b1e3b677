"""What each side's pieces attack, where they can go, and from where they would give check."""

from podarki.solvers.chess.core.bitboards import (
    BISHOP,
    KING,
    KING_ATTACKS,
    KNIGHT,
    KNIGHT_ATTACKS,
    PAWN,
    QUEEN,
    ROOK,
    ahead,
    bishop_attacks,
    eastward,
    own_rank,
    piece_attacks,
    rook_attacks,
    westward,
    without_lowest,
)
from podarki.solvers.chess.core.board import BoardState, king_of, occupied_on
from podarki.solvers.chess.core.movegen import shields_of
from podarki.solvers.chess.network.inputs import Features
from podarki.solvers.kernels.bits import lowest_bit
from podarki.solvers.kernels.jit import inline, inner


@inline
def _map_checks(board: BoardState, side: int, features: Features) -> None:
    king, occupied = king_of(board, side ^ 1), occupied_on(board)
    checking, before = features.checking[side], ahead(1 << king, side ^ 1)
    checking[PAWN], checking[KNIGHT] = westward(before) | eastward(before), KNIGHT_ATTACKS[king]
    checking[BISHOP] = bishop_attacks(king, occupied)
    checking[ROOK] = rook_attacks(king, occupied)
    checking[QUEEN], checking[KING] = checking[BISHOP] | checking[ROOK], 0
    features.shields[side] = shields_of(board, king, side)


@inner
def map_attacks(board: BoardState, side: int, features: Features) -> None:
    own, enemy = board.sides[side], board.sides[side ^ 1]
    attacks, reach = features.attacks[side], features.reach[side]
    before = ahead(board.men[PAWN] & own, side)
    attacks[PAWN] = westward(before) | eastward(before)
    attacks[KING] = KING_ATTACKS[king_of(board, side)]
    steps = before & ~(own | enemy)
    steps |= ahead(steps, side) & own_rank(3, side) & ~(own | enemy)
    reach[PAWN], reach[KING] = steps | attacks[PAWN] & enemy, attacks[KING] & ~own
    once = attacks[PAWN] | attacks[KING]
    twice = westward(before) & eastward(before) | attacks[PAWN] & attacks[KING]
    # Through the enemy king, who cannot hide behind himself.
    occupied = own | enemy & ~board.men[KING]
    for piece in range(KNIGHT, KING):
        men, found = board.men[piece] & own, 0
        while men:
            seen = piece_attacks(piece, lowest_bit(men), occupied)
            found, once, twice = found | seen, once | seen, twice | once & seen
            men = without_lowest(men)
        attacks[piece], reach[piece] = found, found & ~own
    attacks[0], features.attacked_twice[side] = once, twice
    _map_checks(board, side, features)
