"""Why one turn is better than another: the next cards that would leave the table stuck.

Each fact is proved, and needs only the face-up cards.
"""

from collections.abc import Iterator

from podarki.solvers.budget import Budget
from podarki.solvers.cards import Card, card_names
from podarki.solvers.khrest.blind.exits import explore
from podarki.solvers.khrest.board import board_of
from podarki.solvers.khrest.exact.prover import SMALL_SEARCH, is_plainly_stuck
from podarki.solvers.khrest.rules import CENTRE, Plan, Position, follow, moves_of
from podarki.solvers.khrest.split import split_halves
from podarki.solvers.records import Record, record

NO_REASON = record("no-simple-reason")

_RIVALS = 4


def next_positions(after: Position) -> Iterator[tuple[Card, Position]]:
    """`after` has just turned a card; these are all that it might have been."""
    unseen = sorted(after.piles[CENTRE] + after.stock)
    for card in unseen:
        stock = tuple(other for other in unseen if other != card)
        yield card, Position((*after.piles[:CENTRE], (card,)), stock, after.rules)


def _fatal(position: Position, turn: Plan, budget: Budget) -> set[Card]:
    after = follow(position, turn)
    if split_halves(after):
        return set()
    return {card for card, each in next_positions(after) if is_plainly_stuck(each, budget)}


def stuck_after(position: Position, better: Plan, worse: Plan, budget: Budget) -> Record | None:
    """The next cards that are proved to leave the table stuck after the worse turn alone."""
    if not (fatal := _fatal(position, worse, budget)):
        return None
    cards = card_names(sorted(fatal - _fatal(position, better, budget)))
    moves = [str(move) for move in moves_of(position, worse)]
    fact = record("would-be-stuck", moves=moves, cards=cards, unseen=len(position.stock))
    return fact if cards else None


def why_this_turn(position: Position, turn: Plan, budget: Budget) -> tuple[Record, ...]:
    """Against the quickest ways to lay the turned card, which a person would try first."""
    exits = explore(board_of(position), SMALL_SEARCH, budget.flag, nearest=True)
    quickest = [exits.plan_to(number) for number in exits.numbers[:_RIVALS]]
    facts = (stuck_after(position, turn, rival, budget) for rival in quickest if rival != turn)
    found = sorted(filter(None, facts), key=lambda fact: -len(fact.fields["cards"]))[:1]
    if quickest and len(quickest[0]) == len(turn):
        found.append(record("quickest-turn"))
    return tuple(found) or (NO_REASON,)
