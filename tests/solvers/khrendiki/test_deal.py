import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from podarki.solvers.cards import card_named, card_names
from podarki.solvers.khrendiki import (
    Action,
    Deal,
    Rules,
    Setup,
    read_action,
    read_position,
    shuffled_deck,
)
from podarki.solvers.khrendiki.state import FollowedDeal
from podarki.solvers.records import IllegalError, InvalidError
from tests.solvers.khrendiki.tables import oracle_of, played, random_walk, seeds, setups, stacked

SEVENS = "7H 7D 7C 7S 8H 9D AS KC QD"
# The first column completes three rows, and the last seven refills cell 1.
SEVENS_BY_LINES = "7H 8H 9H 7D 6D 8D 7C 6C AC 7S"


@settings(max_examples=150)
@given(setups, seeds)
def test_any_deal_goes_as_the_oracle_says(setup, seed):
    twin = None
    for deal in random_walk(setup, seed):
        if twin is None:
            twin = oracle_of(deal)
        else:
            twin.play(str(deal.actions[-1]))
        assert sorted(map(str, deal.legal_actions())) == sorted(twin.legal())
        assert [set(card_names(hand)) for hand in deal.hands] == twin.hands
        assert [set(card_names(hand)) for hand in deal.secrets] == twin.secrets
        assert (deal.over, deal.stock) == (twin.over, len(twin.stock))
        assert deal.over or deal.seat == twin.seat
    assert (list(deal.scores), list(deal.winners)) == (twin.scores(), twin.winners())


def test_the_walks_reach_the_rare_rules():
    ends = [list(random_walk(Setup(2, 26), seed))[-1] for seed in range(100)]
    assert any(deal.bonus is not None for deal in ends)
    assert any(deal.outright is not None for deal in ends)
    for deal in ends:
        twin = oracle_of(deal)
        assert (list(deal.scores), list(deal.winners)) == (twin.scores(), twin.winners())


def test_playing_leaves_the_deal_as_it_was():
    deal = stacked("7H", Setup())
    assert played(deal, "flip 1").field[0] == 24
    assert deal.field == ("?",) * 9


def test_two_jokers_win_at_once_even_across_a_pass():
    deal = played(stacked("7H 8H X1 X2", Setup(3, 38)), "flip 1, flip 2, flip 3, pass, flip 4")
    assert (deal.over, deal.outright, deal.winners, deal.legal_actions()) == (True, 2, (2,), [])


def test_a_take_between_the_jokers_wins_nothing():
    deal = played(stacked("7H 8H X1 X2", Setup(3, 38)), "flip 1, flip 2, flip 3, take, flip 4")
    assert (deal.over, deal.seat) == (False, 2)


@pytest.mark.parametrize(("rule", "outright"), [("on", 0), ("field", 0), ("off", None)])
def test_four_sevens(rule, outright):
    deal = stacked(SEVENS_BY_LINES, Setup(2, 36, Rules(four_sevens=rule)))
    deal = played(deal, "flip 2, flip 3, flip 5, flip 6, flip 8, flip 9")
    deal = played(deal, "flip 1, take, flip 4, take, flip 7, take, flip 1")
    assert deal.outright == oracle_of(deal).outright == outright


def test_sevens_of_several_turns_win_nothing():
    deal = stacked(SEVENS, Setup(2, 36, Rules(four_sevens="on")))
    assert not played(deal, "flip 1, flip 2, flip 3, take, flip 4").over


@pytest.mark.parametrize(("rule", "outright"), [("field", 1), ("on", None)])
def test_the_flip_that_shows_the_fourth_seven(rule, outright):
    deal = stacked(SEVENS, Setup(2, 36, Rules(four_sevens=rule)))
    deal = played(deal, "flip 1, flip 2, flip 4, flip 3")
    assert deal.outright == oracle_of(deal).outright == outright


def test_four_sevens_on_the_field_are_no_position():
    text = "field: 7H 7D ? / 7C 7S ? / ? ? ?; me: -; opponent: -"
    assert read_position(text, rules=["four-sevens=on"]).legal_actions()
    with pytest.raises(InvalidError, match="position-over"):
        read_position(text, rules=["four-sevens=field"])


OPENED = ", ".join(f"flip {cell}" for cell in range(1, 10))


@pytest.mark.parametrize(
    ("before", "action", "code"),
    [
        ("flip 1", "flip 1", "not-face-down"),
        ("flip 1", "take", "no-line"),
        ("flip 1", "draw", "field-not-open"),
        ("flip 1", "pass", "field-not-open"),
        ("flip 1", "pair 1", "no-pair"),
        (OPENED, "pass", "stock-lasts"),
        (OPENED, "beat 3 AH", "not-in-hand"),
        (OPENED + ", draw", "draw", "answer-draw"),
        (OPENED + ", draw", "beat 9 AH", "makes-no-line"),
    ],
)
def test_an_illegal_action_has_its_reason(before, action, code):
    deal = played(stacked("7H 8H KS 9D 9C JD 6S QD TC AH", Setup()), before)
    with pytest.raises(IllegalError) as refusal:
        deal.play(read_action(action))
    assert refusal.value.reason.code == f"khrendiki-{code}"


@settings(max_examples=10)
@given(setups, seeds)
def test_whatever_is_not_listed_is_refused(setup, seed):
    tried = [Action(verb) for verb in ("take", "draw", "pass")]
    tried += [Action(verb, cell) for verb in ("flip", "pair") for cell in (1, 5)]
    tried += [Action("beat", 5, card) for card in setup.cards[-3:]]
    for deal in random_walk(setup, seed):
        for action in set(tried) - set(deal.legal_actions()):
            with pytest.raises(IllegalError):
                deal.play(action)


RULES = ["draw=any-time", "ending=literal", "four-sevens=field", "triad=9"]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.integers(0, 10**6),
    st.integers(2, 4),
    st.sampled_from([24, 26, 38]),
    st.sets(st.sampled_from(RULES)),
)
def test_a_followed_deal_sees_just_what_the_seat_sees(seed, seats, deck, rules):
    setup, rng = Setup.parse(seats, deck, rules), random.Random(seed)
    deal, followed = Deal(setup, shuffled_deck(setup, seed), 1), FollowedDeal(setup, 0, 1)
    while not deal.over:
        assert followed.seat == deal.seat
        assert set(deal.legal_actions()) <= set(followed.possible_actions())
        if deal.seat == 0 and followed.hidden == deal.position().hidden:
            assert followed.position() == deal.position()
        action, mover = rng.choice(deal.legal_actions()), deal.seat
        before, deal = deal, deal.play(action)
        card = deal.field[action.cell - 1] if action.verb == "flip" else None
        if action.verb == "draw":
            card = before.deck[-before.stock]
            if mover and deal.seat == mover and not deal.over and rng.random() < 0.5:
                deal, card = deal.play(Action("pass")), None  # Nobody sees that he could beat.
            elif mover and deal.seat != mover:
                card = None
        earlier, followed = followed.actions, followed.after(action, card)
        assert followed.actions == (*earlier, action)
        assert (followed.field, followed.stock) == (deal.field, deal.stock)
        for known, hidden, hand in zip(followed.hands, followed.hidden, deal.hands, strict=True):
            assert (set(known) <= set(hand), len(known) + hidden) == (True, len(hand))
    assert (followed.over, followed.outright, followed.bonus) == (True, deal.outright, deal.bonus)
    assert followed.scores == deal.scores or any(followed.hidden)


@pytest.mark.parametrize(("name", "code"), [("7H", "card-seen"), ("2H", "not-in-deck")])
def test_an_impossible_card_is_refused(name, code):
    deal = FollowedDeal(Setup(), 0, 0).after(Action("flip", 1), card_named("7H"))
    with pytest.raises(IllegalError, match=code):
        deal.after(Action("flip", 2), card_named(name))
