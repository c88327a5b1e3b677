"""What each piece and a point of the bank are worth, fitted to the results of real positions."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from podarki.analysis.chess.sampling import OnePositionEach
from podarki.analysis.experiment import Json, Rows
from podarki.analysis.statistics import ELO_PER_LOGIT, logistic_fit
from podarki.analysis.tally import Tally
from podarki.solvers.chess.board import KING, PAWN, BoardState
from podarki.solvers.estimates import Z95, Estimate

COUNTED_BANK = {"v1": 6, "v2": 50}
"""A bank counts up to this much: further points buy less and less."""
LEADS = ("pawn", "knight", "bishop", "rook", "queen", "bank")

_COLUMNS = (*LEADS, "halves")
# A row is one number in a histogram: each column is a digit of this base, less half the base.
_BASE = 128
_SHAPE = (_BASE,) * len(_COLUMNS)
# It only keeps the fit solvable when a small sample never shows a lead in some piece.
_LEAST_INFORMATION = 1e-6


@dataclass(frozen=True)
class Worths(OnePositionEach):
    """One position from each game: the roller's `LEADS` in it, and the `halves` that he scored."""

    kind = "chess.worths"
    names = _COLUMNS

    def figures(self, boards: Iterable[BoardState], score: float) -> list[int]:
        board = next(iter(boards))

        def owned(side: int) -> list[int]:
            men = (board.men[PAWN:KING] & board.sides[side]).view(np.uint64).tolist()
            bank = min(board.banks[side], COUNTED_BANK[self.pairing.start.variant])
            return [*(squares.bit_count() for squares in men), bank]

        return [
            *np.subtract(owned(board.side), owned(board.side ^ 1)),
            round(2 * abs(board.side - score)),
        ]

    def tally(self, indices: range, rows: Rows) -> Tally:
        tally, digits = Tally(len(indices)), [rows[name] + _BASE // 2 for name in _COLUMNS]
        tally.observe("rows", np.ravel_multi_index(digits, _SHAPE))
        return tally

    def worths(self, tally: Tally) -> dict[str, Estimate]:
        """In Elo, by logistic regression. The right to roll has a term of its own."""
        packed, games = np.array(sorted(tally.histograms["rows"].items())).T
        *leads, halves = np.array(np.unravel_index(packed, _SHAPE)) - _BASE // 2
        design = np.column_stack([*leads, np.ones(len(packed))])
        prior = _LEAST_INFORMATION * np.eye(design.shape[1])
        logits, covariance, _leverages = logistic_fit(design, games, games * halves / 2, prior)
        values, errors = ELO_PER_LOGIT * logits, ELO_PER_LOGIT * Z95 * np.diag(covariance) ** 0.5
        return {
            name: Estimate(value, (value - error, value + error))
            for name, value, error in zip(LEADS, values.tolist(), errors.tolist(), strict=False)
        }

    def estimate(self, tally: Tally) -> Estimate:
        return self.worths(tally)["pawn"]

    def summary(self, tally: Tally) -> Json:
        return {name: worth.value for name, worth in self.worths(tally).items()}
