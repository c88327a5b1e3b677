"""How well a player plays: his loss in a real decision, its trend, and the level that matches."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from podarki.analysis.statistics import difference
from podarki.solvers.estimates import Estimate, t95
from podarki.solvers.tutor import LEVELS

_GAMES_FOR_A_TREND = 4


class Showing(NamedTuple):
    """One player's real decisions in one game."""

    loss: float
    decisions: int
    level_losses: Mapping[int, float]
    """What each level loses in a decision of such a game."""


def mean_loss(games: Sequence[Showing]) -> Estimate:
    """The ratio estimator. Games are the samples, since a close game makes every loss larger."""
    count, decisions = len(games), sum(game.decisions for game in games)
    mean = sum(game.loss for game in games) / decisions
    if count < 2:
        return Estimate(mean, (0.0, 1.0))
    squares = sum((game.loss - mean * game.decisions) ** 2 for game in games)
    error = t95(count - 1) * math.sqrt(squares * count / (count - 1)) / decisions
    return Estimate(mean, (max(0.0, mean - error), min(1.0, mean + error)))


def trend(games: Sequence[Showing]) -> Estimate | None:
    """The loss in the later half of the games, less that in the earlier."""
    if len(games) < _GAMES_FOR_A_TREND:
        return None
    half = len(games) // 2
    return difference(mean_loss(games[half:]), mean_loss(games[:half]))


def level_like(loss: float, games: Sequence[Showing]) -> int:
    """The nearest in these same kinds of game. On a scale of square roots, the noise is even."""
    decisions = sum(game.decisions for game in games)

    def distance(level: int) -> float:
        expected = sum(game.level_losses[level] * game.decisions for game in games) / decisions
        return abs(math.sqrt(expected) - math.sqrt(loss))

    return min(LEVELS, key=distance)
