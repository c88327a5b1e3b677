"""Positions for the tests."""

import numpy as np
from hypothesis import strategies as st

from podarki.solvers.budget import Budget
from podarki.solvers.cards import card_named, deck_of
from podarki.solvers.khrest import Position, Rules, numbered_deal
from podarki.solvers.khrest.rules import moves_of
from tests.oracles import khrest as oracle

NO_STOP = np.zeros(1, np.int64)

# Each has few enough positions for the plain oracle.
SMALL_DECKS = {
    2: ["A23:H", "A2:HD", "A234:HD", "23:HD"],
    3: ["A2345:H", "A2:HDC", "A23:HC", "A23:HD", "QK:HDC"],
    4: ["K:HDCS", "A234:S", "AK:HDS", "AK:HS", "AQK:CS"],
}


def cards(text):
    return [card_named(name) for name in text.split()]


def deck(text):
    ranks, suits = text.split(":")
    return [card_named(rank + suit) for rank in ranks for suit in suits]


def deal(number, size=36, aces="strict"):
    return Position.of(numbered_deal(number, size), rules=Rules(aces))


def table(centre, *sides):
    """A position of 36 cards, whose other cards are the stock."""
    piles = [cards(pile) for pile in (*sides, centre)]
    shown = {card for pile in piles for card in pile}
    return Position.of([card for card in numbered_deal(1) if card not in shown], piles)


def wander(position, moves, rng):
    for _ in range(moves):
        if legal := position.legal_moves():
            position = position.play(rng.choice(legal))
    return position


@st.composite
def small_positions(draw):
    """Deals and mid-game positions of tiny decks, under every rule."""
    rules = Rules(draw(st.sampled_from(["strict", "wild"])), draw(st.sampled_from([4, 3, 2])))
    stock = draw(st.permutations(deck(draw(st.sampled_from(SMALL_DECKS[rules.sides])))))
    rng = draw(st.randoms(use_true_random=True))
    return wander(Position.of(stock, rules=rules), draw(st.sampled_from([0, 0, 3, 30])), rng)


@st.composite
def whole_deals(draw, sizes=(8, 12, 16, 20, 24), aces=("strict", "wild")):
    stock = draw(st.permutations(deck_of(draw(st.sampled_from(sizes)))))
    return Position.of(stock, rules=Rules(draw(st.sampled_from(aces))))


def wins(position, plan):
    return oracle.wins(position, moves_of(position, plan))


def stopped():
    budget = Budget()
    budget.stop()
    return budget
