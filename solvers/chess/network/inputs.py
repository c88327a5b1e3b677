"""What the networks are told of a position, and the attack maps that it is read from."""

from podarki.solvers.chess.core.board import BoardState
from podarki.solvers.chess.core.movegen import MoveSet
from podarki.solvers.kernels.jit import inline
from podarki.solvers.kernels.structs import Float32, Ints, Struct, Structs, array
from podarki.solvers.learning import Floats

AMPLE_BANK = 12
"""Version 1's evaluation counts no more: it pays for two of the longest moves on the worst dice."""


class Army(Struct):
    men: Floats = array(5)
    mobility: Floats = array(6)  # by die
    best_capture: Floats = array(6)  # the chance that a roll's best victim is each piece
    pawn_advance: Float32
    pawns_on_seventh: Float32
    king_advance: Float32
    king_flights: Float32
    king_room: Float32  # its distance from the edges
    king_zone_squares: Float32  # beside the enemy king, and attacked
    king_zone_attackers: Float32  # the kinds of piece that attack them


class _Banks(Struct):
    reserve: Float32
    # The rest are for version 2.
    their_reserve: Float32
    wealth: Float32
    their_wealth: Float32
    share: Float32
    lead: Float32
    richer: Float32
    can_bid_for_king: Float32
    dice_escape: Float32
    escape_unaffordable: Float32
    escape_outbid: Float32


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


class LastRoll(Struct):
    chances: Floats = array(EVENT_COUNT)
    their_check: Float32
    their_safe_check: Float32
    undefended: Float32


class Inputs(Struct):
    """Each is scaled to about 0..1."""

    armies: Structs[Army] = array(2)  # the roller's first
    kings_apart: Float32
    banks: _Banks
    last_roll: LastRoll


class Features(Struct):
    move_set: MoveSet
    attacks: Ints = array(2, 7)  # by side and piece; 0 holds them all
    taking: Ints = array(7)  # by victim, the rolls that capture one
    checking: Ints = array(7)  # by piece, the squares from which it gives check
    events: Ints = array(EVENT_COUNT)  # the rolls that bring each
    inputs: Inputs


INPUT_COUNT = Inputs.layout.itemsize // 4
STATIC_INPUT_COUNT = INPUT_COUNT - LastRoll.layout.itemsize // 4
NO_PRICE = 1 << 40


@inline
def reserve_of(board: BoardState, side: int) -> float:
    """The bank as a store of length, whose first points matter most."""
    bank = min(board.banks[side], AMPLE_BANK) if board.bank_extends or board.v2 else 0
    return float(bank / (bank + 4))
