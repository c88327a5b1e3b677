"""Trains each ace rule's value network for blind play, by TD(lambda) from its own games."""

from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.budget import Budget
from podarki.solvers.cards import deck_of
from podarki.solvers.kernels.structs import Ints
from podarki.solvers.khrest.blind.exits import Boards, boards_after, joined
from podarki.solvers.khrest.blind.hints import blinded
from podarki.solvers.khrest.blind.network import (
    FEATURES,
    LYING,
    UNSEEN,
    Encoding,
    Network,
    encode_all,
    evaluate,
)
from podarki.solvers.khrest.blind.safety import SafetyProver
from podarki.solvers.khrest.blind.turns import TurnChooser, find_ending
from podarki.solvers.khrest.board import board_of
from podarki.solvers.khrest.planner.workspace import new_workspace
from podarki.solvers.khrest.rules import Position, Rules, follow
from podarki.solvers.learning import Adam, Checkpoint, Floats

_DECKS = {"strict": (12, 20, 28, 32, 36, 36, 36, 40), "wild": (12, 20, 28, 36, 36, 36, 44, 52)}
_STEPS_A_ROUND = 60  # so that one default count of steps serves the beam's training too
_GAMES_A_ROUND, _GAMES_KEPT = 120, 2400
_BATCHES_A_ROUND, _BATCH = 250, 128
_LAMBDA = 0.7
_RATE = 0.003


class _Game(NamedTuple):
    exits: Boards
    later_turns: list[int]
    """The length of the turn after each exit; the last is the ending."""


def _play(position: Position, network: Network, budget: Budget) -> _Game:
    workspace, exits, lengths = new_workspace(budget.memory_mb, budget.flag), [], []
    safety = SafetyProver(workspace)
    chooser = TurnChooser(workspace, safety, network)
    while position.stock and (turn := chooser.choose(blinded(position))):
        exits.append(boards_after(board_of(position), [turn.plan]))
        lengths.append(len(turn.plan))
        position = follow(position, turn.plan)
    last = find_ending(position, budget, safety) or b""
    return _Game(joined(exits), [*lengths[1:], len(last)])


def _targets(games: list[_Game], estimates: list[float]) -> Floats:
    targets: list[float] = []
    for game in reversed(games):
        to_come = 0.0
        for moves in reversed(game.later_turns):
            targets.append(moves + to_come)
            to_come = _LAMBDA * targets[-1] + (1 - _LAMBDA) * estimates.pop()
    return np.array(targets[::-1], np.float32)


def gradient_of(network: Network, boards: Boards, ways: Ints, targets: Floats) -> Network:
    """The gradient of the mean gamma deviance, under which errors count in proportion."""
    encodings, gradient = Encoding.zeros(len(boards)), Network.new()
    encode_all(boards, ways, encodings)
    passes, estimates = [], np.full(len(boards), 1e-3)
    for kind, name in (LYING, "lying_cards"), (UNSEEN, "unseen_cards"):
        owners, cards = np.nonzero(encodings["kind"] == kind)
        features = encodings[name][owners, cards].view(np.float32).reshape(-1, FEATURES)
        units = np.maximum(features @ network.hidden[kind], 0)
        roots = np.maximum(1 + units @ network.output[kind] / 8, 0)
        estimates += np.bincount(owners, roots**8, len(boards))
        passes.append((owners, features, units, roots))
    # A sorted deck's thousands of moves must not drown the other games.
    deltas = (np.maximum(1 - targets / estimates, -2) / estimates / len(boards)).astype(np.float32)
    for kind, (owners, features, units, roots) in enumerate(passes):
        delta = deltas[owners] * roots**7
        gradient.output[kind] = delta @ units
        gradient.hidden[kind] = features.T @ (np.outer(delta, network.output[kind]) * (units > 0))
    return gradient


def _train_network(rules: Rules, rounds: int, seed: int) -> Iterator[Floats]:
    rng, budget = np.random.default_rng(seed), Budget()
    weights = np.zeros(Network.layout.itemsize // 4, np.float32)
    network: Network = weights.view(Network.layout)[0]
    optimiser = Adam(weights, second_moment_rate=0.005, epsilon=1e-4)
    network.hidden[:] = rng.normal(0, 0.2, network.hidden.shape)
    games = deque[_Game](maxlen=_GAMES_KEPT)
    for done in range(rounds):
        for deck in rng.choice(_DECKS[rules.aces], _GAMES_A_ROUND).tolist():
            start = Position.of(rng.permutation(deck_of(deck)).tolist(), rules=rules)
            games.append(_play(start, network, budget))
        boards = joined([game.exits for game in games])
        estimates, ways, _ = evaluate(boards, network)
        targets = _targets(list(games), estimates.tolist())
        rate = _RATE * min(1, 1.5 - 1.45 * (done + 1) / rounds)
        for batch in rng.integers(len(boards), size=(_BATCHES_A_ROUND, _BATCH)):
            gradient = gradient_of(network, boards[batch], ways[batch], targets[batch])
            optimiser.step(np.frombuffer(gradient.tobytes(), np.float32), rate)
        yield weights.copy()


def train(steps: int = 1200, seed: int = 1) -> Iterator[Checkpoint]:
    """Progress is counted in rounds, as many for each ace rule."""
    rounds = -(-steps // _STEPS_A_ROUND)
    weights: dict[str, NDArray[Any]] = {}
    for part, aces in enumerate(_DECKS):
        for done, network in enumerate(
            _train_network(Rules(aces), rounds, seed), part * rounds + 1
        ):
            weights = {**weights, aces: network}
            yield Checkpoint(done, len(_DECKS) * rounds, weights)
