"""Rough worths in points, from which the features are made."""

from math import comb

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels.bits import popcount
from podarki.solvers.kernels.jit import inline
from podarki.solvers.khrendiki.core.lookups import (
    FIRST_COURT,
    NO_CARD,
    held,
    plain_points,
    premium,
)
from podarki.solvers.khrendiki.scoring import ScoreItem, pips

COURT_CARDS = 0xFFF << FIRST_COURT
UNSEEN_PIPS = 6
"""About what an unseen card counts, in every deck."""
PIPS = np.array([*map(pips, range(NO_CARD)), UNSEEN_PIPS], np.uint8)

_COURT_STAKE = 12
"""A jack, queen or king that makes no set yet may still lead to one, or spoil one."""
_STEPS = 32


_JACKS = [ScoreItem(tuple(range(FIRST_COURT, FIRST_COURT + count))) for count in range(1, 5)]
_JACKS_PREMIUMS = [0, *(item.points - sum(map(pips, item.cards)) for item in _JACKS)]


def _expected_premium(known: int, unseen: int) -> NDArray[np.int16]:
    """Of jacks, in eighths of a point, by the chance that each unseen one is in the hand."""
    chance, expected = np.arange(_STEPS + 1) / _STEPS, np.zeros(_STEPS + 1)
    for more in range(unseen + 1):
        binomial = comb(unseen, more) * chance**more * (1 - chance) ** (unseen - more)
        expected += binomial * _JACKS_PREMIUMS[min(4, known + more)]
    return np.rint(8 * (expected - _JACKS_PREMIUMS[known])).astype(np.int16)


_EXPECTED_PREMIUMS = np.array(
    [_expected_premium(known, unseen) for known in range(5) for unseen in range(5)]
)


@inline
def hidden_points(known: int, hidden: int, unseen: int) -> int:
    """What so many of the unseen cards add to a known hand, on average."""
    if not hidden:
        return 0
    pool = max(hidden, popcount(unseen))
    step, sixteenths = _STEPS * hidden // pool, 0
    for court in range(3):
        race = 5 * held(known, court) + held(unseen, court)
        sixteenths += (2 + court) * _EXPECTED_PREMIUMS[race, step]
    return hidden * plain_points(unseen) // pool + (sixteenths >> 4)


@inline
def stake(cards: int, plain: int, hand: int, rival_hand: int) -> int:
    """How far the lead swings on who takes these cards, which count `plain` points."""
    for_one = premium(hand | cards) - premium(hand)
    for_other = premium(rival_hand | cards) - premium(rival_hand)
    return 2 * plain + for_one + for_other + _COURT_STAKE * popcount(cards & COURT_CARDS)
