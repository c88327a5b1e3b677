import math

import pytest

from podarki.analysis.comparisons import difference, rating, scaled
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
