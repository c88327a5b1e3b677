from hypothesis import given
from hypothesis import strategies as st

from podarki.solvers.budget import Budget
from podarki.solvers.khrest.board import board_of
from podarki.solvers.khrest.exact.bfs import bfs
from podarki.solvers.khrest.heuristics import Heuristics
from podarki.solvers.khrest.rules import follow
from podarki.solvers.khrest.split import (
    ALL_HALVES,
    halves_of,
    place_plainly,
    win_plainly,
)
from tests.solvers.khrest.positions import (
    NO_STOP,
    deal,
    table,
    whole_deals,
    wins,
)


@given(whole_deals(), st.sampled_from(ALL_HALVES))
def test_the_split_strategy_wins_under_any_halves(position, halves):
    assert wins(position, win_plainly(position, halves))
    while position.stock:
        after = follow(position, place_plainly(position, halves))
        assert (len(after.stock), bool(halves_of(after))) == (len(position.stock) - 1, True)
        position = after


def test_a_suit_that_lies_in_both_pairs_of_sides_is_not_split():
    position = table("6D", "6H", "7H", "8H", "9H")
    assert halves_of(position) is None
    assert bfs(board_of(position), 100, NO_STOP).exhausted


def test_the_planners_shortcuts_shorten_the_split_strategy():
    position = deal(1)
    found = Heuristics(Budget(memory_mb=64)).win_split(position, ALL_HALVES[0])
    assert wins(position, found.plan)
    assert 20 * len(found.plan) < len(win_plainly(position, ALL_HALVES[0]))
