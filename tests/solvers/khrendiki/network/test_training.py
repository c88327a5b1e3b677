import numpy as np
import pytest

from podarki.analysis import runner
from podarki.analysis.khrendiki.experiments import Deals
from podarki.solvers.budget import Budget
from podarki.solvers.khrendiki import Setup
from podarki.solvers.khrendiki.network import exploitation, value
from podarki.solvers.khrendiki.network.exploitation import best_response
from podarki.solvers.khrendiki.network.training import train


@pytest.fixture(scope="module")
def checkpoints():
    return list(train(50_000))


def test_a_short_training_makes_shrewd_beat_greedy(checkpoints, monkeypatch):
    def win_rate(checkpoint):
        monkeypatch.setattr(value, "_stored", checkpoint.weights.__getitem__)
        experiment = Deals(Setup(), ("shrewd", "greedy"))
        return experiment.estimate(runner.run(experiment, 2000, jobs=1)).value

    first, *_, last = checkpoints
    assert (first.done, last.done, last.total) == (0, 50_000, 50_000)
    assert win_rate(first) < 0.6 < 0.7 < win_rate(last)


def test_training_makes_every_array_that_is_shipped(checkpoints):
    with np.load(value.WEIGHTS_FILE) as shipped:
        shapes = {name: array.shape for name, array in shipped.items()}
    assert {name: array.shape for name, array in checkpoints[-1].weights.items()} == shapes


def test_an_untrained_response_is_shrewd_itself():
    assert best_response(Setup(), 0, 200).wins.value == pytest.approx(0.5)


def test_a_best_response_exploits_a_weak_network(checkpoints, monkeypatch):
    monkeypatch.setattr(value, "_stored", checkpoints[0].weights.__getitem__)
    monkeypatch.setattr(exploitation, "_FIRST_RATE", 0.015)
    assert best_response(Setup(), 10_000, 500).wins.interval[0] > 0.65


def test_a_stopped_response_gives_no_figure():
    budget = Budget()
    budget.stop()
    assert best_response(Setup(), budget=budget) is None
