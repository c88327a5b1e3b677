"""Turns the log of a game into what the evaluation is fitted to."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.chess.core.addresses import call
from podarki.solvers.chess.core.features import INPUTS, reserve_of
from podarki.solvers.chess.core.state import set_root
from podarki.solvers.kernels import Struct, jit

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
    thinker: Struct,
    log: NDArray[Any],
    score: float,
    fading: tuple[float, float],
    lessons: NDArray[Any],
) -> None:
    """Each position's target is White's score less the luck that came after it.

    `fading` is how far each later roll is trusted, as in TD(lambda), and what a roll's delay
    leaves of a lead.
    """
    trust, haste = fading
    target = score
    for index in range(len(log) - 1, -1, -1):
        entry, lesson = log[index], lessons[index]
        target = 0.5 + haste * (entry.expected + trust * (target - entry.rolled) - 0.5)
        set_root(thinker, entry.board, 1)
        lesson.takes_king = call(thinker.evaluate, (thinker, np.int64(0), np.int64(0)))
        lesson.their_reserve = reserve_of(entry.board, entry.board.side ^ 1)
        lesson.win = 1 - target if entry.board.side else target
        lesson.inputs = thinker.sight.inputs
    thinker.leaves[0].key = 0
