import numpy as np
import pytest

from podarki.analysis import runner
from podarki.analysis.khrendiki.experiments import Deals
from podarki.solvers.budget import Budget
from podarki.solvers.kernels.jit import jit
from podarki.solvers.khrendiki import Setup, shrewd, training
from podarki.solvers.khrendiki.network import (
    AMOUNTS,
    OUTPUT_ROW,
    PHASE_ROWS,
    gradient_step,
    network_output,
)
from podarki.solvers.khrendiki.regret import regret
from podarki.solvers.khrendiki.shrewd import chance_after_line, flip_scale, rate_flips
from podarki.solvers.khrendiki.training import _fit_flips, best_response, train
from tests.solvers.khrendiki.tables import played, stacked


@pytest.fixture(scope="module")
def checkpoints():
    return list(train(30_000))


def test_a_short_training_makes_shrewd_beat_greedy(checkpoints, monkeypatch):
    def win_rate(checkpoint):
        monkeypatch.setattr(shrewd, "_stored", checkpoint.weights.__getitem__)
        experiment = Deals(Setup(), ("shrewd", "greedy"))
        return experiment.estimate(runner.run(experiment, 2000, jobs=1)).value

    first, *_, last = checkpoints
    assert (first.done, last.done, last.total) == (0, 30_000, 30_000)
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


def test_playouts_find_what_a_careless_player_gives_away():
    careless, careful = (regret(Setup(2, 24), name, 30, 300, jobs=1) for name in ("pips", "shrewd"))
    assert careless.total.interval[0] > 0
    assert careless.total.value > 2 * careful.total.value
    assert careless.total.value == pytest.approx(careless.flips.value + careless.others.value)


def test_noise_does_not_pass_for_a_gain():
    """Scored on the sample that chose it, the best of four playouts would seem to gain much."""
    assert regret(Setup(2, 24), "shrewd", 150, 4, jobs=1).total.interval[0] < 0


@jit
def step_up_the_gradient(network):
    output = network_output(network.weights, network.features, network.units)
    gradient_step(network.weights, network.features, network.units, 1.0)
    return output


@jit
def fit_flips(trainer, cells, results):
    for index, cell in enumerate(cells):
        results[index] = chance_after_line(trainer.network, trainer.deal, shrewd.flipping(cell))
    rate_flips(trainer.deal, trainer.network)
    scale = flip_scale(trainer.network)
    _fit_flips(trainer)
    return scale


def plain_output(weights, features):
    sums = features.amounts @ weights[:AMOUNTS] + weights[features.rows[: features.count]].sum(0)
    return np.maximum(0, sums) @ (weights[OUTPUT_ROW] + weights[PHASE_ROWS + features.phase])


def assert_is_the_gradient(step, function, point, tolerance):
    """By finite differences, along some random directions and along the step itself."""
    for direction in (*np.random.default_rng(3).normal(size=(8, *point.shape)), step):
        nudge = 1e-7 * direction / np.abs(direction).max()
        slope = (function(point + nudge) - function(point - nudge)) / 2
        scale = np.linalg.norm(step * nudge)
        assert (step * nudge).sum() == pytest.approx(slope, rel=tolerance, abs=tolerance * scale)


def test_the_networks_gradient_agrees_with_finite_differences():
    network, rng = shrewd.ValueNetwork.aligned_zeros(1)[0], np.random.default_rng(1)
    features, weights = network.features, network.weights
    features.rows[:3], features.count, features.phase = [60, 700, 41], 3, 5
    features.amounts[:], weights[:] = rng.normal(size=AMOUNTS), rng.normal(0, 0.3, weights.shape)
    before = weights.astype(float)
    assert step_up_the_gradient(network) == pytest.approx(plain_output(before, features), abs=1e-4)
    assert_is_the_gradient(weights - before, lambda at: plain_output(at, features), before, 1e-4)


def test_the_flips_descend_their_squared_error_by_finite_differences():
    trainer, cells, results = training._Trainer.aligned_zeros(1)[0], np.arange(2, 9), np.zeros(7)
    shrewd.load_network(trainer.network, Setup())
    trainer.deal = played(stacked("KH 7H QH", Setup()), "flip 1, flip 2").as_struct()[0].deal
    trainer.flip_rate, before = 1e-4, trainer.network.flip_weights.astype(float)
    scale = fit_flips(trainer, cells, results)

    def fit(weights):
        outputs = [plain_output(weights, trainer.network.flips.features[cell]) for cell in cells]
        return -len(cells) * np.var(results - scale * np.array(outputs)) / 2

    step = (trainer.network.flip_weights - before) * scale * shrewd.FLIP_UNIT / trainer.flip_rate
    assert np.ptp(results) > 0.05
    assert_is_the_gradient(step, fit, before, 0.03)
