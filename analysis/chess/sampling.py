"""Experiments that take their figures from one position of each game."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from podarki.analysis.chess.experiments import Duel
from podarki.analysis.experiment import Column, Json, Rows
from podarki.solvers.budget import Budget
from podarki.solvers.chess.board import BoardState

MISSING = -(2**62)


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
