"""What it would cost to buy off every escape from a check, until the dice take the king.

The board is held still: the attacker keeps his check and rolls once after each escape that he has
blocked. The defender's doubles, which would each need another block, are left out, so every cost
here is a lower bound.
"""

import math
from dataclasses import dataclass

from podarki.solvers.chess.board import KING
from podarki.solvers.chess.game import Position
from podarki.solvers.records import InvalidError


@dataclass(frozen=True)
class Blockade:
    dice_escape: float
    """The chance that a roll gives the defender a way out, which no money can stop."""
    capture: float
    """The chance that a roll of the attacker's takes the king."""
    prices: tuple[int, ...]
    """Of the escapes."""
    king_price: int
    """Of the cheapest capture of the king."""
    defender_bank: int

    def bids(self, blocks: int, defender_raises: bool = True) -> list[int]:
        """The winning bid against each of so many escapes in a row.

        Every bid goes to the defender. If he will raise up to his whole bank, the next block
        costs twice as much. If he never raises, it costs the dearest escape that he can afford,
        and 1. While he can afford none, there is nothing to block.
        """
        bank, bids = self.defender_bank, []
        for _ in range(blocks):
            price = max((price for price in self.prices if price <= bank), default=None)
            bids.append(0 if price is None else max(price + 1, bank if defender_raises else 0))
            bank += bids[-1]
        return bids

    def blocks_needed(self, confidence: float) -> int | None:
        """So many rolls take the king with this chance; None if no roll reaches it."""
        if not 0 < confidence < 1:
            raise InvalidError("chess-confidence")
        if self.capture == 0:
            return None
        if self.capture == 1:
            return 1
        return max(1, math.ceil(math.log1p(-confidence) / math.log1p(-self.capture) - 1e-9))

    def cost(self, confidence: float = 0.95, defender_raises: bool = True) -> int | None:
        """The bank that pays for `blocks_needed`, if the defender never rolls an escape."""
        blocks = self.blocks_needed(confidence)
        return None if blocks is None else sum(self.bids(blocks, defender_raises))

    def cost_of_buying_king(self) -> int:
        """The bank that blocks one escape and then outbids the defender for his king."""
        (bid,) = self.bids(1)
        enriched = self.defender_bank + bid
        return bid + (enriched + 1 if enriched > self.king_price else self.king_price)


def blockade(position: Position) -> Blockade:
    """For a position of version 2 whose side to move is in check, and not mated."""
    if not position.v2 or position.ending or not position.in_check():
        raise InvalidError("chess-no-check")
    escapes, attack = position.legal_moves(), position.moved(None)
    king_price = min(attack.price_of(move) for move in attack.legal_moves() if move.victim == KING)
    prices = tuple(sorted(set(map(position.price_of, escapes))))
    return Blockade(
        position.chance_of(escapes), attack.king_risk(), prices, king_price, position.bank
    )
