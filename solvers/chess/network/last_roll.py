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
from podarki.solvers.chess.core.board import (
    SHORT_CASTLING,
    BoardState,
    attackers,
    king_of,
    occupied_on,
)
from podarki.solvers.chess.core.dice import (
    ALL_ROLLS,
    DOUBLES,
    ROLLS_GIVING,
    chance_of,
    credit,
    least_resource,
)
from podarki.solvers.chess.core.movegen import BY_DISTANCE, MoveGroup, promotions_in
from podarki.solvers.chess.network import inputs
from podarki.solvers.chess.network.captures import EXPOSURE, PIECE_VALUES, note_gain
from podarki.solvers.chess.network.inputs import Features, LastRoll
from podarki.solvers.kernels.bits import lowest_bit, popcount
from podarki.solvers.kernels.jit import inline, inner
from podarki.solvers.kernels.structs import Ints


@inline
def _shortest(group: MoveGroup, targets: int, at_least: int) -> int:
    """The length of the group's shortest move to these targets, or `at_least` if that is more."""
    if group.length != BY_DISTANCE:
        return int(group.length)
    length = min(at_least, 7)
    while not WITHIN[group.origin, length] & targets:
        length += 1
    return length


@inline
def _rolls_moving_to(board: BoardState, group: MoveGroup, squares: int) -> int:
    if not group.targets & squares:
        return 0
    length = _shortest(group, group.targets & squares, credit(board, group.piece) + 1)
    return int(ROLLS_GIVING[group.piece, least_resource(board, group.piece, length)])


@inline
def _find_checking_squares(board: BoardState, side: int, checking: Ints) -> None:
    king, occupied = king_of(board, side ^ 1), occupied_on(board)
    checking[PAWN], checking[KNIGHT] = pawn_attacks(1 << king, side ^ 1), KNIGHT_ATTACKS[king]
    checking[BISHOP] = bishop_attacks(king, occupied)
    checking[ROOK] = rook_attacks(king, occupied)
    checking[QUEEN], checking[KING] = checking[BISHOP] | checking[ROOK], 0


@inline
def _describe_their_chances(board: BoardState, features: Features, roll: LastRoll) -> None:
    us, them = board.side, board.side ^ 1
    _find_checking_squares(board, them, features.checking)
    steps = ahead(board.men[PAWN] & board.sides[them], them) & ~occupied_on(board)
    loose = board.sides[us] & features.attacks[them, 0] & ~features.attacks[us, 0]
    checks = safe_checks = undefended = 0
    for piece in range(PAWN, KING):
        targets = features.attacks[them, piece] & ~board.sides[them]
        if piece == PAWN:
            targets = targets & board.sides[us] | steps
        targets &= features.checking[piece]
        checks |= ROLLS_GIVING[piece, 1] if targets else 0
        safe_checks |= ROLLS_GIVING[piece, 1] if targets & ~features.attacks[us, 0] else 0
        undefended += PIECE_VALUES[piece] * popcount(loose & board.men[piece])
    roll.their_check, roll.their_safe_check = 2 * chance_of(checks), 2 * chance_of(safe_checks)
    roll.undefended = undefended * 0.2


@inner
def describe_last_roll(board: BoardState, features: Features) -> None:
    """What the best move of each roll would do: gain, check, or answer a check."""
    us, roll = board.side, features.inputs.last_roll
    king, safe = king_of(board, us), ~features.attacks[us ^ 1, 0]
    checkers = 0 if safe >> king & 1 else attackers(board, king, us ^ 1, occupied_on(board))
    parries = checkers | BETWEEN[king, lowest_bit(checkers)] if popcount(checkers) == 1 else 0
    _find_checking_squares(board, us, features.checking)
    moving = checks = safe_checks = answers = taking_checker = forced_out = rescues = 0
    for index in range(features.move_set.count):
        group = features.move_set.groups[index]
        piece = group.piece
        rolls = _rolls_moving_to(board, group, group.targets)
        if piece == KING and not group.targets & safe:
            forced_out = rolls & ~moving
        moving |= rolls
        if group.targets & features.checking[piece]:
            checks |= _rolls_moving_to(board, group, features.checking[piece])
            safe_checks |= _rolls_moving_to(board, group, features.checking[piece] & safe)
        if checkers:
            answers |= _rolls_moving_to(board, group, safe if piece == KING else parries)
            taking_checker |= _rolls_moving_to(board, group, checkers)
        if promotions_in(group):
            note_gain(features, float(PIECE_VALUES[QUEEN] - PIECE_VALUES[PAWN]), rolls)
        elif piece != PAWN and group.length < SHORT_CASTLING and not safe >> group.origin & 1:
            fleeing = _rolls_moving_to(board, group, safe)
            note_gain(features, EXPOSURE * PIECE_VALUES[piece], fleeing)
            rescues |= fleeing if piece != KING else 0

    events = features.events
    events[inputs.CHECK], events[inputs.SAFE_CHECK] = checks, safe_checks
    events[inputs.GAIN_OR_SAFE_CHECK] = safe_checks | events[1]
    events[inputs.UNANSWERED_CHECK] = ALL_ROLLS & ~answers if checkers else 0
    events[inputs.CHECKER_TAKEN], events[inputs.RESCUE] = taking_checker, rescues
    events[inputs.KING_FORCED_OUT] = 0 if board.free_pass else forced_out
    events[inputs.NO_MOVE], events[inputs.ANOTHER_ROLL] = ALL_ROLLS & ~moving, DOUBLES * board.v2
    for event in range(inputs.EVENT_COUNT):
        roll.chances[event] = 2 * chance_of(events[event] & ~features.taking[KING])
    _describe_their_chances(board, features, roll)
