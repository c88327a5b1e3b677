"""Rounds of self-play and fitting, from random weights."""

import copy
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.budget import Budget
from podarki.solvers.chess.network.forward import LAST_ROLL, MIDDLEGAME, PHASES, STATIC, Network
from podarki.solvers.chess.rules import VARIANTS
from podarki.solvers.chess.search.searcher import Searcher, new_table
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

ROUNDS = 300
ROUND_SAMPLES = {"v1": 90_000, "v2": 65_000}
"""For each phase."""

_RATE = 0.002
_PASSES = 3
_ROUNDS_KEPT = 20
# Long targets spread the games' results quickly. Short ones are less noisy, and so come last.
_FIRST_HORIZON, _LAST_HORIZON = 0.03, 0.005


class _ReplayBuffer:
    """The samples of the latest rounds."""

    def __init__(self, round_samples: int) -> None:
        self._round_samples = round_samples
        self._all = Sample.zeros(_ROUNDS_KEPT * round_samples)
        self._by_age = deque[int]()  # its rounds, the oldest first

    @property
    def samples(self) -> Structs[Sample]:
        return self._all[: len(self._by_age) * self._round_samples]

    def room_for(self, round_number: int) -> Structs[Sample]:
        # The first rounds play too badly to be remembered for long, so the buffer grows slowly.
        if round_number % 3 == 0 and len(self._by_age) < _ROUNDS_KEPT:
            self._by_age.append(len(self._by_age))
        else:
            self._by_age.rotate(-1)
        return self._all[self._by_age[-1] * self._round_samples :][: self._round_samples]


class Learner:
    """One version's training. `networks` is by phase and depth."""

    def __init__(self, variant: str, seed: int, round_samples: int | None = None) -> None:
        self._rng, self._phases = np.random.default_rng(seed), range(PHASES[variant])
        self._starts = Starts(variant, self._rng)
        self._trainers = [Trainer(self._rng) for _ in self._phases]
        wanted = round_samples or ROUND_SAMPLES[variant]
        self._buffers = [_ReplayBuffer(wanted) for _ in self._phases]
        self.networks, self.rounds = Network.zeros(len(self._phases), 2), 0
        for phase in self._phases:
            self.networks[phase] = self._trainers[phase].network()

    def play_round(self, rounds: int) -> None:
        """The next of so many rounds. The rate falls over their last two fifths."""
        horizon = _FIRST_HORIZON * (_LAST_HORIZON / _FIRST_HORIZON) ** (self.rounds / rounds)
        rate = _RATE * min(1.0, 0.03 + 2.5 * (1 - (self.rounds + 1) / rounds))
        for phase in self._phases:
            trainer, buffer = self._trainers[phase], self._buffers[phase]
            fresh = buffer.room_for(self.rounds)
            self._self_play(fresh, phase, horizon)
            trainer.fit(buffer.samples, LAST_ROLL, _PASSES * len(fresh), rate)
            self.networks[phase] = trainer.network()
        self.rounds += 1

    def fit_static(self) -> None:
        """The static networks learn from the same games, without the last roll's inputs."""
        for phase in self._phases:
            trainer, samples = copy.deepcopy(self._trainers[phase]), self._buffers[phase].samples
            trainer.fit(samples, STATIC, 2 * len(samples), _RATE / 2)
            self.networks[phase, STATIC] = trainer.network()

    def _self_play(self, samples: Structs[Sample], phase: int, horizon: float) -> None:
        searcher = Searcher(Budget()).prepare(self.networks, new_table(2, 1))
        game, played, filled = SelfPlay.new(), Sample.zeros(SAMPLED_ROLLS), 0
        game.turn.rng, game.horizon = int(self._rng.integers(2**62)), horizon
        game.phase = phase
        while filled < len(samples):
            game.turn.board = self._starts.draw(phase)
            found = min(play_for_samples(game, searcher.struct, played), len(samples) - filled)
            if found and phase == MIDDLEGAME:
                self._starts.remember(game.steps["board"][:found])
            samples[filled : filled + found] = played[:found]
            filled += found


def train(steps: int = ROUNDS, seed: int = 1) -> Iterator[Checkpoint]:
    """Each version's networks. A step is a round of each version."""
    networks = {variant: Network.zeros(PHASES[variant], 2) for variant in VARIANTS}
    done = count(1)
    for variant in VARIANTS:
        learner = Learner(variant, seed)
        networks[variant] = learner.networks
        while learner.rounds < steps:
            learner.play_round(steps)
            if learner.rounds == steps:
                learner.fit_static()
            yield Checkpoint(next(done), len(VARIANTS) * steps, weight_arrays(networks.values()))


def weight_arrays(versions: Iterable[Structs[Network]]) -> dict[str, NDArray[Any]]:
    """The contents of `weights.npz`, from each version's networks."""
    networks = np.concatenate(list(versions))
    return {name: networks[name].copy() for name in Network.layout.names or ()}
