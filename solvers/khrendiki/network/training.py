"""Fits the networks of `value.py` by TD(lambda), `shrewd` playing `greedy`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels import simd
from podarki.solvers.kernels.jit import Struct, inner, jit, new_struct
from podarki.solvers.kernels.rng import random_below
from podarki.solvers.khrendiki.actions import FLIP
from podarki.solvers.khrendiki.core.dealing import apply_setup, lay_out, shuffle
from podarki.solvers.khrendiki.core.rules import (
    CHOICES,
    DEAL,
    is_endgame,
    list_actions,
    merge_alike,
    play,
    share_of,
    vacated_by,
    verb_of,
)
from podarki.solvers.khrendiki.network.features import FEATURE_COUNT, FEATURES
from podarki.solvers.khrendiki.network.value import (
    LEAD_ROW,
    NO_ACTION,
    OUTPUT_ROW,
    UNITS,
    VALUE_NETWORK,
    WEIGHTS_SHAPE,
    chance_after,
    network_output,
    sigmoid,
)
from podarki.solvers.khrendiki.players.shrewd import shrewd_action
from podarki.solvers.khrendiki.players.simple import greedy_action
from podarki.solvers.khrendiki.rules import Setup

_LAMBDA = 0.4
"""How much of a position's target comes from beyond the next estimate."""
_EXPLORE_ONE_IN = 16
"""One choice in so many is random, so that the network also meets what it would avoid."""
_FIRST_RATE, _LAST_RATE = 0.02, 0.0002
"""A first rate of 0.01 or of 0.03 ends as well."""
_BLOCK = 200
"""Deals with one setup, before the next has its turn."""
_LONGEST_EPISODE = 256

_TRAINER = np.dtype(
    [
        ("network", VALUE_NETWORK),
        ("deal", DEAL),
        ("choices", CHOICES),
        ("episode", FEATURES, _LONGEST_EPISODE),
        ("explored", "u1", _LONGEST_EPISODE),
        ("length", "i8"),
        ("rate", "f4"),
    ],
    align=True,
)

# The default deck is met most often.
_DECKS = (36, 36, 36, 36, 36, 36, 24, 32, 38, 44, 52, 54)
SCHEDULES = {
    "two": ([Setup(2, deck) for deck in _DECKS], 9_000_000),
    "more": ([Setup(n, deck) for n in (3, 3, 4, 4, 5, 6, 7, 8) for deck in _DECKS[3:]], 4_000_000),
}


@inner
def _gradient_step(network: Struct, features: Struct, target: float, rate: float) -> float:
    """One step of gradient descent. Returns the estimate before it."""
    estimate = sigmoid(network_output(network, features))
    step = np.float32(rate * (target - estimate))
    weights = network.weights
    for unit in range(UNITS):
        activity = max(network.units[unit], np.float32(0))
        network.units[unit] = step * weights[OUTPUT_ROW, unit] * np.float32(activity > 0)
        weights[OUTPUT_ROW, unit] += step * activity
    steps = simd.load(network.units, UNITS)
    by_lead = simd.multiply(steps, simd.broadcast(features.lead, steps))
    simd.store(weights[LEAD_ROW], simd.add(simd.load(weights[LEAD_ROW], UNITS), by_lead))
    for feature in range(FEATURE_COUNT):
        row = weights[features.rows[feature]]
        simd.store(row, simd.add(simd.load(row, UNITS), steps))
    return estimate


@inner
def _record(trainer: Struct, action: int, explored: bool) -> None:
    chance_after(trainer.network, trainer.deal, 0, action)
    if not trainer.network.certain:
        trainer.episode[trainer.length], trainer.explored[trainer.length] = (
            trainer.network.features,
            explored,
        )
        trainer.length += 1


@inner
def _play_episode(trainer: Struct) -> None:
    """Play seat 0 through a deal, keeping the features of its afterstates."""
    deal, network, choices = trainer.deal, trainer.network, trainer.choices
    while not deal.over:
        if deal.seat != 0:
            action = greedy_action(deal, choices, True)
            play(deal, action)
            if vacated_by(action):
                _record(trainer, NO_ACTION, False)
            continue
        action = shrewd_action(deal, choices, network)
        if verb_of(action) != FLIP:
            exploring = not is_endgame(deal) and random_below(deal, _EXPLORE_ONE_IN) == 0
            _record(trainer, action, exploring)
            if exploring:
                count = merge_alike(deal, choices, list_actions(deal, choices))
                action = choices.actions[random_below(deal, count)]
                if verb_of(action) != FLIP:
                    _record(trainer, action, False)
        play(deal, action)


@jit
def _learn(trainer: Struct, seed: int, first: int, count: int) -> None:
    deal = trainer.deal
    for index in range(first, first + count):
        shuffle(deal, seed, index, 0)
        lay_out(deal, index % deal.seats)
        trainer.length = 0
        _play_episode(trainer)
        target = share_of(deal, 0)
        for step in range(trainer.length - 1, -1, -1):
            if trainer.explored[step]:
                # What followed says nothing of the action that was not played.
                target = sigmoid(network_output(trainer.network, trainer.episode[step]))
            else:
                estimate = _gradient_step(
                    trainer.network, trainer.episode[step], target, trainer.rate
                )
                target = _LAMBDA * target + (1 - _LAMBDA) * estimate


def train(setups: Sequence[Setup], deals: int, seed: int = 0) -> NDArray[np.float32]:
    """A network fitted from nothing, on these tables in turn."""
    trainer = new_struct(_TRAINER)
    weights: NDArray[np.float32] = trainer["network"]["weights"]
    rng = np.random.default_rng(seed)
    weights[:] = rng.normal(0, 0.03, WEIGHTS_SHAPE)
    weights[LEAD_ROW:] = rng.normal(0, 0.3, (2, UNITS))
    for block, first in enumerate(range(0, deals, _BLOCK)):
        apply_setup(trainer["deal"], setups[block % len(setups)])
        trainer["rate"] = _LAST_RATE + (_FIRST_RATE - _LAST_RATE) * (1 - first / deals)
        _learn(trainer, seed, first, _BLOCK)
    return weights.copy()
