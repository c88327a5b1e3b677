"""The kernels of training: a deal is played, and the network learns from it by TD(lambda)."""

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels import simd
from podarki.solvers.kernels.bits import popcount, random_below
from podarki.solvers.kernels.jit import inline, inner, jit
from podarki.solvers.kernels.structs import Float32, Struct, Structs, array
from podarki.solvers.khrendiki.actions import FLIP
from podarki.solvers.khrendiki.core import rules
from podarki.solvers.khrendiki.core.dealing import lay_out, shuffle
from podarki.solvers.khrendiki.core.rules import ActionList, DealState
from podarki.solvers.khrendiki.network import value
from podarki.solvers.khrendiki.network.features import Features
from podarki.solvers.khrendiki.network.flips import FLIP_FEATURES
from podarki.solvers.khrendiki.network.value import (
    LEAD_ROW,
    NO_ACTION,
    OUTPUT_ROW,
    PHASE_ROWS,
    UNITS,
    ValueNetwork,
)
from podarki.solvers.khrendiki.players.names import SHREWD
from podarki.solvers.khrendiki.players.shrewd import list_options, rate_options, shrewd_action
from podarki.solvers.khrendiki.players.simple import any_flip, simple_action
from podarki.solvers.khrendiki.rules import CELLS, MOST_SEATS
from podarki.solvers.learning import Floats

ITSELF = 1
"""As `Trainer.opponent`: the network that learns has every seat."""

_LAMBDA = 0.4
"""How much of a position's target comes from beyond the next estimate."""
_EXPLORE_ONE_IN = 8
_EXPLORING_NOISE = 0.4
"""Added at random to each chance, so that the network also meets what it would nearly choose."""
_RANDOM_FLIP_ONE_IN = 16
_FLIP_RATE_FACTOR = 0.5
_LONGEST_EPISODE = 640
"""A deal has fewer than 200 actions, and each gives three steps at most."""
_NO_FLIP = -1


class _Step(Struct):
    features: Features
    seat: int
    unplayed: bool  # the best option, where another was explored
    flip_situation: int  # if a random flip followed
    flip: Floats = array(FLIP_FEATURES)  # its features, less the mean of all the flips


class Trainer(Struct):
    network: ValueNetwork
    frozen: ValueNetwork  # plays when the opponent is `SHREWD`
    deal: DealState
    options: ActionList
    episode: Structs[_Step] = array(_LONGEST_EPISODE)
    targets: NDArray[np.float64] = array(MOST_SEATS)
    length: int
    opponent: int  # `ITSELF`, or the code of the player in every seat but 0
    rate: Float32


@inner
def _gradient_step(network: ValueNetwork, features: Features, step: float) -> None:
    """Follows `network_output` of the same features."""
    weights, phase = network.weights, PHASE_ROWS + features.phase
    active = simd.load(network.units, UNITS)
    steps = simd.broadcast(step, active)
    shared, by_phase = simd.load(weights[OUTPUT_ROW], UNITS), simd.load(weights[phase], UNITS)
    simd.store(weights[OUTPUT_ROW], simd.add(shared, simd.multiply(steps, active)))
    simd.store(weights[phase], simd.add(by_phase, simd.multiply(steps, active)))
    for unit in range(UNITS):
        network.units[unit] = np.float32(network.units[unit] > 0)
    steps = simd.multiply(steps, simd.add(shared, by_phase))
    steps = simd.multiply(steps, simd.load(network.units, UNITS))
    by_lead = simd.multiply(steps, simd.broadcast(features.lead, steps))
    simd.store(weights[LEAD_ROW], simd.add(simd.load(weights[LEAD_ROW], UNITS), by_lead))
    for feature in range(features.count):
        row = weights[features.rows[feature]]
        simd.store(row, simd.add(simd.load(row, UNITS), steps))


@inline
def _fit_flip(trainer: Trainer, step: _Step, estimate: float, target: float) -> None:
    """A regression of what a random flip brought on its features. Close deals show the most."""
    weights, closeness = trainer.network.flip_weights, 4 * estimate * (1 - estimate)
    error = target - estimate
    for feature in range(FLIP_FEATURES):
        error -= closeness * weights[step.flip_situation, feature] * step.flip[feature]
    change = _FLIP_RATE_FACTOR * trainer.rate * closeness * error
    for feature in range(FLIP_FEATURES):
        weights[step.flip_situation, feature] += change * step.flip[feature]


@inner
def _record(trainer: Trainer, seat: int, action: int, unplayed: bool) -> None:
    value.chance_after(trainer.network, trainer.deal, seat, action)
    if not trainer.network.certain:
        step = trainer.episode[trainer.length]
        step.features, step.seat, step.unplayed = trainer.network.features, seat, unplayed
        step.flip_situation = _NO_FLIP
        trainer.length += 1


@inner
def _explore_flip(trainer: Trainer) -> int:
    deal, flips = trainer.deal, trainer.network.flips
    action = any_flip(deal)
    _record(trainer, deal.seat, action if rules.may_draw(deal) else NO_ACTION, False)
    step = trainer.episode[trainer.length - 1]
    step.flip_situation = flips.situation
    for feature in range(FLIP_FEATURES):
        total = 0.0
        for cell in range(CELLS):
            total += simd.float_at(flips.cells[cell], feature) if deal.down >> cell & 1 else 0
        chosen = simd.float_at(flips.cells[rules.cell_of(action)], feature)
        step.flip[feature] = chosen - total / popcount(deal.down)
    return action


@inner
def _choose_and_record(trainer: Trainer, count: int) -> int:
    deal, network, options = trainer.deal, trainer.network, trainer.options
    choice = best = rate_options(deal, options, count, network)
    if not network.certain and random_below(deal, _EXPLORE_ONE_IN) == 0:
        for index in range(count):
            network.chances[index] += _EXPLORING_NOISE * random_below(deal, 1024) / 1024
        for index in range(count):
            choice = index if network.chances[index] > network.chances[choice] else choice
    if choice != best:
        _record(trainer, deal.seat, options.actions[best], True)
    _record(trainer, deal.seat, options.actions[choice], False)
    action: int = options.actions[choice]
    return action


@inline
def _learns(trainer: Trainer, seat: int) -> bool:
    return seat == 0 or trainer.opponent == ITSELF


@inner
def _play_episode(trainer: Trainer) -> None:
    """Play a deal, keeping the afterstates of the seats that learn, as each of them sees them."""
    deal, options = trainer.deal, trainer.options
    while not deal.over:
        seat, random_flip = deal.seat, False
        if _learns(trainer, seat):
            count = list_options(deal, options, trainer.network)
            action = _choose_and_record(trainer, count) if count > 1 else options.actions[0]
            if rules.verb_of(action) == FLIP and popcount(deal.down) > 1:
                random_flip = random_below(deal, _RANDOM_FLIP_ONE_IN) == 0
                action = _explore_flip(trainer) if random_flip else action
        elif trainer.opponent == SHREWD:
            action = shrewd_action(deal, options, trainer.frozen)
        else:
            action = simple_action(trainer.opponent, deal, options)
        rules.play(deal, action)
        onlooker = (seat + 1 + random_below(deal, deal.seats - 1)) % deal.seats
        if random_flip:
            _record(trainer, seat, NO_ACTION, False)
        elif rules.vacated_by(action) and _learns(trainer, onlooker):
            _record(trainer, onlooker, NO_ACTION, False)


@jit
def learn(trainer: Trainer, seed: int, first: int, count: int) -> None:
    deal, network, targets = trainer.deal, trainer.network, trainer.targets
    for index in range(first, first + count):
        shuffle(deal, seed, index, 0)
        lay_out(deal, index % deal.seats)
        trainer.length = 0
        _play_episode(trainer)
        for seat in range(deal.seats):
            targets[seat] = rules.share_of(deal, seat)
        for place in range(trainer.length - 1, -1, -1):
            step = trainer.episode[place]
            estimate = value.sigmoid(value.network_output(network, step.features))
            target = targets[step.seat]
            if step.unplayed:
                # What followed says nothing of this action.
                targets[step.seat] = estimate
                continue
            _gradient_step(network, step.features, trainer.rate * (target - estimate))
            if step.flip_situation != _NO_FLIP:
                _fit_flip(trainer, step, estimate, target)
            targets[step.seat] = _LAMBDA * target + (1 - _LAMBDA) * estimate
