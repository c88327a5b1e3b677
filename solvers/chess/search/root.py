"""The engine's decisions at the root, where the roll is known."""

from podarki.solvers.chess.core.board import PASS
from podarki.solvers.chess.core.dice import ROLL_NUMBER, bank_after, for_sale, passing_rolls
from podarki.solvers.chess.core.movegen import ALL_PIECES, find_reach, list_moves
from podarki.solvers.chess.search.auction import (
    bid_limit,
    blocked,
    highest_offer,
    purchase_worth,
    unopposed,
)
from podarki.solvers.chess.search.ordering import glance, sort_moves
from podarki.solvers.chess.search.state import BELOW
from podarki.solvers.kernels.jit import Struct, inline, inner, jit

TIE = 1e-13
"""Values this close differ by rounding alone."""

# An offer is made for a move that is worth a tenth of the game, or it would come at every roll.
_WORTH_AN_OFFER = 0.1

WEIGH_MOVE, WEIGH_PURCHASE, BUYER_LIMIT, OPPONENT_LIMIT, OFFER, WEIGH_OFFER = range(6)


@inline
def _keep_better(thinker: Struct, move: int, buys: bool, value: float, best: float) -> float:
    if value <= best + TIE:
        return best
    thinker.choice, thinker.buys = move, buys
    return value


@jit
def choose(thinker: Struct, first: int, second: int) -> float:
    """Leave the root's best action for these dice in `choice` and `buys`, and return its worth."""
    root = thinker.nodes[0]
    board, double = root.board, first == second
    pieces = ALL_PIECES if board.v2 else 1 << first | 1 << second
    find_reach(board, pieces, thinker.reach)
    count = list_moves(board, thinker.reach, root.moves)
    passing = passing_rolls(board, thinker.reach.checkers != 0, root.moves, count)
    if root.depth > 2:
        for index in range(count):
            root.promise[index] = glance(thinker, 0, root.moves[index])
        sort_moves(root, 0, count)

    best = BELOW
    for index in range(count):
        move = root.moves[index]
        bank = bank_after(board, move, first, second)
        if bank >= 0:
            value = unopposed(thinker, 0, move, double, bank, best)
            best = _keep_better(thinker, move, False, value, best)
    if passing >> ROLL_NUMBER[first, second] & 1:
        value = unopposed(thinker, 0, PASS, double, board.banks[board.side], best)
        best = _keep_better(thinker, PASS, False, value, best)
    for index in range(count):
        move = root.moves[index]
        if for_sale(board, move):
            value = purchase_worth(thinker, 0, move, double, best if thinker.pruning else BELOW)
            best = _keep_better(thinker, move, True, value, best)
    return best


@inner
def _offer(thinker: Struct, played: float, double: bool) -> int:
    """The sum that gives back half of what the move would gain, if the move is worth buying off."""
    gain = played - blocked(thinker, 0, double, 0)
    return highest_offer(thinker, double, played - gain / 2) if gain >= _WORTH_AN_OFFER else 0


@jit
def consult(thinker: Struct, question: int, move: int, double: bool, amount: int) -> float:
    """Answer one question about a move at the root. One entry for all of them compiles once.

    `amount` is the bank that a dice move or a pass leaves; for `WEIGH_OFFER`, the sum offered.
    """
    if question == WEIGH_PURCHASE:
        return purchase_worth(thinker, 0, move, double, BELOW)
    if question in (BUYER_LIMIT, OPPONENT_LIMIT):
        return float(bid_limit(thinker, move, double, question == BUYER_LIMIT))
    if question == WEIGH_OFFER:
        return blocked(thinker, 0, double, amount)
    played = unopposed(thinker, 0, move, double, amount, BELOW)
    return float(_offer(thinker, played, double)) if question == OFFER else played
