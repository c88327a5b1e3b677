"""The generalised sequential probability ratio test, over the scores of duplicate groups."""

import math
from dataclasses import dataclass
from typing import Any, Literal

from podarki.analysis.statistics import Scores
from podarki.solvers.records import InvalidError

ERROR = 0.05
"""The chance of either wrong decision."""
BOUNDS = (math.log(ERROR / (1 - ERROR)), math.log((1 - ERROR) / ERROR))
"""Wald's."""
MOST_ELO = 1000

_FIRST_LOOK = 16
# Looking only now and then costs about a tenth more games, and keeps both errors below `ERROR`.
_GROWTH = 1.05


def expected_score(elo: float, seats: int) -> float:
    """Of one who leads each of the other seats by so much, in the Bradley-Terry-Luce model."""
    return 1 / (1 + (seats - 1) * math.pow(10, -elo / 400))


def _deviance(scores: Scores, mean: float) -> float:
    """How much log-likelihood the best distribution on [0, 1] loses if it must have this mean."""
    from scipy.optimize import brentq

    def slope(multiplier: float) -> float:
        return sum(n * (x - mean) / (1 + multiplier * (x - mean)) for x, n in scores.items())

    # At an end of Lagrange's multiplier, the distribution gives weight to a 0 or a 1 not yet seen.
    low, high = (end * (1 - 1e-12) for end in (-1 / (1 - mean), 1 / mean))
    best = low if slope(low) <= 0 else high if slope(high) >= 0 else brentq(slope, low, high)
    return sum(n * math.log1p(best * (x - mean)) for x, n in scores.items())


@dataclass(frozen=True)
class Sprt:
    """Does the first player lead by `elo0` (H0), or by `elo1` (H1)?"""

    elo0: float
    elo1: float

    def __post_init__(self) -> None:
        if not -MOST_ELO <= self.elo0 < self.elo1 <= MOST_ELO:
            raise InvalidError("sprt-hypotheses", most=MOST_ELO)

    def llr(self, scores: Scores, seats: int) -> float:
        """The log-likelihood ratio of H1 to H0."""
        if not scores:
            return 0.0
        null, other = (expected_score(elo, seats) for elo in (self.elo0, self.elo1))
        return _deviance(scores, null) - _deviance(scores, other)

    def decision(self, scores: Scores, seats: int) -> Literal["H0", "H1"] | None:
        llr = self.llr(scores, seats)
        return "H0" if llr <= BOUNDS[0] else "H1" if llr >= BOUNDS[1] else None

    def next_look(self, scores: Scores, seats: int) -> int:
        """How many groups to have at the next look: no more than now, once it is decided."""
        groups = sum(scores.values())
        if self.decision(scores, seats):
            return groups
        return max(groups + _FIRST_LOOK, math.ceil(groups * _GROWTH))

    def summary(self, scores: Scores, seats: int, finished: bool) -> dict[str, Any]:
        """An unfinished run may have gaps, and be between looks, so it has no decision."""
        return {
            "decision": self.decision(scores, seats) if finished else None,
            "llr": self.llr(scores, seats),
            "bounds": list(BOUNDS),
            "elo": [self.elo0, self.elo1],
        }
