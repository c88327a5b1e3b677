"""Draws a document's plots as SVG."""

import io
import math

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter

from podarki.cli.document import Bars, Curve, Distribution, Lines, Plot

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999")
_MOST_BINS = 60
# More steps than a plot has pixels add bytes, and nothing to see.
_MOST_STEPS = 600


def _draw_distribution(axes: Axes, plot: Distribution) -> None:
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
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    if len(series) > 1:
        axes.legend(frameon=False)


def _draw_bars(axes: Axes, plot: Bars) -> None:
    places = range(len(plot.bars))
    axes.barh(places, [estimate.value for _, estimate in plot.bars], 0.6, color=_COLOURS[5])
    for place, (_, estimate) in enumerate(plot.bars):
        # An end that is unbounded has no mark to draw.
        ends = [end if math.isfinite(end) else estimate.value for end in estimate.interval]
        marked = [math.isfinite(end) for end in estimate.interval]
        axes.plot(ends, (place, place), color="black", marker="|", markevery=marked)
    axes.set_yticks(places, [label for label, _ in plot.bars])
    axes.invert_yaxis()
    axes.set_xlabel(plot.axis_label)
    if plot.percent:
        axes.xaxis.set_major_formatter(PercentFormatter(1))


def _draw_curve(axes: Axes, plot: Curve) -> None:
    stride = math.ceil(len(plot.points) / _MOST_STEPS) or 1
    points = [*plot.points[:-1:stride], *plot.points[-1:]]
    xs = [x for x, _ in points]
    lows, highs = ([estimate.interval[end] for _, estimate in points] for end in (0, 1))
    axes.fill_between(xs, lows, highs, step="post", color=_COLOURS[0], alpha=0.2, linewidth=0)
    axes.step(xs, [estimate.value for _, estimate in points], where="post", color=_COLOURS[0])
    axes.set(xlabel=plot.x_label, ylabel=plot.y_label, ylim=(0, 1.02))
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _draw_lines(axes: Axes, plot: Lines) -> None:
    for number, (label, points) in enumerate(plot.series.items()):
        xs, colour = [x for x, _ in points], _COLOURS[number % len(_COLOURS)]
        lows, highs = ([estimate.interval[end] for _, estimate in points] for end in (0, 1))
        axes.vlines(xs, lows, highs, color=colour, linewidth=1)
        axes.plot(xs, [estimate.value for _, estimate in points], ".-", color=colour, label=label)
    axes.set(xlabel=plot.x_label, ylabel=plot.y_label)
    axes.set_xticks(sorted({x for points in plot.series.values() for x, _ in points}))
    if plot.scale == "log":
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    elif plot.scale == "percent":
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    if any(plot.series):
        axes.legend(frameon=False, ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1))


def plot_svg(plot: Plot, *, outlines: bool = True) -> bytes:
    """The plot without its title, which is the page's to set. Equal plots give equal bytes.

    Without `outlines`, its letters are text, in the viewer's own fonts.
    """
    letters = "path" if outlines else "none"
    settings = {"svg.hashsalt": "podarki", "svg.fonttype": letters, "text.parse_math": False}
    with style.context(["default", settings]):  # Whatever the user's matplotlibrc says.
        height = 1 + 0.35 * len(plot.bars) if isinstance(plot, Bars) else 3.2
        figure = Figure(figsize=(7, height), layout="constrained")
        axes = figure.add_subplot()
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="x" if isinstance(plot, Bars) else "y", color="#e4e4e4")
        axes.set_axisbelow(True)
        match plot:
            case Distribution():
                _draw_distribution(axes, plot)
            case Bars():
                _draw_bars(axes, plot)
            case Curve():
                _draw_curve(axes, plot)
            case Lines():
                _draw_lines(axes, plot)
        picture = io.BytesIO()
        figure.savefig(picture, format="svg", metadata={"Date": None})
    return picture.getvalue()
