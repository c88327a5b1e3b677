import random

import pytest
from hypothesis import given, settings

from podarki.solvers.budget import Budget
from podarki.solvers.cards import deck_of
from podarki.solvers.khrest import Position, Rules, play_blind, portfolio, solve, solver
from podarki.solvers.khrest.heuristics import Found, Heuristics
from podarki.solvers.khrest.shuffles import Shuffle
from podarki.solvers.khrest.split import win_plainly
from podarki.solvers.records import record
from tests.oracles import khrest as oracle
from tests.solvers.khrest.positions import (
    cards,
    deal,
    deck,
    small_positions,
    stopped,
    table,
    wander,
)

THREE_SIDED = Position.of(
    cards("2C 3H 4C AD 5D 3D 4D 2H 4H AH 5H 3C 2D 5C AC"), rules=Rules(sides=3)
)
STUCK = {
    2: table("6D", "9C 8D 7D 7C 7H AH", "KD KC KH 9S 8H", "QD 6S 6H 6C AD", "JS TH"),
    36: table(
        "TD",
        "QH 9S 9D 8S 8D 8C 8H 7C 7D 7S 7H 6H AS",
        "KS KH JC JD TC TH TS 9H",
        "KD KC QD JS JH",
        "QS 6D AC",
    ),
    7284: table("QC", "JS 9H 8H 7C 6C AC", "JC", "QS 6S AS", "TS"),
}
HARD_TO_SEE = [
    table(
        "QC", "JS JD 8C 8H 8S 7D 6C 6H 6S AD AS AH AC", "KS QS TD TS TH TC 9D 9C", "QD JC", "QH 7S"
    ),
    table("KH", "KC QC JH JS TH", "8D 7S 7D 6C 6H", "QD TS AS AD", "JC TC"),
]


@settings(max_examples=120)
@given(small_positions())
def test_verdicts_and_fewest_moves_agree_with_the_oracle(position):
    fewest, answer = oracle.fewest_moves(position), solve(position, effort="quick", optimal=True)
    assert answer.verdict == ("unsolvable" if fewest is None else "solvable")
    assert (answer.length, answer.optimal) == (fewest, fewest is not None)
    assert fewest is None or oracle.wins(position, answer.moves)


@pytest.mark.parametrize(
    ("size", "aces", "lengths"),
    [
        (8, "strict", [8, 10, 12, 10, 14, 14]),
        (8, "wild", [8, 10, 12, 10, 14, 14]),
        (12, "strict", [20, 26, 30, 24, 26]),
    ],
)
def test_known_fewest_moves(size, aces, lengths):
    for number, length in enumerate(lengths, 1):
        answer = solve(deal(number, size, aces), effort="quick", optimal=True)
        assert (answer.length, answer.optimal) == (length, True)


@pytest.mark.parametrize(
    ("discs", "length"), list(enumerate([1, 4, 7, 14, 23, 32, 47, 68, 93, 120, 153], 1))
)
def test_the_star_tower_of_hanoi(discs, length):
    hearts = Position.of(deck("A23456789TJ"[:discs] + ":H"), rules=Rules(sides=3))
    answer = solve(hearts, effort="quick", optimal=True)
    assert (answer.length, answer.optimal) == (length, True)


@pytest.mark.parametrize("aces", ["strict", "wild"])
@pytest.mark.parametrize("size", range(8, 53, 4))
def test_every_deck_is_solved(size, aces):
    answer = solve(deal(size, size, aces), effort="quick")
    assert oracle.wins(answer.position, answer.moves)
    assert answer.lower_bound <= answer.length < 4000


@pytest.mark.parametrize(("size", "aces"), [(36, "strict"), (36, "wild"), (44, "strict")])
def test_normal_effort_is_shorter_and_repeatable(size, aces):
    position = deal(3, size, aces)
    answer = solve(position)
    assert answer.length < solve(position, effort="quick").length
    assert answer.moves == solve(position).moves
    assert not answer.optimal


@pytest.mark.parametrize("size", [36, 52])
def test_a_deck_sorted_from_the_king_takes_a_move_a_card(size):
    stock = sorted(deck_of(size), key=lambda card: (card % 4, -card))
    answer = solve(Position.of(stock), effort="quick")
    assert (answer.length, answer.optimal) == (size, True)


@pytest.mark.parametrize("order", [lambda card: card % 4, lambda card: card % 4 // 2])
def test_decks_sorted_from_the_ace(order):
    position = Position.of(sorted(deck_of(36), key=order))
    assert oracle.wins(position, solve(position, effort="quick").moves)


def test_a_deck_that_is_long_by_nature_is_solved_near_its_bound():
    position = Position.of(sorted(deck_of(36), key=lambda card: card % 4 // 2))
    answer = solve(position, effort="quick")
    assert 0.9 * answer.length < answer.long.fields["moves"] < answer.lower_bound < answer.length
    assert {name[1] for name in answer.long.fields["cards"]} == {"H", "D"}
    assert solve(deal(1), effort="quick").long is None


def test_the_shortest_way_past_a_tower_is_left_if_it_builds_the_next():
    """That way takes 4,288 moves."""
    position = Position.of(Shuffle("riffle", 1).deal(deck_of(36), 73))
    assert solve(position).length < 2500


def test_a_long_answer_is_no_longer_than_blind_play(monkeypatch):
    position = deal(2, 24)
    monkeypatch.setattr(Heuristics, "by_beam", lambda *_: None)
    monkeypatch.setattr(Heuristics, "by_planner", lambda *_: None)
    monkeypatch.setattr(Heuristics, "win_split", plainly)
    monkeypatch.setattr(solver, "_WIDTHS", ())
    monkeypatch.setattr(portfolio, "_HOPELESS", 0)
    answer = solve(position)
    assert (answer.method, oracle.wins(position, answer.moves)) == ("blind", True)
    assert answer.length == len(play_blind(position).plan)


def plainly(_heuristics, position, halves):
    return Found(win_plainly(position, halves), "split")


@pytest.mark.parametrize("positions", STUCK)
def test_stuck_positions(positions):
    answer = solve(STUCK[positions])
    assert (answer.verdict, answer.proof.code) == ("unsolvable", "stuck")
    assert (answer.proof.fields["positions"], answer.proof.fields["projected"]) == (
        positions,
        False,
    )


@pytest.mark.parametrize("position", HARD_TO_SEE)
def test_positions_that_need_a_higher_card_as_a_step(position):
    assert oracle.wins(position, solve(position, effort="quick").moves)


def test_unsolvable_deals_on_fewer_sides():
    assert solve(THREE_SIDED).proof.fields["positions"] == 2398
    two_sided = Position.of(cards("AD 3D 2D 4D 2H 3H 4H AH"), rules=Rules(sides=2))
    released = {"code": "exhausted", "positions": 39, "turned": 4}
    assert solve(two_sided).proof.as_json().items() >= released.items()


@pytest.mark.parametrize("aces", ["strict", "wild"])
def test_positions_after_random_play_are_decided(aces):
    for number in range(1, 13):
        position = wander(deal(number, 28, aces), 150, random.Random(number))
        answer = solve(position, effort="quick", budget=Budget(nodes=2_000_000))
        if answer.verdict == "unsolvable":
            assert oracle.fewest_moves(position, most_states=5000) is None
        else:
            assert oracle.wins(position, answer.moves)


@pytest.mark.parametrize(
    ("budget", "code"),
    [
        (lambda: Budget(nodes=100), "node-limit"),
        (lambda: Budget(seconds=0), "time-limit"),
        (lambda: Budget(memory_mb=0), "memory-limit"),
        (stopped, "interrupted"),
    ],
)
def test_a_spent_budget_proves_nothing(budget, code):
    answer = solve(THREE_SIDED, budget=budget())
    assert (answer.verdict, answer.proof, answer.reason.code) == ("unknown", None, code)


def test_a_whole_deal_is_solvable_even_with_no_time():
    small, large = (solve(deal(1, size), budget=stopped()) for size in (24, 52))
    assert oracle.wins(small.position, small.moves)
    assert (large.verdict, large.moves, large.proof) == ("solvable", None, record("split"))
    assert str(next(large.all_moves())).startswith("JD-")


def test_out_of_budget_optimal_gives_a_solution_and_a_bound():
    position = deal(3, 20)
    answer = solve(position, effort="quick", optimal=True, budget=Budget(nodes=200_000))
    assert solve(position, effort="quick").lower_bound < answer.lower_bound < answer.length
    assert not answer.optimal


@pytest.mark.parametrize("aces", ["strict", "wild"])
def test_shortening_runs_until_it_is_stopped(aces):
    position = deal(3, 36, aces)
    first = solve(position, effort="quick").length

    def stop_once_shorter(progress):
        if progress.code == "shortening" and progress.fields["length"] < first:
            budget.stop()

    budget = Budget(progress=stop_once_shorter)
    answer = solve(position, effort="quick", shorten=300, jobs=2, budget=budget)
    assert answer.length < first
    assert oracle.wins(position, answer.moves)
