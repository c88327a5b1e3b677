import json

import numpy as np
import pytest

from podarki.analysis import runner
from podarki.analysis.chess.experiments import Duel
from podarki.analysis.chess.odds import rollouts
from podarki.analysis.experiment import load_experiment
from podarki.analysis.statistics import mean_score
from podarki.analysis.tally import Tally
from podarki.solvers.budget import Budget
from podarki.solvers.chess import Match, Pairing, read_pgn
from podarki.solvers.estimates import elo, share
from tests.benchmarks.calibration import calibration
from tests.oracles.stochastic_chess import Oracle
from tests.solvers.chess.positions import KIWIPETE, v1, v2

TRADERS = Duel(
    Pairing(v2(KIWIPETE, fine=3), ("blocker", "engine:1"), player_banks=(60, 5)),
    seed=5,
    keep_moves=True,
)


def test_rows_replay_on_the_oracle_and_as_pgn():
    games = range(3, 9)
    rows = TRADERS.play(games, Budget())
    records = list(TRADERS.records(games, rows))
    for record in records:
        assert list(record) == list(TRADERS.columns())
        assert record["banks"] == ([60, 5] if record["white"] == "blocker" else [5, 60])
        oracle = Oracle.of(v2(record["fen"], record["banks"]))
        for roll in record["rolls"]:
            oracle.play(**roll)
        end = record["end_fen"].removesuffix(" 0 1"), tuple(record["end_banks"])
        assert oracle.state() == end
        assert oracle.result == record["result"]
        assert read_pgn(TRADERS.pgn(record)) == Match(TRADERS.pairing, 5).game(record["index"])
    won = [one["result"] == ("1-0" if one["white"] == "blocker" else "0-1") for one in records]
    assert TRADERS.tally(games, rows).counts["wins"] == sum(won)


@pytest.mark.parametrize("experiment", [TRADERS, rollouts(v1(KIWIPETE, (1, 2)), seed=3)])
def test_settings_are_read_back(experiment):
    stored = json.loads(json.dumps(experiment.as_json()))
    assert load_experiment(experiment.kind, stored) == experiment
    json.dumps(experiment.summary(Tally()), allow_nan=False)


def test_the_number_of_jobs_changes_nothing():
    one, two = (runner.run(rollouts(v2()), 30, jobs=jobs).as_json() for jobs in (1, 2))
    assert one == two


def test_one_side_winning_every_game_leaves_an_interval_and_no_elo():
    duel = Duel(Pairing(v2("R5k1/5ppp/8/8/8/8/8/4K3 b"), ("random", "random"), swaps=False))
    summary = duel.summary(runner.run(duel, 50, jobs=1))
    assert (summary["wins"], summary["score"], summary["elo"]) == (50, 1, None)
    assert 0.9 < summary["interval"][0] < summary["interval"][1] == 1


def test_unfinished_games_score_one_half():
    duel = Duel(Pairing(v1("7k/8/8/8/8/8/8/K7 w", pass_="free"), ("engine:1", "engine:1")))
    summary = duel.summary(runner.run(duel, 4, jobs=1))
    assert (summary["unfinished"], summary["score"], summary["mean_rolls"]) == (4, 0.5, 1000)


def test_scores_and_elo():
    assert mean_score(30, 30, 100) == share(30, 100)
    assert elo(0.75) == pytest.approx(190.85, abs=0.01)
    random = np.random.default_rng(1)
    samples = random.choice([0, 0.5, 1], (2000, 60), p=[0.05, 0.6, 0.35])
    intervals = [mean_score(row.sum(), row @ row, len(row)).interval for row in samples]
    assert 0.94 < np.mean([low <= 0.65 <= high for low, high in intervals]) < 0.985


def test_subtracting_luck_narrows_the_interval():
    experiment = rollouts(v1())
    tally = runner.run(experiment, 1000, jobs=1)
    assert experiment.estimate(tally).half_width < 0.55 * experiment.score(tally).half_width
    assert sum(experiment.shares(tally).values()) == pytest.approx(1)


@pytest.mark.parametrize("players", [("engine:1", "engine:1"), ("engine:3", "engine:3")])
def test_subtracting_luck_finds_the_exact_value(players):
    experiment = rollouts(v1("8/8/8/3kK3/8/8/8/8 w"), players)
    low, high = experiment.estimate(runner.run(experiment, 4000, jobs=1)).interval
    assert low < 36 / 61 < high < low + 0.02


@pytest.mark.parametrize(("start", "depth"), [(v1(KIWIPETE), 0), (v2(KIWIPETE), 0), (v1(), 1)])
def test_luck_averages_nothing_whoever_plays(start, depth):
    games = 3000 if depth == 0 else 500
    luck = Match(Pairing(start, ("engine:1", "greedy")), luck_depth=depth).play(range(games))[
        "luck"
    ]
    assert abs(luck.mean()) < 3 * luck.std() / games**0.5


@pytest.mark.parametrize(
    ("variant", "depth", "games"), [("v1", 1, 300), ("v1", 2, 300), ("v2", 2, 100)]
)
def test_the_chances_come_true(variant, depth, games):
    tenths = calibration(variant, depth, games)
    assert len(tenths) == 10
    for tenth in tenths:
        assert abs(tenth.miss) < 0.03 + tenth.half_width


def test_subtracting_luck_never_widens_an_interval():
    experiment = rollouts(v2("4k3/8/8/8/8/8/8/2B1K3 w"))
    rows = {name: np.zeros(100, int) for name in ("ending", "rolls", "banks")}
    rows |= {"halves": np.ones(100, int), "adjusted": np.resize([0, 1_000_000], 100)}
    tally = experiment.tally(range(100), rows)
    assert experiment.estimate(tally) == experiment.score(tally)
