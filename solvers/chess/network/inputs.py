"""What the networks are told of a position, and the attack maps that it is read from."""

import numpy as np

from podarki.solvers.chess.core.movegen import MOVE_SET
from podarki.solvers.kernels.jit import Struct, inline

AMPLE_BANK = 12
"""Version 1's evaluation counts no more: it pays for two of the longest moves on the worst dice."""

# Every input is scaled to about 0..1.
_ARMY = np.dtype(
    [
        ("men", np.float32, 5),
        ("mobility", np.float32, 6),  # by die
        ("best_capture", np.float32, 6),  # the chance that a roll's best victim is each piece
        ("pawn_advance", np.float32),
        ("pawns_on_seventh", np.float32),
        ("king_advance", np.float32),
        ("king_flights", np.float32),
        ("king_room", np.float32),  # its distance from the edges
        ("king_zone_squares", np.float32),  # beside the enemy king, and attacked
        ("king_zone_attackers", np.float32),  # the kinds of piece that attack them
    ]
)
_BANKS = np.dtype(
    [
        ("reserve", np.float32),
        # The rest are for version 2.
        ("their_reserve", np.float32),
        ("wealth", np.float32),
        ("their_wealth", np.float32),
        ("share", np.float32),
        ("lead", np.float32),
        ("richer", np.float32),
        ("can_bid_for_king", np.float32),
        ("dice_escape", np.float32),
        ("escape_unaffordable", np.float32),
        ("escape_outbid", np.float32),
    ]
)
# What a roll may allow. The first four are a gain of each of `captures._GAIN_STEPS` or more.
(
    CHECK,
    SAFE_CHECK,
    GAIN_OR_SAFE_CHECK,
    UNANSWERED_CHECK,  # in check, and with no move that ends it
    CHECKER_TAKEN,
    KING_FORCED_OUT,  # a six, when every step is into attack
    NO_MOVE,
    RESCUE,  # an attacked officer steps out of attack
    ANOTHER_ROLL,
    EVENT_COUNT,
) = range(4, 14)
_LAST_ROLL = np.dtype(
    [
        ("chances", np.float32, EVENT_COUNT),
        ("their_check", np.float32),
        ("their_safe_check", np.float32),
        ("undefended", np.float32),
    ]
)
INPUTS = np.dtype(
    [
        ("armies", _ARMY, 2),
        ("kings_apart", np.float32),
        ("banks", _BANKS),
        ("last_roll", _LAST_ROLL),
    ]
)
"""The roller's army comes first."""
INPUT_COUNT = INPUTS.itemsize // 4
STATIC_INPUT_COUNT = INPUT_COUNT - _LAST_ROLL.itemsize // 4

FEATURES = np.dtype(
    [
        ("move_set", MOVE_SET),
        ("attacks", np.int64, (2, 7)),  # by side and piece; 0 holds them all
        ("taking", np.int64, 7),  # by victim, the rolls that capture one
        ("checking", np.int64, 7),  # by piece, the squares from which it gives check
        ("events", np.int64, EVENT_COUNT),  # the rolls that bring each
        ("inputs", INPUTS),
    ],
    align=True,
)

NO_PRICE = 1 << 40


@inline
def reserve_of(board: Struct, side: int) -> float:
    """The bank as a store of length, whose first points matter most."""
    bank = min(board.banks[side], AMPLE_BANK) if board.bank_extends or board.v2 else 0
    return float(bank / (bank + 4))
