"""The graphs of Khrendiki and chess for people: their figures as tables, and their picture."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from podarki.cli.document import Block, Table
from podarki.cli.formats import fill, number, percent
from podarki.cli.language import _, pgettext

if TYPE_CHECKING:
    from podarki.analysis.value_graphs import ValueGraph


def _value_text(summary: Mapping[str, Any]) -> str:
    if summary["exact"]:
        return _("Solved: with the best play by all, your share of the win is {value:percent}.")
    return _("At depth {depth}, the engine gives the side to move {value:percent}.")


def values_verdict(summary: Mapping[str, Any]) -> str:
    if summary["complete"]:
        extent = _("The graph is whole.")
    else:
        extent = _("The graph is cut to its nearest nodes; that changes no value.")
    return f"{fill(_value_text(summary), **summary)} {extent}"


def values_exhibits(summary: Mapping[str, Any]) -> list[Block]:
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


def values_picture(graph: "ValueGraph") -> str:
    from podarki.analysis.reports.tree_picture import tree_svg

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
