"""Each hand-written gradient, against finite differences of the loss written plainly."""

from functools import partial

import numpy as np
import pytest

from podarki.solvers.khrest.beam import gradients, strict_network
from podarki.solvers.khrest.beam.layers import amount, kind
from podarki.solvers.khrest.beam.strict_features import Node
from podarki.solvers.khrest.beam.training import SharedTerms
from podarki.solvers.khrest.beam.wild import LANES
from podarki.solvers.khrest.blind.training import prepare_game
from podarki.solvers.khrest.board import board_of, steps_of
from podarki.solvers.khrest.rules import follow
from tests.solvers.khrest.beam.test_strict_network import plain_score, random_network, scored, walk
from tests.solvers.khrest.positions import deal


def plain_loss(layer, later, moves, pace, steadiness):
    """`layer` has the winning path's score first, and `later` is that path's so many moves on."""
    cross_entropy = layer[0] + np.log(np.exp(-np.array(layer)).sum())
    error = abs(layer[0] - later - pace * moves) / np.sqrt(moves)
    return cross_entropy + steadiness * (error**2 / 2 if error < 2 else 2 * error - 2)


def relative_error(gradient, parameters, loss, step):
    """Along random directions, which meet every parameter that the loss depends on."""
    rng, before, claimed, measured = np.random.default_rng(1), parameters.copy(), [], []
    for direction in rng.normal(size=(12, *parameters.shape)):
        ends = []
        for sign in 1, -1:
            parameters[:] = before + sign * step * direction
            ends.append(loss())
        claimed.append((gradient * direction).sum())
        measured.append((ends[0] - ends[1]) / (2 * step))
    parameters[:] = before
    return np.linalg.norm(np.subtract(claimed, measured)) / np.linalg.norm(measured)


def for_training(weights, whole):
    trainer, evaluator = gradients.StrictTrainer.new(), strict_network.new_evaluator(whole, 256)
    trainer.side_from_side = weights.side_to_side.T
    trainer.side_from_table = weights.table_to_side.T
    trainer.table_from = weights.to_table.T
    evaluator.reading.training = True
    return trainer, evaluator


def test_the_strict_beams_gradient():
    (weights, whole), position = random_network(), deal(1, 16)
    board, path = board_of(position), bytes([0, 1, 2, 3])
    rivals = [path[:1], b"\1", b"\2\0", b"\3\1", b"\0\1\2", b"\1\2\3"]
    samples = Node.zeros(len(path), len(rivals))
    for column, plan in reversed(list(enumerate([path, *rivals[1:]]))):
        follow(position, plan)  # Refuses an illegal one.
        own = Node.zeros(len(path))
        gradients.follow_path(board, steps_of(plan), own)
        samples[:, column] = own[len(plan) - 1] if column else own
    trainer, evaluator = for_training(weights, whole)
    strict_network.prepare(evaluator, board, False)
    layers = np.array([0, 3])
    by_scores = partial(gradients.STRICT_LOSS.gradient, moves=layers, rng=np.random.default_rng(1))
    gradients.learn_strict(evaluator, trainer, board, samples[layers], by_scores)
    read = [scored(whole, board, plan, training=True) for plan in (*rivals, path)]

    def loss():
        *layer, later = (plain_score(weights, *each) for each in read)
        return plain_loss(layer, later, moves=3, pace=0.35, steadiness=0.15)

    for name in weights.layout.names:
        # The kernel rounds to 16 bits, so a unit near zero may be taken for a dead one.
        assert relative_error(trainer.gradient[name], weights[name], loss, 1e-4) < 0.15, name


@pytest.mark.parametrize("miss", [3, -100], ids=["near the target", "far from it"])
def test_the_blind_values_gradient(miss):
    (weights, whole), board = random_network(), board_of(deal(2, 16))
    plan, ways = steps_of(bytes([0, 1, 2, 3])), np.zeros(53, np.int64)
    (trainer, evaluator), (_, reader) = (for_training(weights, whole) for _ in range(2))
    for each in evaluator, reader:
        prepare_game(each, board, ways, True)
    node = Node.zeros(1)
    number = walk(reader, board, node[0], plan)
    score = plain_score(weights, reader, number)
    spread, target = 4 + max(score, 0) / 10, np.array([score - miss], np.float32)
    by_scores = partial(gradients.regression_gradient, targets=target)
    gradients.learn_strict(evaluator, trainer, board, node, by_scores)

    def loss():
        error = abs(plain_score(weights, reader, number) - float(target[0])) / spread
        return error**2 / 2 if error < 2 else 2 * error - 2

    for name in weights.layout.names:
        assert relative_error(trainer.gradient[name], weights[name], loss, 1e-4) < 0.03, name


@pytest.mark.parametrize("spread", [0.05, 0.5], ids=["near the pace", "far from it"])
def test_the_wild_beams_gradient(spread):
    rng, samples = np.random.default_rng(2), gradients.WildSample.zeros(2, 8)
    weights = rng.normal(0, spread, (40, LANES)).astype(np.float32)
    weights[0] = 0
    rows = rng.integers(1, 40, (2, 8, 6))
    samples["count"], samples["rows"][..., :6] = 6, rows
    gradient, exact = np.zeros_like(weights), weights[1:].astype(float)
    gradients.learn_wild(samples, weights, gradient, rng)

    def loss():
        scores = np.maximum(exact[rows - 1].sum(axis=2), 0) @ np.array([1, -1] * (LANES // 2))
        return plain_loss(scores[0], scores[1, 0], moves=1, pace=0.4, steadiness=0.2)

    assert relative_error(gradient[1:], exact, loss, 1e-7) < 1e-3


@pytest.mark.parametrize("turns", [None, np.array([5, 5, 4, 4])])
def test_the_ranking_loss_over_many_layers(turns):
    rng, moves = np.random.default_rng(4), np.array([0, 2, 3, 9])
    scores = rng.normal(0, 3, (4, 6))
    gradient = gradients.RankingLoss(0.35, 0.15, 1).gradient(scores, moves, rng, turns)

    def loss():
        steadiness = [0.15, 0.15 * (turns is None), 0.15]
        rows = zip(scores, scores[1:, 0], np.diff(moves), [0.35] * 3, steadiness, strict=False)
        return sum(plain_loss(*row) for row in rows)

    assert relative_error(gradient, scores, loss, 1e-6) < 1e-6


@pytest.mark.parametrize("normalised", [False, True])
def test_the_shared_terms_gradient(normalised):
    family = SharedTerms(2, (amount(3), kind(4)), 5, normalised)
    table, by_table = np.random.default_rng(3).normal(size=(2, 16, 5)).astype(np.float32)

    def loss():
        family.write(table)
        return float((table * by_table).sum())

    assert relative_error(family.gradient(by_table), family.terms, loss, 0.1) < 1e-3
