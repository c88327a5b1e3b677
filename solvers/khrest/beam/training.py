"""Trains both beams from nothing."""

from collections.abc import Iterator
from typing import Any

from numpy.typing import NDArray

from podarki.solvers.khrest.beam.strict.training import train_strict
from podarki.solvers.khrest.beam.wild.training import train_wild
from podarki.solvers.learning import Checkpoint

_TRAININGS = {"strict": train_strict, "wild": train_wild}


def train(steps: int = 1200, seed: int = 1) -> Iterator[Checkpoint]:
    """So many steps for each ace rule. The status is `training-beam` (deck, won, length)."""
    weights: dict[str, NDArray[Any]] = {}
    for number, (aces, training) in enumerate(_TRAININGS.items()):
        for done, (latest, status) in enumerate(training(steps, seed), number * steps + 1):
            weights = {**weights, aces: latest}
            yield Checkpoint(done, len(_TRAININGS) * steps, weights, status)
