"""Auctions and offers, from the value of a move played and blocked at each sum."""

from podarki.solvers.chess.core.board import PASS, price_of
from podarki.solvers.chess.search.state import ABOVE, BELOW, SearchState
from podarki.solvers.kernels.jit import call, inline, inner


@inline
def _banks(state: SearchState, height: int) -> tuple[int, int]:
    board = state.nodes[height].board
    return board.banks[board.side], board.banks[board.side ^ 1]


@inner
def unopposed(
    state: SearchState, height: int, move: int, double: bool, bank: int, floor: float
) -> float:
    """The value of an action that leaves the mover this bank; only a bound if below the floor."""
    banks = (bank, _banks(state, height)[1])
    return call(state.child_value, (state, height, move, double, banks, (floor, ABOVE)))


@inner
def _paid_for(state: SearchState, height: int, move: int, double: bool, bid: int) -> float:
    ours, theirs = _banks(state, height)
    banks = (ours - bid, theirs + bid)
    return call(state.child_value, (state, height, move, double, banks, (BELOW, ABOVE)))


@inline
def blocked(state: SearchState, height: int, double: bool, bid: int) -> float:
    """The mover's chance when he loses the roll and receives this sum."""
    return _paid_for(state, height, PASS, double, -bid)


@inner
def purchase_value(state: SearchState, height: int, move: int, double: bool, floor: float) -> float:
    """The value of announcing a move when both sides bid well; only a bound if below the floor.

    Facing a bid, the mover yields or raises by one, whichever is better. The opponent lets the
    move go, or picks the bid that makes that choice worst. A higher bid makes yielding better
    and raising worse, so bisection finds it. Most moves are settled by the lowest bid.
    """
    ours, theirs = _banks(state, height)
    value = unopposed(state, height, move, double, ours - price_of(move), floor)
    bid = low = price_of(move) + 1
    high = theirs
    while low <= high and value > floor:
        yielding = blocked(state, height, double, bid)
        raising = _paid_for(state, height, move, double, bid + 1) if bid < ours else BELOW
        value = min(value, max(yielding, raising))
        if yielding >= raising:
            high = bid - 1
        else:
            low = bid + 1
        bid = (low + high) >> 1
    return value


@inline
def _bid_pays(state: SearchState, move: int, double: bool, by_buyer: bool, bid: int) -> bool:
    """Whether winning with this bid beats yielding to the one below, or to the other's all."""
    ours, theirs = _banks(state, 0)
    if by_buyer:
        yielding = blocked(state, 0, double, min(bid - 1, theirs))
        return _paid_for(state, 0, move, double, bid) > yielding
    below = min(bid - 1, ours)
    if below == price_of(move):
        played = unopposed(state, 0, move, double, ours - below, BELOW)
    else:
        played = _paid_for(state, 0, move, double, below)
    return blocked(state, 0, double, bid) < played


@inner
def bid_limit(state: SearchState, move: int, double: bool, by_buyer: bool) -> int:
    """One side's highest bid that still pays, at the root; 0 if none does."""
    limit = 0
    bid = low = price_of(move) + 1 + by_buyer
    high = _banks(state, 0)[0 if by_buyer else 1]
    while low <= high:
        if _bid_pays(state, move, double, by_buyer, bid):
            limit, low = bid, bid + 1
        else:
            high = bid - 1
        bid = (low + high) >> 1
    return limit


@inner
def highest_offer(state: SearchState, double: bool, ceiling: float) -> int:
    """The most that the opponent can pay for the root's roll and keep the mover below a chance."""
    low, high = 0, _banks(state, 0)[1]
    while low < high:
        offer = (low + high + 1) >> 1
        if blocked(state, 0, double, offer) < ceiling:
            low = offer
        else:
            high = offer - 1
    return low
