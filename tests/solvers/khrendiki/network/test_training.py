from podarki.analysis import runner
from podarki.analysis.khrendiki.experiments import Deals
from podarki.solvers.khrendiki import Setup
from podarki.solvers.khrendiki.network.training import train
from podarki.solvers.khrendiki.players import context


def test_a_short_training_makes_shrewd_beat_greedy(monkeypatch):
    def win_rate(checkpoint):
        monkeypatch.setattr(context, "stored_weights", lambda seats: checkpoint.weights["two"])
        experiment = Deals(Setup(), ("shrewd", "greedy"))
        return experiment.estimate(runner.run(experiment, 2000)).value

    first, *_, last = checkpoints = list(train(52_000))
    assert [each.done for each in checkpoints] == [0, 20_000, 36_000, 52_000]
    assert win_rate(first) < 0.6 < 0.7 < win_rate(last)
    assert (first.weights["more"] != last.weights["more"]).any()
