import math

import pytest

from podarki.analysis.comparisons import difference, ladder, rating, scaled
from podarki.solvers.estimates import Estimate, share


@pytest.mark.parametrize(
    ("first", "second", "interval"),
    [
        ((56, 70), (48, 80), (0.0524, 0.3339)),
        ((5, 56), (0, 29), (-0.0381, 0.1926)),
        ((0, 10), (0, 20), (-0.1611, 0.2775)),
    ],
)
def test_a_difference_of_shares_has_newcombes_interval(first, second, interval):
    assert difference(share(*first), share(*second)).interval == pytest.approx(interval, abs=1e-4)


def test_a_negative_factor_keeps_the_ends_in_order():
    assert scaled(Estimate(2, (1, 4)), -2) == Estimate(-4, (-8, -2))


def test_ratings():
    lead = rating(Estimate(10 / 11, (0.5, 1.0)))
    assert (lead.value, *lead.interval) == pytest.approx((400, 0, math.inf))
    assert rating(Estimate(0, (0, 0.5))).value == -math.inf


def test_a_ladder_adds_independent_leads_until_a_clean_sweep():
    scores = {"b": share(1000, 1100), "c": share(1000, 1100), "d": share(9, 9), "e": share(5, 9)}
    streams = []

    def duel(player, opponent, stream):
        streams.append((player + opponent, stream))
        return scores[player], 1

    b, c, d, e = (rung["elo"] for rung in ladder("abcde", duel))
    assert (b.value, c.value, d, e) == (pytest.approx(400), pytest.approx(800), None, None)
    assert c.half_width == pytest.approx(math.sqrt(2) * b.half_width)
    assert streams == [("ba", 0), ("cb", 1), ("dc", 2), ("ed", 3)]
