import pytest
from hypothesis import given
from hypothesis import strategies as st

from podarki.solvers.cards import card_names
from podarki.solvers.khrendiki import Rules, Setup, score
from podarki.solvers.records import InvalidError
from tests.oracles import khrendiki as oracle
from tests.solvers.khrendiki.tables import cards, rules


@pytest.mark.parametrize(
    ("hand", "points", "sets"),
    [
        ("JH JD JC QH QD QC QS KH KD AS TS", 179, ["mumuliki-four", "khrendiki-triad"]),
        ("KH KD KC KS", 160, ["nachainiki-four"]),
        ("KH KD X1", 9, []),
        ("AH AD AC AS", 44, []),
        ("", 0, []),
    ],
)
def test_hands(hand, points, sets):
    scored = score(cards(hand))
    assert (scored.points, [item.set for item in scored.items if item.set]) == (points, sets)


@given(st.sets(st.integers(0, 53)) | st.sets(st.integers(40, 53)), rules)
def test_any_hand_scores_as_the_oracle_says(hand, rules):
    assert score(hand, rules).points == oracle.points(card_names(hand), rules.as_json())


def test_the_most_points_may_lie_in_triads():
    assert Setup().most_points == 564
    assert Setup(rules=Rules(triad=20, four=1)).most_points == 204 + 9 * (3 * 20 + 1)


@pytest.mark.parametrize(
    "settings", [["target=199"], ["mountain=389"], ["target=239", "mountain=auto"]]
)
def test_the_mountain_is_at_most_half_the_target(settings):
    with pytest.raises(InvalidError, match="khrendiki-mountain"):
        Setup.parse(2, 36, settings)


def test_json_names_an_added_rule_only_where_it_is_changed():
    assert Rules(target=333).as_json().keys() - Rules().as_json().keys() == {"target"}
    assert Rules.from_json(Rules(tries=1, four=2).as_json()) == Rules(tries=1, four=2)


@pytest.mark.parametrize("hand", [[3, 3], [54], [-1]])
def test_impossible_hands_are_refused(hand):
    with pytest.raises(InvalidError):
        score(hand)


@pytest.mark.parametrize(
    ("seats", "deck", "mountain"),
    [(2, 36, 120), (2, 52, 148), (4, 38, 61), (7, 36, 34), (4, 54, 75)],
)
def test_the_automatic_mountain_rounds_half_up(seats, deck, mountain):
    assert Setup(seats, deck, Rules(jokers=deck % 4, mountain="auto")).mountain == mountain


def test_jokers_come_with_the_rule_or_with_the_deck():
    assert Setup(2, 36, Rules(jokers=2)) == Setup(2, 38) == Setup.parse(2, 38, [])
    for seats, deck, settings in [(2, 38, ["jokers=0"]), (1, 36, []), (9, 36, []), (2, 20, [])]:
        with pytest.raises(InvalidError):
            Setup.parse(seats, deck, settings)
