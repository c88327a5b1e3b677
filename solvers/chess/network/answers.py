"""The checks that a side has given or could give, and how many dice would answer each."""

from podarki.solvers.chess.core.bitboards import BETWEEN, KING, PAWN, without_lowest
from podarki.solvers.chess.core.board import BoardState, attackers, king_of, occupied_on
from podarki.solvers.chess.network import inputs
from podarki.solvers.chess.network.inputs import Features, note, note_if
from podarki.solvers.kernels.bits import lowest_bit, popcount
from podarki.solvers.kernels.jit import inline, inner

_NO_CHECK = 99


@inline
def _count_answers(features: Features, defender: int, king: int, checker: int) -> tuple[int, int]:
    """How many kinds of piece could take a checker on this square, and how many more block it."""
    takers = blockers = 0
    for piece in range(PAWN, KING):
        takes = features.attacks[defender, piece] >> checker & 1
        takers += takes
        blockers += (features.reach[defender, piece] & BETWEEN[king, checker] != 0) > takes
    return takers, blockers


@inline
def _describe_standing_check(board: BoardState, side: int, features: Features) -> None:
    defender, king = side ^ 1, king_of(board, side ^ 1)
    checkers = attackers(board, king, side, occupied_on(board))
    takers, blockers = _count_answers(features, defender, king, lowest_bit(checkers))
    if without_lowest(checkers):
        takers = blockers = 0
    flights = popcount(features.reach[defender, KING] & ~features.attacks[side, 0])
    row = inputs.STANDING_CHECK[
        side ^ board.side, min(3, takers), min(2, blockers), min(2, flights)
    ]
    note(features, row)


@inner
def describe_checks(board: BoardState, side: int, features: Features) -> None:
    role, king = side ^ board.side, king_of(board, side ^ 1)
    dice = hard = unanswered = 0
    for piece in range(PAWN, KING):
        targets = features.reach[side, piece] & features.checking[side, piece]
        if not targets:
            continue
        support = features.attacks[side, 0] if piece == PAWN else features.attacked_twice[side]
        least, fewest, row = _NO_CHECK, _NO_CHECK, inputs.NO_ROW
        while targets:
            target, targets = lowest_bit(targets), without_lowest(targets)
            takers, blockers = _count_answers(features, side ^ 1, king, target)
            supported, captures = support >> target & 1, board.sides[side ^ 1] >> target & 1
            risk = 6 * takers + 3 * blockers - 2 * captures - supported
            fewest = min(fewest, takers + blockers)
            rows = inputs.BEST_CHECK[role, piece - 1, min(2, takers), min(2, blockers)]
            # The row breaks a tie, since the order of the squares depends on the colour.
            if risk < least or (risk == least and rows[supported, captures] < row):
                least, row = risk, rows[supported, captures]
        note(features, row)
        dice, hard, unanswered = dice + 1, hard + (fewest <= 1), unanswered + (fewest == 0)
    for grade, count in enumerate((dice, hard, unanswered)):
        note_if(features, count > 0, inputs.CHECKING_DICE[role, grade, count])
    if features.attacks[side, 0] >> king & 1:
        _describe_standing_check(board, side, features)
