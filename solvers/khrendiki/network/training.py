"""Fits the networks of `value.py` by TD(lambda), `shrewd` playing `greedy`."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels import simd
from podarki.solvers.kernels.jit import inner, jit
from podarki.solvers.kernels.rng import random_below
from podarki.solvers.kernels.structs import Float32, Struct, Structs, array
from podarki.solvers.khrendiki.actions import FLIP
from podarki.solvers.khrendiki.core import rules
from podarki.solvers.khrendiki.core.dealing import apply_setup, lay_out, shuffle
from podarki.solvers.khrendiki.core.rules import ActionList, DealState
from podarki.solvers.khrendiki.network import value
from podarki.solvers.khrendiki.network.features import FEATURE_COUNT, Features
from podarki.solvers.khrendiki.network.value import LEAD_ROW, OUTPUT_ROW, UNITS, ValueNetwork
from podarki.solvers.khrendiki.players.shrewd import shrewd_action
from podarki.solvers.khrendiki.players.simple import greedy_action
from podarki.solvers.khrendiki.rules import Setup
from podarki.solvers.learning import Checkpoint

_LAMBDA = 0.4
"""How much of a position's target comes from beyond the next estimate."""
_EXPLORE_ONE_IN = 16
"""One choice in so many is random, so that the network also meets what it would avoid."""
_FIRST_RATE, _LAST_RATE = 0.02, 0.0002
"""A first rate of 0.01 or of 0.03 ends as well."""
_BLOCK = 200
"""Deals with one setup, before the next has its turn."""
_CHECKPOINT_DEALS = 100 * _BLOCK
_LONGEST_EPISODE = 256


class _Trainer(Struct):
    network: ValueNetwork
    deal: DealState
    choices: ActionList
    episode: Structs[Features] = array(_LONGEST_EPISODE)
    explored: NDArray[np.uint8] = array(_LONGEST_EPISODE)
    length: int
    rate: Float32


# The default deck is met most often.
_DECKS = (36, 36, 36, 36, 36, 36, 24, 32, 38, 44, 52, 54)
_SCHEDULES = {
    "two": ([Setup(2, deck) for deck in _DECKS], 9_000_000),
    "more": ([Setup(n, deck) for n in (3, 3, 4, 4, 5, 6, 7, 8) for deck in _DECKS[3:]], 4_000_000),
}
_DEALS = sum(deals for _, deals in _SCHEDULES.values())


@inner
def _gradient_step(network: ValueNetwork, features: Features, target: float, rate: float) -> float:
    """Returns the estimate before the step."""
    estimate = value.sigmoid(value.network_output(network, features))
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
def _record(trainer: _Trainer, action: int, explored: bool) -> None:
    value.chance_after(trainer.network, trainer.deal, 0, action)
    if not trainer.network.certain:
        trainer.episode[trainer.length] = trainer.network.features
        trainer.explored[trainer.length] = explored
        trainer.length += 1


@inner
def _play_episode(trainer: _Trainer) -> None:
    """Play seat 0 through a deal, keeping the features of its afterstates."""
    deal, network, choices = trainer.deal, trainer.network, trainer.choices
    while not deal.over:
        if deal.seat != 0:
            action = greedy_action(deal, choices, True)
            rules.play(deal, action)
            if rules.vacated_by(action):
                _record(trainer, value.NO_ACTION, False)
            continue
        action = shrewd_action(deal, choices, network)
        if rules.verb_of(action) != FLIP:
            exploring = not rules.is_endgame(deal) and random_below(deal, _EXPLORE_ONE_IN) == 0
            _record(trainer, action, exploring)
            if exploring:
                count = rules.merge_alike(deal, choices, rules.list_actions(deal, choices))
                action = choices.actions[random_below(deal, count)]
                if rules.verb_of(action) != FLIP:
                    _record(trainer, action, False)
        rules.play(deal, action)


@jit
def _learn(trainer: _Trainer, seed: int, first: int, count: int) -> None:
    deal, network = trainer.deal, trainer.network
    for index in range(first, first + count):
        shuffle(deal, seed, index, 0)
        lay_out(deal, index % deal.seats)
        trainer.length = 0
        _play_episode(trainer)
        target = rules.share_of(deal, 0)
        for step in range(trainer.length - 1, -1, -1):
            if trainer.explored[step]:
                # What followed says nothing of the action that was not played.
                target = value.sigmoid(value.network_output(network, trainer.episode[step]))
            else:
                estimate = _gradient_step(network, trainer.episode[step], target, trainer.rate)
                target = _LAMBDA * target + (1 - _LAMBDA) * estimate


def train(steps: int = _DEALS, seed: int = 0) -> Iterator[Checkpoint]:
    """Both networks from nothing, one after the other. A step is a deal."""
    trainers, done = {name: _Trainer.new() for name in _SCHEDULES}, 0
    for trainer in trainers.values():
        rng = np.random.default_rng(seed)
        trainer.network.weights[:] = rng.normal(0, 0.03, value.WEIGHTS_SHAPE)
        trainer.network.weights[LEAD_ROW:] = rng.normal(0, 0.3, (2, UNITS))

    def checkpoint(done: int) -> Checkpoint:
        weights = {name: each.network.weights.astype(np.float16) for name, each in trainers.items()}
        return Checkpoint(done, steps, weights)

    for name, (setups, usual_deals) in _SCHEDULES.items():
        trainer, deals = trainers[name], steps * usual_deals // _DEALS
        for block, first in enumerate(range(0, deals, _BLOCK)):
            if first % _CHECKPOINT_DEALS == 0:
                yield checkpoint(done + first)
            apply_setup(trainer.deal, setups[block % len(setups)])
            trainer.rate = _LAST_RATE + (_FIRST_RATE - _LAST_RATE) * (1 - first / deals)
            _learn(trainer, seed, first, min(_BLOCK, deals - first))
        done += deals
    yield checkpoint(steps)
