"""What every game's `graph` shares: its options, its files, and its document."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import click

from podarki.analysis.graph_files import FORMATS, write_graph
from podarki.analysis.graphs import Graph, MoveGraph, ValueGraph
from podarki.analysis.store import Store
from podarki.cli.commands import Reply
from podarki.cli.document import Distribution, Document, Prose, Table
from podarki.cli.files import OUTPUT_FILE
from podarki.cli.formats import fill, number, percent
from podarki.cli.language import N_, _, ngettext, pgettext
from podarki.cli.messages import words
from podarki.cli.options import Decorator, bundled, option
from podarki.cli.progress import writing
from podarki.cli.render.graph_pictures import picture_svg, tree_svg
from podarki.cli.render.terminal import warn
from podarki.cli.runs.batch import command_to_repeat, store_option
from podarki.cli.searching import Limits, limit_options, searching
from podarki.cli.status import Status
from podarki.solvers.budget import Budget
from podarki.solvers.house_rules import HouseRules
from podarki.solvers.records import IllegalError, InvalidError, PodarkiError, record

GRAPH_FORMATS = (*FORMATS, "svg")


class NoWinError(PodarkiError):
    """A graph around the win was asked for, and its reason proves that there is none."""


@dataclass(frozen=True)
class GraphPlan:
    """The options that every `graph` takes."""

    max_nodes: int
    output: Path | None
    name: str | None
    store: Path | None
    limits: Limits

    def carry_out(self, make: Callable[[Budget], Graph], rules: HouseRules) -> Reply:
        """Make the graph, then keep and write it."""
        format = format_of(self.output, GRAPH_FORMATS) if self.output else ""
        if self.name is not None:
            with Store(self.store) as opened:
                opened.check_name(self.name)
        try:
            with searching(self.limits) as budget:
                graph = make(budget)
        except (InvalidError, IllegalError):
            raise
        except PodarkiError as error:
            reason = budget.reason or error.reason
            warn(_("No graph is made.") + " " + words(reason))
            status = Status.NO if isinstance(error, NoWinError) else Status.UNDECIDED
            return Reply([], {"error": reason}, rules, status)
        if graph.summary.get("memory_bound"):
            warn(words(record("memory-limit", megabytes=self.limits.memory_mb)))
        # Kept first, since a picture may yet be refused as too big.
        if self.name is not None:
            with Store(self.store) as opened:
                opened.add_graph(self.name, graph, command_to_repeat())
            warn(fill(_("Kept in {path} as {name:quoted}."), path=opened.path, name=self.name))
        if self.output is not None:
            with writing(self.output) as file:
                write_graph_as(graph, format, file)
            warn(fill(_("Written: {path}"), path=self.output))
        return graph_reply(graph.summary, self.name)


def graph_options(max_nodes: int) -> Decorator:
    """Passed as `plan`, a `GraphPlan`."""
    return bundled(
        "plan",
        GraphPlan,
        option(
            "--max-nodes",
            N_("The most positions to map."),
            click.IntRange(min=1),
            default=max_nodes,
        ),
        option("-o --output", N_("Write the graph to this file."), OUTPUT_FILE),
        option("--name", N_("Keep the graph in the store under this name."), metavar="NAME"),
        store_option,
        limit_options(seconds=60),
    )


def format_of(path: Path, formats: Sequence[str], usual: str | None = None) -> str:
    """The format that the file's extension names, or else the `usual` one, if there is one."""
    extension = path.suffix.lower().removeprefix(".")
    extension = {"gv": "dot", "ndjson": "jsonl"}.get(extension, extension)
    if format := extension if extension in formats else usual:
        return format
    raise InvalidError("export-extension", path=str(path), formats=list(formats))


def write_graph_as(graph: Graph, format: str, output: BinaryIO) -> None:
    if format != "svg":
        write_graph(graph, format, output)
    elif isinstance(graph, MoveGraph):
        output.write(_moves_picture(graph).encode())
    elif isinstance(graph, ValueGraph):
        output.write(_values_picture(graph).encode())


def graph_reply(summary: dict[str, Any], name: str | None) -> Reply:
    """`name` is the graph's in the store, if it is kept."""
    return Reply(present_graph(summary), {"run": name, **summary})


def present_graph(summary: Mapping[str, Any]) -> Document:
    if "value" in summary:
        return [Prose(_values_verdict(summary)), *_values_exhibits(summary)]
    return [Prose(_moves_verdict(summary)), *_moves_exhibits(summary)]


def _moves_verdict(summary: Mapping[str, Any]) -> str:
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


def _moves_exhibits(summary: Mapping[str, Any]) -> Document:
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


def _moves_picture(graph: MoveGraph) -> str:
    legend = {
        "winnable": _("can still be won"),
        "lost": _("can no longer be won"),
        "undecided": _("not decided within this graph"),
        "solution": _("the shortest win in this graph"),
        "one-way": _("a move that cannot be undone"),
        "two-way": _("a move that can be undone"),
    }
    return picture_svg(graph, legend)


def _values_verdict(summary: Mapping[str, Any]) -> str:
    if summary["exact"]:
        value = _("Solved: with the best play by all, your share of the win is {value:percent}.")
    else:
        value = _("At depth {depth}, the engine gives the side to move {value:percent}.")
    if summary["complete"]:
        extent = _("The graph is whole.")
    else:
        extent = _("The graph is cut to its nearest nodes; that changes no value.")
    return f"{fill(value, **summary)} {extent}"


def _values_exhibits(summary: Mapping[str, Any]) -> Document:
    is_roll = any(choice["chance"] < 1 for choice in summary["choices"])
    header = [pgettext("graph", "Roll") if is_roll else pgettext("graph", "Action")]
    header += [pgettext("graph", "Chance")] * is_roll + [pgettext("graph", "Value")]
    header += [_("Lead in points")] * ("lead" in summary)
    choices = [
        [
            choice["move"],
            *[percent(choice["chance"])] * is_roll,
            percent(choice["value"]),
            *([_lead_text(choice["lead"])] if "lead" in choice else []),
        ]
        for choice in summary["choices"]
    ]
    kinds = [(f"  {words}", summary["kinds"][kind]) for kind, words in _kind_names().items()]
    counts = [(_("Nodes"), summary["nodes"]), *(row for row in kinds if row[1])]
    shape = [[label, number(count)] for label, count in (*counts, (_("Edges"), summary["edges"]))]
    return [Table("", header, choices), Table("", [_("Shape"), ""], shape)]


def _lead_text(lead: float) -> str:
    return number(lead, 0 if lead.is_integer() else 1, sign=True)


def _kind_names() -> dict[str, str]:
    return {
        "decision": pgettext("graph", "decision"),
        "chance": pgettext("graph", "chance"),
        "end": pgettext("graph", "end of the game"),
        "estimate": pgettext("graph", "estimate"),
    }


def _values_picture(graph: ValueGraph) -> str:
    sides = {"white": "♔", "black": "♚"}

    def label(node: Mapping[str, Any]) -> str:
        player = sides.get(node["player"], f"{node['player']}:") if node["player"] else ""
        if "lead" not in node:
            return f"{player} {percent(node['value'])}"
        return f"{player} {percent(node['value'], 0)} {number(node['lead'], sign=True)}"

    if graph.summary["exact"]:
        meaning = _(
            "In a node: the seat to act, then seat 0's share of the win and lead in points."
        )
    else:
        meaning = _("In a node: the side to act, and the value for the side that moves first.")
    legend = {
        **_kind_names(),
        "value": meaning,
        "best": _("a best action"),
        "repeat": _("drawn in full elsewhere: click to go there"),
        "cut": _("edges are cut"),
    }
    return tree_svg(graph, legend, label)
