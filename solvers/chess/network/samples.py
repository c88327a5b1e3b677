"""Turns the log of a game into what the evaluation is fitted to."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.chess.core.bitboards import KING
from podarki.solvers.chess.core.dice import ROLL_NUMBER
from podarki.solvers.chess.network.inputs import INPUTS, reserve_of
from podarki.solvers.chess.network.luck import describe_root, suppose
from podarki.solvers.chess.search.state import set_root
from podarki.solvers.kernels.jit import Struct, jit

LESSON = np.dtype(
    [
        ("inputs", INPUTS),
        ("their_reserve", np.float32),
        ("takes_king", np.float32),
        ("win", np.float32),  # the roller's
    ]
)


@jit
def draw_lessons(
    thinker: Struct, log: NDArray[Any], score: float, trust: float, lessons: NDArray[Any]
) -> None:
    """Two lessons from each roll: one before it, and one with the dice known.

    The target is the score, less the luck that came later. `trust` is TD's lambda: below 1, the
    network's own forecasts stand in for distant rolls.
    """
    target = score
    for index in range(len(log) - 1, -1, -1):
        entry, before, known = log[index], lessons[index, 0], lessons[index, 1]
        set_root(thinker, entry.board, 1)
        before.takes_king = describe_root(thinker)
        before.inputs = thinker.sight.inputs
        roll = ROLL_NUMBER[entry.dice[0], entry.dice[1]]
        suppose(thinker.sight, roll)
        known.takes_king = before.takes_king == 1 or thinker.sight.taking[KING] >> roll & 1 == 1
        known.inputs = thinker.sight.inputs
        before.their_reserve = known.their_reserve = reserve_of(entry.board, entry.board.side ^ 1)
        known.win = 1 - target if entry.board.side else target
        target = entry.expected + trust * (target - entry.rolled)
        before.win = 1 - target if entry.board.side else target
