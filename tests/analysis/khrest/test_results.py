from itertools import permutations

import pytest

from podarki.analysis.khrest.results import distinct_deals
from podarki.solvers.cards import deck_of
from podarki.solvers.khrest import Move, Position, Rules, numbered_deal, solve, verify
from podarki.solvers.khrest.rating import RENAMINGS, twins


def test_the_twins_of_the_distinct_deals_are_every_deal_once():
    found = [twin for deal in distinct_deals(8) for twin in twins(deal)]
    assert sorted(found) == list(permutations(deck_of(8)))


@pytest.mark.parametrize("aces", ["strict", "wild"])
def test_a_renamed_solution_wins_the_renamed_deal(aces):
    deal, rules = numbered_deal(3, 12), Rules(aces=aces)
    moves = solve(Position.of(deal, rules=rules), effort="quick").moves
    for suits, twin in zip(RENAMINGS, twins(deal), strict=True):
        cards, places = dict(zip(deal, twin, strict=True)), (*suits, 4)
        renamed = [Move(cards[card], places[to]) for card, to in moves]
        assert verify(Position.of(twin, rules=rules), renamed).won
