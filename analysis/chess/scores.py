"""A mean score between 0 and 1."""

from podarki.solvers.estimates import Estimate, share


def mean_score(total: float, squares: float, games: int) -> Estimate:
    """The mean and its interval, from the sum of the scores and the sum of their squares.

    It is Wilson's interval, for as many games as would give wins and losses alone this variance.
    Unlike the normal interval, it keeps a width when every game ends alike.
    """
    if games == 0:
        return Estimate(0.5, (0.0, 1.0))
    mean = min(1.0, max(0.0, total / games))
    spread = max(0.0, squares - total * total / games)
    # One more game's worth on both sides keeps the ratio sound where either is nought.
    like = max(1, round(games * (games * mean * (1 - mean) + 1) / (spread + 1)))
    return Estimate(mean, share(mean * like, like).interval)
