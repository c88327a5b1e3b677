import numpy as np
import pytest
from hypothesis import given

from podarki.solvers.khrest.blind.exits import explore
from podarki.solvers.khrest.blind.network import Network, evaluate, trained_network
from podarki.solvers.khrest.blind.training import gradient_of
from podarki.solvers.khrest.board import board_of
from podarki.solvers.khrest.rules import follow
from podarki.solvers.khrest.split import split_halves
from tests.solvers.khrest.blind.test_hints import wandered
from tests.solvers.khrest.positions import NO_STOP, small_positions, table


@given((wandered((12, 36, 52)) | small_positions()).filter(lambda position: position.stock))
def test_with_no_free_ranks_only_split_exits_get_an_estimate(position):
    exits = explore(board_of(position), 100, NO_STOP)
    moves = evaluate(exits.boards(exits.numbers), trained_network(position.rules.aces), 0).moves
    after = (follow(position, exits.plan_to(number)) for number in exits.numbers)
    assert np.isfinite(moves).tolist() == [split_halves(each) is not None for each in after]


def test_the_trainers_gradient_is_that_of_the_kernels_estimate():
    exits = explore(board_of(table("9C", "KH 8C", "QD 7S", "JC", "TS")), 1, NO_STOP)
    boards, targets = exits.boards(np.zeros(1, np.int64)), np.array([30], np.float32)
    rng = np.random.default_rng(1)
    weights, nudge = rng.normal(0, 0.1, (2, Network.layout.itemsize // 4)).astype(np.float32)

    def loss(step):
        (moves,) = evaluate(boards, (weights + step * nudge).view(Network.layout)[0]).moves
        return np.log(float(moves)) + 30 / float(moves)

    network = weights.view(Network.layout)[0]
    gradient = gradient_of(network, boards, evaluate(boards, network)[1], targets)
    along = np.frombuffer(gradient.tobytes(), np.float32) @ nudge
    assert along == pytest.approx((loss(0.002) - loss(-0.002)) / 0.004, rel=0.05)
