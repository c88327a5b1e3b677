"""One experiment under several settings, with the same seed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from podarki.analysis.designs.cells import MOST_CELLS, Cells
from podarki.analysis.experiment import Experiment, Json
from podarki.analysis.tally import Tally
from podarki.solvers.records import InvalidError

Setting = int | str


@dataclass(frozen=True)
class Sweep(Cells):
    """A cell for each combination of values. Make one with `Sweep.of`."""

    design = "sweep"

    names: tuple[str, ...]
    values: tuple[tuple[Setting, ...], ...]
    """For each cell, the value of each name."""

    @classmethod
    def of(
        cls, cells: Iterable[tuple[Mapping[str, Setting], Experiment]], *, seed: int = 1
    ) -> Self:
        """Each cell is what was varied, such as `{"deck": 24}`, with its experiment."""
        listed = list(cells)
        if not 1 <= len(listed) <= MOST_CELLS:
            raise InvalidError("sweep-cells", most=MOST_CELLS)
        names, kind = tuple(listed[0][0]), listed[0][1].kind
        if any(cell.kind != kind or set(varied) != set(names) for varied, cell in listed):
            raise InvalidError("sweep-mixed")
        values = tuple(tuple(varied[name] for name in names) for varied, _cell in listed)
        return cls(tuple(cell for _varied, cell in listed), names, values, seed=seed)

    def settings(self) -> Json:
        varied = {"vary": list(self.names), "values": list(map(list, self.values))}
        return {**varied, **super().settings()}

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Self:
        values = tuple(map(tuple, settings["values"]))
        return cls(cls.templates_from(settings), tuple(settings["vary"]), values)

    def labels(self, cell: int) -> Json:
        return dict(zip(self.names, self.values[cell], strict=True))

    def summary(self, tally: Tally) -> Json:
        parts = enumerate(zip(self.cells, self.tallies(tally), strict=True))
        cells = [{"settings": self.labels(at), **cell.report(part)} for at, (cell, part) in parts]
        return {"vary": list(self.names), "cells": cells}
