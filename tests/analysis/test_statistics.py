from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from podarki.analysis import runner, statistics
from podarki.analysis.chess.experiments import Duel
from podarki.analysis.inference.sprt import Sprt
from podarki.analysis.khrendiki import figures
from podarki.analysis.khrendiki.experiments import Deals, Matches
from podarki.analysis.statistics import difference, scaled
from podarki.analysis.tally import Tally
from podarki.solvers.budget import Budget
from podarki.solvers.chess import Pairing, Position
from podarki.solvers.estimates import Estimate, share
from podarki.solvers.khrendiki import Setup


def records(experiment, games):
    return list(experiment.records(range(games), experiment.play(range(games), Budget())))


def test_a_mean_has_the_interval_of_its_groups_means():
    values, tally = np.random.default_rng(1).integers(0, 99, (30, 3)), Tally()
    for part in (values[:7], values[7:]):
        statistics.measure_by_group(tally, "x", part.ravel(), np.full(len(part), 3))
    expected = stats.ttest_1samp(values.mean(axis=1), 0).confidence_interval()
    assert statistics.mean_of(tally, "x", (0, 99)).interval == pytest.approx(tuple(expected))


def test_groups_of_unequal_sizes_weigh_by_their_sizes():
    tally = Tally()
    statistics.measure_by_group(tally, "x", [1, 1, 1, 5], np.array([3, 1]))
    assert statistics.mean_of(tally, "x", (0, 9)).value == 2


def test_every_seat_begins_each_deck():
    rows = records(Deals(Setup(3), ("greedy", "random", "pips"), duplicate=True), 9)
    assert len({(tuple(row["deck"]), row["first"]) for row in rows}) == 9
    assert len({(tuple(row["deck"]), row["index"] // 3) for row in rows}) == 3
    assert len({tuple(row["deck"]) for row in rows}) == 3


@pytest.mark.parametrize("variant", ["v1", "v2"])
def test_both_colours_get_the_same_dice_whatever_the_players_choose(variant):
    pairing = Pairing(Position.from_fen(variant=variant), ("random", "greedy"), duplicate=True)
    rows = records(Duel(pairing, keep_moves=True), 4)
    assert [row["white"] for row in rows] == ["random", "greedy"] * 2
    shortest = min(row["length"] for row in rows)
    dice = [[roll["dice"] for roll in row["rolls"][:shortest]] for row in rows]
    assert dice[0] == dice[1] != dice[2] == dice[3]


@pytest.mark.parametrize("kind", [Deals, Matches])
def test_luck_cancels_between_equals_and_is_counted_once_for_a_place(kind):
    games = kind(Setup(), ("greedy", "greedy"), duplicate=True)
    tally, plain = runner.run(games, 999), runner.run(replace(games, duplicate=False), 1000)
    assert tally.games == 1000
    assert games.estimate(tally).value == 0.5
    assert games.estimate(tally).half_width < games.estimate(plain).half_width / 5
    by_place = [figures.win_rate_by_turn(each, 0).half_width for each in (tally, plain)]
    assert by_place[0] / by_place[1] == pytest.approx(2**0.5, rel=0.1)


def test_a_sequential_test_stops_at_the_same_game_with_any_jobs():
    games = Deals(Setup(), ("greedy", "pips"), duplicate=True)
    one, three = (runner.run(games, sprt=Sprt(0, 5), jobs=jobs) for jobs in (1, 3))
    assert one.as_json() == three.as_json()
    assert Sprt(0, 5).decision(statistics.group_scores(one), 2) == "H1"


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
