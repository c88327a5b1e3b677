"""The events of a saved game of chess, and what the banker says to each.

They are `roll 6 1`, `e2e4`, `pass`, `buy e2e4`, `bid 13`, `yield`, `offer 5`, `accept`, `refuse`,
`resign white` and `draw`.
"""

from podarki.cli.chess.text.names import dice_text, move_text, side_name
from podarki.cli.chess.text.narration import settlement_text
from podarki.cli.text.formats import fill
from podarki.cli.text.language import _
from podarki.solvers.chess import PASS, Action, Referee, read_move
from podarki.solvers.chess.notation.amounts import read_dice, read_sum
from podarki.solvers.chess.rules import SIDE_NAMES


def apply_event(referee: Referee, event: str) -> str | None:
    word, _space, rest = event.partition(" ")
    side = side_name(referee.speaker)
    match word:
        case "roll":
            referee.roll(read_dice(rest))
            return fill(_("{side} rolls {dice}."), side=side, dice=dice_text(referee.current.dice))
        case "buy":
            move = read_move(referee.position, rest)
            referee.announce(Action(move, buys=True))
            text = _("{side} announces {move}, at the price of {price}.")
            return fill(text, side=side, move=move_text(referee.position, move), price=move.price)
        case "bid":
            referee.bid(read_sum(rest))
            if referee.phase == "auction":
                return fill(_("{side} bids {bid:number}."), side=side, bid=referee.standing)
        case "offer":
            referee.offer(read_sum(rest))
            text = _("{side} offers {amount:number} for the move to be given up.")
            return fill(text, side=side_name(1 - referee.speaker), amount=referee.standing)
        case "yield":
            referee.give_way()
        case "accept" | "refuse":
            referee.answer(accepts=word == "accept")
            if word == "refuse":
                return fill(_("{side} refuses."), side=side) + " " + _settled(referee)
        case "resign" | "draw":
            referee.agree(0.5 if word == "draw" else float(SIDE_NAMES.index(rest)))
            return None
        case "pass":
            referee.announce(PASS)
        case _:
            referee.announce(Action(read_move(referee.position, event)))
    return _settled(referee)


def _settled(referee: Referee) -> str:
    before, after = referee.positions[-2:]
    text = settlement_text(before, referee.rolls[-1])
    if after.side == before.side and not after.ending:
        return text + " " + _("A double earns another roll.")
    return text
