"""The last roll of a search: what the best move of each roll would do, without making it."""

from podarki.solvers.chess.core.bitboards import (
    BETWEEN,
    BISHOP,
    KING,
    KNIGHT,
    KNIGHT_ATTACKS,
    PAWN,
    QUEEN,
    ROOK,
    WITHIN,
    ahead,
    bishop_attacks,
    pawn_attacks,
    rook_attacks,
)
from podarki.solvers.chess.core.board import SHORT_CASTLING, attackers, king_of, occupied_on
from podarki.solvers.chess.core.dice import (
    ALL_ROLLS,
    DOUBLES,
    ROLLS_GIVING,
    chance_of,
    credit,
    least_resource,
)
from podarki.solvers.chess.core.movegen import BY_DISTANCE, promotions_in
from podarki.solvers.chess.network.captures import EXPOSURE, WORTH, note_gain
from podarki.solvers.chess.network.inputs import (
    ANOTHER_ROLL,
    CHECK,
    CHECKER_TAKEN,
    GAIN_OR_SAFE_CHECK,
    KING_FORCED_OUT,
    NO_MOVE,
    PROSPECTS,
    RESCUE,
    SAFE_CHECK,
    UNANSWERED_CHECK,
)
from podarki.solvers.kernels.bits import lowest_bit, popcount
from podarki.solvers.kernels.jit import Ints, Struct, inline, inner


@inline
def _shortest(group: Struct, targets: int, at_least: int) -> int:
    """The length of the group's shortest move to these targets, or `at_least` if that is more."""
    if group.length != BY_DISTANCE:
        return int(group.length)
    length = min(at_least, 7)
    while not WITHIN[group.origin, length] & targets:
        length += 1
    return length


@inline
def _rolls_reaching(board: Struct, group: Struct, squares: int) -> int:
    if not group.targets & squares:
        return 0
    length = _shortest(group, group.targets & squares, credit(board, group.piece) + 1)
    return int(ROLLS_GIVING[group.piece, least_resource(board, group.piece, length)])


@inline
def _find_checking_squares(board: Struct, side: int, checking: Ints) -> None:
    king, occupied = king_of(board, side ^ 1), occupied_on(board)
    checking[PAWN], checking[KNIGHT] = pawn_attacks(1 << king, side ^ 1), KNIGHT_ATTACKS[king]
    checking[BISHOP] = bishop_attacks(king, occupied)
    checking[ROOK] = rook_attacks(king, occupied)
    checking[QUEEN], checking[KING] = checking[BISHOP] | checking[ROOK], 0


@inline
def _describe_their_chances(board: Struct, sight: Struct, roll: Struct) -> None:
    us, them = board.side, board.side ^ 1
    _find_checking_squares(board, them, sight.checking)
    steps = ahead(board.men[PAWN] & board.sides[them], them) & ~occupied_on(board)
    loose = board.sides[us] & sight.attacks[them, 0] & ~sight.attacks[us, 0]
    checks = safe_checks = undefended = 0
    for piece in range(PAWN, KING):
        targets = sight.attacks[them, piece] & ~board.sides[them]
        if piece == PAWN:
            targets = targets & board.sides[us] | steps
        targets &= sight.checking[piece]
        checks |= ROLLS_GIVING[piece, 1] if targets else 0
        safe_checks |= ROLLS_GIVING[piece, 1] if targets & ~sight.attacks[us, 0] else 0
        undefended += WORTH[piece] * popcount(loose & board.men[piece])
    roll.their_check, roll.their_safe_check = 2 * chance_of(checks), 2 * chance_of(safe_checks)
    roll.undefended = undefended * 0.2


@inner
def describe_last_roll(board: Struct, sight: Struct) -> None:
    """What the best move of each roll would do: gain, check, or answer a check."""
    us, roll = board.side, sight.inputs.last_roll
    king, safe = king_of(board, us), ~sight.attacks[us ^ 1, 0]
    checkers = 0 if safe >> king & 1 else attackers(board, king, us ^ 1, occupied_on(board))
    parries = checkers | BETWEEN[king, lowest_bit(checkers)] if popcount(checkers) == 1 else 0
    _find_checking_squares(board, us, sight.checking)
    moving = checks = safe_checks = answers = taking_checker = forced_out = rescues = 0
    for index in range(sight.reach.count):
        group = sight.reach.groups[index]
        piece = group.piece
        rolls = _rolls_reaching(board, group, group.targets)
        if piece == KING and not group.targets & safe:
            forced_out = rolls & ~moving
        moving |= rolls
        if group.targets & sight.checking[piece]:
            checks |= _rolls_reaching(board, group, sight.checking[piece])
            safe_checks |= _rolls_reaching(board, group, sight.checking[piece] & safe)
        if checkers:
            answers |= _rolls_reaching(board, group, safe if piece == KING else parries)
            taking_checker |= _rolls_reaching(board, group, checkers)
        if promotions_in(group):
            note_gain(sight, float(WORTH[QUEEN] - WORTH[PAWN]), rolls)
        elif piece != PAWN and group.length < SHORT_CASTLING and not safe >> group.origin & 1:
            fleeing = _rolls_reaching(board, group, safe)
            note_gain(sight, EXPOSURE * WORTH[piece], fleeing)
            rescues |= fleeing if piece != KING else 0

    prospects = sight.prospects
    prospects[CHECK], prospects[SAFE_CHECK] = checks, safe_checks
    prospects[GAIN_OR_SAFE_CHECK] = safe_checks | prospects[1]
    prospects[UNANSWERED_CHECK] = ALL_ROLLS & ~answers if checkers else 0
    prospects[CHECKER_TAKEN], prospects[RESCUE] = taking_checker, rescues
    prospects[KING_FORCED_OUT] = 0 if board.free_pass else forced_out
    prospects[NO_MOVE], prospects[ANOTHER_ROLL] = ALL_ROLLS & ~moving, DOUBLES * board.v2
    for prospect in range(PROSPECTS):
        roll.chances[prospect] = 2 * chance_of(prospects[prospect] & ~sight.taking[KING])
    _describe_their_chances(board, sight, roll)
