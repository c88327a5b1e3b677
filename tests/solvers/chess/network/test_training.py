import numpy as np

from podarki.solvers.chess import Match, Pairing
from podarki.solvers.chess.network import training
from podarki.solvers.chess.network.forward import Network
from podarki.solvers.chess.rules import VARIANTS
from podarki.solvers.chess.search.searcher import WEIGHTS, fitted_networks
from tests.solvers.chess.positions import v1


def test_a_short_training_learns_to_beat_greedy_and_to_see_luck():
    *_, static = training.train_value("v1", 1, rounds=6, positions=15_000)
    networks = np.array([static, static, training.train_luck("v1", static, 15_000)], Network.layout)
    pairing = Pairing(v1(), ("engine:1", "greedy"), swaps=False)
    assert Match(pairing, networks=networks).play(range(300))["score"].mean() > 0.7
    pairing = Pairing(v1(), ("engine:1", "engine:1"))
    outcomes = Match(pairing, luck_depth=0, networks=networks).play(range(300))
    assert (outcomes["score"] - outcomes["luck"]).var() < 0.6 * outcomes["score"].var()


def test_the_weights_are_stored_as_they_are_read():
    written = training.weight_arrays(np.stack([fitted_networks(name) for name in VARIANTS]))
    with np.load(WEIGHTS) as shipped:
        assert all(np.array_equal(written[name], shipped[name]) for name in Network.layout.names)
