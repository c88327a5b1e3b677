import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from podarki.solvers.estimates import mean, share, t95


def test_wilsons_interval():
    assert share(81, 263).interval == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert share(0, 20).interval == pytest.approx((0, 0.1611), abs=1e-4)


@given(st.integers(0, 50), st.integers(0, 50), st.integers(0, 50))
def test_undecided_games_count_against_both_ends(won, lost, undecided):
    games = won + lost + undecided
    low, high = share(won, games, undecided).interval
    assert 0 <= low <= share(won, games).value <= high <= 1
    assert (low, high) == (share(won, games).interval[0], share(games - lost, games).interval[1])


def test_a_mean_and_its_interval():
    estimate = mean(1 + 2 + 6, 1 + 4 + 36, 3, (-10, 10))
    assert (estimate.value, estimate.half_width) == pytest.approx(
        (3, 4.3027 * (7 / 3) ** 0.5), 1e-4
    )
    assert mean(4, 16, 1, (0, 9)).interval == (0, 9)


@pytest.mark.parametrize(
    ("degrees", "quantile"),
    [(1, 12.7062), (2, 4.3027), (5.9, 2.5706), (99, 1.9842), (100, 1.9840), (10**9, 1.96)],
)
def test_students_quantile(degrees, quantile):
    assert t95(degrees) == pytest.approx(quantile, abs=1e-4)


def test_the_interval_of_six_games_covers_the_mean_95_times_in_100():
    samples = np.random.default_rng(1).normal(size=(10_000, 6))
    intervals = (mean(row.sum(), row @ row, 6, (-99, 99)).interval for row in samples)
    assert sum(low < 0 < high for low, high in intervals) == pytest.approx(9500, abs=70)
