import math

import numpy as np
import pytest
from scipy.optimize import minimize

from podarki.analysis.inference.sprt import Sprt, expected_score
from podarki.solvers.records import InvalidError
from tests.analysis.inference.simulations import PAIR_SCORES, sprt_error


def test_wins_and_losses_alone_give_walds_ratio():
    null, other = 0.5, expected_score(20, 2)
    wald = 60 * math.log(other / null) + 40 * math.log((1 - other) / (1 - null))
    assert Sprt(0, 20).llr({0.0: 40, 1.0: 60}, 2) == pytest.approx(wald)


@pytest.mark.parametrize("counts", [(5, 20, 50, 30, 9), (0, 0, 40, 0, 0), (0, 3, 9, 0, 0)])
def test_the_ratio_is_that_of_the_likeliest_distributions(counts):
    def likeliest(elo):
        mean = expected_score(elo, 2)
        sums = {"type": "eq", "fun": lambda p: [p.sum() - 1, p @ PAIR_SCORES - mean]}
        limits = {"bounds": [(1e-12, 1)] * 5, "constraints": sums, "tol": 1e-12}
        return -minimize(lambda p: -np.log(p) @ counts, np.full(5, 0.2), **limits).fun

    scores = {score: n for score, n in zip(PAIR_SCORES, counts, strict=True) if n}
    assert Sprt(-10, 30).llr(scores, 2) == pytest.approx(likeliest(30) - likeliest(-10), abs=1e-4)


@pytest.mark.parametrize("truth", ["H0", "H1"])
def test_either_error_is_at_most_one_in_twenty(truth):
    error, _games = sprt_error(np.random.default_rng(1), 1500, Sprt(0, 40), truth, 0.5, 0.1)
    assert 0.01 < error <= 0.05


def test_equals_at_a_larger_table_expect_an_equal_share():
    assert expected_score(0, 4) == 0.25
    assert expected_score(400, 3) == pytest.approx(10 / 12)


@pytest.mark.parametrize("elos", [(5, 5), (10, 0), (0, 5000), (math.nan, 1)])
def test_hypotheses_must_be_in_order(elos):
    with pytest.raises(InvalidError, match="sprt-hypotheses"):
        Sprt(*elos)
