"""The engine's decisions at the root, where the roll is known."""

from podarki.solvers.chess.core.board import PASS
from podarki.solvers.chess.core.dice import ROLL_NUMBER, bank_after, for_sale, passing_rolls
from podarki.solvers.chess.core.movegen import ALL_PIECES, generate_moves, list_moves
from podarki.solvers.chess.search import auction
from podarki.solvers.chess.search.ordering import shallow_value, sort_moves
from podarki.solvers.chess.search.state import BELOW, SearchState
from podarki.solvers.kernels.jit import inline, inner, jit

TIE = 1e-13
"""Values this close differ by rounding alone."""

# An offer is made for a move that gains a tenth of the game, or it would come at every roll.
_LEAST_GAIN_FOR_OFFER = 0.1

MOVE_VALUE, PURCHASE_VALUE, BUYER_LIMIT, OPPONENT_LIMIT, OFFER, OFFER_VALUE = range(6)


@inline
def _keep_better(state: SearchState, move: int, buys: bool, value: float, best: float) -> float:
    if value <= best + TIE:
        return best
    state.choice, state.buys = move, buys
    return value


@jit
def choose(state: SearchState, first: int, second: int) -> float:
    """Leave the root's best action for these dice in `choice` and `buys`, and return its value."""
    root = state.nodes[0]
    board, double = root.board, first == second
    pieces = ALL_PIECES if board.v2 else 1 << first | 1 << second
    generate_moves(board, pieces, state.move_set)
    count = list_moves(board, state.move_set, root.moves)
    passing = passing_rolls(board, state.move_set.checkers != 0, root.moves, count)
    if root.depth > 2:
        for index in range(count):
            root.scores[index] = shallow_value(state, 0, root.moves[index])
        sort_moves(root, 0, count)

    best = BELOW
    for index in range(count):
        move = root.moves[index]
        bank = bank_after(board, move, first, second)
        if bank >= 0:
            value = auction.unopposed(state, 0, move, double, bank, best)
            best = _keep_better(state, move, False, value, best)
    if passing >> ROLL_NUMBER[first, second] & 1:
        value = auction.unopposed(state, 0, PASS, double, board.banks[board.side], best)
        best = _keep_better(state, PASS, False, value, best)
    for index in range(count):
        move = root.moves[index]
        if for_sale(board, move):
            value = auction.purchase_value(state, 0, move, double, best if state.pruning else BELOW)
            best = _keep_better(state, move, True, value, best)
    return best


@inner
def _offer(state: SearchState, played: float, double: bool) -> int:
    """The sum that gives back half of what the move would gain, if that gain is large."""
    gain = played - auction.blocked(state, 0, double, 0)
    if gain < _LEAST_GAIN_FOR_OFFER:
        return 0
    return auction.highest_offer(state, double, played - gain / 2)


@jit
def query(state: SearchState, question: int, move: int, double: bool, amount: int) -> float:
    """Answer one question about a move at the root. One entry for all of them compiles once.

    `amount` is the bank that a dice move or a pass leaves; for `OFFER_VALUE`, the sum offered.
    """
    if question == PURCHASE_VALUE:
        return auction.purchase_value(state, 0, move, double, BELOW)
    if question in (BUYER_LIMIT, OPPONENT_LIMIT):
        return float(auction.bid_limit(state, move, double, question == BUYER_LIMIT))
    if question == OFFER_VALUE:
        return auction.blocked(state, 0, double, amount)
    played = auction.unopposed(state, 0, move, double, amount, BELOW)
    return float(_offer(state, played, double)) if question == OFFER else played
