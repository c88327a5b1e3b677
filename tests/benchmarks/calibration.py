"""Whether the chess engine's chances come true in its own games."""

from typing import NamedTuple

import numpy as np

from podarki.solvers import chess

TENTHS = 10
Z95 = 1.96


class Tenth(NamedTuple):
    """The forecasts in one tenth of the scale: the score that followed less their mean."""

    miss: float
    half_width: float


def _forecasts_and_scores(outcome, log):
    """Each roller's chance before his roll, and the score that he went on to make.

    The later luck is subtracted from that score, which leaves its mean as it was.
    """
    white_rolls, whites_luck = log["board"]["side"] == 0, log["rolled"] - log["expected"]
    whites = np.array([log["expected"], outcome["score"] - np.cumsum(whites_luck[::-1])[::-1]])
    return np.where(white_rolls, whites, 1 - whites)


def calibration(variant, depth, games, seed=1):
    """The intervals treat a game as one observation, since its forecasts share their outcome."""
    players = (f"engine:{depth}",) * 2
    pairing = chess.Pairing(chess.Position.from_fen(variant=variant), players)
    match = chess.Match(pairing, seed, luck_depth=depth)
    sums = np.zeros((3, games, TENTHS))
    for index in range(games):
        forecasts, scores = _forecasts_and_scores(*match.play_logged(index))
        tenths = np.minimum(TENTHS - 1, (TENTHS * forecasts).astype(int))
        sums[:, index] = [np.bincount(tenths, each, TENTHS) for each in (None, forecasts, scores)]
    found = []
    for counts, forecasts, scores in sums.transpose(2, 0, 1):
        if total := counts.sum():
            score = scores.sum() / total
            half_width = Z95 * np.linalg.norm(scores - score * counts) / total
            found.append(Tenth(score - forecasts.sum() / total, half_width))
    return found
