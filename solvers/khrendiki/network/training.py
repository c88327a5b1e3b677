"""The schedule of training: which tables and opponents each network meets, and for how long."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.khrendiki.core.dealing import apply_setup
from podarki.solvers.khrendiki.network.episodes import ITSELF, Trainer, learn
from podarki.solvers.khrendiki.network.value import (
    LEAD_ROW,
    UNITS,
    WEIGHTS_SHAPE,
    weights_of,
)
from podarki.solvers.khrendiki.players.names import GREEDY, HOARDER, RANDOM, SHREWD
from podarki.solvers.khrendiki.rules import DECKS, Rules, Setup
from podarki.solvers.learning import Checkpoint

_FIRST_RATE, _LAST_RATE = 0.015, 0.0001
_BLOCK = 100
"""Deals with one table and one opponent, before the next are drawn."""
_CHECKPOINT_DEALS = 200 * _BLOCK
_SNAPSHOTS = 8
"""So many times in its training, a network's copy replaces the earlier one in the pool."""
_OPPONENTS = {ITSELF: 0.88, SHREWD: 0.04, GREEDY: 0.04, RANDOM: 0.02, HOARDER: 0.02}
"""Here `SHREWD` is that earlier copy."""


@dataclass(frozen=True)
class _Course:
    """The training of one network."""

    seats: Sequence[int]
    draw: str
    deals: int
    parent: str | None = None
    """The network that it starts from."""

    def table(self, rng: np.random.Generator) -> Setup:
        """Half of the deals have the default deck, and most have the default rules."""
        deck = 36 if rng.random() < 0.5 else int(rng.choice(DECKS))
        rules = Rules(
            jokers=deck % 4,
            draw=self.draw,
            ending="literal" if rng.random() < 0.15 else "play-on",
            four_sevens="on" if rng.random() < 0.1 else "off",
        )
        return Setup(int(rng.choice(self.seats)), deck, rules)


_MORE_SEATS = (3, 3, 3, 4, 4, 4, 5, 6, 7, 8)
_COURSES = {
    "two": _Course((2,), "open-field", 8_000_000),
    "more": _Course(_MORE_SEATS, "open-field", 2_500_000, "two"),
    "two-any-time": _Course((2,), "any-time", 1_500_000, "two"),
    "more-any-time": _Course(_MORE_SEATS, "any-time", 500_000, "two-any-time"),
}
DEALS = sum(course.deals for course in _COURSES.values())


def blocks_of_deals(trainer: Trainer, deals: int, first_rate: float) -> Iterator[range]:
    """The deals of each block, with the rate lowered for it."""
    for first in range(0, deals, _BLOCK):
        trainer.rate = _LAST_RATE + (first_rate - _LAST_RATE) * (1 - first / deals)
        yield range(first, min(first + _BLOCK, deals))


def train(steps: int = DEALS, seed: int = 0) -> Iterator[Checkpoint]:
    """All the networks from nothing, one after another. A step is a deal."""
    trainer, rng, done = Trainer.aligned_zeros(1)[0], np.random.default_rng(seed), 0
    network = trainer.network
    trained: dict[str, NDArray[Any]] = {}
    network.weights[:] = rng.normal(0, 0.03, WEIGHTS_SHAPE)
    network.weights[LEAD_ROW : LEAD_ROW + 2] = rng.normal(0, 0.3, (2, UNITS))
    for name, course in _COURSES.items():
        if course.parent:
            network.weights[:] = trained[course.parent]
        deals, snapshots = steps * course.deals // DEALS, 0
        for block in blocks_of_deals(trainer, deals, _FIRST_RATE):
            if block.start % _CHECKPOINT_DEALS == 0:
                yield Checkpoint(
                    done + block.start, steps, {**trained, **weights_of(network, name)}
                )
            if block.start * _SNAPSHOTS >= snapshots * deals:
                trainer.frozen.weights[:] = network.weights
                trainer.frozen.flip_weights[:] = network.flip_weights
                snapshots += 1
            apply_setup(trainer.deal, course.table(rng))
            trainer.opponent = int(rng.choice(list(_OPPONENTS), p=list(_OPPONENTS.values())))
            network.weak_opponent = trainer.opponent not in (ITSELF, SHREWD)
            learn(trainer, seed, done + block.start, len(block))
        trained.update(weights_of(network, name))
        done += deals
    yield Checkpoint(steps, steps, trained)
