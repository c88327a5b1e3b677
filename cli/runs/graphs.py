"""Move graphs for people: their figures as tables, and their files."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from podarki.analysis.reports.exhibits import Distribution, Exhibit, Table
from podarki.cli.runs.batch import say_exhibits
from podarki.cli.text.formats import fill, number, percent
from podarki.cli.text.language import _, ngettext
from podarki.cli.text.output import emit_json, say_wrapped
from podarki.solvers.records import InvalidError

if TYPE_CHECKING:
    from podarki.analysis.graphs import MoveGraph

GRAPH_FORMATS = ("graphml", "gexf", "json", "dot", "svg")


def format_of(path: Path, formats: tuple[str, ...]) -> str:
    """The format that the file's extension names."""
    extension = path.suffix.lower().removeprefix(".")
    extension = {"gv": "dot", "ndjson": "jsonl"}.get(extension, extension)
    if extension not in formats:
        raise InvalidError("export-extension", path=str(path), formats=list(formats))
    return extension


def write_graph_as(graph: "MoveGraph", format: str, output: BinaryIO) -> None:
    if format != "svg":
        from podarki.analysis.graph_files import write_graph

        write_graph(graph, format, output)
        return
    from podarki.analysis.reports.graph_picture import picture_svg

    legend = {
        "winnable": _("can still be won"),
        "lost": _("can no longer be won"),
        "undecided": _("not decided within this graph"),
        "solution": _("the shortest win in this graph"),
        "one-way": _("a move that cannot be undone"),
        "two-way": _("a move that can be undone"),
    }
    output.write(picture_svg(graph, legend).encode())


def show_graph(summary: dict[str, Any], name: str | None, as_json: bool) -> None:
    """`name` is the graph's in the store, if it is kept."""
    if as_json:
        emit_json({"run": name, **summary})
    else:
        say_wrapped(graph_verdict(summary))
        say_exhibits(graph_exhibits(summary))


def graph_verdict(summary: dict[str, Any]) -> str:
    """Whether the graph is whole, and what it shows about winning."""
    distance = summary["won_distance"]
    if distance is None and summary["complete"]:
        win = _("None of them is the win.")
    elif distance is None:
        win = _("The win is not among them.")
    elif summary["optimal"]:
        win = ngettext(
            "The shortest win takes {n:number} move.",
            "The shortest win takes {n:number} moves.",
            distance,
        )
    else:
        win = ngettext(
            "Within it, the win takes {n:number} move.",
            "Within it, the win takes {n:number} moves.",
            distance,
        )
    if summary["complete"]:
        extent = _("The graph holds every position that can be reached.")
    else:
        extent = _("The graph holds only some of the positions that can be reached.")
    return f"{extent} {fill(win, n=distance)}"


def graph_exhibits(summary: dict[str, Any]) -> list[Exhibit]:
    def positions(label: str, key: str) -> list[str]:
        return [label, number(summary[key]), percent(summary[key] / summary["nodes"])]

    outlooks = [
        positions(_("All (nodes)"), "nodes"),
        positions(_("Can still be won"), "winnable"),
        positions(_("Can no longer be won"), "lost"),
        positions(_("  of them, stuck"), "stuck"),
        positions(_("Dead ends, with no move"), "dead_ends"),
    ]
    if summary["undecided"]:
        outlooks.insert(4, positions(_("Not decided within this graph"), "undecided"))
    branching = summary["branching"]
    shape = [
        [_("Moves (edges)"), number(summary["edges"])],
        [_("Strongly connected components"), number(summary["components"])],
        [_("Positions in the largest one"), number(summary["largest_component"])],
        [_("Moves to the farthest position"), number(summary["depth"])],
        [_("Legal moves in a position, on average"), number(branching["mean"], 2)],
        [_("Legal moves in a position, at most"), number(len(branching["counts"]) - 1)],
    ]
    counts = {"": dict(enumerate(branching["counts"]))}
    return [
        Table("", [_("Positions"), "", ""], outlooks),
        Table("", [_("Shape"), ""], shape),
        Distribution(_("Branching"), _("Legal moves"), _("Positions"), counts),
    ]
