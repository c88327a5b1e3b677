from collections import Counter
from itertools import pairwise
from math import comb

import pytest

from podarki.solvers.cards import deck_of, suit_of
from podarki.solvers.khrest.shuffles import Shuffle
from podarki.solvers.records import InvalidError
from tests.solvers.khrest.positions import deck

DECKS = 4000


def test_an_unshuffled_deck_has_its_suits_in_any_order_each_from_the_ace_up():
    deals = {Shuffle("riffle", 0).deal(deck_of(12), number) for number in range(300)}
    assert len(deals) == 24
    for deal in deals:
        assert sum(suit_of(a) != suit_of(b) for a, b in pairwise(deal)) == 3
        assert all(a < b for a, b in pairwise(deal) if suit_of(a) == suit_of(b))


@pytest.mark.parametrize("passes", [1, 2])
def test_riffles_follow_bayer_and_diaconis(passes):
    """An order with r rising sequences has the chance C(2^k + n - r, n) / 2^(kn)."""
    cards = deck("A234:H")
    counts = Counter(Shuffle("riffle", passes).deal(cards, number) for number in range(DECKS))
    for deal, count in counts.items():
        rising = 1 + sum(deal.index(a) > deal.index(b) for a, b in pairwise(cards))
        expected = DECKS * comb(2**passes + 4 - rising, 4) / 2 ** (4 * passes)
        assert abs(count - expected) < 4 * expected**0.5


def test_an_overhand_pass_reverses_packets_that_end_with_a_chance_of_a_fifth():
    cards, cuts = deck("A23456789TJQK:H"), 0
    for number in range(DECKS):
        places = list(map(cards.index, Shuffle("overhand", 1).deal(cards, number)))
        assert all(b == a + 1 or b < a for a, b in pairwise(places))
        cuts += sum(b < a for a, b in pairwise(places))
    assert cuts / (12 * DECKS) == pytest.approx(0.2, abs=0.008)


def test_a_shuffle_as_typed():
    assert Shuffle.parse(" Riffle : 3", 5) == Shuffle("riffle", 3, 5)
    assert str(Shuffle.parse("overhand")) == "overhand:1"
    for text in "", "pile:2", "riffle:-1", "riffle:1001", "riffle:1.5", "riffle:" + "9" * 5000:
        with pytest.raises(InvalidError, match="khrest-shuffle"):
            Shuffle.parse(text)
