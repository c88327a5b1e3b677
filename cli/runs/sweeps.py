"""`--vary`: the arguments of each cell of a sweep, and the sweep's table and plot."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import click

from podarki.analysis.games import part_of
from podarki.cli import formats
from podarki.cli.document import Bars, Block, Lines, Plot, Table
from podarki.cli.formats import fill
from podarki.cli.language import N_, _
from podarki.cli.options import Decorator
from podarki.solvers.estimates import Estimate
from podarki.solvers.records import InvalidError

if TYPE_CHECKING:
    from podarki.analysis.designs.sweep import Setting, Sweep
    from podarki.analysis.tally import Tally

_FIRST_PLAYER = "player"
_MOST_LINES = 8

vary_option: Decorator = click.option(
    "--vary",
    multiple=True,
    metavar="NAME=V1,V2",
    help=N_(
        "Play a batch for each value of this house rule or option, as one run. If repeated, for "
        "each combination."
    ),
)


class Headline(NamedTuple):
    """One of the few figures by which a sweep's cells are compared."""

    label: str
    estimate: Estimate | None
    is_share: bool = True


def cell_arguments(
    ctx: click.Context, varied: Sequence[str], fixed: Collection[str]
) -> Iterator[tuple[dict[str, "Setting"], list[str]]]:
    """Each cell's settings, and the arguments that set them. `fixed` parameters cannot vary."""
    from podarki.analysis.designs.cells import MOST_CELLS

    assert ctx.parent is not None
    rules = part_of("solvers", ctx.parent.command.name or "").Rules.choices()
    options = [
        max(option.opts, key=len).removeprefix("--")
        for option in ctx.command.params
        if isinstance(option, click.Option)
        and not (option.is_flag or option.multiple or option.name in fixed)
    ]
    names = list(dict.fromkeys([*rules, *options, _FIRST_PLAYER]))
    axes = _axes(varied, names)
    if math.prod(map(len, axes.values())) > MOST_CELLS:
        raise InvalidError("sweep-cells", most=MOST_CELLS)
    if {_FIRST_PLAYER, "players"} <= axes.keys():
        raise InvalidError("sweep-twice", name=_FIRST_PLAYER)

    def argument(name: str, value: "Setting") -> str:
        if name in rules:
            return f"--rule={name}={value}"
        if name in options:
            return f"--{name}={value}"
        return f"--players={','.join([str(value), *ctx.params['players'][1:]])}"

    for values in product(*axes.values()):
        settings = dict(zip(axes, values, strict=True))
        yield settings, [argument(*setting) for setting in settings.items()]


def _axes(varied: Sequence[str], names: list[str]) -> dict[str, list["Setting"]]:
    axes: dict[str, list[Setting]] = {}
    for typed in varied:
        name, _equals, listed = typed.partition("=")
        name, words = name.strip().lower().lstrip("-"), list(map(str.strip, listed.split(",")))
        if name not in names:
            raise InvalidError("sweep-name", name=name[:60], names=names)
        if not all(words):
            raise InvalidError("sweep-form", name=name)
        values = [int(word) if word.isdecimal() and len(word) < 19 else word for word in words]
        if name in axes or len(set(values)) < len(values):
            raise InvalidError("sweep-twice", name=name)
        axes[name] = values
    return axes


def sweep_exhibits(sweep: "Sweep", tally: "Tally") -> list[Block]:
    headlines_of = part_of("cli", sweep.game, "batch").headlines
    tallies = sweep.tallies(tally)
    cells = [headlines_of(*cell) for cell in zip(sweep.cells, tallies, strict=True)]
    rows = [
        [*map(str, values), *map(_headline_text, headlines)]
        for values, headlines in zip(sweep.values, cells, strict=True)
    ]
    header = [*sweep.names, *(headline.label for headline in cells[0])]
    note = _("Games in each row: {games:number}, with the same seed. The intervals are at 95%.")
    column = next(filter(_differs, zip(*cells, strict=True)), [cell[0] for cell in cells])
    shown = {
        values: headline.estimate
        for values, headline in zip(sweep.values, column, strict=True)
        if headline.estimate
    }
    table = Table("", header, rows, fill(note, games=tallies[0].games))
    return [table, _plot(sweep.names, shown, column[0])] if shown else [table]


def _differs(column: Sequence[Headline]) -> bool:
    """Whether some two of the intervals lie apart."""
    ends = [headline.estimate.interval for headline in column if headline.estimate]
    return any(low > high for (low, _), (_, high) in product(ends, ends))


def _headline_text(headline: Headline) -> str:
    if headline.is_share and headline.estimate:
        return formats.share(headline.estimate)
    return formats.amount(headline.estimate)


def _plot(
    names: Sequence[str], cells: Mapping[tuple["Setting", ...], Estimate], figure: Headline
) -> Plot:
    """Lines along the first setting that is a number, or else a bar for each cell."""

    def label(values: Sequence["Setting"], without: int | None = None) -> str:
        settings = enumerate(zip(names, values, strict=True))
        return " ".join(f"{name}={value}" for at, (name, value) in settings if at != without)

    for axis, name in enumerate(names):
        series: dict[str, list[tuple[int, Estimate]]] = {}
        if all(isinstance(values[axis], int) for values in cells):
            for values in sorted(cells, key=lambda values: values[axis]):
                point = int(values[axis]), cells[values]
                series.setdefault(label(values, without=axis), []).append(point)
        if 0 < len(series) <= _MOST_LINES:
            scale = "percent" if figure.is_share else "linear"
            return Lines(figure.label, name, figure.label, series, scale)  # type: ignore[arg-type]
    bars = [(label(values), estimate) for values, estimate in cells.items()]
    return Bars(figure.label, figure.label, bars, figure.is_share)
