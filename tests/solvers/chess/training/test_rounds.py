import numpy as np
import pytest

from podarki.solvers.budget import Budget
from podarki.solvers.chess import Match, Pairing, analyse
from podarki.solvers.chess.network.forward import FLOORS, MONEY_UNITS, QUANTUM, Network
from podarki.solvers.chess.rules import VARIANTS
from podarki.solvers.chess.search.searcher import WEIGHTS, Searcher, fitted_networks, new_table
from podarki.solvers.chess.training import rounds
from podarki.solvers.chess.training.self_play import (
    SAMPLED_ROLLS,
    Sample,
    SelfPlay,
    play_for_samples,
)
from podarki.solvers.chess.training.starts import Starts
from tests.solvers.chess.network.test_evaluation import evaluated
from tests.solvers.chess.positions import random_position, v1, v2


def test_a_short_training_learns_to_beat_greedy_and_to_see_luck():
    learner = rounds.Learner("v1", seed=1, round_samples=6000)
    for _ in range(8):
        learner.play_round(8)
    learner.fit_static()
    pairing = Pairing(v1(), ("engine:1", "greedy"), swaps=False)
    assert Match(pairing, networks=learner.networks).play(range(300))["score"].mean() > 0.7
    pairing = Pairing(v1(), ("engine:2", "engine:2"))
    outcomes = Match(pairing, luck_depth=0, networks=learner.networks).play(range(300))
    assert (outcomes["score"] - outcomes["luck"]).var() < 0.8 * outcomes["score"].var()


def test_the_weights_are_stored_as_they_are_read():
    written = rounds.weight_arrays(np.stack([fitted_networks(name) for name in VARIANTS]))
    with np.load(WEIGHTS) as shipped:
        assert all(np.array_equal(written[name], shipped[name]) for name in Network.layout.names)


def plain_log_odds(network, sample, depth):
    sums = QUANTUM * network.first[sample.rows[: sample.counts[depth]]].sum(axis=0)
    sums[:MONEY_UNITS] += np.array(sample.money.item()) @ network.money
    second = np.maximum(sums, FLOORS) @ network.second + network.second_bias
    return np.clip(np.maximum(second, FLOORS[: len(second)]) @ network.output, -16, 16)


@pytest.mark.parametrize("seed", range(6))
def test_the_search_sees_a_position_as_the_trainer_does(seed):
    """One searcher serves the whole game, so its sums are updated move by move."""
    start = random_position(seed, VARIANTS[seed % 2])
    networks, game, samples = (
        fitted_networks(start.variant),
        SelfPlay.new(),
        Sample.zeros(SAMPLED_ROLLS),
    )
    searcher = Searcher(Budget()).prepare(networks, new_table(2, 1))
    game.turn.board, game.horizon = start.as_struct(), 1e-30
    count = play_for_samples(game, searcher.struct, samples)
    assert count
    for sample, step in zip(samples[:count], game.steps, strict=False):
        position = start.with_board_of(step.board)
        for depth in (0, 1):
            expected = plain_log_odds(networks[depth], sample, depth)
            assert evaluated(position, depth, searcher).log_odds == pytest.approx(
                expected, abs=1e-3
            )
        if sample.rolls.std() > 1e-6:
            assert sample.win == pytest.approx(analyse(position, depth=2).win, abs=1e-6)


def test_the_starts_are_valid_and_of_every_kind():
    starts = Starts("v2", np.random.default_rng(1))
    drawn = [starts.draw() for _ in range(500)]
    for board in drawn:
        position = v2().with_board_of(board)
        assert v2(position.fen).board == position.board
    assert len({(board.bank_extends, board.free_pass) for board in drawn}) >= 3
    assert max(board.banks.max() for board in drawn) > 10_000
