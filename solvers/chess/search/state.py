"""All that one searching thread holds."""

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.chess.core.board import BoardState, copy_board
from podarki.solvers.chess.core.movegen import MAX_MOVES, MoveSet
from podarki.solvers.chess.network.accumulator import Accumulator
from podarki.solvers.chess.network.forward import Activations, Network, Trunk, phase_of
from podarki.solvers.chess.network.inputs import Features
from podarki.solvers.kernels.jit import inline
from podarki.solvers.kernels.structs import Float32, Ints, Struct, Structs, array

MAX_DEPTH = 40
LEAVES = 1 << 16
"""Cached evaluations: 1 MB, which stays in the processor's second cache."""
TRUNKS = 1 << 9

BELOW, ABOVE = -1.0, 2.0
"""The window that no win chance falls outside."""
NOTHING_TRIED = -1


class Node(Struct):
    board: BoardState
    key: int
    depth: int  # the rolls left to look at, with this node's own
    tried: int  # which action the next node's board stands for
    ending: int  # how that action ended the game
    best: NDArray[np.float64] = array(21)  # by roll, the best so far
    lower_bound: float  # their mean
    killers: Ints = array(7)  # by piece, the move that was last best at this height
    ends: Ints = array(7)  # by piece, where its moves end
    moves: Ints = array(MAX_MOVES)
    scores: NDArray[np.float64] = array(MAX_MOVES)  # for ordering the moves


class _Leaf(Struct):
    key: int
    log_odds: Float32
    wins: Float32  # at once, in thirty-sixths, which a float32 holds exactly


class SearchState(Struct):
    networks: Structs[Network] = array(2, 2)  # by phase and depth
    activations: Activations
    # By phase, depth, roller, king and square.
    accumulators: Structs[Accumulator] = array(2, 2, 2, 2, 64)
    trunks: Structs[Trunk] = array(TRUNKS)
    features: Features
    move_set: MoveSet
    evaluate: int  # the addresses of kernels
    child_value: int
    search: int
    choose: int
    query: int
    guess_rolls: int
    flag: int  # the address of `Budget.flag`
    table: int  # the address of the transposition table
    table_mask: int
    pruning: bool
    margin: float  # of forward pruning; 1 turns it off
    node_count: int
    node_limit: int
    stopped: bool
    choice: int  # the move that `choose` found best
    buys: int
    nodes: Structs[Node] = array(MAX_DEPTH + 1)
    leaves: Structs[_Leaf] = array(LEAVES)


@inline
def network_of(state: SearchState, leaf: Node) -> Network:
    network: Network = state.networks[phase_of(leaf.board), leaf.depth]
    return network


@inline
def set_root(state: SearchState, board: BoardState, depth: int) -> None:
    root = state.nodes[0]
    copy_board(board, root.board)
    root.depth, root.tried = depth, NOTHING_TRIED
