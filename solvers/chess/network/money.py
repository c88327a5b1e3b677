"""The networks' inputs that depend on the banks."""

import numpy as np

from podarki.solvers.chess.core.board import BoardState
from podarki.solvers.chess.network.inputs import AMPLE_BANK, Money, Stakes
from podarki.solvers.kernels.jit import inline


@inline
def reserve_of(board: BoardState, side: int) -> float:
    """The bank as a store of length, whose first points matter most."""
    bank = min(board.banks[side], AMPLE_BANK) if board.bank_extends or board.v2 else 0
    return float(bank / (bank + 4))


@inline
def _doublings(bank: int) -> float:
    """About log2(1 + bank / 8), read from a float's bits: quick, and alike on every machine."""
    return float(np.float64(bank + 8).view(np.int64)) * 2.0**-52 - 1026


@inline
def can_force(board: BoardState, price: int) -> bool:
    """Whether the roller can buy a move at this price, however the other side bids."""
    ours, theirs = board.banks[board.side], board.banks[board.side ^ 1]
    return bool(board.v2 and ours >= price and (ours > theirs or theirs <= price))


@inline
def describe_money(board: BoardState, stakes: Stakes, money: Money) -> None:
    money.reserve = reserve_of(board, board.side)
    if not board.v2:
        return
    ours, theirs = board.banks[board.side], board.banks[board.side ^ 1]
    money.their_reserve = reserve_of(board, board.side ^ 1)
    money.wealth, money.their_wealth = 2 * ours / (ours + 50), 2 * theirs / (theirs + 50)
    money.log_bank, money.their_log_bank = 0.2 * _doublings(ours), 0.2 * _doublings(theirs)
    money.share = 2 * (ours - theirs) / (ours + theirs + 16)
    # Each bid that is answered in full doubles the poorer side's bank.
    money.ratio = 0.4 * max(-6.0, min(6.0, _doublings(ours) - _doublings(theirs)))
    money.lead = (ours - theirs) / (abs(ours - theirs) + 4)
    money.richer = 0.5 * max(-1, min(1, ours - theirs))
    money.can_bid_for_win = ours >= stakes.win_price
    money.can_force_check = can_force(board, stakes.check_price)
    money.escape_unaffordable = stakes.stranded * (ours < stakes.escape_price)
    money.escape_outbid = stakes.stranded * (not can_force(board, stakes.escape_price))
