"""Experiments that take their figures from one position of each game: its check, or its men."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from podarki.analysis.chess.experiments import Duel
from podarki.analysis.experiment import Column, Json, Rows
from podarki.analysis.statistics import ELO_PER_LOGIT, logistic_fit
from podarki.analysis.tally import Tally
from podarki.solvers.budget import Budget
from podarki.solvers.chess import Position, blockade
from podarki.solvers.chess.board import KING, PAWN, BoardState
from podarki.solvers.estimates import Z95, Estimate, share

MISSING = -(2**62)

TERMS = {"raises": (0.95, True), "even-chance": (0.5, True), "never-raises": (0.95, False)}
"""How sure the attacker wants to be of the king, and whether the defender raises."""

ENDLESS = 10**9
"""Stands for any higher cost, and for that of a check which no roll can turn into a capture."""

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
class OnePositionEach(Duel):
    """The positions of one game are alike, so more would not be independent."""

    names: ClassVar[tuple[str, ...]]

    @abstractmethod
    def figures(self, boards: Iterable[BoardState], score: float) -> Sequence[int] | None:
        """One for each of `names`, from a game's boards in a random order, and White's score."""

    def play(self, indices: range, budget: Budget) -> Rows:
        match, table = self.match(budget), np.full((len(indices), len(self.names)), MISSING)
        for row, index in zip(table, indices, strict=True):
            outcome, log = match.play_logged(index)
            if budget.spent():
                return {}
            order = np.random.default_rng([self.seed, index]).permutation(len(log))
            row[:] = self.figures((log[roll].board for roll in order), outcome[0].score) or MISSING
        return dict(zip(self.names, table.T, strict=True))

    def columns(self) -> dict[str, Column]:
        return dict.fromkeys(("index", *self.names), int)

    def records(self, indices: range, rows: Rows) -> Iterator[Json]:
        for figures in zip(indices, *(rows[name].tolist() for name in self.names), strict=True):
            known = (None if figure == MISSING else figure for figure in figures)
            yield dict(zip(self.columns(), known, strict=True))


@dataclass(frozen=True)
class Blockades(OnePositionEach):
    """One check from each game of version 2, among those whose defender can afford an escape.

    The tally counts the `checks`, and observes the attacker's `bank`. Under each of `TERMS` it
    observes the cost, and counts the checks where that is more than the bank.
    """

    kind = "chess.blockades"
    names = ("bank", *TERMS)

    def figures(self, boards: Iterable[BoardState], score: float) -> list[int] | None:
        for check in (Position.held_in(board, self.pairing.start.rules) for board in boards):
            if check.in_check() and check.for_sale():
                costs = (blockade(check).cost(*terms) for terms in TERMS.values())
                capped = (ENDLESS if cost is None else min(cost, ENDLESS) for cost in costs)
                return [check.banks[1 - check.side], *capped]
        return None

    def tally(self, indices: range, rows: Rows) -> Tally:
        tally, found = Tally(len(indices)), rows["bank"] != MISSING
        tally.count("checks", found)
        for name in self.names:
            tally.observe(name, rows[name][found])
        for name in TERMS:
            tally.count(name, rows[name] > rows["bank"])
        return tally

    def too_dear(self, tally: Tally, terms: str) -> Estimate:
        return share(tally.counts[terms], tally.counts["checks"])

    def estimate(self, tally: Tally) -> Estimate:
        return self.too_dear(tally, "raises")


@dataclass(frozen=True)
class Worths(OnePositionEach):
    """What the men and the bank are worth: the roller's `LEADS`, and the `halves` he scored."""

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
