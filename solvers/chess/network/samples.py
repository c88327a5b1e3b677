"""Turns the log of a game into what the evaluation is fitted to."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.chess.core.bitboards import KING
from podarki.solvers.chess.core.dice import ROLL_NUMBER
from podarki.solvers.chess.network.inputs import INPUTS, reserve_of
from podarki.solvers.chess.network.luck import describe_root, set_known_roll
from podarki.solvers.chess.search.state import set_root
from podarki.solvers.kernels.jit import Struct, jit

SAMPLE = np.dtype(
    [
        ("inputs", INPUTS),
        ("their_reserve", np.float32),
        ("takes_king", np.float32),
        ("win", np.float32),  # the roller's
    ]
)


@jit
def extract_samples(
    state: Struct, log: NDArray[Any], score: float, td_lambda: float, samples: NDArray[Any]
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
