"""TD(lambda): the networks from nothing, and a best response that learns only to beat them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.budget import Budget
from podarki.solvers.estimates import Estimate, sample_mean
from podarki.solvers.kernels.bits import popcount, random_below, set_bits
from podarki.solvers.kernels.jit import inline, inner, jit
from podarki.solvers.kernels.structs import Ints, Struct, Structs, array
from podarki.solvers.khrendiki import shrewd, steps
from podarki.solvers.khrendiki.network import (
    PHASE_ROWS,
    Features,
    gradient_step,
    network_output,
    sigmoid,
)
from podarki.solvers.khrendiki.outlook import Doubles, premiums_of
from podarki.solvers.khrendiki.rules import CELLS, DECKS, FLIP, MOST_SEATS, Rules, Setup
from podarki.solvers.khrendiki.search import Context, choose, new_context
from podarki.solvers.khrendiki.shrewd import FLIP_UNIT, NO_ACTION, ValueNetwork
from podarki.solvers.khrendiki.simple_players import GREEDY, HOARDER, RANDOM, SHREWD, simple_action
from podarki.solvers.khrendiki.steps import ActionList, DealState, apply_setup
from podarki.solvers.learning import Checkpoint
from podarki.solvers.records import record

_ITSELF = 1
"""As `_Trainer.opponent`: the network that learns has every seat."""

_LAMBDA = 0.4
"""How much of a position's target comes from beyond the next estimate."""
_EXPLORE_ONE_IN = 8
_EXPLORING_NOISE = 0.4
"""Added at random to each chance, so that the network also meets what it would nearly choose."""
_STUDIED_FLIP_ONE_IN = 8
_FLIP_RATE_FACTOR = 0.2
_LONGEST_EPISODE = 640
"""A deal has fewer than 200 actions, and each gives three steps at most."""


class _Step(Struct):
    features: Features
    seat: int
    unplayed: bool  # the best option, where another was explored


class _Trainer(Struct):
    network: ValueNetwork
    deal: DealState
    options: ActionList
    episode: Structs[_Step] = array(_LONGEST_EPISODE)
    targets: Doubles = array(MOST_SEATS)
    flip_errors: Doubles = array(CELLS)
    length: int
    opponent: int  # `_ITSELF`, or the code of the player in every seat but 0
    rate: float
    flip_rate: float
    frozen: ValueNetwork  # plays when the opponent is `SHREWD`


@inner
def _fit_flips(trainer: _Trainer) -> None:
    """Try every flip on the cards as they lie, and fit the outputs to how the results differ."""
    deal, network, errors = trainer.deal, trainer.network, trainer.flip_errors
    matters = shrewd.hides_line(deal)
    for cell in set_bits(deal.down):
        flip = steps.flipping(cell)
        errors[cell] = shrewd.chance_after_line(network, deal, flip) if matters else 0.0
    shrewd.rate_flips(deal, network)
    scale, mean_error = shrewd.flip_scale(network), 0.0
    for cell in set_bits(deal.down):
        errors[cell] -= scale * network.flip_outputs[cell]
        mean_error += errors[cell] / popcount(deal.down)
    for cell in set_bits(deal.down):
        step = trainer.flip_rate * (errors[cell] - mean_error) / FLIP_UNIT
        network_output(network.flip_weights, network.flips.features[cell], network.units)
        gradient_step(network.flip_weights, network.flips.features[cell], network.units, step)


@inner
def _record(trainer: _Trainer, seat: int, action: int, unplayed: bool) -> None:
    shrewd.chance_after(trainer.network, trainer.deal, seat, action)
    if not trainer.network.certain:
        step = trainer.episode[trainer.length]
        step.features, step.seat, step.unplayed = trainer.network.features, seat, unplayed
        trainer.length += 1


@inner
def _choose_and_record(trainer: _Trainer, count: int) -> int:
    deal, network, options = trainer.deal, trainer.network, trainer.options
    choice = best = shrewd.rate_options(deal, options, count, network)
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
def _learns(trainer: _Trainer, seat: int) -> bool:
    return seat == 0 or trainer.opponent == _ITSELF


@inner
def _play_episode(trainer: _Trainer) -> None:
    """Play a deal, keeping the afterstates of the seats that learn, as each of them sees them."""
    deal, options = trainer.deal, trainer.options
    while not deal.over:
        seat = deal.seat
        if _learns(trainer, seat):
            count = shrewd.list_options(deal, options, trainer.network)
            action = _choose_and_record(trainer, count) if count > 1 else options.actions[0]
            if steps.verb_of(action) == FLIP and random_below(deal, _STUDIED_FLIP_ONE_IN) == 0:
                if count == 1:
                    _record(trainer, seat, NO_ACTION, False)
                if shrewd.has_rival_flips(deal, action) and not deal.standing:
                    _fit_flips(trainer)
        elif trainer.opponent == SHREWD:
            action = shrewd.network_action(deal, options, trainer.frozen)
        else:
            action = simple_action(trainer.opponent, deal, options)
        steps.play(deal, action)
        onlooker = (seat + 1 + random_below(deal, deal.seats - 1)) % deal.seats
        if steps.vacated_by(action) and _learns(trainer, onlooker):
            _record(trainer, onlooker, NO_ACTION, False)


@jit
def _learn(trainer: _Trainer, seed: int, first: int, count: int) -> None:
    deal, network, targets = trainer.deal, trainer.network, trainer.targets
    for index in range(first, first + count):
        steps.deal_out(deal, seed, index, 0, index % deal.seats)
        trainer.length = 0
        _play_episode(trainer)
        for seat in range(deal.seats):
            targets[seat] = steps.share_of(deal, seat)
        for place in range(trainer.length - 1, -1, -1):
            step = trainer.episode[place]
            estimate = sigmoid(network_output(network.weights, step.features, network.units))
            target = targets[step.seat]
            if step.unplayed:
                # What followed says nothing of this action.
                targets[step.seat] = estimate
                continue
            change = trainer.rate * (target - estimate)
            gradient_step(network.weights, step.features, network.units, change)
            targets[step.seat] = _LAMBDA * target + (1 - _LAMBDA) * estimate


_FIRST_RATE, _LAST_RATE = 0.01, 0.00005
_BLOCK = 100
"""Deals with one table and one opponent, before the next are drawn."""
_CHECKPOINT_DEALS = 200 * _BLOCK
_SNAPSHOTS = 8
"""So many times in its training, a network's copy replaces the earlier one in the pool."""
_OPPONENTS = {_ITSELF: 0.88, SHREWD: 0.04, GREEDY: 0.04, RANDOM: 0.02, HOARDER: 0.02}
"""Here `SHREWD` is that earlier copy."""


def _multipliers(rng: np.random.Generator) -> dict[str, Any]:
    """Each is changed at one table in eight, and the ends of its range come up oftenest."""
    changed = (name for name in ("triad", "four") if rng.random() < 1 / 8)
    return {name: int(np.clip(rng.integers(-3, 25), 1, 20)) for name in changed}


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
            **_multipliers(rng),
            jokers=deck % 4,
            draw=self.draw,
            ending="literal" if rng.random() < 0.15 else "play-on",
            four_sevens=str(rng.choice(["off", "on", "field"], p=[0.85, 0.05, 0.1])),
        )
        return Setup(int(rng.choice(self.seats)), deck, rules)


_MORE_SEATS = (3, 3, 3, 4, 4, 4, 5, 6, 7, 8)
_COURSES = {
    "two": _Course((2,), "open-field", 5_000_000),
    "more": _Course(_MORE_SEATS, "open-field", 1_000_000, "two"),
    "two-any-time": _Course((2,), "any-time", 750_000, "two"),
    "more-any-time": _Course(_MORE_SEATS, "any-time", 1_250_000, "two-any-time"),
}
DEALS = sum(course.deals for course in _COURSES.values())


def _blocks_of_deals(trainer: _Trainer, deals: int, first_rate: float) -> Iterator[range]:
    """The deals of each block, with the rate lowered for it."""
    for first in range(0, deals, _BLOCK):
        trainer.rate = _LAST_RATE + (first_rate - _LAST_RATE) * (1 - first / deals)
        trainer.flip_rate = _FLIP_RATE_FACTOR * trainer.rate
        yield range(first, min(first + _BLOCK, deals))


def _weights_of(network: ValueNetwork, name: str) -> dict[str, NDArray[Any]]:
    """As the file holds them."""
    arrays = {name: network.weights, f"{name}-flips": network.flip_weights}
    return {key: weights.astype(np.float16) for key, weights in arrays.items()}


def train(steps: int = DEALS, seed: int = 0) -> Iterator[Checkpoint]:
    """All the networks from nothing, one after another. A step is a deal."""
    trainer, rng, done = _Trainer.aligned_zeros(1)[0], np.random.default_rng(seed), 0
    network = trainer.network
    trained: dict[str, NDArray[Any]] = {}
    for weights in (network.weights, network.flip_weights):
        weights[:] = rng.normal(0, 0.03, weights.shape)
        weights[:PHASE_ROWS] = rng.normal(0, 0.15, weights[:PHASE_ROWS].shape)
    for name, course in _COURSES.items():
        if course.parent:
            network.weights[:] = trained[course.parent]
            network.flip_weights[:] = trained[f"{course.parent}-flips"]
        deals, snapshots = steps * course.deals // DEALS, 0
        for block in _blocks_of_deals(trainer, deals, _FIRST_RATE):
            if block.start % _CHECKPOINT_DEALS == 0:
                yield Checkpoint(
                    done + block.start, steps, {**trained, **_weights_of(network, name)}
                )
            if block.start * _SNAPSHOTS >= snapshots * deals:
                trainer.frozen.weights[:] = network.weights
                trainer.frozen.flip_weights[:] = network.flip_weights
                snapshots += 1
            setup = course.table(rng)
            apply_setup(trainer.deal, setup)
            premiums = premiums_of(setup.rules.triad, setup.rules.four)
            network.outlook.premiums[:] = trainer.frozen.outlook.premiums[:] = premiums
            trainer.opponent = int(rng.choice(list(_OPPONENTS), p=list(_OPPONENTS.values())))
            network.weak_opponent = trainer.opponent not in (_ITSELF, SHREWD)
            _learn(trainer, seed, done + block.start, len(block))
        trained.update(_weights_of(network, name))
        done += deals
    yield Checkpoint(steps, steps, trained)


TEST_DECKS = 100_000
_RESPONSE_RATE = 0.005
"""It starts from trained weights, which a higher rate would only undo."""
_TEST_BLOCK = 1000


@dataclass(frozen=True)
class BestResponse:
    wins: Estimate
    """Its share of the deals against `shrewd` in every other seat. The interval is over decks."""
    trained: int
    """On so many deals."""
    decks: int
    """Fresh ones, each played from every place in the order of play."""


@jit
def _test(
    deal: DealState,
    response: Context,
    rival: Context,
    seed: int,
    first: int,
    shares: Doubles,
    flag: Ints,
) -> None:
    for index in range(len(shares)):
        for beginner in range(deal.seats):
            steps.deal_out(deal, seed, first + index, 0, beginner)
            while not deal.over:
                context = rival if deal.seat else response
                steps.play(deal, choose(SHREWD, deal, context.choices, context, flag))
            shares[index] += steps.share_of(deal, 0) / deal.seats


def best_response(
    setup: Setup,
    deals: int = DEALS,
    decks: int = TEST_DECKS,
    *,
    seed: int = 1,
    budget: Budget | None = None,
) -> BestResponse | None:
    """It starts as a copy of `shrewd`, and by default learns as long. None if the budget ends."""
    trainer, budget = _Trainer.aligned_zeros(1)[0], budget or Budget()
    shrewd.load_network(trainer.network, setup)
    shrewd.load_network(trainer.frozen, setup)
    apply_setup(trainer.deal, setup)
    trainer.opponent = SHREWD
    for block in _blocks_of_deals(trainer, deals, _RESPONSE_RATE):
        if budget.spent():
            return None
        budget.report(record("khrendiki-responding", done=block.start, total=deals))
        _learn(trainer, seed, block.start, len(block))
    shares, response, rival = np.zeros(decks), new_context(setup, None), new_context(setup, None)
    response.network = trainer.network
    for start in range(0, decks, _TEST_BLOCK):
        if budget.spent():
            return None
        block_shares = shares[start : start + _TEST_BLOCK]
        _test(trainer.deal, response, rival, seed, deals + start, block_shares, budget.flag)
    return BestResponse(sample_mean(shares, (0, 1)), deals, decks)
