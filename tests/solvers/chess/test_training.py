import hashlib
import json

import numpy as np
import pytest

from podarki.solvers.budget import Budget
from podarki.solvers.chess import Match, Pairing, Position, Rules, analyse, training
from podarki.solvers.chess.corrections import ERRORS
from podarki.solvers.chess.engine import WEIGHTS, Searcher, fitted_networks, new_table
from podarki.solvers.chess.evaluation import (
    FLOORS,
    LAST_ROLL,
    MOST_MONEY_UNITS,
    QUANTUM,
    STATIC,
    Network,
)
from podarki.solvers.chess.features import ENDGAME, ENDGAME_MEN, MIDDLEGAME
from podarki.solvers.chess.rules import VARIANTS
from podarki.solvers.chess.self_play import SAMPLED_ROLLS, Sample, SelfPlay, play_for_samples
from podarki.solvers.chess.steps import CHANCES
from podarki.solvers.chess.training import Starts
from tests.solvers.chess.positions import random_position, v1, v2
from tests.solvers.chess.test_evaluation import evaluated


def test_a_short_training_learns_to_beat_greedy_and_to_see_luck():
    learner = training.Learner("v1", seed=1, round_samples=6000)
    for _ in range(14):
        learner.play_round(14)
    learner.fit_static()
    pairing = Pairing(v1(), ("engine:1", "greedy"), swaps=False)
    assert Match(pairing, networks=learner.networks).play(range(300))["score"].mean() > 0.7
    pairing = Pairing(v1(), ("engine:2", "engine:2"))
    outcomes = Match(pairing, luck_depth=0, networks=learner.networks).play(range(300))
    assert (outcomes["score"] - outcomes["luck"]).var() < 0.8 * outcomes["score"].var()


def test_the_weights_are_stored_as_they_are_read():
    written = training.weight_arrays(map(fitted_networks, VARIANTS))
    with np.load(WEIGHTS) as shipped:
        assert all(np.array_equal(written[name], shipped[name]) for name in Network.layout.names)


def plain_log_odds(network, sample, depth):
    sums = QUANTUM * network.first[sample.rows[: sample.counts[depth]]].sum(axis=0)
    sums[:MOST_MONEY_UNITS] += np.hstack(sample.money.item()) @ network.money
    second = np.maximum(sums, FLOORS) @ network.second + network.second_bias
    return np.clip(np.maximum(second, FLOORS[: len(second)]) @ network.output, -16, 16)


def phase(position):
    few_men = sum(position.board.sides).bit_count() <= ENDGAME_MEN
    return ENDGAME if few_men and position.variant == "v2" else MIDDLEGAME


@pytest.mark.parametrize(
    "start",
    [
        *(random_position(seed, VARIANTS[seed % 2]) for seed in range(6)),
        v2("8/2N2k2/2p2n2/p5B1/8/8/7P/3K4 b", (43, 64)),
        v2("3k4/p2n1p2/8/4p3/7R/P7/1PP5/4K3 w", (11, 22)),
    ],
)
def test_the_search_sees_a_position_as_the_trainer_does(start):
    """One searcher serves the whole game, so its sums are updated move by move."""
    networks, game, samples = (
        fitted_networks(start.variant),
        SelfPlay.new(),
        Sample.zeros(max(SAMPLED_ROLLS)),
    )
    searcher = Searcher(Budget()).prepare(networks, new_table(2, 1))
    game.in_play.board, game.horizon, game.phase = start.as_struct(), 1e-30, phase(start)
    count = play_for_samples(game, searcher.struct, samples)
    assert count
    for sample, step in zip(samples[:count], game.steps, strict=False):
        position = Position.held_in(step.board, start.rules)
        assert phase(position) == game.phase
        for depth in (0, 1):
            expected = plain_log_odds(networks[game.phase, depth], sample, depth)
            assert evaluated(position, depth, searcher).log_odds == pytest.approx(
                expected, abs=1e-3
            )
        if sample.rolls.std() > 1e-6:
            assert sample.win == pytest.approx(analyse(position, depth=2).win, abs=1e-6)


@pytest.mark.parametrize("wanted", [MIDDLEGAME, ENDGAME])
def test_the_starts_are_valid_and_of_every_kind(wanted):
    starts = Starts("v2", np.random.default_rng(1))
    drawn = [starts.draw(wanted) for _ in range(500)]
    for board in drawn:
        position = Position.held_in(board, Rules())
        assert v2(position.fen).board == position.board
        assert phase(position) == wanted
    assert len({(board.bank_extends, board.free_pass) for board in drawn}) >= 3
    assert max(board.banks.max() for board in drawn) > 10_000


def test_the_errors_were_measured_with_these_weights():
    digest = hashlib.sha256(WEIGHTS.read_bytes()).hexdigest()
    assert json.loads(ERRORS.read_bytes())["weights_sha256"] == digest


def plain_loss(weights, samples, network):
    """The cross-entropy of a position's chance when no roll wins at once, and of each roll's."""

    def cross_entropy(log_odds, target):
        return np.logaddexp(0, log_odds) - target * log_odds

    total = 0.0
    for sample in samples:
        sums = weights["first"][sample.rows[: sample.counts[network]]].sum(axis=0)
        sums[:MOST_MONEY_UNITS] += np.hstack(sample.money.item()) @ weights["money"]
        second = np.maximum(sums, FLOORS) @ weights["second"] + weights["second_bias"]
        last = np.maximum(second, FLOORS[: len(second)])
        log_odds = last @ weights["output"] + weights["their_reserve"][0] * sample.their_reserve
        undecided = CHANCES * [not sample.winning >> roll & 1 for roll in range(21)]
        goes_on = undecided.sum()
        total += goes_on * cross_entropy(log_odds, np.clip(1 - (1 - sample.win) / goes_on, 0, 1))
        total += 0.5 * undecided @ cross_entropy(log_odds + weights["rolls"] @ last, sample.rolls)
    return total / len(samples)


@pytest.mark.parametrize("network", [STATIC, LAST_ROLL])
def test_the_gradients_match_finite_differences(network):
    rng, game, samples = np.random.default_rng(1), SelfPlay.new(), Sample.zeros(max(SAMPLED_ROLLS))
    searcher = Searcher(Budget()).prepare(fitted_networks("v2"), new_table(2, 1))
    start = v2("3k4/p2n1p2/8/4p3/7R/P7/1PP5/4K3 w", (30, 9))
    game.in_play.board, game.horizon, game.phase = start.as_struct(), 0.01, ENDGAME
    batch = samples[: play_for_samples(game, searcher.struct, samples)][:12]
    batch["winning"] = rng.integers(1 << 10, size=len(batch))
    trainer = training.Trainer(rng, ENDGAME)
    for array in trainer._weights:
        array += rng.normal(0, 0.03, array.shape)
    weights = {name: array.astype(float) for name, array in trainer._weights._asdict().items()}
    for name, gradient in trainer._gradients(batch, network)._asdict().items():
        for _ in range(3):
            step = 1e-7 * rng.normal(size=gradient.shape)
            up, down = ({**weights, name: weights[name] + sign * step} for sign in (1, -1))
            change = plain_loss(up, batch, network) - plain_loss(down, batch, network)
            assert change / 2 == pytest.approx((gradient * step).sum(), rel=2e-3, abs=0), name
