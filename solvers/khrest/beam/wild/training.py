"""Trains the wild beam's score on the beam's own solutions."""

from collections.abc import Iterator

import numpy as np

from podarki.solvers.cards import deck_of
from podarki.solvers.khrest.beam.curriculum import Curriculum
from podarki.solvers.khrest.beam.layers import LONGEST, UNIT
from podarki.solvers.khrest.beam.shared_terms import SharedTerms
from podarki.solvers.khrest.beam.tables import Axis
from podarki.solvers.khrest.beam.wild.features import LANES, LEFT, NOTHING, ROWS, TABLE
from podarki.solvers.khrest.beam.wild.gradients import NEGATIVES, Sample, Trainer, learn, play
from podarki.solvers.khrest.beam.wild.search import Weights, new_beam
from podarki.solvers.khrest.board import board_of
from podarki.solvers.khrest.rules import Position, Rules
from podarki.solvers.learning import Adam
from podarki.solvers.records import Record

_WIDTH = 100
_RATE = 0.002


def _family(first: int, axes: tuple[Axis, ...], rng: np.random.Generator) -> SharedTerms:
    family = SharedTerms(first, axes, LANES)
    family.terms[:] = rng.normal(0, 0.004, family.terms.shape)
    if first == LEFT[0]:
        # Every position has one of these rows. The lanes open at different stages of a game.
        family.terms[family.shape[:-1]] += np.linspace(1, 0, LANES)
    return family


def _optimiser(family: SharedTerms) -> Adam:
    return Adam(
        family.terms,
        momentum_rate=0.3,
        second_moment_rate=0.01,
        initial_second_moment=0,
        epsilon=0.03,
    )


def train_wild(steps: int, seed: int = 1) -> Iterator[tuple[Weights, Record]]:
    """The weights and the status after each step of about a thousand moves."""
    rng, curriculum, trainer = np.random.default_rng(seed), Curriculum(), Trainer.new()
    families = [_family(first, axes, rng) for first, axes in TABLE.families]
    optimisers = list(map(_optimiser, families))
    trainer.rng = seed
    samples, plan = Sample.zeros(LONGEST, NEGATIVES + 1), np.zeros(LONGEST, np.uint8)
    weights = np.zeros((ROWS, LANES), np.float32)
    for step in range(steps):
        for family in families:
            family.write(weights)
        whole = np.rint(weights * UNIT).astype(np.int16)
        gradient, moves, top = np.zeros_like(weights), 0, curriculum.deck
        while moves < min(1500, 40 * top):
            deck = top if rng.random() < 0.5 else max(8, top - 4 * int(rng.integers(1, 5)))
            stock = rng.permutation(deck_of(deck)).tolist()
            board = board_of(Position.of(stock, rules=Rules("wild")))
            beam, again = new_beam(board, whole, _WIDTH, LONGEST), new_beam(board, whole, 200, 1)
            length = play(beam, again, board, trainer, samples, plan)
            if length:
                learn(samples[:length], trainer, weights, gradient)
            curriculum.note(deck, length)
            moves += length or deck
        gradient[NOTHING] = 0
        rate = _RATE * min(1, 1.5 - 1.5 * step / steps)
        for family, optimiser in zip(families, optimisers, strict=True):
            optimiser.step(family.gradient(gradient / np.float32(moves**0.5)), rate)
        yield whole, curriculum.end_step()
