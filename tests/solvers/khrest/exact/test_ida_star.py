import random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from podarki.solvers.budget import Budget
from podarki.solvers.khrest.board import board_of
from podarki.solvers.khrest.exact.bfs import bfs
from podarki.solvers.khrest.exact.ida_star import IdaStar
from podarki.solvers.khrest.heuristics import Heuristics
from podarki.solvers.khrest.rules import follow
from tests.oracles import khrest as oracle
from tests.solvers.khrest.positions import (
    NO_STOP,
    deal,
    small_positions,
    wander,
    wins,
)


def check_ida_star(position, size, fewest, memory_mb):
    bounds, budget = [], Budget(memory_mb=memory_mb)
    search = IdaStar(board_of(position), size, 6**size, 10**6, budget)
    plan = search.shortest(fewest + 4, 0, bounds.append)
    assert max(bounds) == len(plan) == fewest
    assert wins(position, plan)


@settings(max_examples=150)
@given(small_positions(), st.sampled_from([4, 6, 8]))
def test_ida_star_agrees_with_the_oracle(position, size):
    fewest = oracle.fewest_moves(position)
    assume(fewest)
    check_ida_star(position, size, fewest, memory_mb=16)


@pytest.mark.parametrize("aces", ["strict", "wild"])
@pytest.mark.parametrize("number", range(1, 13))
def test_databases_allow_what_left_out_cards_allow(number, aces):
    """Groups of four leave out most of twelve cards; in one megabyte, larger ones are cut short."""
    rng = random.Random(number)
    start = deal(number, 12, aces)
    plan = Heuristics(Budget()).beam(board_of(start), [50], 200)
    position = wander(
        follow(start, plan[: -11 if aces == "strict" else -9]), 3 if aces == "strict" else 1, rng
    )
    search = bfs(board_of(position), 3 * 10**6, NO_STOP)
    assert search.found
    for size in 4, 8:
        check_ida_star(position, size, len(search.plan_to(search.positions - 1)), memory_mb=1)
