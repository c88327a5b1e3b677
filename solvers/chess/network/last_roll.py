"""The last roll of a search: what the best move of each roll would do, without making it."""

from podarki.solvers.chess.core.bitboards import (
    BETWEEN,
    KING,
    PAWN,
    QUEEN,
    WITHIN,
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
    ROLLS_GIVING,
    credit,
    least_resource,
    twelfths_of,
)
from podarki.solvers.chess.core.movegen import BY_DISTANCE, MoveGroup, promotions_in
from podarki.solvers.chess.network import inputs
from podarki.solvers.chess.network.answers import describe_checks
from podarki.solvers.chess.network.captures import EXPOSURE, PIECE_VALUES, note_gain
from podarki.solvers.chess.network.inputs import Features, note_if
from podarki.solvers.kernels.bits import lowest_bit, popcount
from podarki.solvers.kernels.jit import inline, inner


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
def _describe_undefended(board: BoardState, side: int, features: Features) -> None:
    loose = board.sides[side ^ 1] & features.attacks[side, 0] & ~features.attacks[side ^ 1, 0]
    worth = 0
    for piece in range(PAWN, KING):
        worth += PIECE_VALUES[piece] * popcount(loose & board.men[piece])
    note_if(features, worth > 0, inputs.UNDEFENDED[side ^ board.side, min(9, worth)])


@inner
def describe_last_roll(board: BoardState, features: Features) -> None:
    """What the best move of each roll would do: gain, check, or answer a check."""
    us, checking = board.side, features.checking[board.side]
    king, safe = king_of(board, us), ~features.attacks[us ^ 1, 0]
    checkers = 0 if safe >> king & 1 else attackers(board, king, us ^ 1, occupied_on(board))
    parries = checkers | BETWEEN[king, lowest_bit(checkers)] if popcount(checkers) == 1 else 0
    moving = checks = safe_checks = answers = taking_checker = forced_out = rescues = 0
    for index in range(features.move_set.count):
        group = features.move_set.groups[index]
        piece = group.piece
        rolls = _rolls_moving_to(board, group, group.targets)
        if piece == KING and not group.targets & safe:
            forced_out = rolls & ~moving
        moving |= rolls
        if group.targets & checking[piece]:
            checks |= _rolls_moving_to(board, group, checking[piece])
            safe_checks |= _rolls_moving_to(board, group, checking[piece] & safe)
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
    events[inputs.NO_MOVE] = ALL_ROLLS & ~moving
    for event in range(inputs.EVENT_COUNT):
        rolls = events[event] & ~features.stakes.winning
        note_if(features, rolls != 0, inputs.EVENT_ROLLS[event, twelfths_of(rolls)])
    for side in range(2):
        describe_checks(board, side, features)
        _describe_undefended(board, side, features)
