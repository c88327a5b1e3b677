"""Fits one of the evaluation's networks to samples, by Adam on the cross-entropy."""

from typing import NamedTuple, cast

import numpy as np

from podarki.solvers.chess.core.dice import CHANCES, ROLLS
from podarki.solvers.chess.network.forward import (
    FLOORS,
    HIDDEN,
    MONEY_UNITS,
    QUANTUM,
    SECOND_HIDDEN,
    Network,
)
from podarki.solvers.chess.network.inputs import HOUSE_RULES, MONEY_INPUTS, ROW_COUNT, Money
from podarki.solvers.chess.training.self_play import Sample
from podarki.solvers.kernels import simd
from podarki.solvers.kernels.jit import jit
from podarki.solvers.kernels.structs import Structs
from podarki.solvers.learning import Adam, Floats

_BATCH = 2048
_ROLLS_WEIGHT = 0.5
"""Of each roll's own value, beside the position's. It also teaches which die does what."""
_WEIGHT_DECAY = 0.04
_WARM_UP_STEPS = 200  # Full steps at the start would leave most units dead.
_CHANCES = CHANCES.astype(np.float32)
_ROLL_BITS = 1 << np.arange(len(ROLLS), dtype=np.int32)


class _Weights(NamedTuple):
    """As in `Network`."""

    first: Floats
    money: Floats
    second: Floats
    second_bias: Floats
    output: Floats
    rolls: Floats
    their_reserve: Floats


def _signs() -> _Weights:
    """1 for a weight that may not be negative, -1 for one that may not be positive, else 0.

    The auction's bisection relies on money never being a burden. So of the units that it reaches,
    the even ones count for the roller and the odd ones against him.
    """
    units = np.resize(np.array([1, -1], np.float32), HIDDEN)
    names = Money.layout.names or ()
    inputs = np.array([-1 if name.startswith(("their", "escape")) else 1 for name in names])
    second = np.outer(units, units[:SECOND_HIDDEN])
    second[MONEY_UNITS:] = 0
    free, money = np.zeros(1, np.float32), np.outer(inputs, units[:MONEY_UNITS]).astype(np.float32)
    return _Weights(free, money, second, free, units[:SECOND_HIDDEN], free, free - 1)


@jit
def _sum_rows(batch: Structs[Sample], network: int, first: Floats, sums: Floats) -> None:
    for index in range(len(batch)):
        sample = batch[index]
        total = simd.load(first[sample.rows[0]], HIDDEN)
        for place in range(1, sample.counts[network]):
            total = simd.add(total, simd.load(first[sample.rows[place]], HIDDEN))
        simd.store(sums[index], total)


@jit
def _spread_over_rows(batch: Structs[Sample], network: int, back: Floats, gradient: Floats) -> None:
    for index in range(len(batch)):
        sample, change = batch[index], simd.load(back[index], HIDDEN)
        for place in range(sample.counts[network]):
            row = gradient[sample.rows[place]]
            simd.store(row, simd.add(simd.load(row, HIDDEN), change))


def _sigmoid(log_odds: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * log_odds), np.float32)


class Trainer:
    def __init__(self, rng: np.random.Generator) -> None:
        self._rng, self._signs = rng, _signs()
        first = rng.normal(0, 0.04, (ROW_COUNT, HIDDEN))
        first[: HOUSE_RULES.min()] = 0  # A square that is seldom seen should add no noise.
        second = rng.normal(0, 0.1, (HIDDEN, SECOND_HIDDEN))
        second[:MONEY_UNITS] = 0.5 * abs(second * self._signs.second)[:MONEY_UNITS]
        second[:MONEY_UNITS] *= self._signs.second[:MONEY_UNITS]
        start = (
            first,
            self._signs.money * rng.exponential(0.02, (MONEY_INPUTS, MONEY_UNITS)),
            second,
            np.full(SECOND_HIDDEN, 0.1),
            0.15 * self._signs.output,
            np.zeros((len(ROLLS), SECOND_HIDDEN)),
            np.zeros(1),
        )
        self._weights = _Weights(*(np.array(weights, np.float32) for weights in start))
        self._optimisers = [
            Adam(weights, initial_second_moment=1e-8, epsilon=5e-6) for weights in self._weights
        ]
        self._steps, self.squared_error = 0, 0.0
        """Of the win chance, over the last fit."""

    def network(self) -> Network:
        network = Network.new()
        for name, weights in self._weights._asdict().items():
            setattr(
                network, name, np.rint(weights / QUANTUM) if name == "first" else weights.squeeze()
            )
        return network

    def fit(self, samples: Structs[Sample], network: int, count: int, rate: float) -> None:
        """Learn from so many draws, as `STATIC` or `LAST_ROLL` sees them.

        The rate falls as it goes, so that the last batches leave little noise in the weights.
        """
        steps, self.squared_error = max(1, count // _BATCH), 0.0
        # As plain bytes, samples are gathered whole, not field by field.
        plain, first = samples.view(f"V{samples.itemsize}"), self._weights.first
        for step in range(steps):
            batch = plain[self._rng.integers(len(samples), size=_BATCH)].view(Sample.layout)
            gradients = self._gradients(cast(Structs[Sample], batch), network)
            self._steps += 1
            share = min(1, 2 - 2 * step / steps) * min(1, self._steps / _WARM_UP_STEPS)
            for optimiser, gradient in zip(self._optimisers, gradients, strict=True):
                optimiser.step(gradient, rate * share)
            for weights, signs in zip(self._weights[1:], self._signs[1:], strict=True):
                weights *= weights * signs >= 0
        first *= 1 - _WEIGHT_DECAY * rate * steps
        self.squared_error /= steps

    def _gradients(self, batch: Structs[Sample], network: int) -> _Weights:
        weights, reserve = self._weights, batch["their_reserve"]
        money = np.ascontiguousarray(batch["money"]).view(np.float32).reshape(len(batch), -1)
        sums = np.empty((len(batch), HIDDEN), np.float32)
        _sum_rows(batch, network, weights.first, sums)
        sums[:, :MONEY_UNITS] += money @ weights.money
        hidden = np.maximum(sums, FLOORS)
        last = np.maximum(hidden @ weights.second + weights.second_bias, FLOORS[:SECOND_HIDDEN])
        log_odds = last @ weights.output + weights.their_reserve * reserve

        undecided = (batch["winning"][:, None] & _ROLL_BITS == 0) * _CHANCES
        goes_on = undecided.sum(axis=1)
        # Less its luck, a target can pass what is possible, and would draw the weights on for ever.
        errors = 1 - goes_on * (1 - _sigmoid(log_odds)) - np.clip(batch["win"], 1 - goes_on, 1)
        self.squared_error += float(errors @ errors) / len(batch)
        errors /= len(batch)
        by_roll = _sigmoid(log_odds[:, None] + last @ weights.rolls.T) - batch["rolls"]
        by_roll *= undecided * (_ROLLS_WEIGHT / len(batch))

        errors += by_roll.sum(axis=1)
        last_back = errors[:, None] * weights.output + by_roll @ weights.rolls
        last_back *= last > FLOORS[:SECOND_HIDDEN]
        back = last_back @ weights.second.T
        back *= hidden > FLOORS
        first = np.zeros_like(weights.first)
        _spread_over_rows(batch, network, back, first)
        return _Weights(
            first,
            money.T @ back[:, :MONEY_UNITS],
            hidden.T @ last_back,
            last_back.sum(axis=0),
            errors @ last,
            by_roll.T @ last,
            errors @ reserve[:, None],
        )
