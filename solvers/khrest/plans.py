"""Plans: solutions as the searches make them, a byte to a move.

A step names only the side and the direction, since the card is whichever lies on top:
0 to 3 lay the centre's card on that side, and 4 to 7 lift that side's card to the centre.
"""

from collections.abc import Iterator

from podarki.solvers.khrest.rules import CENTRE, Move, Position, Table

Plan = bytes

LIFT = 4


def _move_for(table: Table, step: int) -> Move:
    source, to = (step - LIFT, CENTRE) if step >= LIFT else (CENTRE, step)
    return Move(table.piles[source][-1], to)


def moves_of(position: Position, plan: Plan) -> Iterator[Move]:
    """The plan's moves, each checked on the plain rules as it is given."""
    table = Table(position)
    for step in plan:
        move = _move_for(table, step)
        table.play(move)
        yield move


def follow(position: Position, plan: Plan) -> Position:
    """The position that the plan leads to."""
    table = Table(position)
    for step in plan:
        table.play(_move_for(table, step))
    return table.position()
