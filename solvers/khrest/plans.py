"""Plans: solutions as the searches make them, a byte to a move.

A step names only the side and the direction, since the card is whichever lies on top:
0 to 3 lay the centre's card on that side, and 4 to 7 lift that side's card to the centre.
"""

from collections.abc import Iterator

from podarki.solvers.cards import suit_of
from podarki.solvers.khrest.rules import CENTRE, Move, MutablePosition, Position

Plan = bytes

LIFT = 4


def play_step(table: MutablePosition, step: int) -> Move:
    """Make the step's move on the plain rules."""
    source, to = (step - LIFT, CENTRE) if step >= LIFT else (CENTRE, step)
    move = Move(table.piles[source][-1], to)
    table.play(move)
    return move


def moves_of(position: Position, plan: Plan) -> Iterator[Move]:
    """The plan's moves, each checked on the plain rules as it is given."""
    table = MutablePosition(position)
    for step in plan:
        yield play_step(table, step)


def follow(position: Position, plan: Plan) -> Position:
    """The position that the plan leads to."""
    table = MutablePosition(position)
    for step in plan:
        play_step(table, step)
    return table.position()


def fewest_conceivable(position: Position) -> int:
    """A lower bound on a solution's length, from each card by itself.

    A card out of place on a side needs two moves. One on the centre needs one, or three if a higher
    card of its suit lies beneath it.
    """
    cards, moves = position.cards, 0
    for side, pile in enumerate(position.piles[:CENTRE]):
        home = tuple(card for card in reversed(cards) if suit_of(card) == side)
        moves += 2 * sum(pile[:height] != home[:height] for height in range(1, len(pile) + 1))
    highest = [-1] * 4
    for card in position.stock[::-1] + position.piles[CENTRE]:
        moves += 3 if card < highest[suit_of(card)] else 1
        highest[suit_of(card)] = max(highest[suit_of(card)], card)
    return moves
