"""Perft's kernel: it counts sequences of moves, on a stack of its own."""

import numpy as np

from podarki.solvers.chess.core.bitboards import KING
from podarki.solvers.chess.core.board import BOARD, copy_board, make_move, victim_of
from podarki.solvers.chess.core.movegen import (
    ALL_PIECES,
    MAX_MOVES,
    MOVE_SET,
    count_moves,
    generate_moves,
    list_moves,
)
from podarki.solvers.kernels.jit import Ints, Struct, jit, raised

MAX_PERFT_DEPTH = 20

_PLY = np.dtype([("board", BOARD), ("left", np.int64), ("moves", np.int64, MAX_MOVES)], align=True)
PERFT_STACK = np.dtype([("move_set", MOVE_SET), ("plies", _PLY, MAX_PERFT_DEPTH)], align=True)


@jit
def count_sequences(stack: Struct, first_move: int, depth: int, flag: Ints) -> int:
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
        generate_moves(child.board, ALL_PIECES, stack.move_set)
        if height + 2 == depth:
            total += count_moves(stack.move_set)
        else:
            child.left = list_moves(child.board, stack.move_set, child.moves)
            height += 1
    return total
