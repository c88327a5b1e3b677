"""A proved loss, and the record that tells it."""

from dataclasses import dataclass

from podarki.solvers.cards import RANKS, card_name, card_names, rank_of
from podarki.solvers.khrest.projection import cards_to_lay, from_rank
from podarki.solvers.khrest.rules import Position
from podarki.solvers.records import Record, record


@dataclass(frozen=True)
class Group:
    """The cards of some rank and higher, which are lost by themselves."""

    lowest: int
    positions: int


@dataclass(frozen=True)
class Loss:
    turn: int | None
    """The turn that cannot be ended. None if it is only known to be one of the last two."""
    positions: int
    projected: bool = False
    """Whether the positions are a projection's; the whole game may then end even sooner."""
    group: Group | None = None

    def as_record(self, position: Position) -> Record:
        cards, stock = cards_to_lay(position), position.stock
        turned = len(stock) if self.turn is None else min(self.turn, len(stock))
        card = None if self.turn is None or self.turn == len(cards) else cards[self.turn]
        group = None
        if self.group is not None:
            met = from_rank(sum(position.piles, stock[:turned]), self.group.lowest)
            group = {
                "lowest_rank": RANKS[self.group.lowest],
                "cards": card_names(sorted(met, key=lambda card: (-rank_of(card), card))),
                "positions": self.group.positions,
                "whole": from_rank(position.cards, self.group.lowest) == position.cards,
            }
        return record(
            "exhausted" if turned else "stuck",
            positions=self.positions,
            **({"turned": turned} if turned else {}),
            projected=self.projected,
            card=None if card is None else card_name(card),
            group=group,
        )
