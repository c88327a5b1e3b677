import math

import numpy as np
import pytest

from podarki.analysis.designs.tournament import bradley_terry
from podarki.analysis.inference.sprt import expected_score
from tests.analysis.inference.simulations import rating_coverage

EVEN, SWEEP = {0.0: 5, 0.5: 10, 1.0: 5}, {1.0: 20}


def exactly(lead, groups=10**7):
    wins = round(groups * expected_score(lead, 2))
    return {1.0: wins, 0.0: groups - wins}


def test_scores_that_fit_the_model_give_its_ratings():
    results = {(0, 1): exactly(100), (0, 2): exactly(500), (1, 2): exactly(400)}
    for anchor, expected in ((None, [200, 100, -300]), (2, [500, 400, 0])):
        values = [rating.value for rating in bradley_terry(3, results, anchor)]
        assert values == pytest.approx(expected, abs=0.01)


def test_luck_that_cancels_narrows_the_interval():
    plain, cancelled = ({(0, 1): {0.0: n, 0.5: 1000 - 2 * n, 1.0: n}} for n in (250, 25))
    wide, narrow = (bradley_terry(2, results)[0].half_width for results in (plain, cancelled))
    assert wide / narrow == pytest.approx(math.sqrt(10), rel=0.05)


def test_a_clean_sweep_leaves_one_end_open_and_the_others_rated():
    best, *others = bradley_terry(3, {(0, 1): SWEEP, (0, 2): SWEEP, (1, 2): EVEN})
    assert 0 < best.interval[0] < best.value < best.interval[1] == math.inf
    assert all(abs(other.value) < 1e-6 < other.half_width < 100 for other in others)
    winner, loser = bradley_terry(2, {(0, 1): SWEEP})
    # Firth's estimate for one pair adds half a game to either side.
    assert winner.value - loser.value == pytest.approx(400 * math.log10(40.5 / 0.5))
    assert (winner.interval[1], loser.interval[0]) == (math.inf, -math.inf)


@pytest.mark.parametrize(("games", "luck", "draws"), [(40, 0, 0), (1000, 0.6, 0.3)])
def test_the_intervals_cover(games, luck, draws):
    coverage = rating_coverage(np.random.default_rng(1), 400, (0, 50, 200, 500), games, luck, draws)
    assert 0.935 < coverage.mean() < 0.98
