"""Perft: the count that proves a move generator right."""

from podarki.solvers.budget import Budget
from podarki.solvers.chess.core.perft import MAX_PERFT_DEPTH, PerftStack, count_sequences
from podarki.solvers.chess.position import Position
from podarki.solvers.chess.rules import Move
from podarki.solvers.parallel import map_in_order
from podarki.solvers.records import InvalidError, Record, record


def perft(
    position: Position, depth: int, *, budget: Budget | None = None, jobs: int = 1
) -> int | None:
    """The sequences of exactly `depth` alternating moves, or None if the budget ran out.

    Dice, banks and draws are ignored, and a king's capture can only be the last move.
    """
    if not 0 <= depth <= MAX_PERFT_DEPTH:
        raise InvalidError("chess-depth", least=0, most=MAX_PERFT_DEPTH)
    moves, limits = position.legal_moves(), budget or Budget()
    if depth < 2:
        return len(moves) if depth else 1

    def count(stack: PerftStack, move: Move) -> int | None:
        stack.plies[0].board = position.as_struct()
        total = count_sequences(stack, move.code, depth, limits.flag)
        return total if total >= 0 else None

    def progress(done: int) -> Record:
        return record("chess-counting", done=done, total=len(moves))

    counts = map_in_order(count, moves, [PerftStack.new() for _ in moves[:jobs]], limits, progress)
    return sum(counts) if len(counts) == len(moves) else None
