"""Several experiments of one kind, the cells, played as one run."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from podarki.analysis.experiment import Column, Experiment, Json, Rows, columns_of, load_experiment
from podarki.analysis.tally import Tally
from podarki.solvers.budget import Budget
from podarki.solvers.estimates import Estimate

MOST_CELLS = 1000
DISPLACED = "game_"
"""A cell's column gets this prefix if the run has one of the same name, as it has `index`."""


@dataclass(frozen=True)
class Cells(Experiment):
    """The cells take turns: of `n`, cell `index % n` plays its game `index // n`.

    So every cell has equally many games at any time, and a run can be extended.
    """

    design: ClassVar[str]
    """The second half of its `kind`."""

    templates: tuple[Experiment, ...]
    """The cells, before they are given the run's seed and `keep_moves`."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "kind", f"{self.templates[0].game}.{self.design}")
        object.__setattr__(self, "revision", self.templates[0].revision)

    def seed_of(self, cell: int) -> int:
        return self.seed

    @cached_property
    def cells(self) -> tuple[Experiment, ...]:
        return tuple(
            replace(template, seed=self.seed_of(cell), keep_moves=self.keep_moves)
            for cell, template in enumerate(self.templates)
        )

    @property
    def group_size(self) -> int:
        return self.cell_count * math.lcm(*(cell.group_size for cell in self.templates))

    @property
    def most_games(self) -> int:
        return min(cell.most_games for cell in self.templates)

    def settings(self) -> Json:
        cells = [cell.settings() for cell in self.templates]
        shared = {
            name: value
            for name, value in cells[0]["rules"].items()
            if all(cell["rules"].get(name) == value for cell in cells)
        }
        return {"cell_kind": self.templates[0].kind, "cells": cells, "rules": shared}

    @staticmethod
    def templates_from(settings: Mapping[str, Any]) -> tuple[Experiment, ...]:
        unset = {"seed": 1, "keep_moves": False}
        kind = settings["cell_kind"]
        return tuple(load_experiment(kind, {**cell, **unset}) for cell in settings["cells"])

    def _within_cells(self, indices: range) -> range:
        return range(indices.start // self.cell_count, indices.stop // self.cell_count)

    def _by_cell(self, indices: range, rows: Rows) -> list[tuple[Experiment, range, Rows]]:
        """Each cell, with its own indices and rows."""
        parts: list[Rows] = [{} for _ in self.cells]
        for key, array in rows.items():
            cell, _slash, name = key.partition("/")
            parts[int(cell)][name] = array
        games = self._within_cells(indices)
        return [(cell, games, part) for cell, part in zip(self.cells, parts, strict=True)]

    def narrowed(self, indices: range) -> Self:
        games = self._within_cells(indices)
        return replace(self, templates=tuple(cell.narrowed(games) for cell in self.templates))

    def play_cell(self, cell: Experiment, indices: range, budget: Budget) -> Rows:
        return cell.play(indices, budget)

    def tally_cell(self, cell: Experiment, indices: range, rows: Rows) -> Tally:
        return cell.tally(indices, rows)

    def measure_cell(self, cell: Experiment, indices: range, rows: Rows) -> Rows:
        return cell.measures(indices, rows)

    def play(self, indices: range, budget: Budget) -> Rows:
        rows: Rows = {}
        for number, cell in enumerate(self.cells):
            if budget.spent():
                break
            played = self.play_cell(cell, self._within_cells(indices), budget)
            rows |= {f"{number}/{name}": array for name, array in played.items()}
        return rows

    def tally(self, indices: range, rows: Rows) -> Tally:
        return Tally.joined([self.tally_cell(*part) for part in self._by_cell(indices, rows)])

    def tallies(self, tally: Tally) -> list[Tally]:
        """One for each cell."""
        return tally.split(self.cell_count)

    def estimate(self, tally: Tally) -> Estimate:
        """That of the cell with the widest interval, so that `--precision` holds for them all."""
        parts = zip(self.cells, self.tallies(tally), strict=True)
        return max((cell.estimate(part) for cell, part in parts), key=lambda one: one.half_width)

    def columns(self) -> dict[str, Column]:
        own = columns_of([{"index": 0, **self.labels(cell)} for cell in range(self.cell_count)])
        return own | displaced(self.cells[0].columns(), own)

    def records(self, indices: range, rows: Rows) -> Iterator[Json]:
        streams = [cell.records(games, part) for cell, games, part in self._by_cell(indices, rows)]
        labels = [self.labels(cell) for cell in range(self.cell_count)]
        for index in indices:
            cell = index % self.cell_count
            own = {"index": index, **labels[cell]}
            yield own | displaced(next(streams[cell]), own)

    def measures(self, indices: range, rows: Rows) -> Rows:
        cells = [self.measure_cell(*part) for part in self._by_cell(indices, rows)]
        shared = (name for name in cells[0] if all(name in cell for cell in cells))
        return {name: np.column_stack([cell[name] for cell in cells]).ravel() for name in shared}

    def pgn(self, record: Json) -> str:
        return self.locate(record["index"])[0].pgn(cell_record(record))


def displaced(cells: Json, own: Json) -> Json:
    return {DISPLACED + name if name in own else name: cells[name] for name in cells}


def cell_record(record: Json) -> Json:
    """A record as its cell would export it alone. That of any other run is left as it is."""
    names = (name for name in record if name.startswith(DISPLACED))
    return record | {name.removeprefix(DISPLACED): record[name] for name in names}
