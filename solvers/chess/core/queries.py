"""The rules as Python asks about them, one position at a time."""

from podarki.solvers.chess.core import movegen
from podarki.solvers.chess.core.board import BoardState, in_check
from podarki.solvers.chess.core.dice import end_roll, passing_rolls, rolls_allowing
from podarki.solvers.chess.core.endings import exact_value
from podarki.solvers.kernels.jit import jit
from podarki.solvers.kernels.structs import Ints, Struct, array


class LegalMoves(Struct):
    move_set: movegen.MoveSet
    count: int
    moves: Ints = array(movegen.MAX_MOVES)
    rolls: Ints = array(movegen.MAX_MOVES)  # those that make each move a dice move
    passing_rolls: int
    attacked: Ints = array(2)  # whether each side's king is


@jit
def find_legal_moves(board: BoardState, legal: LegalMoves) -> None:
    movegen.generate_moves(board, movegen.ALL_PIECES, legal.move_set)
    legal.count = count = movegen.list_moves(board, legal.move_set, legal.moves)
    for index in range(count):
        legal.rolls[index] = rolls_allowing(board, legal.moves[index])
    legal.passing_rolls = passing_rolls(board, legal.move_set.checkers != 0, legal.moves, count)
    for side in range(2):
        legal.attacked[side] = in_check(board, side)


@jit
def known_value(board: BoardState) -> float:
    return exact_value(board)


@jit
def play_roll(board: BoardState, move: int, double: bool, scratch: movegen.MoveSet) -> int:
    return end_roll(board, move, double, scratch)
