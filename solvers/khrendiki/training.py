"""Fits the networks of `judgement.py` by temporal differences, `shrewd` playing `greedy`.

    python -m podarki.solvers.khrendiki.training

writes `weights.npz` again.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels import Struct, inner, jit, new_struct, random_below
from podarki.solvers.khrendiki.actions import FLIP
from podarki.solvers.khrendiki.dealing import lay_out, set_table, shuffle
from podarki.solvers.khrendiki.engine import (
    CHOICES,
    DEAL,
    list_actions,
    merge_alike,
    play,
    share_of,
    vacated_by,
    verb_of,
)
from podarki.solvers.khrendiki.judgement import (
    FEATURES,
    JUDGE,
    LEAD_ROW,
    NO_ACTION,
    OUTPUT_ROW,
    SIGHT,
    WEIGHTS_FILE,
    WEIGHTS_SHAPE,
    chance_after,
    network_output,
    squash,
)
from podarki.solvers.khrendiki.rules import Setup
from podarki.solvers.khrendiki.shrewd_player import shrewd_action
from podarki.solvers.khrendiki.simple_players import greedy_action
from podarki.solvers.khrendiki.vectors import UNITS, add_scaled

_TRACE = 0.6
"""How much of a position's target comes from beyond the next judgement."""
_WANDER = 16
"""One choice in so many is random, so that the network also meets what it would avoid."""
_FIRST_RATE, _LAST_RATE = 0.01, 0.0003
_STINT = 200
_MOST_SIGHTS = 128

_LESSON = np.dtype(
    [
        ("judge", JUDGE),
        ("deal", DEAL),
        ("choices", CHOICES),
        ("sights", SIGHT, _MOST_SIGHTS),
        ("rate", "f4"),
    ],
    align=True,
)

# The default deck is met most often.
_DECKS = (36, 36, 36, 36, 36, 36, 24, 32, 38, 44, 52, 54)
COURSES = {
    "two": ([Setup(2, deck) for deck in _DECKS], 12_000_000),
    "more": ([Setup(n, deck) for n in (3, 3, 4, 4, 5, 6, 7, 8) for deck in _DECKS[3:]], 6_000_000),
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
    add_scaled(weights[LEAD_ROW], judge.units, sight.lead)
    for feature in range(FEATURES):
        add_scaled(weights[sight.rows[feature]], judge.units, 1.0)
    return chance


@inner
def _play_and_watch(lesson: Struct) -> int:
    """Play seat 0 through a deal, keeping its sights. Returns their number."""
    deal, judge, choices, seen = lesson.deal, lesson.judge, lesson.choices, 0
    while not deal.over:
        learning = deal.seat == 0
        if not learning:
            action = greedy_action(deal, choices, True)
        elif random_below(deal, _WANDER):
            action = shrewd_action(deal, choices, judge)
        else:
            count = merge_alike(deal, choices, list_actions(deal, choices))
            action = choices.actions[random_below(deal, count)]
        if learning and verb_of(action) != FLIP:
            chance_after(judge, deal, 0, action)
            lesson.sights[seen] = judge.sight
            seen += 1
        play(deal, action)
        if not learning and vacated_by(action):
            chance_after(judge, deal, 0, NO_ACTION)
            lesson.sights[seen] = judge.sight
            seen += 1
    return seen


@jit
def _learn(lesson: Struct, seed: int, first: int, count: int) -> None:
    deal = lesson.deal
    for index in range(first, first + count):
        shuffle(deal, seed, index, 0)
        lay_out(deal, index % deal.seats)
        seen = _play_and_watch(lesson)
        target = share_of(deal, 0)
        for step in range(seen - 1, -1, -1):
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


def main() -> None:
    two, more = (train(*COURSES[name]).astype(np.float16) for name in ("two", "more"))
    np.savez_compressed(WEIGHTS_FILE, two=two, more=more)


if __name__ == "__main__":
    main()
