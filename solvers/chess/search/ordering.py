"""A node's moves, with the most promising of each piece first."""

from podarki.solvers.chess.core.bitboards import KING, PAWN
from podarki.solvers.chess.core.board import piece_of, promotion_of, victim_of
from podarki.solvers.chess.search.auction import unopposed
from podarki.solvers.chess.search.state import BELOW
from podarki.solvers.kernels.jit import Struct, inline, inner


@inline
def sort_moves(node: Struct, start: int, end: int) -> None:
    """A stable insertion sort by falling promise: the lists are short."""
    moves, promise = node.moves, node.promise
    for index in range(start + 1, end):
        move, value, place = moves[index], promise[index], index
        while place > start and promise[place - 1] < value:
            moves[place], promise[place] = moves[place - 1], promise[place - 1]
            place -= 1
        moves[place], promise[place] = move, value


@inner
def glance(thinker: Struct, height: int, move: int) -> float:
    """A move's worth by the last roll's evaluation, whatever the node's depth."""
    node = thinker.nodes[height]
    depth, node.depth = node.depth, 2
    value = unopposed(thinker, height, move, False, node.board.banks[node.board.side], BELOW)
    node.depth = depth
    return value


@inner
def order_moves(thinker: Struct, height: int, count: int) -> None:
    """Sort each piece's moves, and note in `ends` where they end."""
    node, end = thinker.nodes[height], 0
    for piece in range(PAWN, KING + 1):
        start = end
        while end < count and piece_of(node.moves[end]) == piece:
            move = node.moves[end]
            if node.depth > 2:
                node.promise[end] = glance(thinker, height, move)
            else:
                # Above the leaves a glance would be the search itself. A sibling's best move
                # ranks with the capture of a knight.
                killer = 2.5 if move == node.killers[piece] else 0.0
                king = 20.0 if victim_of(move) == KING else 0.0
                node.promise[end] = victim_of(move) + promotion_of(move) + killer + king
            end += 1
        sort_moves(node, start, end)
        node.ends[piece] = end
