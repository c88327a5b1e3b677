import random

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from podarki.solvers.khrest import Position, Rules
from podarki.solvers.khrest.board import board_of
from podarki.solvers.khrest.planner.insertion import Planning, new_workspace
from podarki.solvers.khrest.planner.planner import plan_turn, plan_win, shorten_stretches
from podarki.solvers.khrest.rules import follow
from podarki.solvers.khrest.split import (
    ALL_HALVES,
    halves_of,
    sides_by_suit,
    win_plainly,
)
from tests.oracles import khrest as oracle
from tests.solvers.khrest.positions import (
    NO_STOP,
    SMALL_DECKS,
    deal,
    deck,
    small_positions,
    wander,
    whole_deals,
    wins,
)

WORKSPACE = new_workspace(64, NO_STOP)


def planned(position):
    return plan_win(WORKSPACE, board_of(position), 120, np.random.default_rng(1))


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
    if (plan := planned(position)) is None:
        assert not halves_of(position)
    else:
        assert wins(position, plan)


@pytest.mark.parametrize("sides", SMALL_DECKS)
def test_the_planner_wins_nearly_all_that_the_oracle_does(sides):
    rng = random.Random(sides)
    decks = [deck(text) for text in SMALL_DECKS[sides]] * 6
    starts = [Position.of(rng.sample(each, len(each)), rules=Rules(sides=sides)) for each in decks]
    positions = [wander(start, rng.choice([0, 3]), rng) for start in starts]
    solvable = [position for position in positions if oracle.fewest_moves(position)]
    won = [each for each in solvable if (plan := planned(each)) and wins(each, plan)]
    assert len(won) >= 0.9 * len(solvable) > 5


def test_a_plan_depends_on_nothing_that_the_workspace_did_before():
    board, sides = board_of(deal(2)), sides_by_suit(ALL_HALVES[3])
    fresh = plan_win(new_workspace(64, NO_STOP), board, 120, np.random.default_rng(1))
    assert plan_turn(WORKSPACE, board_of(deal(5, 20)), sides, 0, np.random.default_rng(1))
    assert shorten_stretches(WORKSPACE, board, fresh, 10_000, Planning.new())
    assert planned(deal(2)) == fresh


@settings(max_examples=25)
@given(whole_deals(aces=["strict"]), st.floats(0.2, 1))
def test_replanned_stretches_lead_to_the_same_position(position, share):
    plan = win_plainly(position, ALL_HALVES[0])
    plan = plan[: max(1, int(share * len(plan)))]
    shorter = shorten_stretches(WORKSPACE, board_of(position), plan, 100_000, Planning.new())
    assert follow(position, shorter) == follow(position, plan)
    assert len(shorter) < len(plan) or len(shorter) == len(plan) < 200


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
