"""The bound that sees the towers, and the shortest opening, against the plain oracle."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from podarki.solvers.budget import Budget
from podarki.solvers.khrest import Position
from podarki.solvers.khrest.exact import towers
from podarki.solvers.khrest.exact.towers import search_towers, tallest_towers
from podarki.solvers.khrest.rules import follow
from tests.oracles import khrest as oracle
from tests.solvers.khrest.positions import cards, deal, deck, small_positions

RED_FIRST = Position.of(deck("A789TJQK:HD") + deck("A789TJQK:CS"))


def fewest_to_lay(position, count):
    layer = seen = {oracle.state_of(position)}
    moves, left = 0, len(position.stock) + 1 - count
    while layer and all(len(state[4]) > left for state in layer):
        layer = {after for state in layer for _, after in oracle.successors(state, position.rules)}
        layer, seen, moves = layer - seen, seen | layer, moves + 1
    return moves if layer else None


@given(small_positions(), st.integers(0, 12), st.sampled_from([2, 10, 8000]))
def test_no_solution_is_below_the_bound(position, lowest, widest):
    if (fewest := oracle.fewest_moves(position)) is None:
        return
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(towers, "_WIDEST", widest)
        found = search_towers(position, Budget(), lowest * (position.rules.aces == "strict"))
    assert found.moves <= found.lower_bound <= fewest
    assert not found.turns or found.moves <= fewest_to_lay(position, found.turns)


def test_the_opening_is_a_shortest_one():
    found = search_towers(RED_FIRST, Budget(), turns=11)
    assert (found.turns, found.cards) == (11, tuple(cards("AH AD 7H 7D 8H 8D 9H 9D TH TD JH")))
    assert found.moves == len(found.opening) == fewest_to_lay(RED_FIRST, 11) >= towers.LONG
    assert len(follow(RED_FIRST, found.opening).stock) == len(RED_FIRST.stock) - 11


def test_a_projection_gets_further_where_the_whole_is_too_wide():
    position = Position.of(deck("A:CS") + deck("A6789TJQK:HD") + deck("6789TJQK:CS"))
    whole, tallest = (
        prove(position, Budget(nodes=20_000)) for prove in (search_towers, tallest_towers)
    )
    assert whole.moves < towers.LONG < tallest.moves
    assert not {*tallest.cards} & {*deck("A:HDCS")}


def test_a_well_shuffled_deck_is_not_long():
    assert tallest_towers(deal(1), Budget()).as_record() is None
