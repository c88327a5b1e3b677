"""All that one searching thread holds."""

import numpy as np

from podarki.solvers.chess.core.board import BOARD, copy_board
from podarki.solvers.chess.core.movegen import MAX_MOVES, MOVE_SET
from podarki.solvers.chess.network.forward import NETWORK
from podarki.solvers.chess.network.inputs import FEATURES
from podarki.solvers.kernels.jit import Struct, inline

MAX_DEPTH = 40
LEAVES = 1 << 16
"""Cached evaluations: 1 MB, which stays in the processor's second cache."""

BELOW, ABOVE = -1.0, 2.0
"""The window that no win chance falls outside."""
NOTHING_TRIED = -1

STATIC, LAST_ROLL, KNOWN_ROLL = range(3)
"""The networks. Two value the leaves of depth 0 and 1; the third guesses a roll's luck."""

_NODE = np.dtype(
    [
        ("board", BOARD),
        ("key", np.int64),
        ("depth", np.int64),  # the rolls left to look at, with this node's own
        ("tried", np.int64),  # which action the next node's board stands for
        ("ending", np.int64),  # how that action ended the game
        ("best", np.float64, 21),  # by roll, the best so far
        ("lower_bound", np.float64),  # their mean
        ("killers", np.int64, 7),  # by piece, the move that was last best at this height
        ("ends", np.int64, 7),  # by piece, where its moves end
        ("moves", np.int64, MAX_MOVES),
        ("scores", np.float64, MAX_MOVES),
    ],
    align=True,
)
_LEAF = np.dtype([("key", np.int64), ("log_odds", np.float32), ("takes_king", np.float32)])
# `takes_king` is in thirty-sixths, which a float32 holds exactly.

SEARCH_STATE = np.dtype(
    [
        ("networks", NETWORK, 3),
        ("features", FEATURES),
        ("move_set", MOVE_SET),
        ("evaluate", np.int64),  # the addresses of kernels
        ("child_value", np.int64),
        ("search", np.int64),
        ("choose", np.int64),
        ("query", np.int64),
        ("guess_rolls", np.int64),
        ("flag", np.int64),  # the address of `Budget.flag`
        ("table", np.int64),  # the address of the transposition table
        ("table_mask", np.int64),
        ("pruning", np.int64),
        ("node_count", np.int64),
        ("node_limit", np.int64),
        ("stopped", np.int64),
        ("choice", np.int64),  # the move that `choose` found best
        ("buys", np.int64),
        ("nodes", _NODE, MAX_DEPTH + 1),
        ("leaves", _LEAF, LEAVES),
    ],
    align=True,
)


@inline
def set_root(state: Struct, board: Struct, depth: int) -> None:
    root = state.nodes[0]
    copy_board(board, root.board)
    root.depth, root.tried = depth, NOTHING_TRIED
