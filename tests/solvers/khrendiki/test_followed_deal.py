"""A deal that is followed from one seat, against the referee who knows every card."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from podarki.solvers.cards import card_named
from podarki.solvers.khrendiki import Action, Deal, Setup, shuffled_deck
from podarki.solvers.khrendiki.followed_deal import FollowedDeal
from podarki.solvers.records import IllegalError

RULES = ["draw=any-time", "ending=literal", "four-sevens=on"]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.integers(0, 10**6),
    st.integers(2, 4),
    st.sampled_from([24, 26, 38]),
    st.sets(st.sampled_from(RULES)),
)
def test_it_sees_just_what_the_seat_sees(seed, seats, deck, rules):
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
        followed = followed.after(action, card)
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
