"""Expectiminimax over the 21 rolls, with Star1 and Star2 pruning.

A node is a position before the roll. It goes through its moves once, and each move raises the
best value of the rolls that allow it. The mean of those bests is a lower bound at every moment.
"""

from podarki.solvers.chess.core.bitboards import KING, PAWN, without_lowest
from podarki.solvers.chess.core.board import PASS, length_of, piece_of
from podarki.solvers.chess.core.dice import (
    ALL_ROLLS,
    CHANCES,
    DOUBLES,
    ROLL_NUMBER,
    ROLLS_GIVING,
    chance_of,
    for_sale,
    least_resource,
    passing_rolls,
)
from podarki.solvers.chess.core.movegen import ALL_PIECES, generate_moves, list_moves
from podarki.solvers.chess.search.auction import purchase_value
from podarki.solvers.chess.search.child_value import effective_bank, position_key
from podarki.solvers.chess.search.ordering import order_moves
from podarki.solvers.chess.search.state import BELOW, Node, SearchState
from podarki.solvers.chess.search.transposition import probe, store
from podarki.solvers.kernels.bits import lowest_bit
from podarki.solvers.kernels.jit import call, inline, inner, jit, peek


@inline
def _span(node: Node, rolls: int) -> tuple[float, float]:
    """The least and the greatest of these rolls' best values."""
    least, greatest = 1.0, 0.0
    while rolls:
        best = node.best[lowest_bit(rolls)]
        least, greatest = min(least, best), max(greatest, best)
        rolls = without_lowest(rolls)
    return least, greatest


@inline
def _raise_rolls(node: Node, rolls: int, value: float) -> None:
    while rolls:
        roll = lowest_bit(rolls)
        if value > node.best[roll]:
            node.lower_bound += CHANCES[roll] * (value - node.best[roll])
            node.best[roll] = value
        rolls = without_lowest(rolls)


@inline
def _try_action(
    state: SearchState, height: int, move: int, bank: int, rolls: int, beta: float
) -> None:
    """Search the one child that these rolls share, just as exactly as it can matter."""
    node = state.nodes[height]
    floor, top = _span(node, rolls)
    if rolls == 0 or node.lower_bound >= beta or (floor >= 1 and state.pruning):
        return
    enough = top + (beta - node.lower_bound) / chance_of(rolls)
    banks, double = (bank, node.board.banks[node.board.side ^ 1]), rolls & DOUBLES != 0
    value = call(state.child_value, (state, height, move, double, banks, (floor, enough)))
    if value > floor:
        node.killers[piece_of(move)] = move
        _raise_rolls(node, rolls, value)
        if value >= enough:
            node.lower_bound = max(node.lower_bound, beta)


@inner
def _try_dice_move(state: SearchState, height: int, move: int, beta: float) -> None:
    node, piece, length = state.nodes[height], piece_of(move), length_of(move)
    spare = node.board.banks[node.board.side] - length
    for resource in range(least_resource(node.board, piece, length), 7):
        bank = spare + resource
        if effective_bank(state, node, bank + 1) <= bank:
            _try_action(state, height, move, bank, ROLLS_GIVING[piece, resource], beta)
            return
        _try_action(state, height, move, bank, 1 << ROLL_NUMBER[piece, resource], beta)


@inner
def _try_ignoring_dice(state: SearchState, height: int, passing: int, beta: float) -> None:
    """The pass and the purchases, which depend only on whether the roll is a double."""
    node = state.nodes[height]
    board = node.board
    for kind in range(1 + board.v2):
        rolls = ALL_ROLLS if not board.v2 else DOUBLES if kind else ALL_ROLLS & ~DOUBLES
        _try_action(state, height, PASS, board.banks[board.side], rolls & passing, beta)
        for index in range(node.ends[KING] if board.v2 else 0):
            move = node.moves[index]
            if for_sale(board, move) and node.lower_bound < beta:
                floor = _span(node, rolls)[0] if state.pruning else BELOW
                _raise_rolls(node, rolls, purchase_value(state, height, move, kind == 1, floor))


@inline
def _upper_bound(node: Node, next_piece: int) -> float:
    """The value if every roll that names this piece or a later one turned out to win."""
    total = 0.0
    for roll in range(21):
        total += CHANCES[roll] * (1.0 if roll >= ROLL_NUMBER[next_piece, 1] else node.best[roll])
    return total


@inline
def _bounds(state: SearchState, height: int, alpha: float, beta: float) -> tuple[float, float]:
    node = state.nodes[height]
    generate_moves(node.board, ALL_PIECES, state.move_set)
    count = list_moves(node.board, state.move_set, node.moves)
    passing = passing_rolls(node.board, state.move_set.checkers != 0, node.moves, count)
    order_moves(state, height, count)
    node.lower_bound = 0.0
    for roll in range(21):
        node.best[roll] = 0.0

    # 1. Star2: probe every roll with one move, in the hope that this already reaches beta.
    for piece in range(PAWN, KING + 1):
        if node.ends[piece - 1] < node.ends[piece]:
            _try_dice_move(state, height, node.moves[node.ends[piece - 1]], beta)
    # 2. What every roll may do.
    _try_ignoring_dice(state, height, passing, beta)
    # 3. The other moves. Star1: stop once the unfinished rolls cannot lift the mean above alpha.
    for piece in range(PAWN, KING + 1):
        if alpha > node.lower_bound and _upper_bound(node, piece) <= alpha:
            return node.lower_bound, _upper_bound(node, piece)
        for index in range(node.ends[piece - 1] + 1, node.ends[piece]):
            if node.lower_bound < beta:
                _try_dice_move(state, height, node.moves[index], beta)
    if node.lower_bound >= beta:
        return node.lower_bound, 1.0
    # 4. Add up afresh, so that the order of the moves leaves no trace in the rounding.
    mean = 0.0
    for roll in range(21):
        mean += CHANCES[roll] * node.best[roll]
    return mean, mean


@jit
def search(state: SearchState, height: int, alpha: float, beta: float) -> float:
    """The roller's win chance; only a bound if it is not between alpha and beta.

    At the root, with the whole window, it also leaves each roll's exact value in `best`.
    """
    if state.node_count > state.node_limit or peek(state.flag):
        state.stopped = True
        return 0.5
    node = state.nodes[height]
    banks, us = node.board.banks, node.board.side
    ours, theirs = effective_bank(state, node, banks[us]), banks[us ^ 1]
    key = position_key(node, ours, effective_bank(state, node, theirs))
    tabled = height > 0 and state.pruning
    lower, upper = probe(state, key) if tabled else (0.0, 1.0)
    if lower < upper and lower < beta and upper > alpha:
        lower, upper = _bounds(state, height, alpha, beta)
        if tabled and not state.stopped:
            store(state, key, lower, upper)
    return upper if upper <= alpha else lower
