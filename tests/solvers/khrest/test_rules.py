import pytest
from hypothesis import given
from hypothesis import strategies as st
from pysol_cards.cards import CardRenderer
from pysol_cards.deal_game import Game
from pysol_cards.random_base import RandomBase

from podarki.solvers.cards import card_named, card_names
from podarki.solvers.khrest import Move, Position, Rules, numbered_deal, read_moves, verify
from podarki.solvers.khrest.board import board_after, board_of
from podarki.solvers.khrest.portfolio import fewest_conceivable
from podarki.solvers.khrest.rules import CENTRE, LIFT, fits
from podarki.solvers.records import IllegalError, InvalidError
from tests.oracles import khrest as oracle
from tests.solvers.khrest.positions import cards, deal, small_positions, wander, whole_deals


@pytest.mark.parametrize(
    ("card", "onto", "strict", "wild"),
    [
        ("7H", "7S", True, True),
        ("7H", "KH", True, True),
        ("7H", "7D", False, False),
        ("7H", "6S", False, False),
        ("KS", "AH", False, True),
        ("KD", "AH", False, False),
    ],
)
def test_what_fits(card, onto, strict, wild):
    pair = card_named(card), card_named(onto)
    assert (fits(*pair, Rules()), fits(*pair, Rules("wild"))) == (strict, wild)


@given(small_positions() | whole_deals(), st.randoms(use_true_random=True))
def test_moves_agree_with_the_oracle_and_the_board(position, rng):
    for _ in range(20):
        state = oracle.state_of(position)
        after = {str(m): oracle.state_of(position.play(m)) for m in position.legal_moves()}
        assert after == dict(oracle.successors(state, position.rules))
        assert position.won == oracle.is_won(state)
        for move in position.legal_moves():
            tops = [pile[-1:] for pile in position.piles]
            step = LIFT + tops.index((move.card,)) if move.to == CENTRE else move.to
            board, expected = board_after(board_of(position), bytes([step])), position.play(move)
            assert board["face_down"] == len(expected.stock)
            assert board["height"].tolist() == board_of(expected)["height"].tolist()
        position = wander(position, 1, rng)


@given(small_positions())
def test_the_plain_bound_is_a_lower_bound(position):
    fewest = oracle.fewest_moves(position)
    assert fewest is None or fewest_conceivable(position) <= fewest


def test_the_first_deals():
    assert card_names(numbered_deal(1, 52)[:8]) == ["JD", "2D", "9H", "JC", "5D", "7H", "7C", "5H"]
    assert list(numbered_deal(32001, 52)[:8]) == cards("4C AC JD 8H 5S 6S 6D KH")
    assert list(numbered_deal(1)[:8]) == cards("JD 9H JC 7H 7C KD KC 9S")


@pytest.mark.parametrize("number", [1, 617, 32000, 32001, 10**6, 2**33 + 5])
def test_numbered_deals_are_pysols(number):
    layout = Game("freecell", number, RandomBase.DEALS_PYSOLFC).calc_layout_string(
        CardRenderer(True)
    )
    columns = [line.split() for line in layout.splitlines()]
    assert card_names(numbered_deal(number, 52)) == [columns[n % 8][n // 8] for n in range(52)]


@pytest.mark.parametrize(
    ("moves", "number", "code"),
    [
        ("9H-N", 1, "khrest-face-down"),
        ("2H-N", 1, "khrest-not-in-deck"),
        ("JD-N 9H-N", 2, "khrest-clash"),
        ("JD-N 9H-E JC-E", 3, "khrest-too-high"),
        ("JD-N JD-E", 2, "khrest-side-to-side"),
        ("JD-N JD-N", 2, "khrest-already-there"),
        ("JD-N 9H-E JC-N JD-C", 4, "khrest-covered"),
    ],
)
def test_verify_names_the_first_illegal_move(moves, number, code):
    result = verify(deal(1), read_moves(moves))
    assert (result.valid, result.won) == (False, False)
    assert (result.move, result.reason.code) == (number, code)


def test_a_truncated_deal_is_not_some_other_deal():
    with pytest.raises(InvalidError) as error:
        Position.of(numbered_deal(1)[:-1])
    assert error.value.reason.fields["missing"] == ["6H"]


@pytest.mark.parametrize("place", [-2, -1, -5, 5, 1.0, None, "N"])
def test_a_move_to_no_place_is_refused(place):
    start = Position.of([0, 1], rules=Rules(sides=2))
    verdict = verify(start, [Move(0, place)])
    assert (verdict.valid, verdict.reason.code) == (False, "khrest-no-such-move")
    assert str(Move(0, place)) == f"0-{place!r}"


@pytest.mark.parametrize("card", [-1, -54, 54, 0.0, None, "AH"])
def test_a_move_of_no_card_is_refused(card):
    with pytest.raises(IllegalError, match="no-such-move"):
        Position.of([0, 1]).play(Move(card, 0))
