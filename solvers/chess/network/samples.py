"""Turns the log of a game into what the evaluation is fitted to."""

from podarki.solvers.chess.core.bitboards import KING
from podarki.solvers.chess.core.dice import ROLL_NUMBER
from podarki.solvers.chess.network.inputs import Inputs, reserve_of
from podarki.solvers.chess.network.luck import describe_root, set_known_roll
from podarki.solvers.chess.play.simulation import LoggedRoll
from podarki.solvers.chess.search.state import SearchState, set_root
from podarki.solvers.kernels.jit import jit
from podarki.solvers.kernels.structs import Float32, Struct, Structs


class Sample(Struct):
    inputs: Inputs
    their_reserve: Float32
    takes_king: Float32
    win: Float32  # the roller's


@jit
def extract_samples(
    state: SearchState,
    log: Structs[LoggedRoll],
    score: float,
    td_lambda: float,
    samples: Structs[Sample],
) -> None:
    """Two samples from each roll: one before it, and one with the dice known.

    The target is the score, less the luck that came later. With `td_lambda` below 1, the
    network's own forecasts stand in for distant rolls.
    """
    target = score
    for index in range(len(log) - 1, -1, -1):
        entry, before, known = log[index], samples[index, 0], samples[index, 1]
        set_root(state, entry.board, 1)
        before.takes_king = describe_root(state)
        before.inputs = state.features.inputs
        roll = ROLL_NUMBER[entry.dice[0], entry.dice[1]]
        set_known_roll(state.features, roll)
        known.takes_king = before.takes_king == 1 or state.features.taking[KING] >> roll & 1 == 1
        known.inputs = state.features.inputs
        before.their_reserve = known.their_reserve = reserve_of(entry.board, entry.board.side ^ 1)
        known.win = 1 - target if entry.board.side else target
        target = entry.expected + td_lambda * (target - entry.rolled)
        before.win = 1 - target if entry.board.side else target
