from podarki.analysis import runner
from podarki.analysis.khrendiki.experiments import Deals
from podarki.solvers.khrendiki import Setup
from podarki.solvers.khrendiki.network.training import train
from podarki.solvers.khrendiki.players import context


def test_a_short_training_makes_shrewd_beat_greedy(monkeypatch):
    def win_rate(deals):
        weights = train([Setup()], deals)
        monkeypatch.setattr(context, "stored_weights", lambda network: weights)
        experiment = Deals(Setup(), ("shrewd", "greedy"))
        return experiment.estimate(runner.run(experiment, 2000)).value

    assert win_rate(0) < 0.6 < 0.7 < win_rate(30_000)
