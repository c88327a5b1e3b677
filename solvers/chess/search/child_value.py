"""The step from a node to one child: the value of an action to the player who takes it."""

import math

from podarki.solvers.chess.core.board import (
    board_key,
    copy_board,
)
from podarki.solvers.chess.core.dice import BARE_KINGS, GOES_ON, end_roll
from podarki.solvers.chess.core.endings import UNKNOWN, exact_value
from podarki.solvers.chess.network.inputs import AMPLE_BANK
from podarki.solvers.chess.network.money import reserve_of
from podarki.solvers.chess.search.state import (
    ABOVE,
    BELOW,
    LEAVES,
    NOTHING_TRIED,
    Node,
    SearchState,
    network_of,
)
from podarki.solvers.kernels.bits import scramble
from podarki.solvers.kernels.jit import call, inline, jit

DISCOUNT = 1 - 1e-10
"""Each roll draws a value towards one half, by far more than rounding: a quick win is better."""

# Windows are widened by more than rounding, so that a bound is never taken for an exact value.
_SLACK = 1e-14


@inline
def effective_bank(state: SearchState, node: Node, bank: int) -> int:
    """The least bank that plays like this one: in version 1, a roll can drain no more than 6."""
    if node.board.v2 or not state.pruning:
        return bank
    return min(bank, AMPLE_BANK + 6 * (node.depth >> 1))


@inline
def position_key(node: Node, ours: int, theirs: int) -> int:
    return node.key ^ scramble(ours << 36 | theirs << 8 | node.depth + 1)


@inline
def _leaf_value(state: SearchState, height: int) -> float:
    node = state.nodes[height]
    board = node.board
    ours, theirs = board.banks[board.side], board.banks[board.side ^ 1]
    key = position_key(node, effective_bank(state, node, ours), theirs if board.v2 else 0)
    slot = key & (LEAVES - 1)
    leaf = state.leaves[slot]
    if leaf.key != key:
        call(state.evaluate, (state, height, slot))
        leaf.key = key
    reserve = network_of(state, node).their_reserve * reserve_of(board, board.side ^ 1)
    return float(1 - (1 - leaf.wins / 36) / (1 + math.exp(leaf.log_odds + reserve)))


@jit
def child_value(
    state: SearchState,
    height: int,
    move: int,
    double: bool,
    banks: tuple[int, int],
    window: tuple[float, float],
) -> float:
    """The mover's win chance after a move or a pass that leaves these banks, his own first.

    Outside the window, the answer is only a bound.
    """
    node, child = state.nodes[height], state.nodes[height + 1]
    board, us = child.board, node.board.side
    state.node_count += 1
    # One board serves all the banks that a move can leave.
    action = 2 * move + (double and node.board.v2 != 0)
    if node.tried != action:
        copy_board(node.board, board)
        node.tried, node.ending = action, end_roll(board, move, double, state.move_set)
        child.key = board_key(board)
    if node.ending != GOES_ON:
        return 0.5 if node.ending == BARE_KINGS else 1.0
    board.banks[us], board.banks[us ^ 1] = banks
    child.depth, child.tried = node.depth - 1, NOTHING_TRIED
    scale = DISCOUNT if board.side == us else -DISCOUNT
    value = exact_value(board)
    if value == UNKNOWN and child.depth <= 1:
        value = _leaf_value(state, height + 1)
    elif value == UNKNOWN:
        one, other = 0.5 + (window[0] - 0.5) / scale, 0.5 + (window[1] - 0.5) / scale
        alpha, beta = min(one, other) - _SLACK, max(one, other) + _SLACK
        if not state.pruning:
            alpha, beta = BELOW, ABOVE
        value = call(state.search, (state, height + 1, alpha, beta))
    return 0.5 + scale * (value - 0.5)
