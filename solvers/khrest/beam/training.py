"""Trains the beam's score on the beam's own solutions, of decks that grow as it learns."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import reduce
from statistics import median
from typing import NamedTuple

import numpy as np

from podarki.solvers.cards import deck_of
from podarki.solvers.khrest.beam.features import FAMILIES, LANES, LEFT, NOTHING, ROWS, Axis
from podarki.solvers.khrest.beam.gradients import NEGATIVES, Sample, Trainer, learn, play
from podarki.solvers.khrest.beam.network import UNIT
from podarki.solvers.khrest.beam.search import Weights, new_beam
from podarki.solvers.khrest.board import board_of
from podarki.solvers.khrest.rules import Position, Rules
from podarki.solvers.learning import Adam, Checkpoint, Floats
from podarki.solvers.records import record

_WIDTH = 100
_LONGEST = 2000
_RATE = 0.002
_LARGEST_DECKS = {"strict": 40, "wild": 52}  # with strict aces, no beam wins a larger one often
_RECENT = 24  # games of the largest deck, of which three in four must be won before it grows


class Step(NamedTuple):
    """The state of the training after one step."""

    weights: Weights
    deck: int
    won: float
    """The share of the latest games of that deck."""
    length: float
    """Their median, where won."""


def _basis(axis: Axis) -> Floats:
    """Each value's own term, one that all values share, and for amounts a linear one."""
    terms = [0.7 * np.eye(axis.size), np.ones((axis.size, 1))]
    if axis.ordered:
        terms.append(np.arange(axis.size)[:, None] / 6)
    return np.hstack(terms).astype(np.float32)


def _along_axes(values: Floats, matrices: list[Floats]) -> Floats:
    """Multiply each axis but the last, the lanes, by its matrix."""
    turned = reduce(lambda so_far, matrix: np.tensordot(so_far, matrix, (0, 1)), matrices, values)
    return np.moveaxis(turned, 0, -1)


class _Family:
    """One family's rows. They share terms, so that rare facts learn from common ones."""

    def __init__(self, first: int, axes: tuple[Axis, ...], rng: np.random.Generator) -> None:
        self.shape = (*(axis.size for axis in axes), LANES)
        self.rows = slice(first, first + int(np.prod(self.shape[:-1])))
        self.bases = [_basis(axis) for axis in axes]
        size = (*(basis.shape[1] for basis in self.bases), LANES)
        self.terms = rng.normal(0, 0.004, size).astype(np.float32)
        if first == LEFT[0]:
            # Every position has one of these rows. The lanes open at different stages of a game.
            self.terms[self.shape[:-1]] += np.linspace(1, 0, LANES)
        self._optimiser = Adam(
            self.terms,
            momentum_rate=0.3,
            second_moment_rate=0.01,
            initial_second_moment=0,
            epsilon=0.03,
        )

    def weights(self) -> Floats:
        return _along_axes(self.terms, self.bases).reshape(-1, LANES)

    def descend(self, gradient: Floats, rate: float) -> None:
        own = _along_axes(
            gradient[self.rows].reshape(self.shape), [basis.T for basis in self.bases]
        )
        self._optimiser.step(own, rate)


def _whole_deal(deck: int, rules: Rules, rng: np.random.Generator) -> Position:
    return Position.of(rng.permutation(deck_of(deck)).tolist(), rules=rules)


def train_rule(
    rules: Rules,
    steps: int,
    seed: int = 1,
    exercise: Callable[[int, Rules, np.random.Generator], Position] = _whole_deal,
) -> Iterator[Step]:
    """Learn from nothing, giving the weights after each step of about a thousand moves."""
    rng = np.random.default_rng(seed)
    families = [_Family(first, axes, rng) for first, axes in FAMILIES]
    trainer = Trainer.new()
    trainer.rng = seed
    samples, plan = Sample.zeros(_LONGEST, NEGATIVES + 1), np.zeros(_LONGEST, np.uint8)
    weights = np.zeros((ROWS, LANES), np.float32)
    top, recent = 8, deque[int](maxlen=_RECENT)
    for step in range(steps):
        for family in families:
            weights[family.rows] = family.weights()
        whole = np.rint(weights * UNIT).astype(np.int16)
        gradient, moves = np.zeros_like(weights), 0
        while moves < min(1500, 40 * top):
            deck = top if rng.random() < 0.5 else max(8, top - 4 * int(rng.integers(1, 5)))
            board = board_of(exercise(deck, rules, rng))
            beam, again = new_beam(board, whole, _WIDTH, _LONGEST), new_beam(board, whole, 200, 1)
            length = play(beam, again, board, trainer, samples, plan)
            if length:
                learn(samples[:length], trainer, weights, gradient)
            if deck == top:
                recent.append(length)
            moves += length or deck
        gradient[NOTHING] = 0
        rate = _RATE * min(1, 1.5 - 1.5 * step / steps)
        for family in families:
            family.descend(gradient / np.float32(moves**0.5), rate)
        won = [length for length in recent if length]
        yield Step(whole, top, len(won) / max(1, len(recent)), median(won or [0]))
        if top < _LARGEST_DECKS[rules.aces] and 4 * len(won) > 3 * _RECENT:
            top += 4
            recent.clear()


def train(steps: int = 1200, seed: int = 1) -> Iterator[Checkpoint]:
    """So many steps for each ace rule. The status is `training-beam` (deck, won, length)."""
    weights: dict[str, Weights] = {}
    for number, aces in enumerate(_LARGEST_DECKS):
        for done, step in enumerate(train_rule(Rules(aces), steps, seed), number * steps + 1):
            weights = {**weights, aces: step.weights}
            status = record("training-beam", deck=step.deck, won=step.won, length=step.length)
            yield Checkpoint(done, len(_LARGEST_DECKS) * steps, weights, status)
