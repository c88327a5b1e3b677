"""What a designer asks of each set of rules: is it fair, long, decisive, lively and skilful?

A game's `experiments.follow` plays the games of one of its experiments, and gives their `Course`.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from podarki.analysis.designs.sweep import Setting, Sweep
from podarki.analysis.experiment import Column, Experiment, Json, Rows
from podarki.analysis.games import part_of
from podarki.analysis.statistics import as_fields, mean_score
from podarki.analysis.tally import Tally
from podarki.solvers.budget import Budget
from podarki.solvers.estimates import Estimate, share

_MEETING = "meeting"
_PARTS = 840
"""Of a win, which any number of seats can share."""


class Course(NamedTuple):
    """How some games went. The tables have a column for each seat."""

    rows: Rows
    """As the experiment's own `play` gives them."""
    standings: NDArray[Any]
    """A row for each moment of each game in turn. Whoever alone has the most is in the lead."""
    moments: NDArray[Any]
    """How many each game has."""
    results: NDArray[Any]
    """Each game's shares of the win. All share one that is unfinished."""
    first: NDArray[Any]
    """The seat that acted first in each game."""

    def lead_changes(self) -> NDArray[Any]:
        """A level spell keeps the last leader, and the winner leads at the end."""
        standings = np.insert(1.0 * self.standings, np.cumsum(self.moments), self.results, axis=0)
        is_best = standings == standings.max(axis=1, keepdims=True)
        is_led = is_best.sum(axis=1) == 1
        leaders = is_best.argmax(axis=1)[is_led]
        games = np.repeat(np.arange(len(self.moments)), self.moments + 1)[is_led]
        changes = (np.diff(leaders) != 0) & (np.diff(games) == 0)
        return np.bincount(games[1:][changes], minlength=len(self.moments))


@dataclass(frozen=True)
class Balance(Sweep):
    """Two cells for each set of rules: a meeting of equals, and one of unequal players."""

    design = "balance"

    @classmethod
    def of(
        cls, cells: Iterable[tuple[Mapping[str, Setting], Experiment]], *, seed: int = 1
    ) -> Self:
        """Each experiment is the unequal meeting. Its first player also meets his own kind."""

        def meetings() -> Iterator[tuple[Mapping[str, Setting], Experiment]]:
            for varied, cell in cells:
                # Equals would only repeat a game in duplicate.
                unequal: Json = cell.settings() | {"duplicate": False}
                equal = unequal | {"players": unequal["players"][:1] * len(unequal["players"])}
                yield {**varied, _MEETING: "equal"}, cell.from_settings(equal)
                yield {**varied, _MEETING: "unequal"}, cell.from_settings(unequal)

        return super().of(meetings(), seed=seed)

    def play_cell(self, cell: Experiment, indices: range, budget: Budget) -> Rows:
        follow = part_of("analysis", self.game, "experiments").follow
        course: Course | None = follow(cell, indices, budget)
        if course is None:
            return {}
        first_shares = course.results[np.arange(len(indices)), course.first]
        return course.rows | {
            "first_parts": np.rint(_PARTS * first_shares).astype(np.int16),
            "drawn": course.results.max(axis=1) < 1,
            "lead_changes": course.lead_changes().astype(np.int16),
        }

    def tally_cell(self, cell: Experiment, indices: range, rows: Rows) -> Tally:
        tally = cell.tally(indices, rows)
        tally.measure("first_to_act", rows["first_parts"])
        tally.measure("length", cell.measures(indices, rows)["length"])
        tally.count("drawn", rows["drawn"])
        tally.measure("lead_changes", rows["lead_changes"])
        tally.measure("skill", np.rint(_PARTS * cell.compared(indices, rows)))
        return tally

    def columns(self) -> dict[str, Column]:
        return super().columns() | {"lead_changes": int}

    def measure_cell(self, cell: Experiment, indices: range, rows: Rows) -> Rows:
        return cell.measures(indices, rows) | {"lead_changes": rows["lead_changes"]}

    def records(self, indices: range, rows: Rows) -> Iterator[Json]:
        changes = self.measures(indices, rows)["lead_changes"].tolist()
        for record, count in zip(super().records(indices, rows), changes, strict=True):
            yield record | {"lead_changes": count}

    def profiles(self, tally: Tally) -> list[Json]:
        """For each set of rules, what was played, and an `Estimate` of each figure."""
        tallies, found = self.tallies(tally), []
        for at in range(0, self.cell_count, 2):
            equal, unequal, cell = tallies[at], tallies[at + 1], self.cells[at + 1]
            settings = cell.settings()
            found.append(
                {
                    "settings": dict(zip(self.names[:-1], self.values[at], strict=False)),
                    "rules": settings["rules"],
                    "players": list(map(str, settings["players"])),
                    "games": equal.games,
                    "unit": part_of("analysis", self.game, "experiments").UNITS[cell.kind],
                    "first_to_act": mean_score(*equal.sums("first_to_act", _PARTS)),
                    "length": equal.mean("length", (0, math.inf)),
                    "draws": share(equal.counts["drawn"], equal.games),
                    "lead_changes": equal.mean("lead_changes", (0, math.inf)),
                    "skill": mean_score(*unequal.sums("skill", _PARTS)),
                }
            )
        return found

    def summary(self, tally: Tally) -> Json:
        def plain(value: Any) -> Any:
            return as_fields("value", value) if isinstance(value, Estimate) else value

        cells = [{key: plain(each[key]) for key in each} for each in self.profiles(tally)]
        return {"vary": list(self.names[:-1]), "cells": cells}


def fairest(profiles: Sequence[Json]) -> list[int]:
    """The one whose first seat is nearest to an equal share, and any that may be just as near."""
    distances = []
    for profile in profiles:
        first, fair = profile["first_to_act"], 1 / len(profile["players"])
        low, high = (end - fair for end in first.interval)
        distances.append((abs(first.value - fair), max(low, -high, 0), max(-low, high)))
    order = sorted(range(len(distances)), key=distances.__getitem__)
    return [at for at in order if distances[at][1] <= distances[order[0]][2]]
