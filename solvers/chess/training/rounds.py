"""Rounds of self-play and fitting, from random weights."""

import copy
from collections import deque
from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.budget import Budget
from podarki.solvers.chess.network.forward import Network
from podarki.solvers.chess.rules import VARIANTS
from podarki.solvers.chess.search.searcher import Searcher, new_table
from podarki.solvers.chess.search.state import LAST_ROLL, STATIC
from podarki.solvers.chess.training.self_play import (
    SAMPLED_ROLLS,
    Sample,
    SelfPlay,
    play_for_samples,
)
from podarki.solvers.chess.training.starts import Starts
from podarki.solvers.chess.training.trainer import Trainer
from podarki.solvers.kernels.structs import Structs
from podarki.solvers.learning import Checkpoint

ROUNDS = 100
ROUND_SAMPLES = {"v1": 90_000, "v2": 50_000}

_RATE = 0.002
_PASSES = 3
_ROUNDS_KEPT = 20
# Long targets spread the games' results quickly. Short ones are less noisy, and so come last.
_FIRST_HORIZON, _LAST_HORIZON = 0.03, 0.005


class Learner:
    """One version's training."""

    def __init__(self, variant: str, seed: int, round_samples: int | None = None) -> None:
        self._rng = np.random.default_rng(seed)
        self._wanted = round_samples or ROUND_SAMPLES[variant]
        self._starts, self.trainer = Starts(variant, self._rng), Trainer(self._rng)
        self._replay = Sample.zeros(_ROUNDS_KEPT * self._wanted)
        self._by_age = deque[int]()  # its rounds, the oldest first
        self.networks, self.rounds = Network.zeros(2), 0
        self.networks[:] = self.trainer.network()

    def play_round(self, rounds: int) -> None:
        """The next of so many rounds. The rate falls over their last two fifths."""
        # The first rounds play too badly to be remembered for long, so the buffer grows slowly.
        if self.rounds % 3 == 0 and len(self._by_age) < _ROUNDS_KEPT:
            self._by_age.append(len(self._by_age))
        else:
            self._by_age.rotate(-1)
        start = self._by_age[-1] * self._wanted
        horizon = _FIRST_HORIZON * (_LAST_HORIZON / _FIRST_HORIZON) ** (self.rounds / rounds)
        self._self_play(self._replay[start : start + self._wanted], horizon)
        self.rounds += 1
        rate = _RATE * min(1.0, 0.03 + 2.5 * (1 - self.rounds / rounds))
        self.trainer.fit(self._samples, LAST_ROLL, _PASSES * self._wanted, rate)
        self.networks[:] = self.trainer.network()

    @property
    def _samples(self) -> Structs[Sample]:
        return self._replay[: len(self._by_age) * self._wanted]

    def fit_static(self) -> None:
        """The static network learns from the same games, without the last roll's inputs."""
        trainer = copy.deepcopy(self.trainer)
        trainer.fit(self._samples, STATIC, 2 * len(self._samples), _RATE / 2)
        self.networks[STATIC] = trainer.network()

    def _self_play(self, samples: Structs[Sample], horizon: float) -> None:
        searcher = Searcher(Budget()).prepare(self.networks, new_table(2, 1))
        game, played, filled = SelfPlay.new(), Sample.zeros(SAMPLED_ROLLS), 0
        game.turn.rng, game.horizon = int(self._rng.integers(2**62)), horizon
        while filled < len(samples):
            game.turn.board = self._starts.draw()
            found = min(play_for_samples(game, searcher.struct, played), len(samples) - filled)
            if found:
                self._starts.remember(game.steps["board"][:found])
            samples[filled : filled + found] = played[:found]
            filled += found


def train(steps: int = ROUNDS, seed: int = 1) -> Iterator[Checkpoint]:
    """Each version's two networks. A step is a round of each version."""
    networks, done = Network.zeros(len(VARIANTS), 2), count(1)
    for row, variant in enumerate(VARIANTS):
        learner = Learner(variant, seed)
        while learner.rounds < steps:
            learner.play_round(steps)
            if learner.rounds == steps:
                learner.fit_static()
            networks[row] = learner.networks
            yield Checkpoint(next(done), len(VARIANTS) * steps, weight_arrays(networks))


def weight_arrays(networks: Structs[Network]) -> dict[str, NDArray[Any]]:
    """The contents of `weights.npz`, from a row of two networks for each version."""
    return {name: networks[name].copy() for name in Network.layout.names or ()}
