"""Auctions and offers, from the worth of a move played and blocked at each sum."""

from podarki.solvers.chess.core.board import PASS, price_of
from podarki.solvers.chess.search.state import ABOVE, BELOW
from podarki.solvers.kernels.jit import Struct, inline, inner
from podarki.solvers.kernels.pointers import call


@inline
def _banks(thinker: Struct, height: int) -> tuple[int, int]:
    board = thinker.nodes[height].board
    return board.banks[board.side], board.banks[board.side ^ 1]


@inner
def unopposed(
    thinker: Struct, height: int, move: int, double: bool, bank: int, floor: float
) -> float:
    """The worth of an action that leaves the mover this bank; only a bound if below the floor."""
    banks = (bank, _banks(thinker, height)[1])
    return call(thinker.worth, (thinker, height, move, double, banks, (floor, ABOVE)))


@inner
def _paid_for(thinker: Struct, height: int, move: int, double: bool, bid: int) -> float:
    ours, theirs = _banks(thinker, height)
    banks = (ours - bid, theirs + bid)
    return call(thinker.worth, (thinker, height, move, double, banks, (BELOW, ABOVE)))


@inline
def blocked(thinker: Struct, height: int, double: bool, bid: int) -> float:
    """The mover's chance when he loses the roll and receives this sum."""
    return _paid_for(thinker, height, PASS, double, -bid)


@inner
def purchase_worth(thinker: Struct, height: int, move: int, double: bool, floor: float) -> float:
    """What announcing a move is worth when both sides bid well; only a bound if below the floor.

    Facing a bid, the mover yields or raises by one, whichever is better. The opponent lets the
    move go, or picks the bid that makes that choice worst. A higher bid makes yielding better
    and raising worse, so bisection finds it. Most moves are settled by the lowest bid.
    """
    ours, theirs = _banks(thinker, height)
    value = unopposed(thinker, height, move, double, ours - price_of(move), floor)
    bid = low = price_of(move) + 1
    high = theirs
    while low <= high and value > floor:
        yielding = blocked(thinker, height, double, bid)
        raising = _paid_for(thinker, height, move, double, bid + 1) if bid < ours else BELOW
        value = min(value, max(yielding, raising))
        if yielding >= raising:
            high = bid - 1
        else:
            low = bid + 1
        bid = (low + high) >> 1
    return value


@inline
def _bid_pays(thinker: Struct, move: int, double: bool, by_buyer: bool, bid: int) -> bool:
    """Whether winning with this bid beats yielding to the one below, or to the other's all."""
    ours, theirs = _banks(thinker, 0)
    if by_buyer:
        yielding = blocked(thinker, 0, double, min(bid - 1, theirs))
        return _paid_for(thinker, 0, move, double, bid) > yielding
    below = min(bid - 1, ours)
    if below == price_of(move):
        played = unopposed(thinker, 0, move, double, ours - below, BELOW)
    else:
        played = _paid_for(thinker, 0, move, double, below)
    return blocked(thinker, 0, double, bid) < played


@inner
def bid_limit(thinker: Struct, move: int, double: bool, by_buyer: bool) -> int:
    """One side's highest bid that still pays, at the root; 0 if none does."""
    limit = 0
    bid = low = price_of(move) + 1 + by_buyer
    high = _banks(thinker, 0)[0 if by_buyer else 1]
    while low <= high:
        if _bid_pays(thinker, move, double, by_buyer, bid):
            limit, low = bid, bid + 1
        else:
            high = bid - 1
        bid = (low + high) >> 1
    return limit


@inner
def highest_offer(thinker: Struct, double: bool, ceiling: float) -> int:
    """The most that the opponent can pay for the root's roll and keep the mover below a chance."""
    low, high = 0, _banks(thinker, 0)[1]
    while low < high:
        offer = (low + high + 1) >> 1
        if blocked(thinker, 0, double, offer) < ceiling:
            low = offer
        else:
            high = offer - 1
    return low
