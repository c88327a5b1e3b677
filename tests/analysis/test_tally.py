import json
import statistics

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from podarki.analysis.tally import Histogram, Tally

VALUES = st.lists(st.integers(-50, 50), min_size=1, max_size=60)


def tally_of(values, first=0):
    values, tally = np.array(values, np.int8), Tally(len(values))
    tally.count("sum", values)
    tally.observe("values", values)
    tally.measure("values", values)
    tally.rank("highest", values, first + np.arange(len(values)))
    return tally


@given(VALUES, st.integers(0, 60))
def test_parts_add_up_to_the_whole_in_any_order(values, cut):
    merged = tally_of(values[cut:], cut)
    merged.merge(Tally.from_json(json.loads(json.dumps(tally_of(values[:cut]).as_json()))))
    assert merged.as_json() == tally_of(values).as_json()
    assert merged.counts["sum"] == sum(values)
    by_value = sorted(enumerate(values), key=lambda pair: -pair[1])
    assert merged.extremes["highest"] == [(value, index) for index, value in by_value[:10]]


@given(VALUES, st.sampled_from([0, 0.25, 0.5, 0.75, 1]))
def test_quantiles_and_shares_are_those_of_the_sorted_values(values, share):
    histogram = Histogram(values)
    assert histogram.quantile(share) == np.quantile(values, share, method="inverted_cdf")
    assert histogram.at_most(7) == sum(value <= 7 for value in values)


def test_a_quantile_is_not_moved_by_binary_fractions():
    assert Histogram(range(1, 101)).quantile(0.07) == 7


def test_the_interval_of_a_median_is_the_textbook_one():
    assert Histogram(range(1, 101)).quantile_interval(0.5) == (40, 61)
    assert Histogram([5]).quantile_interval(0.5) == (None, None)


@given(VALUES)
def test_both_kinds_of_mean_agree(values):
    tally = tally_of(values)
    mean = tally.histograms["values"].mean((-50, 50))
    assert mean == tally.mean("values", (-50, 50))
    assert mean.value == pytest.approx(statistics.mean(values))
    assert mean.interval[0] <= mean.value <= mean.interval[1]


def test_huge_squares_do_not_overflow():
    tally = Tally()
    tally.measure("x", [4 * 10**9] * 3)
    assert tally.counts["x:squares"] == 48 * 10**18


def test_no_games_give_no_nan():
    tally = Tally()
    assert tally.histograms["x"].quantile(0.5) is None
    assert tally.histograms["x"].mean((0, 9)).interval == tally.mean("x", (0, 9)).interval == (0, 9)
