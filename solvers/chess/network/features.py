"""What the evaluation knows of a position before the roll, all of it read from attack maps."""

import numpy as np

from podarki.solvers.chess.core.bitboards import (
    BISHOP,
    DARK_SQUARES,
    KING,
    KING_ATTACKS,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
    WHITE,
    ahead,
    eastward,
    own_rank,
    westward,
    without_lowest,
)
from podarki.solvers.chess.core.board import BoardState, king_of, occupied_on, piece_on
from podarki.solvers.chess.core.dice import twelfths_of
from podarki.solvers.chess.core.movegen import ALL_PIECES, generate_moves
from podarki.solvers.chess.network import inputs
from podarki.solvers.chess.network.attack_maps import map_attacks
from podarki.solvers.chess.network.captures import find_our_captures, find_their_captures
from podarki.solvers.chess.network.inputs import Features, note, note_if
from podarki.solvers.chess.network.last_roll import describe_last_roll
from podarki.solvers.chess.network.stakes import find_stakes
from podarki.solvers.kernels.bits import leading_zeros, lowest_bit, popcount, shift_right
from podarki.solvers.kernels.jit import inline, inner

# By the count of unattacked squares to go to. Step 0 is no move at all, and so no forced one.
_MOBILITY_STEPS = np.searchsorted([0, 1, 2, 3, 4, 6, 9], np.arange(65), side="right")


@inline
def _in_front(squares: int, side: int) -> int:
    squares = ahead(squares, side)
    for places in (8, 16, 32):
        squares |= squares << places if side == WHITE else shift_right(squares, places)
    return squares


@inline
def _distance_to_promotion(pawns: int, side: int, king: int) -> int:
    """The king's steps to the farthest square on which one of these pawns promotes."""
    steps = 7 - (king >> 3 ^ 7 * side)
    while pawns:
        steps, pawns = max(steps, abs((king & 7) - (lowest_bit(pawns) & 7))), without_lowest(pawns)
    return steps


@inline
def _describe_men(board: BoardState, side: int, role: int, features: Features) -> None:
    men, own, enemy_king = board.men, board.sides[side], king_of(board, side ^ 1)
    knights, bishops = popcount(men[KNIGHT] & own), popcount(men[BISHOP] & own)
    rooks, queens = popcount(men[ROOK] & own), popcount(men[QUEEN] & own)
    note(features, inputs.PAWNS[role, min(8, popcount(men[PAWN] & own))])
    note(features, inputs.MINOR_PIECES[role, min(3, knights), min(3, bishops)])
    note(features, inputs.MAJOR_PIECES[role, min(3, rooks), min(3, queens)])
    kinds = 0
    for piece in range(PAWN, KING):
        kinds |= (men[piece] & own != 0) << (piece - 1)
    note(features, inputs.KINDS[role, kinds])
    colour = DARK_SQUARES if men[KING] & ~own & DARK_SQUARES else ~DARK_SQUARES
    same, other = men[BISHOP] & own & colour != 0, men[BISHOP] & own & ~colour != 0
    note(features, inputs.BISHOPS[role, int(same), int(other), int(knights + rooks + queens == 0)])

    stopped = _in_front(men[PAWN] & ~own, side ^ 1)
    passed = men[PAWN] & own & ~(stopped | westward(stopped) | eastward(stopped))
    if passed:
        square = 63 - leading_zeros(passed) if side == WHITE else lowest_bit(passed)
        rank = square >> 3 ^ 7 * side
        clear = passed & own_rank(rank, side) & ~_in_front(occupied_on(board), side ^ 1) != 0
        note(features, inputs.PASSED_PAWN[role, rank, int(clear)])
        distance = _distance_to_promotion(passed & own_rank(rank, side), side, enemy_king)
        alone = board.sides[side ^ 1] & ~(men[PAWN] | men[KING]) == 0
        note(features, inputs.PAWN_RACE[role, rank, distance, int(alone)])


@inline
def _describe_attacks(board: BoardState, side: int, role: int, features: Features) -> None:
    attacks, guarded = features.attacks[side], features.attacks[side ^ 1, 0]
    zone, zone_attackers = KING_ATTACKS[king_of(board, side ^ 1)], 0
    for piece in range(PAWN, KING + 1):
        reach = features.reach[side, piece]
        step = _MOBILITY_STEPS[popcount(reach & ~guarded)] * (reach != 0)
        note(features, inputs.MOBILITY[role, piece - 1, step])
        zone_attackers += attacks[piece] & zone != 0
        victims = attacks[piece] & board.sides[side ^ 1]
        while victims:
            square = lowest_bit(victims)
            victim, defended = piece_on(board, square), guarded >> square & 1
            note(features, inputs.THREAT[role, piece - 1, victim - 1, defended])
            victims = without_lowest(victims)
    squares = min(6, popcount(attacks[0] & zone))
    note(features, inputs.KING_ZONE[role, squares, min(4, zone_attackers)])
    checking, open_ = features.checking[side], ~board.sides[side ^ 1]
    note(features, inputs.OPEN_DIAGONALS[role, min(9, popcount(checking[BISHOP] & open_))])
    note(features, inputs.OPEN_LINES[role, min(11, popcount(checking[ROOK] & open_))])
    shields = features.shields[side]
    while shields:
        square = lowest_bit(shields)
        own = board.sides[side] >> square & 1
        note(features, inputs.SHIELD[role, own, piece_on(board, square) - 1])
        shields = without_lowest(shields)


@inner
def _describe_army(board: BoardState, side: int, features: Features) -> None:
    """Its captures must be in `taking`: exact for the roller, and of any length for the other."""
    role, taking = side ^ board.side, features.taking
    _describe_men(board, side, role, features)
    _describe_attacks(board, side, role, features)
    major = taking[KING] | taking[QUEEN] | taking[ROOK]
    minor = major | taking[BISHOP] | taking[KNIGHT]
    for least, rolls in enumerate((minor | taking[PAWN], minor, major, taking[KING])):
        note_if(features, rolls != 0, inputs.CAPTURING_ROLLS[role, least, twelfths_of(rolls)])


@inline
def describe(board: BoardState, last_roll: bool, features: Features) -> None:
    """Fill `stakes`, and `rows` with all but the men's squares. A bank counts only up to 6."""
    us, features.count = board.side, 0
    generate_moves(board, ALL_PIECES, features.move_set)
    for side in range(2):
        map_attacks(board, side, features)
    note(features, inputs.HOUSE_RULES[board.bank_extends, board.free_pass])
    note(features, inputs.MEN_LEFT[min(16, popcount(occupied_on(board)) >> 1)])
    find_their_captures(board, features)
    _describe_army(board, us ^ 1, features)
    find_our_captures(board, features)
    _describe_army(board, us, features)
    if board.v2:
        find_stakes(board, features)
    note(features, inputs.WINNING_ROLLS[twelfths_of(features.stakes.winning)])
    features.static_count = features.count
    if last_roll:
        describe_last_roll(board, features)
