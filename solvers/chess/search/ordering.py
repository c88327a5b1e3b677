"""A node's moves, with the likely best of each piece first."""

from podarki.solvers.chess.core.bitboards import KING, PAWN
from podarki.solvers.chess.core.board import piece_of, promotion_of, victim_of
from podarki.solvers.chess.core.dice import rolls_allowing
from podarki.solvers.chess.search.auction import unopposed
from podarki.solvers.chess.search.state import BELOW, Node, SearchState
from podarki.solvers.kernels.jit import inline, inner


@inline
def sort_moves(node: Node, start: int, end: int) -> None:
    """A stable insertion sort by falling score: the lists are short."""
    moves, scores = node.moves, node.scores
    for index in range(start + 1, end):
        move, value, place = moves[index], scores[index], index
        while place > start and scores[place - 1] < value:
            moves[place], scores[place] = moves[place - 1], scores[place - 1]
            place -= 1
        moves[place], scores[place] = move, value


@inner
def shallow_value(state: SearchState, height: int, move: int) -> float:
    """A move's value by the last roll's evaluation, whatever the node's depth."""
    node = state.nodes[height]
    depth, node.depth = node.depth, 2
    value = unopposed(state, height, move, False, node.board.banks[node.board.side], BELOW)
    node.depth = depth
    return value


@inline
def _drop_unpromising(state: SearchState, node: Node, start: int, end: int, place: int) -> int:
    """Forward pruning: move one piece's sorted moves to `place`, less those far below its best.

    A move stays if it is the best that some roll allows. Return where they now end.
    """
    least, served = node.scores[start] - state.margin, 0
    for index in range(start, end):
        rolls = rolls_allowing(node.board, node.moves[index])
        if node.scores[index] >= least or rolls & ~served:
            node.moves[place], node.scores[place] = node.moves[index], node.scores[index]
            place, served = place + 1, served | rolls
    return place


@inner
def order_moves(state: SearchState, height: int, count: int) -> None:
    """Sort each piece's moves, and note in `ends` where they end."""
    node, end = state.nodes[height], 0
    for piece in range(PAWN, KING + 1):
        start = end
        while end < count and piece_of(node.moves[end]) == piece:
            move = node.moves[end]
            if node.depth > 2:
                node.scores[end] = shallow_value(state, height, move)
            else:
                # Above the leaves a shallow value would be the search itself. A sibling's best move
                # ranks with the capture of a knight.
                killer = 2.5 if move == node.killers[piece] else 0.0
                king = 20.0 if victim_of(move) == KING else 0.0
                node.scores[end] = victim_of(move) + promotion_of(move) + killer + king
            end += 1
        sort_moves(node, start, end)
        node.ends[piece] = end
        if state.margin < 1 and node.depth > 2:
            node.ends[piece] = _drop_unpromising(state, node, start, end, node.ends[piece - 1])
