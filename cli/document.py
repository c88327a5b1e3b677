"""What a person is shown, as data. Every word is already translated, and is plain text.

`present(result)` makes a document. Each renderer of `render/` draws what its medium can: the
terminal has no plots, and only the page draws a board from its `state`.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from podarki.solvers.estimates import Estimate

Tone = Literal["", "good", "bad", "unsure"]


@dataclass(frozen=True)
class Headline:
    """The title of what follows or, with a tone, a verdict."""

    text: str
    tone: Tone = ""


@dataclass(frozen=True)
class Prose:
    """Each line is a paragraph, or a point if it begins with `- `. The renderer folds them."""

    text: str
    tone: Tone = ""


@dataclass(frozen=True)
class Notation:
    """Moves, a position or a command, to be copied or piped just as it is."""

    text: str


@dataclass(frozen=True)
class CutShort:
    """Says that the work stopped early, and how far it got. Every renderer puts it first."""

    text: str


@dataclass(frozen=True)
class Board:
    """A game's cards or men. `state` is what that game's script draws on the page.

    One with no `drawing` is for the page alone, and so is its `caption`.
    """

    drawing: str
    state: Mapping[str, Any] | None = None
    colours: Sequence[tuple[int, int, str]] = ()
    """For a terminal: spans of the drawing, each with a style of rich."""
    caption: str = ""


@dataclass(frozen=True)
class Chances:
    """The course of a game: at its start and after each step, a chance for each of `names`."""

    title: str
    names: Sequence[str]
    steps: Sequence[Sequence[float]]


@dataclass(frozen=True)
class Moment:
    """A step of a game that is worth a look. The page opens it at a tap, here or on its `Chances`.

    The terminal shows only its title, unless it `is_open`.
    """

    title: str
    number: int
    """From 1, as `Chances` and the verb `rewind` count."""
    document: "Sequence[Block]"
    tone: Tone = ""
    is_open: bool = False
    may_retry: bool = False
    """Whether the verb `try` can pose it again."""


@dataclass(frozen=True)
class Table:
    """Rows of text. `title` and `header` may be empty."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    figures: Collection[int] | None = None
    """The columns that are flush right: by default, all that have a heading, but the first."""

    @property
    def flush_right(self) -> Collection[int]:
        return range(1, len(self.header)) if self.figures is None else self.figures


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
Block = Headline | Prose | Notation | CutShort | Board | Chances | Moment | Table | Plot
Document = list[Block]


def in_order(document: Iterable[Block]) -> Document:
    return sorted(document, key=lambda block: not isinstance(block, CutShort))
