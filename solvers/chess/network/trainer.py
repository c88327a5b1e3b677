"""Fits one of the evaluation's networks to samples, by Adam on the cross-entropy."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.chess.network.forward import HIDDEN, Network
from podarki.solvers.chess.network.inputs import INPUT_COUNT, STATIC_INPUT_COUNT, Inputs
from podarki.solvers.learning import Adam, Floats

_BATCH = 512
# Even units count for the roller and odd ones against him, so a weight's sign has a fixed meaning.
_UNIT_SIGNS = np.resize(np.array([1, -1], np.float32), HIDDEN)


def _input_signs() -> Floats:
    """1 for an input that can only help the roller, -1 for one that can only harm him.

    The auction's bisection relies on money never being a burden; and a search would soon find
    any position where the network gained by losing a man.
    """
    inputs = Inputs.zeros(1)
    inputs["armies"]["men"][0] = [[1], [-1]]
    for name in ("reserve", "wealth", "share", "lead", "richer", "can_bid_for_king"):
        inputs["banks"][name] = 1
    for name in ("their_reserve", "their_wealth", "escape_unaffordable", "escape_outbid"):
        inputs["banks"][name] = -1
    return np.asarray(inputs).view(np.float32)


class Trainer:
    def __init__(self, last_roll: bool, rng: np.random.Generator) -> None:
        self._rng = rng
        self._width = INPUT_COUNT if last_roll else STATIC_INPUT_COUNT
        self._signs = _input_signs()[: self._width, None] * _UNIT_SIGNS
        first = rng.normal(0, 0.1, (self._width, HIDDEN))
        start = first, np.full(HIDDEN, 0.1), 0.2 * _UNIT_SIGNS, np.zeros(1)
        self._weights = [np.array(weights, np.float32) for weights in start]
        self._optimisers = [Adam(weights) for weights in self._weights]
        self._keep_signs()

    def network(self) -> Network:
        network = Network.new()
        first, network.bias, network.second, reserve = self._weights
        network.first[: self._width], network.their_reserve = first, float(reserve[0])
        return network

    def fit(self, samples: NDArray[Any], passes: int, rate: float) -> None:
        """The rate falls to nothing, so that the last batches leave no noise in the weights."""
        rows = np.asarray(samples).view(np.float32).reshape(len(samples), -1)
        steps = max(1, passes * len(rows) // _BATCH)
        for step in range(steps):
            batch = rows[self._rng.integers(len(rows), size=_BATCH)]
            for optimiser, gradient in zip(self._optimisers, self._gradients(batch), strict=True):
                optimiser.step(gradient, rate * (1 - step / steps))
            self._keep_signs()

    def _gradients(self, batch: Floats) -> list[Floats]:
        first, bias, second, reserve = self._weights
        inputs, (their_reserve, takes_king, win) = batch[:, : self._width], batch[:, INPUT_COUNT:].T
        sums = inputs @ first + bias
        active = sums > 0
        active[:, 0] = True
        hidden = sums * active
        guess = 0.5 + 0.5 * np.tanh(0.5 * (hidden @ second + reserve * their_reserve))
        errors = (takes_king + (1 - takes_king) * guess - win) * (takes_king < 1) / _BATCH
        back = errors[:, None] * second * active
        return [inputs.T @ back, back.sum(axis=0), errors @ hidden, errors @ their_reserve[:, None]]

    def _keep_signs(self) -> None:
        first, _bias, second, reserve = self._weights
        first *= first * self._signs >= 0
        second *= second * _UNIT_SIGNS >= 0
        reserve *= reserve <= 0
