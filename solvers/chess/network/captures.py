"""Which rolls capture what, for either side."""

import numpy as np

from podarki.solvers.chess.core.bitboards import KING, PAWN, QUEEN, without_lowest
from podarki.solvers.chess.core.board import BoardState, origin_of, price_of, victim_of
from podarki.solvers.chess.core.dice import ROLLS_GIVING, rolls_allowing
from podarki.solvers.chess.core.movegen import move_to
from podarki.solvers.chess.network.inputs import NO_PRICE, Features
from podarki.solvers.kernels.bits import lowest_bit
from podarki.solvers.kernels.jit import inline

# The usual values in pawns. They only sort a roll's moves into steps, whose values are fitted.
PIECE_VALUES = np.array([0, 1, 3, 3, 5, 9, 0])
_GAIN_STEPS = np.array([0.7, 1.8, 3.2, 6.0])
# An attacker comes up on 11 rolls of 36, so a man left in attack is about a third lost.
EXPOSURE = 1 / 3


@inline
def find_their_captures(board: BoardState, features: Features) -> None:
    for victim in range(PAWN, KING + 1):
        men, rolls = board.men[victim] & board.sides[board.side], 0
        for piece in range(PAWN, KING + 1):
            rolls |= ROLLS_GIVING[piece, 1] if features.attacks[board.side ^ 1, piece] & men else 0
        features.taking[victim] = rolls


@inline
def note_gain(features: Features, gain: float, rolls: int) -> None:
    for step in range(len(_GAIN_STEPS)):
        features.events[step] |= rolls if gain >= _GAIN_STEPS[step] else 0


@inline
def find_our_captures(board: BoardState, features: Features) -> None:
    """Fill `taking` and the gains, and put the captures of the king in `stakes`."""
    guarded, king_price = features.attacks[board.side ^ 1, 0], NO_PRICE
    for victim in range(7):
        features.taking[victim] = 0
    for step in range(len(_GAIN_STEPS)):
        features.events[step] = 0
    for index in range(features.move_set.count):
        group = features.move_set.groups[index]
        passant = board.passant if group.piece == PAWN else 0
        targets = group.targets & (board.sides[board.side ^ 1] | passant)
        while targets:
            target = lowest_bit(targets)
            move = move_to(board, group, target)
            rolls = rolls_allowing(board, move)
            features.taking[victim_of(move)] |= rolls
            if victim_of(move) == KING:
                king_price = min(king_price, price_of(move))
            shelter = (guarded >> origin_of(move) & 1) - (guarded >> target & 1)
            stake = PIECE_VALUES[QUEEN] if group.piece == KING else PIECE_VALUES[group.piece]
            note_gain(features, PIECE_VALUES[victim_of(move)] + EXPOSURE * shelter * stake, rolls)
            targets = without_lowest(targets)
    features.stakes.winning, features.stakes.win_price = features.taking[KING], king_price
