import numpy as np
import pytest

from podarki.analysis import runner
from podarki.analysis.khrendiki.experiments import Deals
from podarki.solvers.budget import Budget
from podarki.solvers.kernels.jit import jit
from podarki.solvers.khrendiki import Setup, shrewd, training
from podarki.solvers.khrendiki.shrewd import LEAD_ROW, OUTPUT_ROW, PHASE_ROWS, network_output
from podarki.solvers.khrendiki.training import _fit_flip, _gradient_step, best_response, train


@pytest.fixture(scope="module")
def checkpoints():
    return list(train(50_000))


def test_a_short_training_makes_shrewd_beat_greedy(checkpoints, monkeypatch):
    def win_rate(checkpoint):
        monkeypatch.setattr(shrewd, "_stored", checkpoint.weights.__getitem__)
        experiment = Deals(Setup(), ("shrewd", "greedy"))
        return experiment.estimate(runner.run(experiment, 2000, jobs=1)).value

    first, *_, last = checkpoints
    assert (first.done, last.done, last.total) == (0, 50_000, 50_000)
    assert win_rate(first) < 0.6 < 0.7 < win_rate(last)


def test_training_makes_every_array_that_is_shipped(checkpoints):
    with np.load(shrewd.WEIGHTS_FILE) as shipped:
        shapes = {name: array.shape for name, array in shipped.items()}
    assert {name: array.shape for name, array in checkpoints[-1].weights.items()} == shapes


def test_an_untrained_response_is_shrewd_itself():
    assert best_response(Setup(), 0, 200).wins.value == pytest.approx(0.5)


def test_a_best_response_exploits_a_weak_network(checkpoints, monkeypatch):
    monkeypatch.setattr(shrewd, "_stored", checkpoints[0].weights.__getitem__)
    monkeypatch.setattr(training, "_RESPONSE_RATE", 0.015)
    assert best_response(Setup(), 10_000, 500).wins.interval[0] > 0.65


def test_a_stopped_response_gives_no_figure():
    budget = Budget()
    budget.stop()
    assert best_response(Setup(), budget=budget) is None


@jit
def step_up_the_gradient(trainer):
    output = network_output(trainer.network, trainer.episode[0].features)
    _gradient_step(trainer.network, trainer.episode[0].features, 1.0)
    return output


@jit
def fit_flip(trainer, estimate, target):
    _fit_flip(trainer, trainer.episode[0], estimate, target)


def finite_differences(function, point):
    slopes = np.zeros_like(point)
    for place in np.ndindex(point.shape):
        nudge = np.zeros_like(point)
        nudge[place] = 1e-6
        slopes[place] = (function(point + nudge) - function(point - nudge)) / 2e-6
    return slopes


def test_the_networks_gradient_agrees_with_finite_differences():
    trainer, rows, phase, lead = training._Trainer.aligned_zeros(1)[0], [3, 700, 41], 5, -0.4
    features, weights = trainer.episode[0].features, trainer.network.weights
    features.rows[:3], features.count, features.phase, features.lead = rows, 3, phase, lead
    weights[:] = np.random.default_rng(1).normal(0, 0.3, weights.shape)
    before, used = weights.astype(float), [*rows, LEAD_ROW, OUTPUT_ROW, PHASE_ROWS + phase]

    def output(point):
        return np.maximum(0, point[:3].sum(axis=0) + lead * point[3]) @ (point[4] + point[5])

    assert step_up_the_gradient(trainer) == pytest.approx(output(before[used]), abs=1e-5)
    slopes = np.zeros_like(before)
    slopes[used] = finite_differences(output, before[used])
    np.testing.assert_allclose(weights - before, slopes, atol=1e-5)


def test_the_flips_gradient_agrees_with_finite_differences():
    trainer, rng = training._Trainer.aligned_zeros(1)[0], np.random.default_rng(2)
    step, weights, estimate, target = trainer.episode[0], trainer.network.flip_weights, 0.3, 0.9
    weights[:], step.flip[:] = rng.normal(size=weights.shape), rng.normal(size=step.flip.shape)
    step.flip_situation, trainer.rate, before = (
        7,
        1 / training._FLIP_RATE_FACTOR,
        weights.astype(float),
    )

    def loss(point):
        closeness = 4 * estimate * (1 - estimate)
        return (target - estimate - closeness * point[7] @ step.flip) ** 2 / 2

    fit_flip(trainer, estimate, target)
    slopes = finite_differences(loss, before)
    np.testing.assert_allclose(before - weights, slopes, atol=1e-5)
