"""The strict beam's score, against the same network in plain floats, and its training."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from podarki.solvers.kernels.jit import jit
from podarki.solvers.khrest.beam import strict_network as network
from podarki.solvers.khrest.beam.layers import UNIT
from podarki.solvers.khrest.beam.strict_features import Node, set_out, step_node
from podarki.solvers.khrest.beam.strict_network import SIDE_UNITS, TABLE_UNITS, UNITS, evaluate
from podarki.solvers.khrest.beam.strict_search import attempts, trained_network
from podarki.solvers.khrest.beam.training import train_strict
from podarki.solvers.khrest.board import board_after, board_of, may_step
from podarki.solvers.khrest.rules import LIFT
from tests.solvers.khrest.positions import NO_STOP, deal


@jit
def walk(evaluator, board, node, steps):
    """Every position on the way is scored, so that the last one meets cached states."""
    set_out(node, board)
    for step in steps:
        evaluate(evaluator, node)
        step_node(node, board, step)
    return evaluate(evaluator, node)


def scored(weights, board, plan=b"", free_homes=False, training=False):
    """The evaluator, and the number of the last position's state."""
    evaluator = network.new_evaluator(weights, 64)
    evaluator.reading.training = training
    network.prepare(evaluator, board, free_homes)
    return evaluator, walk(evaluator, board, Node.new(), np.array(list(plan), np.uint8))


def score(*arguments):
    evaluator, number = scored(trained_network(), *arguments)
    return evaluator.states[number].score


def plain_score(weights, evaluator, number):
    """From the rows that each rank picked."""
    ranks = []
    while number != len(evaluator.states) - 1:
        ranks.insert(0, evaluator.states[number])
        number = ranks[0].above
    sides, table, total = np.zeros((4, SIDE_UNITS)), np.zeros(TABLE_UNITS), 0
    for state in ranks:
        stock = evaluator.contexts[state.context].facts
        context = weights.stock_rows[stock.rows[: stock.count]].sum(axis=0)
        biases = context[:UNITS] + weights.centre_rows[state.facts.centre_row]
        handed_down = sides @ weights.side_to_side + table @ weights.table_to_side
        own = weights.side_rows[state.facts.rows].sum(axis=0)
        own += stock.blind * weights.side_rows[stock.load_row]
        sides = np.maximum(own + handed_down + biases[:SIDE_UNITS], 0)
        inputs = np.concatenate([table, sides.sum(axis=0), sides.max(axis=0)])
        table = np.maximum(inputs @ weights.to_table + biases[SIDE_UNITS:], 0)
        total += table @ context[UNITS:]
    return total


def test_whole_numbers_give_their_weights_back():
    (weights, whole), again = random_network(), network.Weights.new()
    network.unquantise(whole, again)
    assert all(np.allclose(again[name], weights[name], atol=1e-3) for name in again.layout.names)


def random_network():
    rng, weights = np.random.default_rng(1), network.Weights.new()
    for name in weights.layout.names:
        weights[name] = rng.normal(0, 0.2 if name.endswith("rows") else 0.08, weights[name].shape)
    whole = network.Network.aligned_zeros(1)[0]
    network.quantise(weights, whole)
    return weights, whole


@st.composite
def games(draw):
    board = board_of(deal(draw(st.integers(1, 1000)), draw(st.sampled_from([12, 36, 52]))))
    rng, plan = np.random.default_rng(draw(st.integers(0, 1000))), b""
    for _ in range(draw(st.integers(0, 60))):
        later = board_after(board, plan)
        if legal := [step for step in range(8) if allowed(later, step)]:
            plan += bytes([rng.choice(legal)])
    return board, plan


@jit
def allowed(board, step):
    return may_step(board, step)


@settings(max_examples=30)
@given(games())
def test_the_score_is_the_plain_network(game):
    weights, whole = random_network()
    evaluator, number = scored(whole, *game)
    expected = plain_score(weights, evaluator, number)
    assert evaluator.states[number].score / UNIT == pytest.approx(expected, abs=0.2)


@settings(max_examples=30)
@given(games())
def test_a_score_does_not_depend_on_the_way_to_its_position(game):
    assert score(*game) == score(board_after(*game))


@settings(max_examples=10)
@given(games(), st.sampled_from(list(permutations(range(4)))))
def test_with_free_homes_the_sides_are_alike(game, names):
    board, plan = game
    renamed = bytes(step & LIFT | names[step % LIFT] for step in plan)
    assert score(board, renamed, True) == score(board, plan, True)


def test_training_makes_the_beam_win():
    first, *_, last = (weights for weights, _ in train_strict(steps=20))

    def wins(weights):
        whole = network.Network.aligned_zeros(1)
        whole.view(np.int16)[:] = weights
        boards = (board_of(deal(number, 20)) for number in range(1, 9))
        return sum(
            bool(next(attempts(b, whole[0], [30], 200, NO_STOP)).beam.search.won) for b in boards
        )

    assert wins(first) < 4 < wins(last)
