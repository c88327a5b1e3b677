"""One decision of a computer player, for a game that Python conducts."""

from podarki.solvers.chess.play.policies import Turn, accepts, announce, limits, next_bid, offer
from podarki.solvers.chess.search.state import SearchState
from podarki.solvers.kernels.bits import stream_for
from podarki.solvers.kernels.jit import jit

ANNOUNCE, BID, MAKE_OFFER, ANSWER_OFFER = range(4)


@jit
def decide(
    turn: Turn, state: SearchState, player: int, question: int, details: tuple[int, int]
) -> int:
    """The details are: a seed and an index; the standing sum and the bids so far; or the offer."""
    if question == ANNOUNCE:
        turn.rng = stream_for(details[0], details[1])
        announce(turn, state, player)
        return int(turn.move)
    if question == BID:
        standing, bids = details
        is_buyer = bids & 1 == 1
        limit, other = limits(turn, state, player, is_buyer)
        bank = turn.board.banks[turn.board.side ^ (not is_buyer)]
        return next_bid(standing, bids, limit, other, bank)
    if question == MAKE_OFFER:
        return offer(turn, state, player)
    return int(accepts(turn, state, player, details[0]))
