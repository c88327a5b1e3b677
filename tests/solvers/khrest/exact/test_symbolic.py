from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from podarki.solvers.budget import Budget
from podarki.solvers.cards import ACE, rank_of
from podarki.solvers.khrest import Position, Rules, numbered_deal
from podarki.solvers.khrest.board import board_of, in_order
from podarki.solvers.khrest.exact.bfs import bfs
from podarki.solvers.khrest.exact.prover import Prover, projected, strict_turns
from podarki.solvers.khrest.exact.symbolic import UNLIMITED
from podarki.solvers.khrest.rules import follow
from tests.oracles import khrest as oracle
from tests.solvers.khrest.exact import agreement
from tests.solvers.khrest.positions import NO_STOP, cards, deck, stopped, table, wins


def three_sided(number, ranks="A6789TJQK"):
    return Position.of(numbered_deal(number, deck(f"{ranks}:HDC")), rules=Rules(sides=3))


def finished(position, budget=None):
    prover = Prover(position, budget or Budget())
    prover.play_rounds(UNLIMITED)
    return prover


@pytest.mark.parametrize(
    ("make", "count"), [(agreement.small_position, 200), (agreement.crowded_position, 40)]
)
def test_verdicts_counts_and_moves_agree_with_the_oracle(make, count):
    sample = list(agreement.sample(make, count, most_states=1200))
    verdicts = Counter(agreement.check_strict(*each) for each in sample)
    assert verdicts[False] > count / 5
    assert verdicts[True] > count / 5 or make is agreement.crowded_position
    assert any(len(position.piles[-1]) > 1 for position, _ in sample)


def test_with_wild_aces_only_what_holds_is_claimed():
    sample = agreement.sample(agreement.small_position, 150, "wild", most_states=1200)
    proved = [agreement.check_wild(*each) for each in sample if in_order(board_of(each[0]))]
    assert 5 < sum(proved) < len(proved)


@settings(max_examples=30)
@given(st.randoms(use_true_random=True))
def test_a_projection_reaches_all_that_its_cards_reach_in_the_whole(rng):
    position = agreement.small_position(rng)
    lowest = rank_of(rng.choice(position.cards))
    dropped = "A23456789TJQK"[:lowest]
    whole, part = (oracle.reach(each, 3000) for each in (position, projected(position, lowest)))
    shadows = {
        tuple(tuple(card for card in pile if card[0] not in dropped) for pile in state)
        for state, _ in whole or ()
    }
    assert part is None or shadows <= {state for state, _ in part}


def test_a_wild_ace_wins_what_the_projection_loses():
    position = Position.of(cards("2H 3H AH 3D 2D AD"), rules=Rules("wild", 2))
    assert oracle.fewest_moves(projected(position, ACE + 1)) is None
    assert oracle.fewest_moves(position) is not None
    assert (strict_turns(position), finished(position).loss()) == (2, None)


def test_counts_agree_with_breadth_first_search_on_larger_deals():
    counts = []
    for number in range(1, 25):
        position = three_sided(number, "A9TJQK")
        search = bfs(board_of(position), 50_000, NO_STOP)
        if search.exhausted:
            loss = finished(position).loss()
            assert (loss.positions, loss.turn) == (search.positions, search.cards_turned)
            counts.append(loss.positions)
    assert max(counts) > 20_000


@pytest.mark.parametrize("number", [2, 29])
def test_a_long_win_is_traced_back(number):
    position = three_sided(number)
    assert wins(position, finished(position).whole.plan_to_goal())


def test_any_position_of_a_set_can_be_reached():
    position = table("9D", "KH 8C", "QC 8D 6S", "JS 7H", "TD AC")
    prover = Prover(position, Budget(), turns=1)
    prover.play_rounds(UNLIMITED)
    for end in prover.whole.near_to_split(1, np.random.default_rng(1)):
        assert follow(position, prover.whole.plan_to_entry(1, end)) == prover.whole.position_at(
            1, end
        )


def test_a_search_that_is_often_halted_gives_the_same_count():
    position = three_sided(10)
    prover = Prover(position, Budget())
    while not prover.whole.lost:
        prover.space.allow(97)
        prover.whole.advance()
    assert prover.whole.positions() == finished(position).loss().positions


@pytest.mark.parametrize(
    ("budget", "code"),
    [
        (lambda: Budget(nodes=5000), "node-limit"),
        (lambda: Budget(memory_mb=1), "memory-limit"),
        (stopped, "interrupted"),
    ],
)
def test_a_limit_proves_nothing(budget, code):
    prover = finished(three_sided(11), budget())
    assert (prover.loss(), prover.whole.solvable) == (None, False)
    assert prover.space.limit_reached.code == code
