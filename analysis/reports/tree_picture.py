"""A small graph of values as an SVG picture: a tree that grows to the right, best lines on top."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

from podarki.analysis.reports.graph_picture import check_drawable
from podarki.analysis.reports.templating import render
from podarki.analysis.value_graphs import ValueGraph

_ROW, _COLUMN, _BOX, _MARGIN, _LEGEND_HEIGHT, _LEAST_WIDTH = 24, 210, 92, 16, 110, 760
_LONGEST_MOVE = 15
# From a certain loss, through an even game, to a certain win; colour-blind readers can tell them.
_LOSS, _EVEN, _WIN = (240, 160, 100), (255, 255, 255), (120, 185, 235)


def _colour(value: float) -> str:
    end, part = _WIN if value > 0.5 else _LOSS, min(1.0, abs(2 * value - 1))
    return "#" + "".join(
        f"{round(a + part * (b - a)):02x}" for a, b in zip(_EVEN, end, strict=True)
    )


def tree_svg(
    graph: ValueGraph, legend: Mapping[str, str], label: Callable[[Mapping[str, Any]], str]
) -> str:
    """A node with several parents is drawn in full under the first, and links to that elsewhere.

    `legend` has the words for each kind, and for `value`, `best`, `repeat` and `cut`.
    """
    check_drawable(graph)
    nodes = [dict(zip(graph.node_attributes, row[1:], strict=True)) for row in graph.nodes()]
    children, parents = defaultdict(list), {0: -1}
    for source, target, move, chance, best in graph.edges():
        children[source].append((target, move, chance, best))
        parents.setdefault(target, source)

    boxes, lines, row = [], [], 0

    def place(number: int, column: int, is_repeat: bool) -> None:
        nonlocal row
        node, x, y = nodes[number], _MARGIN + column * _COLUMN, _LEGEND_HEIGHT + row * _ROW
        look = {"label": label(node), "fill": _colour(node["value"]), "repeat": is_repeat}
        boxes.append({**node, **look, "number": number, "x": x, "y": y})
        for order, (target, move, chance, best) in enumerate(() if is_repeat else children[number]):
            row += order > 0
            short = move if len(move) <= _LONGEST_MOVE else move.partition(", ")[0] + " …"
            text = f"{short} ({_fraction(chance)})" if node["kind"] == "chance" else short
            route = {"x": x + _BOX, "y": y, "down": _LEGEND_HEIGHT + row * _ROW, "end": x + _COLUMN}
            lines.append({**route, "text": text, "move": move, "best": best})
            place(target, column + 1, parents[target] != number)

    place(0, 0, False)
    return render(
        "tree.svg",
        width=max(_LEAST_WIDTH, max(box["x"] for box in boxes) + _BOX + 2 * _MARGIN),
        height=_LEGEND_HEIGHT + (row + 1) * _ROW,
        box_width=_BOX,
        legend=legend,
        boxes=boxes,
        lines=sorted(lines, key=lambda line: line["best"]),
    )


def _fraction(chance: float) -> str:
    """Every roll and every card is one chance in so many."""
    return f"1/{round(1 / chance)}"
