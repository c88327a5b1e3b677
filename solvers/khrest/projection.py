"""Projection: a position without its lowest ranks.

With strict aces, no move needs a lower card. So the moves of the high cards in any game are a game
of the projection, and what they cannot do there, they cannot do at all.
"""

from podarki.solvers.cards import ACE, Card, rank_of
from podarki.solvers.khrest.rules import CENTRE, Pile, Position


def from_rank(cards: Pile, lowest: int) -> Pile:
    return tuple(card for card in cards if rank_of(card) >= lowest)


def projected(position: Position, lowest: int) -> Position:
    """The cards of this rank and higher. If the turned card is lower, the next is turned."""
    *sides, centre = (from_rank(pile, lowest) for pile in position.piles)
    stock = from_rank(position.stock, lowest)
    if not centre:
        centre, stock = stock[:1], stock[1:]
    return Position((*sides, centre), stock, position.rules)


def cards_to_lay(position: Position) -> tuple[Card, ...]:
    """The centre's bottom card, and then the stock. Each has a turn; the last turn has no card."""
    return position.piles[CENTRE][:1] + position.stock


def strict_turns(position: Position) -> int:
    """How many turns go as with strict aces: with wild ones, those before an ace is face up."""
    cards = cards_to_lay(position)
    if position.rules.aces == "wild":
        if any(rank_of(card) == ACE for pile in position.piles for card in pile):
            return 0
        for turn, card in enumerate(cards):
            if rank_of(card) == ACE:
                return turn
    return len(cards) + 1
