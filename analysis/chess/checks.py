"""The checks of real games, and what it would cost to buy off every escape from them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from podarki.analysis.chess.experiments import Duel
from podarki.analysis.experiment import Column, Json, Rows
from podarki.analysis.tally import Tally
from podarki.solvers.budget import Budget
from podarki.solvers.chess import Position, blockade
from podarki.solvers.chess.play.simulation import LoggedRoll
from podarki.solvers.estimates import Estimate, share
from podarki.solvers.kernels.structs import Structs

TERMS = {"raises": (0.95, True), "even-chance": (0.5, True), "never-raises": (0.95, False)}
"""How sure the attacker wants to be of the king, and whether the defender raises."""

ENDLESS = 10**9
"""Stands for any higher cost, and for that of a check which no roll can turn into a capture."""

_COLUMNS = ("bank", *TERMS)
_NO_CHECK = -1


@dataclass(frozen=True)
class Blockades(Duel):
    """One check from each game of version 2, among those whose defender can afford an escape.

    The tally counts the `checks`, and observes the attacker's `bank`. Under each of `TERMS` it
    observes the cost, and counts the checks where that is more than the bank.
    """

    kind = "chess.blockades"

    def play(self, indices: range, budget: Budget) -> Rows:
        match, figures = self.match(budget), np.full((len(indices), len(_COLUMNS)), _NO_CHECK)
        for row, index in zip(figures, indices, strict=True):
            _outcome, log = match.play_logged(index)
            if budget.spent():
                return {}
            if check := self._any_check(log, index):
                costs = (blockade(check).cost(*terms) for terms in TERMS.values())
                row[0] = check.banks[1 - check.side]
                row[1:] = [ENDLESS if cost is None else min(cost, ENDLESS) for cost in costs]
        return dict(zip(_COLUMNS, figures.T, strict=True))

    def _any_check(self, log: Structs[LoggedRoll], index: int) -> Position | None:
        """A uniform choice. The checks of one game are alike, so more would not be independent."""
        for roll in np.random.default_rng([self.seed, index]).permutation(len(log)):
            position = self.pairing.start.with_board_of(log[roll].board)
            if position.in_check() and position.for_sale():
                return position
        return None

    def tally(self, indices: range, rows: Rows) -> Tally:
        tally, found = Tally(len(indices)), rows["bank"] != _NO_CHECK
        tally.count("checks", found)
        for name in _COLUMNS:
            tally.observe(name, rows[name][found])
        for name in TERMS:
            tally.count(name, rows[name] > rows["bank"])
        return tally

    def too_dear(self, tally: Tally, terms: str) -> Estimate:
        return share(tally.counts[terms], tally.counts["checks"])

    def estimate(self, tally: Tally) -> Estimate:
        return self.too_dear(tally, "raises")

    def summary(self, tally: Tally) -> Json:
        counts = {name: tally.counts[name] for name in ("checks", *TERMS)}
        return {**counts, "interval": list(self.estimate(tally).interval)}

    def columns(self) -> dict[str, Column]:
        return dict.fromkeys(("index", *_COLUMNS), int)

    def records(self, indices: range, rows: Rows) -> Iterator[Json]:
        for index, *figures in zip(indices, *(rows[n].tolist() for n in _COLUMNS), strict=True):
            known = (None if figure == _NO_CHECK else figure for figure in figures)
            yield {"index": index, **dict(zip(_COLUMNS, known, strict=True))}
