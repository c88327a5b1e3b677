"""Whether the engine's chances come true in its own games."""

from dataclasses import dataclass

import numpy as np

from podarki.solvers.chess import Match, Pairing, Position
from podarki.solvers.estimates import Z95, Estimate

TENTHS = 10


@dataclass(frozen=True)
class Tenth:
    """The forecasts that fell in one tenth of the scale."""

    forecasts: int
    mean_forecast: float
    came_true: Estimate


def calibration(variant: str, depth: int, games: int, seed: int = 1) -> list[Tenth]:
    """Each roller's chance before every roll, beside the score that he went on to make.

    The later luck is subtracted from that score, which leaves its mean as it was. The intervals
    treat a game as one observation, since its forecasts share their outcome.
    """
    name = f"engine:{depth}"
    match = Match(Pairing(Position.from_fen(variant=variant), (name, name)), seed, luck_depth=depth)
    sums = np.zeros((3, games, TENTHS))
    for index in range(games):
        outcomes, log = match.play_logged(index)
        later_luck = np.cumsum((log["rolled"] - log["expected"])[::-1])[::-1]
        whites = np.array([log["expected"], outcomes["score"][0] - later_luck])
        forecasts, scores = np.where(log["board"]["side"] == 0, whites, 1 - whites)
        tenths = np.minimum(TENTHS - 1, (TENTHS * forecasts).astype(int))
        sums[:, index] = [np.bincount(tenths, each, TENTHS) for each in (None, forecasts, scores)]
    found = []
    for counts, forecasts, scores in sums.transpose(2, 0, 1):
        if total := int(counts.sum()):
            mean = float(scores.sum() / total)
            error = Z95 * float(np.linalg.norm(scores - mean * counts)) / total
            came_true = Estimate(mean, (mean - error, mean + error))
            found.append(Tenth(total, float(forecasts.sum() / total), came_true))
    return found
