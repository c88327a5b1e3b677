"""Draws the plots of a document, as SVG or PDF. Equal plots give equal bytes."""

import io
import locale
import math
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np

from podarki.cli.document import Bars, Curve, Distribution, Lines, Plot
from podarki.solvers.records import PodarkiError

# It takes half a second to import, which only a command that draws should wait for.
if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999")
_MOST_BINS = 60
# More steps than a plot has pixels add bytes, and nothing to see.
_MOST_STEPS = 600
_MOST_TICKS = 16
_WARNING_COLUMNS = 70


def _as_percent(share: float, _position: float) -> str:
    return f"{round(100 * share, 6):zg}%"


def _draw_distribution(axes: "Axes", plot: Distribution) -> None:
    series = {label: counts for label, counts in plot.series.items() if counts}
    axes.set(xlabel=plot.x_label, ylabel=plot.y_label)
    if not series:
        return
    values = sorted({value for counts in series.values() for value in counts})
    # Bins hold equally many of the values that occur: even lengths alone would make a comb.
    step = math.gcd(*(value - values[0] for value in values)) or 1
    slots = (values[-1] - values[0]) // step + 1
    total = max(sum(counts.values()) for counts in series.values())
    width = step * math.ceil(slots / min(_MOST_BINS, max(10, 2 * math.isqrt(total))))
    edges = np.arange(values[0], values[-1] + width + 1, width) - step / 2
    for number, (label, counts) in enumerate(series.items()):
        heights, _ = np.histogram(list(counts), edges, weights=list(counts.values()))
        colour = _COLOURS[number % len(_COLOURS)]
        axes.stairs(heights, edges, fill=len(series) == 1, color=colour, label=label, linewidth=1.5)
    axes.locator_params(integer=True, min_n_ticks=1)
    if len(series) > 1:
        axes.legend(frameon=False)


def _draw_bars(axes: "Axes", plot: Bars) -> None:
    places = range(len(plot.bars))
    axes.barh(places, [estimate.value for _, estimate in plot.bars], 0.6, color=_COLOURS[5])
    for place, (_, estimate) in enumerate(plot.bars):
        # An end that is unbounded has no mark to draw.
        ends = [end if math.isfinite(end) else estimate.value for end in estimate.interval]
        marked = [math.isfinite(end) for end in estimate.interval]
        axes.plot(ends, (place, place), color="black", marker="|", markevery=marked)
    axes.set_yticks(places, [label for label, _ in plot.bars])
    axes.set_ylim(len(places) - 0.5, -0.5)
    axes.set_xlabel(plot.axis_label)
    if plot.percent:
        axes.xaxis.set_major_formatter(_as_percent)


def _draw_curve(axes: "Axes", plot: Curve) -> None:
    stride = math.ceil(len(plot.points) / _MOST_STEPS) or 1
    points = [*plot.points[:-1:stride], *plot.points[-1:]]
    xs = [x for x, _ in points]
    lows, highs = ([estimate.interval[end] for _, estimate in points] for end in (0, 1))
    axes.fill_between(xs, lows, highs, step="post", color=_COLOURS[0], alpha=0.2, linewidth=0)
    axes.step(xs, [estimate.value for _, estimate in points], where="post", color=_COLOURS[0])
    axes.set(xlabel=plot.x_label, ylabel=plot.y_label, ylim=(0, 1.02))
    axes.yaxis.set_major_formatter(_as_percent)


def _draw_lines(axes: "Axes", plot: Lines) -> None:
    for number, (label, points) in enumerate(plot.series.items()):
        xs, colour = [x for x, _ in points], _COLOURS[number % len(_COLOURS)]
        lows, highs = ([estimate.interval[end] for _, estimate in points] for end in (0, 1))
        axes.vlines(xs, lows, highs, color=colour, linewidth=1)
        axes.plot(xs, [estimate.value for _, estimate in points], ".-", color=colour, label=label)
    axes.set(xlabel=plot.x_label, ylabel=plot.y_label)
    ticks = sorted({x for points in plot.series.values() for x, _ in points})
    if len(ticks) <= _MOST_TICKS:
        axes.set_xticks(ticks)
    if plot.scale == "log":
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter("{x:g}")
    elif plot.scale == "percent":
        axes.yaxis.set_major_formatter(_as_percent)
    if any(plot.series):
        axes.legend(frameon=False, ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1))


@contextmanager
def _our_style(outlines: bool = True) -> Iterator[None]:
    """Keeps a user's own settings of matplotlib out."""
    try:
        import matplotlib.style
    except (ValueError, OSError, locale.Error) as error:
        raise PodarkiError("plots-settings", detail=str(error)[:200]) from error
    ours = {
        "axes.axisbelow": True,
        "axes.spines.right": False,
        "axes.spines.top": False,
        "pdf.fonttype": 42,
        "svg.fonttype": "path" if outlines else "none",
        "svg.hashsalt": "podarki",
        "text.parse_math": False,
    }
    with matplotlib.style.context(["default", ours]):
        yield


def _figure(plots: Sequence[Plot], warning: str, titled: bool = True) -> "Figure":
    """The plots one under another, below any warning."""
    from matplotlib.figure import Figure

    heights = [1 + 0.35 * len(plot.bars) if isinstance(plot, Bars) else 3.2 for plot in plots]
    heights = [height + 0.4 * titled for height in heights]
    figure = Figure(figsize=(7, sum(heights) + 0.4 * bool(warning)), layout="constrained")
    if warning:
        figure.suptitle(textwrap.fill(warning, _WARNING_COLUMNS), color=_COLOURS[1], size=11)
    places = figure.add_gridspec(len(plots), height_ratios=heights)
    for row, plot in enumerate(plots):
        panel = figure.add_subfigure(places[row])
        if titled:
            panel.suptitle(plot.title, weight="bold", size=11)
        axes = panel.add_subplot()
        axes.grid(axis="x" if isinstance(plot, Bars) else "y", color="#e4e4e4")
        match plot:
            case Distribution():
                _draw_distribution(axes, plot)
            case Bars():
                _draw_bars(axes, plot)
            case Curve():
                _draw_curve(axes, plot)
            case Lines():
                _draw_lines(axes, plot)
    return figure


def plots_svg(
    plots: Sequence[Plot], warning: str = "", *, titled: bool = True, outlines: bool = True
) -> bytes:
    """Without `outlines`, the letters are text, in the viewer's own fonts."""
    file = io.BytesIO()
    with _our_style(outlines):
        _figure(plots, warning, titled).savefig(file, format="svg", metadata={"Date": None})
    return file.getvalue()


def plots_pdf(plots: Sequence[Plot], warning: str) -> bytes:
    """A page for each plot, so that a paper can include any one."""
    file = io.BytesIO()
    with _our_style():
        from matplotlib.backends.backend_pdf import PdfPages

        with PdfPages(file, metadata={"CreationDate": None}) as pages:
            for plot in plots:
                pages.savefig(_figure([plot], warning))
    return file.getvalue()
