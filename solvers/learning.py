"""What every game's training shares: the optimiser, stored weights, and reports of progress."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.records import Record

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Checkpoint:
    """A training so far. The last one holds the finished weights."""

    done: int
    total: int
    weights: Mapping[str, NDArray[Any]]
    """As the file of weights holds them."""
    status: Record | None = None


@cache
def load_weights(file: Path, name: str) -> NDArray[Any]:
    """One array of a file that a `train` wrote. Every caller gets the same one: never change it."""
    with np.load(file) as archive:
        weights: NDArray[Any] = archive[name]
    return weights


class Adam:
    """Changes `parameters` in place. The two rates are 1 less the textbook's betas.

    There is no correction of bias: `initial_second_moment` or `epsilon` damps the first steps.
    """

    def __init__(
        self,
        parameters: Floats,
        *,
        momentum_rate: float = 0.1,
        second_moment_rate: float = 0.002,
        initial_second_moment: float = 1e-4,
        epsilon: float = 1e-7,
    ) -> None:
        self.parameters = parameters
        self._momentum_rate, self._second_moment_rate = momentum_rate, second_moment_rate
        self._epsilon = epsilon
        self._momentum = np.zeros_like(parameters)
        self._second_moment = np.full_like(parameters, initial_second_moment)

    def step(self, gradient: Floats, rate: float) -> None:
        self._momentum += self._momentum_rate * (gradient - self._momentum)
        self._second_moment += self._second_moment_rate * (gradient**2 - self._second_moment)
        self.parameters -= rate * self._momentum / (np.sqrt(self._second_moment) + self._epsilon)
