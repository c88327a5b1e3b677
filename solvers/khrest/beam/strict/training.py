"""Trains the strict beam's score on a replay buffer of the beam's own wins."""

from collections import deque
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.budget import Budget
from podarki.solvers.khrest.beam.curriculum import Curriculum
from podarki.solvers.khrest.beam.layers import LONGEST
from podarki.solvers.khrest.beam.shared_terms import SharedTerms
from podarki.solvers.khrest.beam.strict.backtracking import attempts, has_free_homes
from podarki.solvers.khrest.beam.strict.features import CENTRE_TABLE, SIDE_TABLE, STOCK_TABLE
from podarki.solvers.khrest.beam.strict.gradients import (
    NEGATIVES,
    Delta,
    Samples,
    Trainer,
    follow_path,
    learn,
)
from podarki.solvers.khrest.beam.strict.network import (
    Network,
    Weights,
    new_evaluator,
    prepare,
    quantise,
)
from podarki.solvers.khrest.beam.strict.nodes import RANKS, Node
from podarki.solvers.khrest.beam.strict.starts import draw_start
from podarki.solvers.khrest.board import Board, board_of
from podarki.solvers.learning import Adam, Floats
from podarki.solvers.records import Record

_DECKS = (20, 28, 32, *[36] * 9, 40, 44, 48, 52)
_GAMES_A_STEP, _GAMES_KEPT = 16, 1500
_BATCHES_A_STEP, _GAMES_A_BATCH, _LAYERS_A_GAME = 30, 16, 32
_NARROWEST, _WIDEST_RETRY = 20, 320
_FIRST_SPREAD, _LAST_SPREAD = 2, 14  # the widest game over the narrowest: wide ones teach strategy
_STALLED_NEGATIVES = 2
_RATE, _MATRIX_RATE, _WEIGHT_DECAY = 0.004, 0.4, 0.01
_WARM_UP_STEPS = 4

# With the spread of their first weights.
_TABLES = (
    ("side_rows", SIDE_TABLE, 0.12),
    ("centre_rows", CENTRE_TABLE, 0.04),
    ("stock_rows", STOCK_TABLE, 0.04),
)
_MATRICES = {"side_to_side": 0.12, "table_to_side": 0.05, "to_table": 0.06}

_optimiser = partial(Adam, second_moment_rate=0.005, epsilon=1e-4)


class _Game(NamedTuple):
    board: Board
    samples: Samples


def _descend(optimiser: Adam, gradient: Floats, rate: float) -> None:
    optimiser.step(gradient / np.float32(_GAMES_A_BATCH * _LAYERS_A_GAME), rate)
    optimiser.parameters *= np.float32(1 - rate * _WEIGHT_DECAY)


class _Learner:
    def __init__(self, rng: np.random.Generator) -> None:
        self._rng, self._weights, self._trainer = rng, Weights.new(), Trainer.new()
        self.network = Network.aligned_zeros(1)[0]
        self._families: list[tuple[str, SharedTerms, Adam]] = []
        for name, table, spread in _TABLES:
            for first, axes in table.families:
                units = getattr(self._weights, name).shape[1]
                family = SharedTerms(first, axes, units, normalised=True)
                family.terms[:] = rng.normal(0, spread, family.terms.shape)
                self._families.append((name, family, _optimiser(family.terms)))
        self._matrices: dict[str, Adam] = {}
        for name, spread in _MATRICES.items():
            matrix = getattr(self._weights, name)
            matrix[:] = rng.normal(0, spread, matrix.shape)
            self._matrices[name] = _optimiser(matrix, initial_second_moment=0.01)
        # No state of a game's batch may be overwritten before its gradient is taken.
        states = (_LAYERS_A_GAME + 2) * (NEGATIVES + 1) * RANKS
        self._evaluator = new_evaluator(self.network, states)
        self._evaluator.reading.training = True
        self._deltas = Delta.aligned_zeros(len(self._evaluator.states))
        self._publish()

    def _publish(self) -> None:
        weights, trainer = self._weights, self._trainer
        for name, family, _ in self._families:
            family.write(getattr(weights, name))
        quantise(weights, self.network)
        trainer.side_from_side = weights.side_to_side.T
        trainer.side_from_table = weights.table_to_side.T
        trainer.table_from = weights.to_table.T

    def fit(self, games: list[_Game], rate: float) -> None:
        self._trainer.gradient = Weights.new()
        for board, samples in games:
            last = len(samples) - 1
            count = min(_LAYERS_A_GAME, last)
            spaced = (np.arange(count) + self._rng.random()) * last / count
            prepare(self._evaluator, board, has_free_homes(board))
            layers = np.append(spaced.astype(np.int64), last)
            learn(self._evaluator, self._trainer, self._deltas, board, samples, layers)
        gradient = self._trainer.gradient
        for name, family, optimiser in self._families:
            _descend(optimiser, family.gradient(getattr(gradient, name)), rate)
        for name, optimiser in self._matrices.items():
            _descend(optimiser, getattr(gradient, name), _MATRIX_RATE * rate)
        self._publish()


def _play(board: Board, network: Network, width: int) -> Samples | None:
    """A beam that stalled leaves some of its negatives, since they lured it into a dead end."""
    longest = min(LONGEST, 60 + board.cards**2)
    samples, drawn = Node.zeros(longest, NEGATIVES + 1), 0
    widths = [width << retry for retry in range(2 + (4 * width <= _WIDEST_RETRY))]
    flag = Budget().flag
    for opening, beam, plan in attempts(board, network, widths, longest, flag, 1, NEGATIVES):
        first, last = len(opening), len(opening) + beam.search.layers
        stalled = samples[first:drawn, -_STALLED_NEGATIVES:].copy()
        samples[first:last, 1:] = beam.negatives[: last - first]
        samples[first:drawn, -_STALLED_NEGATIVES:], drawn = stalled, len(plan)
        if beam.search.won and len(plan) > 1:
            follow_path(board, np.frombuffer(bytearray(plan), np.uint8), samples)
            return samples[: len(plan)].copy()
    return None


def train_strict(steps: int, seed: int = 1) -> Iterator[tuple[NDArray[np.int16], Record]]:
    """The weights and the status after each step."""
    rng, curriculum = np.random.default_rng(seed), Curriculum()
    learner, games = _Learner(rng), deque[_Game](maxlen=_GAMES_KEPT)
    for step in range(steps):
        spread = _FIRST_SPREAD + (_LAST_SPREAD - _FIRST_SPREAD) * step / steps
        for deck in np.minimum(rng.choice(_DECKS, _GAMES_A_STEP), curriculum.deck).tolist():
            if curriculum.deck < _DECKS[-1] and rng.random() < 0.5:
                deck = curriculum.deck
            board = board_of(draw_start(deck, rng))
            samples = _play(board, learner.network, int(_NARROWEST * spread ** rng.random()))
            curriculum.note(board.cards, 0 if samples is None else len(samples))
            if samples is not None:
                games.append(_Game(board, samples))
        rate = _RATE * min(1, (step + 1) / _WARM_UP_STEPS, 1.63 - 1.6 * step / steps)
        for _ in range(_BATCHES_A_STEP if games else 0):
            batch = rng.integers(len(games), size=_GAMES_A_BATCH)
            learner.fit([games[each] for each in batch], rate)
        yield np.frombuffer(learner.network.tobytes(), np.int16), curriculum.end_step()
