from itertools import permutations

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from podarki.solvers.budget import Budget
from podarki.solvers.khrest import Position, hint, play_blind, read_seen, verify
from podarki.solvers.khrest.blind.judges import StrictJudge
from podarki.solvers.khrest.rules import follow
from podarki.solvers.khrest.split import split_halves
from podarki.solvers.records import InvalidError
from tests.oracles import khrest as oracle
from tests.oracles.khrest_blind import exits_of
from tests.solvers.khrest.positions import cards, deal, small_positions, table, wander, whole_deals

STUCK = {
    2: ("6D", "9C 8D 7D 7C 7H AH", "KD KC KH 9S 8H", "QD 6S 6H 6C AD", "JS TH"),
    36: (
        "TD",
        "QH 9S 9D 8S 8D 8C 8H 7C 7D 7S 7H 6H AS",
        "KS KH JC JD TC TH TS 9H",
        "KD KC QD JS JH",
        "QS 6D AC",
    ),
    7284: ("QC", "JS 9H 8H 7C 6C AC", "JC", "QS 6S AS", "TS"),
}
NARROW = [
    ("QC", "JS JD 8C 8H 8S 7D 6C 6H 6S AD AS AH AC", "KS QS TD TS TH TC 9D 9C", "QD JC", "QH 7S"),
    ("KH", "KC QC JH JS TH", "8D 7S 7D 6C 6H", "QD TS AS AD", "JC TC"),
]


@st.composite
def wandered(draw, sizes):
    rng = draw(st.randoms(use_true_random=True))
    return wander(draw(whole_deals(sizes)), draw(st.integers(0, 60)), rng)


def reordered(position, stock):
    return Position(position.piles, tuple(stock), position.rules)


@pytest.mark.parametrize("positions", STUCK)
def test_stuck_positions_are_proved(positions):
    advice = hint(table(*STUCK[positions]))
    assert (advice.verdict, advice.moves, advice.safe) == ("stuck", (), False)
    assert (advice.proof.code, advice.proof.fields["positions"]) == ("stuck", positions)


@pytest.mark.parametrize("piles", NARROW)
def test_a_narrow_way_on_is_found(piles):
    position = table(*piles)
    assert len(position.play(*hint(position).moves).stock) == len(position.stock) - 1


@given(small_positions())
def test_the_verdict_agrees_with_the_oracle(position):
    advice = hint(position)
    alive = exits_of(position) if position.stock else oracle.fewest_moves(position) is not None
    assert advice.verdict == ("go-on" if alive else "stuck")
    if alive and position.stock:
        assert position.play(*advice.moves[:-1]).stock == position.stock
        assert position.play(*advice.moves).stock == position.stock[1:]
    elif alive:
        assert oracle.wins(position, advice.moves)


@settings(max_examples=100)
@given(small_positions() | wandered((12, 16, 20)), st.data())
def test_after_a_safe_hint_every_order_is_won(position, data):
    assume(hint(position).safe)
    orders = permutations(position.stock)
    if len(position.stock) > 3:
        orders = [data.draw(st.permutations(position.stock))]
    for stock in orders:
        start = reordered(position, stock)
        assert oracle.wins(start, play_blind(start).moves)


@given(small_positions() | wandered((12, 20, 36)), st.data())
def test_no_hint_changes_when_the_unseen_cards_are_reordered(position, data):
    other = reordered(position, data.draw(st.permutations(position.stock)))
    assert hint(position) == hint(other)


def test_a_king_over_a_tall_tower_does_not_take_the_plain_way(monkeypatch):
    """That takes 59,699 moves. Nor does it where the beam finds nothing."""
    text = (
        "N: JH JS 9S 8S 7H 5H 4S 4H 3S 2S AH AS; E: KD JD JC TC 9C 8C 7D 7C 6C 6D 5D 3C 2C AC;"
        "S: QD QC; W: KH 8H 6H; centre: KC; stock: ?"
    )
    position = read_seen(text, 52).position()
    advice = hint(position)
    assert (advice.safe, len(advice.plan) < 1000) == (True, True)
    monkeypatch.setattr(StrictJudge, "turns", lambda *_: [])
    advice = hint(position)
    assert split_halves(position.play(*advice.moves))
    assert len(advice.moves) < 1000


def test_a_mixed_table_is_split_again():
    position = table("KS", "9H 8C", "JD 8S 7H", "QC", "")
    advice = hint(position)
    assert (advice.safe, advice.purpose.code) == (True, "restore-split")
    assert split_halves(follow(position, advice.plan))


def test_a_risk_names_the_cards_that_would_lose():
    position = table("AH", "6H", "7H", "8H", "9H")
    advice = hint(position)
    assert (advice.verdict, advice.safe) == ("go-on", False)
    assert cards("6D")[0] in advice.fatal
    for card in advice.fatal[:3]:
        start = reordered(position, sorted(position.stock, key=lambda other: other != card))
        assert exits_of(start.play(*advice.moves), nearest=True) == {}


def test_the_last_cards_are_solved_in_every_order():
    # The kings and queens cannot move over an ace, and lie in no halves.
    seen = read_seen("N: KH QS; E: KD QC; S: KC QH; W: KS QD AS; centre: AC; stock: ?", 12)
    mixed = read_seen("N: KH QC; E: KD QS; S: KS QH; W: KC QD AS; centre: AC; stock: ?", 12)
    for start in seen, mixed:
        advice = hint(start)
        assert (advice.safe, advice.purpose.code) == (True, "every-card-answered")
        for order in permutations(start.unseen):
            assert play_blind(start.position(order)).verdict == "won"


def test_wild_aces_are_used():
    game = play_blind(deal(1, 20, "wild"))
    strictly = verify(deal(1, 20), game.moves)
    assert strictly.reason.code == "khrest-too-high"
    assert strictly.position.stock


def test_a_spent_search_proves_nothing():
    advice = hint(table(*STUCK[7284]), budget=Budget(nodes=5))
    assert (advice.verdict, advice.reason.code) == ("unknown", "node-limit")
    assert hint(deal(1), budget=Budget(seconds=0)).reason.code == "time-limit"


def test_the_turned_card_must_be_known():
    with pytest.raises(InvalidError, match="turned-card-missing"):
        hint(read_seen("N: KH; stock: ?"))
