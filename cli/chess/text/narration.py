"""What happened on a roll, in words."""

from collections.abc import Sequence

from podarki.cli.chess.text.names import move_text, side_name
from podarki.cli.formats import fill
from podarki.cli.language import _
from podarki.solvers.chess import Position, Roll


def settlement_text(position: Position, roll: Roll, sides: Sequence[str] = ()) -> str:
    """How the roll was settled: the move made or given up, and who paid. `sides` may name them."""
    move, buys = roll.action
    sides = sides or (side_name(0), side_name(1))
    mover, opponent = sides[position.side], sides[1 - position.side]
    if move is None:
        return fill(_("{side} passes."), side=mover)
    amount = roll.bids[-1] if roll.bids else move.price
    if roll.played is None:
        payer, text = opponent, _("{side} pays {amount:number}, and {move} is not played.")
    elif roll.bids:
        payer, text = mover, _("{side} wins the auction, pays {amount:number} and plays {move}.")
    elif buys:
        payer, text = mover, _("{side} buys {move} for {amount:number}.")
    else:
        payer, text = mover, _("{side} plays {move}.")
    settled = fill(text, side=payer, amount=amount, move=move_text(position, move))
    if roll.overbid is None:
        return settled
    offender = opponent if roll.played else mover
    text = _("{side} bids {bid:number}, above the bank: the bid is void, and the fine is {fine}.")
    return f"{fill(text, side=offender, bid=roll.overbid, fine=position.rules.fine)} {settled}"
