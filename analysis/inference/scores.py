"""A mean score between 0 and 1."""

from podarki.solvers.estimates import Estimate, share


def effective_games(total: float, squares: float, games: int) -> int:
    """As many games as would give wins and losses alone the variance of this mean score."""
    mean = min(1.0, max(0.0, total / games))
    spread = max(0.0, squares - total * total / games)
    # One more game's worth on both sides keeps the ratio sound where either is nought.
    return max(1, round(games * (games * mean * (1 - mean) + 1) / (spread + 1)))


def mean_score(total: float, squares: float, games: int) -> Estimate:
    """The mean and its interval, from the sum of the scores and the sum of their squares.

    It is Wilson's interval for the `effective_games`. Unlike the normal interval, it keeps a width
    when every game ends alike.
    """
    if games == 0:
        return Estimate(0.5, (0.0, 1.0))
    mean, effective = min(1.0, max(0.0, total / games)), effective_games(total, squares, games)
    return Estimate(mean, share(mean * effective, effective).interval)
