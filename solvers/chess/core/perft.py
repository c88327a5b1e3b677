"""Perft's kernel: it counts sequences of moves, on a stack of its own."""

from podarki.solvers.chess.core import movegen
from podarki.solvers.chess.core.bitboards import KING
from podarki.solvers.chess.core.board import BoardState, copy_board, make_move, victim_of
from podarki.solvers.kernels.jit import jit, raised
from podarki.solvers.kernels.structs import Ints, Struct, Structs, array

MAX_PERFT_DEPTH = 20


class _Ply(Struct):
    board: BoardState
    left: int
    moves: Ints = array(movegen.MAX_MOVES)


class PerftStack(Struct):
    move_set: movegen.MoveSet
    plies: Structs[_Ply] = array(MAX_PERFT_DEPTH)


@jit
def count_sequences(stack: PerftStack, first_move: int, depth: int, flag: Ints) -> int:
    """Sequences of `depth` moves, 2 or more, that start with this one; -1 if the flag rises."""
    stack.plies[0].moves[0], stack.plies[0].left = first_move, 1
    total = height = 0
    while height >= 0:
        ply, child = stack.plies[height], stack.plies[height + 1]
        if ply.left == 0:
            height -= 1
            if raised(flag):
                return -1
            continue
        ply.left -= 1
        move = ply.moves[ply.left]
        if victim_of(move) == KING:
            continue
        copy_board(ply.board, child.board)
        make_move(child.board, move)
        movegen.generate_moves(child.board, movegen.ALL_PIECES, stack.move_set)
        if height + 2 == depth:
            total += movegen.count_moves(stack.move_set)
        else:
            child.left = movegen.list_moves(child.board, stack.move_set, child.moves)
            height += 1
    return total
