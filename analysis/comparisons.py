"""Sums and differences of estimates, and ratings."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from podarki.analysis.results import Row
from podarki.solvers.estimates import Estimate, elo

NOUGHT = Estimate(0, (0, 0))


def added(first: Estimate, second: Estimate) -> Estimate:
    """The sum of independent estimates. Each end comes from their own ends, as Newcombe's does."""
    value = first.value + second.value
    below, above = (
        math.hypot(first.interval[end] - first.value, second.interval[end] - second.value)
        for end in (0, 1)
    )
    return Estimate(value, (value - below, value + above))


def scaled(estimate: Estimate, factor: float) -> Estimate:
    low, high = sorted(end * factor for end in estimate.interval)
    return Estimate(estimate.value * factor, (low, high))


def difference(first: Estimate, second: Estimate) -> Estimate:
    """If the two rise and fall together, as on the same deals, the interval is a little wide."""
    return added(first, scaled(second, -1))


def rating(score: Estimate) -> Estimate:
    """The lead in Elo that a score stands for. A score of 0 or 1 gives an infinite one."""

    def lead(share: float) -> float:
        bounded = elo(share)
        return math.copysign(math.inf, share - 0.5) if bounded is None else bounded

    return Estimate(lead(score.value), (lead(score.interval[0]), lead(score.interval[1])))


Duel = Callable[[str, str, int], tuple[Estimate, int]]
"""Two players and a stream give the first one's score, and the number of games."""


def ladder(players: Sequence[str], duel: Duel) -> Iterator[Row]:
    """Each player meets the one below him, and the leads add up from 0 for the first.

    Above a clean sweep no rating can be given, and `elo` is None.
    """
    elo: Estimate | None = NOUGHT
    for rung, (below, player) in enumerate(pairwise(players)):
        score, games = duel(player, below, rung)
        elo = added(elo, rating(score)) if elo and 0 < score.value < 1 else None
        yield {"player": player, "opponent": below, "score": score, "elo": elo, "games": games}
