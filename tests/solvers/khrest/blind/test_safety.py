import random
from collections import Counter
from itertools import permutations

import pytest

from podarki.solvers.cards import card_names, deck_of
from podarki.solvers.khrest import Position, Rules, hint, play_blind
from podarki.solvers.khrest.blind.hints import blinded
from podarki.solvers.khrest.blind.safety import SafetyProver
from podarki.solvers.khrest.board import board_of
from podarki.solvers.khrest.planner.insertion import new_workspace
from podarki.solvers.khrest.rules import moves_of
from podarki.solvers.khrest.split import split_halves
from tests.oracles import khrest as oracle
from tests.oracles.khrest_blind import can_force_split
from tests.solvers.khrest.positions import NO_STOP, deck, table


@pytest.fixture(scope="module")
def prover():
    return SafetyProver(new_workspace(16, NO_STOP))


def exits_with_strays(cards, most_unseen, aces, count):
    """The cards are laid from the highest down, each on any side that takes it."""
    rng = random.Random(1)
    while count:
        stock, piles = rng.sample(cards, rng.randint(1, most_unseen)), [[], [], [], []]
        for card in sorted(set(cards) - set(stock), reverse=True):
            takers = [pile for pile in piles if not pile or pile[-1] % 4 ^ card % 4 != 1]
            rng.choice(takers or [stock]).append(card)
        position = Position.of(stock, [*piles, []], Rules(aces))
        if len(stock) <= most_unseen and not split_halves(position):
            count -= 1
            yield position


def orders_of(position):
    for order in permutations(position.piles[4] + position.stock):
        yield Position.of(order, [*position.piles[:4], ()], position.rules)


@pytest.mark.parametrize("aces", ["strict", "wild"])
@pytest.mark.parametrize("cards", ["A2345:HD", "A234:HDC"])
def test_what_is_proved_safe_is_safe_by_exhaustive_search(prover, cards, aces):
    found = Counter()
    for position in exits_with_strays(deck(cards), 4, aces, 60):
        *sides, centre = oracle.state_of(position)
        safe = can_force_split(tuple(sides), frozenset(centre), position.rules)
        found[prover.is_safe(board_of(position)), safe] += 1
    assert not found[True, False]
    assert found[True, True] >= 4
    assert found[False, False] or cards != "A2345:HD"


@pytest.mark.parametrize("aces", ["strict", "wild"])
def test_the_answers_of_a_proof_lead_to_a_split_position_in_every_order(prover, aces):
    exits = exits_with_strays(deck_of(24), 4, aces, 60)
    proved = [position for position in exits if prover.is_safe(board_of(position))]
    assert len(proved) >= 5
    for position in (order for each in proved for order in orders_of(each)):
        while not split_halves(position):
            plan = prover.answer(board_of(blinded(position)))
            assert plan, card_names(position.stock)
            position = position.play(*moves_of(position, plan))


def test_the_hints_win_every_order_after_a_proof(prover):
    exits = exits_with_strays(deck_of(16), 3, "strict", 15)
    proved = [position for position in exits if prover.is_safe(board_of(position))]
    assert len(proved) >= 5
    for position in (order for each in proved for order in orders_of(each)):
        assert hint(position).safe
        assert oracle.wins(position, play_blind(position).moves)


def test_a_stray_that_clashes_with_the_turned_card_travels_on_a_carrier(prover):
    position = blinded(table("KH", "QH TC", "KD", "JC 9D", "KS"))
    moves = list(moves_of(position, prover.answer(board_of(position))))
    assert [str(move) for move in moves] == ["TC-C", "9D-C", "9D-E", "TC-N"]


def test_a_spent_proof_proves_nothing(prover):
    exits = map(board_of, exits_with_strays(deck_of(24), 4, "strict", 60))
    board = next(board for board in exits if prover.is_safe(board))
    assert not prover.is_safe(board, most_work=1)
