from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from podarki.solvers.budget import Budget
from podarki.solvers.khrest import Seen, play_blind, read_moves, read_seen, review
from podarki.solvers.records import IllegalError, InvalidError
from tests.oracles import khrest as oracle
from tests.solvers.khrest.positions import cards, deal, small_positions

TRAP = read_moves("6H-N 7H-E 8H-S 9H-W")


@settings(max_examples=60)
@given(
    small_positions().filter(lambda position: position.rules.sides < 4),
    st.randoms(use_true_random=True),
    st.integers(0, 3),
)
def test_the_losing_move_agrees_with_the_oracle(start, rng, hidden):
    moves, position = [], start
    while len(moves) < 8 and (legal := position.legal_moves()):
        moves.append(rng.choice(legal))
        position = position.play(moves[-1])
    known = len(start.stock) - min(hidden, len(position.stock))
    seen = Seen(start.piles, start.stock[:known], tuple(sorted(start.stock[known:])), start.rules)

    def alive(made):
        games = (seen.position(order).play(*moves[:made]) for order in permutations(seen.unseen))
        return any(oracle.fewest_moves(game) is not None for game in games)

    result = review(seen, moves)
    assert result.proved
    assert alive(result.lost_at or len(moves)) == (
        not result.lost_at and not result.lost_from_start
    )
    assert result.lost_from_start or not result.lost_at or alive(result.lost_at - 1)
    assert not (result.lost_from_start and alive(0))
    if result.rescue:
        moves[result.rescue.first - 1 :] = result.rescue.moves
        assert alive(len(moves))
        assert result.risk_at <= result.lost_at


def test_the_risk_comes_before_the_loss():
    result = review(read_seen("6H 7H 8H 9H 6D ?"), TRAP)
    assert (result.risk_at, result.lost_at, result.proved) == (3, 4, True)
    assert (result.safer.first, result.rescue.first, result.rescue.safe) == (3, 4, True)


def test_a_card_that_is_not_given_may_be_kind():
    result = review(read_seen("6H 7H 8H 9H ?"), TRAP)
    assert (result.lost_at, result.proved) == (None, True)


def test_a_fatal_card_is_named():
    result = review(read_seen("N: 6H; E: 7H; S: 8H; centre: 9H; stock: ?"), TRAP[3:])
    assert (result.risk_at, cards("6D")[0] in result.fatal) == (1, True)


@pytest.mark.parametrize("number", range(1, 5))
def test_the_hints_take_no_risk(number):
    game = play_blind(deal(number, 28))
    result = review(game.start, game.moves)
    assert (result.won, result.risk_at, result.lost_at) == (True, None, None)


def test_a_spent_search_proves_nothing():
    result = review(read_seen("6H 7H 8H 9H 6D ?"), TRAP, budget=Budget(seconds=0))
    assert (result.lost_at, result.proved, result.reason.code) == (None, False, "time-limit")


def test_moves_must_be_legal_and_their_cards_given():
    with pytest.raises(IllegalError, match="move=2"):
        review(read_seen("6H 7H ?"), read_moves("6H-N 7H-N"))
    with pytest.raises(InvalidError, match="review-unseen"):
        review(read_seen("6H 7H ?"), read_moves("6H-N 7H-E AH-N"))
