"""Tables, deals and positions for the tests."""

import random

from hypothesis import strategies as st

from podarki.solvers.cards import card_named, card_names
from podarki.solvers.khrendiki import Deal, Rules, Setup, read_action
from tests.oracles import khrendiki as oracle

ENDGAME = (
    "field: 7C KS 9H / 6H KC JC / 7S 8H -; me: AS 6D 6S 7D 8D 8S 9S TH TD TS QD QC QS; "
    "opponent: AH AD AC 6C 7H 8C 9D 9C TC JH JD JS QH KH KD"
)
MIDDLE = "field: 7H 6D KS / 9D 9C AH / 8S QH 6S; me: QS QD 8H; opponent: JC JD TH ? ?"

rules = st.builds(
    Rules,
    jokers=st.sampled_from([0, 2]),
    draw=st.sampled_from(["open-field", "any-time"]),
    ending=st.sampled_from(["play-on", "literal"]),
    four_sevens=st.sampled_from(["off", "on", "field"]),
    mountain=st.sampled_from([100, "auto", 1, 60, 166]),
    leap=st.sampled_from(["off", "on"]),
    target=st.sampled_from([777, 333, 9999]),
    tries=st.sampled_from([3, 1, 2, 9]),
    triad=st.sampled_from([5, 1, 20]),
    four=st.sampled_from([10, 1, 20]),
)
setups = st.builds(Setup, st.integers(2, 8), st.sampled_from(range(24, 53, 4)), rules)
seeds = st.integers(0, 2**32)


def cards(text):
    return [card_named(name) for name in text.split()]


def stacked(top, setup):
    """A deal whose deck begins with these cards."""
    return Deal(setup, cards(top) + [card for card in setup.cards if card not in cards(top)])


def played(deal, actions):
    return deal.play(*map(read_action, actions.split(",")))


def oracle_of(deal):
    twin = oracle.Deal(
        card_names(deal.deck), deal.setup.seats, deal.first, deal.setup.rules.as_json()
    )
    for action in deal.actions:
        twin.play(str(action))
    return twin


def random_walk(setup, seed):
    """Every state of one deal, to its end. Verbs are chosen evenly, so the rare ones come up."""
    rng = random.Random(seed)
    deal = Deal(setup, rng.sample(setup.cards, setup.deck), rng.randrange(setup.seats))
    while not deal.over:
        yield deal
        legal = deal.legal_actions()
        verb = rng.choice(sorted({action.verb for action in legal}))
        deal = deal.play(rng.choice([action for action in legal if action.verb == verb]))
    yield deal
