"""The rules as Python asks about them, one position at a time."""

import numpy as np

from podarki.solvers.chess.core.board import in_check
from podarki.solvers.chess.core.dice import end_roll, passing_rolls, rolls_allowing
from podarki.solvers.chess.core.movegen import ALL_PIECES, MAX_MOVES, REACH, find_reach, list_moves
from podarki.solvers.kernels.jit import Struct, jit

SURVEY = np.dtype(
    [
        ("reach", REACH),
        ("count", np.int64),
        ("moves", np.int64, MAX_MOVES),
        ("rolls", np.int64, MAX_MOVES),  # those that make each move a dice move
        ("passing_rolls", np.int64),
        ("attacked", np.int64, 2),  # whether each side's king is
    ],
    align=True,
)


@jit
def take_survey(board: Struct, survey: Struct) -> None:
    find_reach(board, ALL_PIECES, survey.reach)
    survey.count = count = list_moves(board, survey.reach, survey.moves)
    for index in range(count):
        survey.rolls[index] = rolls_allowing(board, survey.moves[index])
    survey.passing_rolls = passing_rolls(board, survey.reach.checkers != 0, survey.moves, count)
    for side in range(2):
        survey.attacked[side] = in_check(board, side)


@jit
def play_roll(board: Struct, move: int, double: bool, scratch: Struct) -> int:
    return end_roll(board, move, double, scratch)
