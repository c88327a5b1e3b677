"""Fits the networks of `judgement.py` by temporal differences, `shrewd` playing `greedy`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels import simd
from podarki.solvers.kernels.jit import Struct, inner, jit, new_struct
from podarki.solvers.kernels.rng import random_below
from podarki.solvers.khrendiki.actions import FLIP
from podarki.solvers.khrendiki.core.dealing import lay_out, set_table, shuffle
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
from podarki.solvers.khrendiki.network.features import FEATURES, SIGHT
from podarki.solvers.khrendiki.network.value import (
    JUDGE,
    LEAD_ROW,
    NO_ACTION,
    OUTPUT_ROW,
    UNITS,
    WEIGHTS_SHAPE,
    chance_after,
    network_output,
    squash,
)
from podarki.solvers.khrendiki.players.shrewd import shrewd_action
from podarki.solvers.khrendiki.players.simple import greedy_action
from podarki.solvers.khrendiki.rules import Setup

_TRACE = 0.4
"""How much of a position's target comes from beyond the next judgement."""
_WANDER = 16
"""One choice in so many is random, so that the network also meets what it would avoid."""
_FIRST_RATE, _LAST_RATE = 0.02, 0.0002
"""A first rate of 0.01 or of 0.03 ends as well."""
_STINT = 200
"""Deals at one table, before the next has its turn."""
_MOST_SIGHTS = 256

_LESSON = np.dtype(
    [
        ("judge", JUDGE),
        ("deal", DEAL),
        ("choices", CHOICES),
        ("sights", SIGHT, _MOST_SIGHTS),
        ("wandered", "u1", _MOST_SIGHTS),
        ("seen", "i8"),
        ("rate", "f4"),
    ],
    align=True,
)

# The default deck is met most often.
_DECKS = (36, 36, 36, 36, 36, 36, 24, 32, 38, 44, 52, 54)
COURSES = {
    "two": ([Setup(2, deck) for deck in _DECKS], 9_000_000),
    "more": ([Setup(n, deck) for n in (3, 3, 4, 4, 5, 6, 7, 8) for deck in _DECKS[3:]], 4_000_000),
}


@inner
def _nudge(judge: Struct, sight: Struct, target: float, rate: float) -> float:
    """One step of gradient descent. Returns the judgement before it."""
    chance = squash(network_output(judge, sight))
    step = np.float32(rate * (target - chance))
    weights = judge.weights
    for unit in range(UNITS):
        activity = max(judge.units[unit], np.float32(0))
        judge.units[unit] = step * weights[OUTPUT_ROW, unit] * np.float32(activity > 0)
        weights[OUTPUT_ROW, unit] += step * activity
    steps = simd.load(judge.units, UNITS)
    by_lead = simd.multiply(steps, simd.broadcast(sight.lead, steps))
    simd.store(weights[LEAD_ROW], simd.add(simd.load(weights[LEAD_ROW], UNITS), by_lead))
    for feature in range(FEATURES):
        row = weights[sight.rows[feature]]
        simd.store(row, simd.add(simd.load(row, UNITS), steps))
    return chance


@inner
def _watch(lesson: Struct, action: int, wandered: bool) -> None:
    chance_after(lesson.judge, lesson.deal, 0, action)
    if not lesson.judge.certain:
        lesson.sights[lesson.seen], lesson.wandered[lesson.seen] = lesson.judge.sight, wandered
        lesson.seen += 1


@inner
def _play_and_watch(lesson: Struct) -> None:
    """Play seat 0 through a deal, keeping its sights."""
    deal, judge, choices = lesson.deal, lesson.judge, lesson.choices
    while not deal.over:
        if deal.seat != 0:
            action = greedy_action(deal, choices, True)
            play(deal, action)
            if vacated_by(action):
                _watch(lesson, NO_ACTION, False)
            continue
        action = shrewd_action(deal, choices, judge)
        if verb_of(action) != FLIP:
            wandering = not is_endgame(deal) and random_below(deal, _WANDER) == 0
            _watch(lesson, action, wandering)
            if wandering:
                count = merge_alike(deal, choices, list_actions(deal, choices))
                action = choices.actions[random_below(deal, count)]
                if verb_of(action) != FLIP:
                    _watch(lesson, action, False)
        play(deal, action)


@jit
def _learn(lesson: Struct, seed: int, first: int, count: int) -> None:
    deal = lesson.deal
    for index in range(first, first + count):
        shuffle(deal, seed, index, 0)
        lay_out(deal, index % deal.seats)
        lesson.seen = 0
        _play_and_watch(lesson)
        target = share_of(deal, 0)
        for step in range(lesson.seen - 1, -1, -1):
            if lesson.wandered[step]:
                # What followed says nothing of the action that was not played.
                target = squash(network_output(lesson.judge, lesson.sights[step]))
            else:
                chance = _nudge(lesson.judge, lesson.sights[step], target, lesson.rate)
                target = _TRACE * target + (1 - _TRACE) * chance


def train(setups: Sequence[Setup], deals: int, seed: int = 0) -> NDArray[np.float32]:
    """A network fitted from nothing, on these tables in turn."""
    lesson = new_struct(_LESSON)
    weights: NDArray[np.float32] = lesson["judge"]["weights"]
    noise = np.random.default_rng(seed)
    weights[:] = noise.normal(0, 0.03, WEIGHTS_SHAPE)
    weights[LEAD_ROW:] = noise.normal(0, 0.3, (2, UNITS))
    for stint, first in enumerate(range(0, deals, _STINT)):
        set_table(lesson["deal"], setups[stint % len(setups)])
        lesson["rate"] = _LAST_RATE + (_FIRST_RATE - _LAST_RATE) * (1 - first / deals)
        _learn(lesson, seed, first, _STINT)
    return weights.copy()
