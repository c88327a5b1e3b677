"""The rules as Python asks about them, one position at a time."""

import numpy as np

from podarki.solvers.chess.core.board import in_check
from podarki.solvers.chess.core.dice import end_roll, passing_rolls, rolls_allowing
from podarki.solvers.chess.core.movegen import (
    ALL_PIECES,
    MAX_MOVES,
    MOVE_SET,
    generate_moves,
    list_moves,
)
from podarki.solvers.kernels.jit import Struct, jit

LEGAL_MOVES = np.dtype(
    [
        ("move_set", MOVE_SET),
        ("count", np.int64),
        ("moves", np.int64, MAX_MOVES),
        ("rolls", np.int64, MAX_MOVES),  # those that make each move a dice move
        ("passing_rolls", np.int64),
        ("attacked", np.int64, 2),  # whether each side's king is
    ],
    align=True,
)


@jit
def find_legal_moves(board: Struct, legal: Struct) -> None:
    generate_moves(board, ALL_PIECES, legal.move_set)
    legal.count = count = list_moves(board, legal.move_set, legal.moves)
    for index in range(count):
        legal.rolls[index] = rolls_allowing(board, legal.moves[index])
    legal.passing_rolls = passing_rolls(board, legal.move_set.checkers != 0, legal.moves, count)
    for side in range(2):
        legal.attacked[side] = in_check(board, side)


@jit
def play_roll(board: Struct, move: int, double: bool, scratch: Struct) -> int:
    return end_roll(board, move, double, scratch)
