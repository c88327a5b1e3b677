import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from podarki.solvers.khrendiki import Match, Setup
from podarki.solvers.records import IllegalError, InvalidError
from tests.oracles import khrendiki as oracle
from tests.solvers.khrendiki.tables import setups


def after(match, *scores):
    for score in scores:
        match = match.after([score, 0])
    return match


def test_the_mountain():
    at_foot = after(Match.at(Setup(), [650, 0]), 60)
    assert at_foot.totals == (677, 0)
    assert (after(at_foot, 99, 40).tries, after(at_foot, 99, 40, 80).totals) == ((2, 0), (577, 0))
    assert (after(at_foot, 99, 100).winners, after(at_foot, 99, 100).totals) == ((0,), (777, 0))
    with pytest.raises(IllegalError):
        after(at_foot, 100, 1)


def test_the_higher_climb_wins_and_equal_ones_share():
    both = Match.at(Setup(), [677, 677])
    assert both.after([120, 130]).totals == (677, 777)
    assert both.after([120, 120]).winners == (0, 1)


@settings(max_examples=100)
@given(setups, st.data())
def test_any_match_goes_as_the_oracle_says(setup, data):
    near = st.sampled_from([0, setup.mountain - 1, setup.mountain, setup.mountain + 1, 200])
    starts = st.sampled_from([0, setup.foot - 1, setup.foot])
    match = Match.at(setup, data.draw(st.tuples(*[starts] * setup.seats)))
    for _ in range(12):
        scores = data.draw(
            st.tuples(*[st.just(0) | near.filter(lambda n: n <= setup.most_points)] * setup.seats)
        )
        outright = data.draw(st.sampled_from([None] * 9 + [1]))
        rules = setup.rules.as_json()
        expected = oracle.enter(match.totals, match.tries, scores, outright, setup.mountain, rules)
        match = match.after(scores, outright)
        assert (list(match.totals), list(match.tries), list(match.winners)) == expected
        if match.winners:
            break


def test_a_match_as_another_seat_sees_it():
    match = Match.at(Setup(3), [1, 677, 3], [0, 2, 0], first=0).seen_from(1)
    assert (match.totals, match.tries, match.first) == ((677, 3, 1), (2, 0, 0), 2)


@pytest.mark.parametrize(
    ("totals", "tries", "code"),
    [
        ([678, 0], [], "total"),
        ([-1, 0], [], "total"),
        ([677, 0], [3, 0], "tries"),
        ([676, 0], [1, 0], "tries-below-foot"),
        ([1, 2, 3], [], "count"),
    ],
)
def test_impossible_standings_are_refused(totals, tries, code):
    with pytest.raises(InvalidError) as refusal:
        Match.at(Setup(), totals, tries)
    assert refusal.value.reason.code == f"khrendiki-{code}"
