"""Each method by itself, since the solver would hide one that always failed."""

import random

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from podarki.solvers.budget import Budget
from podarki.solvers.khrest import Position, Rules
from podarki.solvers.khrest.beam.search import beam_search
from podarki.solvers.khrest.board import board_of
from podarki.solvers.khrest.exact.bfs import bfs
from podarki.solvers.khrest.exact.ida_star import IdaStar
from podarki.solvers.khrest.heuristics import Heuristics
from podarki.solvers.khrest.planner.planner import plan_turn, plan_win
from podarki.solvers.khrest.planner.replan import shorten_stretches
from podarki.solvers.khrest.planner.workspace import (
    RandomStream,
    new_workspace,
)
from podarki.solvers.khrest.plans import follow, moves_of
from podarki.solvers.khrest.split import (
    ALL_HALVES,
    halves_of,
    place_plainly,
    sides_by_suit,
    win_plainly,
)
from tests.oracles import khrest as oracle
from tests.solvers.khrest.positions import (
    NO_STOP,
    deal,
    small_positions,
    table,
    wander,
    whole_deals,
)

WORKSPACE = new_workspace(64, NO_STOP)


def wins(position, plan):
    return oracle.wins(position, moves_of(position, plan))


def planned(position):
    return plan_win(WORKSPACE, board_of(position), 120, np.random.default_rng(1))


@given(small_positions())
def test_breadth_first_search_agrees_with_the_oracle(position):
    assume(not position.won)
    search, fewest = bfs(position, 10**6, Budget()), oracle.fewest_moves(position)
    assert (search.found, search.exhausted) == (fewest is not None, fewest is None)
    assert fewest is None or len(search.plan_to(search.positions - 1)) == fewest


def check_ida_star(position, size, fewest, memory_mb):
    bounds, budget = [], Budget(memory_mb=memory_mb)
    plan = IdaStar(board_of(position), size, 10**6, budget).shortest(fewest + 4, 0, bounds.append)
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
    plan = beam_search(board_of(start), 50, 200, NO_STOP)
    position = wander(
        follow(start, plan[: -11 if aces == "strict" else -9]), 3 if aces == "strict" else 1, rng
    )
    search = bfs(position, 3 * 10**6, Budget())
    assert search.found
    for size in 4, 8:
        check_ida_star(position, size, len(search.plan_to(search.positions - 1)), memory_mb=1)


@given(whole_deals())
def test_the_beam_wins_small_decks(position):
    plan = beam_search(board_of(position), 200, 2000, NO_STOP)
    assert wins(position, plan)
    assert beam_search(board_of(position), 200, len(position.cards) - 1, NO_STOP) is None


@pytest.mark.parametrize("size", [8, 20, 36, 44])
def test_the_planner_wins(size):
    for number in range(1, 6):
        assert wins(deal(number, size), planned(deal(number, size)))


@pytest.mark.parametrize("number", [3, 6])
def test_the_planner_gets_past_dead_ends_that_penalties_do_not_move(number):
    assert wins(deal(number, 52), planned(deal(number, 52)))


@given(small_positions())
def test_the_planners_plans_are_legal_under_every_rule(position):
    position = Position(position.piles, position.stock, Rules("strict", position.rules.sides))
    assume(not position.won and all(list(p) == sorted(p)[::-1] for p in position.piles))
    plan = planned(position)
    assert plan is None or wins(position, plan)


@settings(max_examples=25)
@given(whole_deals(aces=["strict"]), st.floats(0.2, 1))
def test_replanned_stretches_lead_to_the_same_position(position, share):
    plan = win_plainly(position, ALL_HALVES[0])
    plan = plan[: max(1, int(share * len(plan)))]
    shorter = shorten_stretches(WORKSPACE, board_of(position), plan, 100_000, RandomStream.new())
    assert follow(position, shorter) == follow(position, plan)
    assert len(shorter) < len(plan) or len(shorter) == len(plan) < 200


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
    assert bfs(position, 100, Budget()).exhausted


@settings(max_examples=15)
@given(whole_deals(), st.sampled_from(ALL_HALVES))
def test_a_planned_turn_is_blind_and_ends_split(position, halves):
    def turn(position):
        sides, rng = sides_by_suit(halves), np.random.default_rng(1)
        return plan_turn(WORKSPACE, board_of(position), sides, 3, rng)

    while position.stock:
        plan = turn(position)
        assert plan == turn(Position(position.piles, position.stock[::-1], position.rules))
        assert follow(position, plan[:-1]).stock == position.stock
        position = follow(position, plan)
        assert halves_of(position)


def test_the_planners_shortcuts_shorten_the_split_strategy():
    position = deal(1)
    found = Heuristics(Budget(memory_mb=64)).win_split(position, ALL_HALVES[0])
    assert wins(position, found.plan)
    assert 20 * len(found.plan) < len(win_plainly(position, ALL_HALVES[0]))
