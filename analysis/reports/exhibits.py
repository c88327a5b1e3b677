"""Tables and plots as data. `cli` supplies every word, already translated, as plain text.

A terminal shows the tables, and a report shows the tables and the plots.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from podarki.solvers.estimates import Estimate


@dataclass(frozen=True)
class Table:
    """Rows of text. The first column names the row; `header` may be empty."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""


@dataclass(frozen=True)
class Distribution:
    """Histograms over one axis, by their labels. The plot chooses the bins."""

    title: str
    x_label: str
    y_label: str
    series: Mapping[str, Mapping[int, int]]


@dataclass(frozen=True)
class Bars:
    """A labelled bar for each estimate, with its interval. `percent` is for shares."""

    title: str
    axis_label: str
    bars: Sequence[tuple[str, Estimate]]
    percent: bool = True


@dataclass(frozen=True)
class Curve:
    """A share that steps up or down along an axis, in the band of its interval."""

    title: str
    x_label: str
    y_label: str
    points: Sequence[tuple[float, Estimate]]


@dataclass(frozen=True)
class Lines:
    """Labelled series of estimates over whole numbers, each point with its interval."""

    title: str
    x_label: str
    y_label: str
    series: Mapping[str, Sequence[tuple[int, Estimate]]]
    scale: Literal["linear", "log", "percent"] = "linear"


Plot = Distribution | Bars | Curve | Lines
Exhibit = Table | Plot
