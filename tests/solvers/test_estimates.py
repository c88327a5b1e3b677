import pytest
from hypothesis import given
from hypothesis import strategies as st

from podarki.solvers.estimates import mean, share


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
    assert (estimate.value, estimate.half_width) == pytest.approx((3, 1.96 * (7 / 3) ** 0.5), 1e-4)
    assert mean(4, 16, 1, (0, 9)).interval == (0, 9)
