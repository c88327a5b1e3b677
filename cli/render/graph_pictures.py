"""Small graphs as SVG pictures: a move graph in rows by distance, and one of values as a tree."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from statistics import fmean
from typing import TYPE_CHECKING, Any

from podarki.analysis.graphs import Graph, MoveGraph, ValueGraph
from podarki.cli.render.page import filled_template
from podarki.solvers.records import InvalidError

if TYPE_CHECKING:
    import networkx

# Enough for the positions one move off a full deal's solution.
MOST_NODES = 3000

Point = tuple[float, float]

_RADIUS = 6
_ROW_HEIGHT, _MARGIN, _LEGEND_HEIGHT = 56, 60, 100
_WIDEST_GAP, _NARROWEST_GAP = 64, 16
_LEAST_WIDTH, _SCREEN_WIDTH = 520, 1200
# Crossings stop falling after a few sweeps.
_SWEEPS = 8

_ROW, _COLUMN, _BOX = 24, 210, 92
_TREE_MARGIN, _TREE_TOP, _TREE_WIDTH = 16, 110, 760
_LONGEST_MOVE = 15
# From a certain loss, through an even game, to a certain win; colour-blind readers can tell them.
_LOSS, _EVEN, _WIN = (240, 160, 100), (255, 255, 255), (120, 185, 235)


def _untangled_rows(graph: "networkx.DiGraph[int]") -> list[list[int]]:
    """Each node is moved towards the mean place of its neighbours, down the rows and up again."""
    import networkx

    rows = [list(row) for row in networkx.bfs_layers(graph, 0)]
    place = {node: slot - len(row) / 2 for row in rows for slot, node in enumerate(row)}
    neighbours = graph.to_undirected(as_view=True)
    for sweep in range(_SWEEPS):
        for row in rows[:: -1 if sweep % 2 else 1]:
            row.sort(key=lambda node: fmean(place[other] for other in (node, *neighbours[node])))
            place.update({node: slot - len(row) / 2 for slot, node in enumerate(row)})
    return rows


def _short_of(start: Point, end: Point) -> Point:
    """Where an arrow must end to touch the circle at `end`."""
    part = 1 - (_RADIUS + 1) / math.dist(start, end)
    return start[0] + part * (end[0] - start[0]), start[1] + part * (end[1] - start[1])


def _check_drawable(graph: Graph) -> None:
    if (count := graph.summary["nodes"]) > MOST_NODES:
        raise InvalidError("graph-too-big-to-draw", nodes=count, most=MOST_NODES)


def picture_svg(moves: MoveGraph, legend: Mapping[str, str]) -> str:
    """`legend` has the words for each outlook, and for `solution`, `two-way` and `one-way`."""
    _check_drawable(moves)
    graph = moves.to_networkx()
    rows = _untangled_rows(graph)
    widest = max(map(len, rows))
    width = max(_LEAST_WIDTH, min(_WIDEST_GAP * widest, _SCREEN_WIDTH), _NARROWEST_GAP * widest)
    points: dict[int, Point] = {}
    for depth, row in enumerate(rows):
        gap, y = min(_WIDEST_GAP, width / len(row)), _LEGEND_HEIGHT + depth * _ROW_HEIGHT
        for slot, node in enumerate(row):
            points[node] = _MARGIN + width / 2 + gap * (slot - (len(row) - 1) / 2), y

    lines = []
    for source, target, edge in graph.edges(data=True):
        back = graph.get_edge_data(target, source)
        if back is not None and not edge["solution"] and (back["solution"] or target < source):
            continue
        style = "solution" if edge["solution"] else "one-way" if back is None else "two-way"
        ends = (*points[source], *_short_of(points[source], points[target]))
        lines.append({"style": style, "move": edge["move"], "ends": [round(x, 1) for x in ends]})
    return filled_template(
        "render/templates/graph.svg",
        width=width + 2 * _MARGIN,
        height=_LEGEND_HEIGHT + len(rows) * _ROW_HEIGHT,
        radius=_RADIUS,
        legend=legend,
        depths=[points[row[0]][1] for row in rows],
        lines=sorted(lines, key=lambda line: line["style"] == "solution"),
        nodes=[{**data, "point": points[node]} for node, data in graph.nodes(data=True)],
    )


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
    _check_drawable(graph)
    nodes = [dict(zip(graph.node_attributes, row[1:], strict=True)) for row in graph.nodes()]
    children, parents = defaultdict(list), {0: -1}
    for source, target, move, chance, best in graph.edges():
        children[source].append((target, move, chance, best))
        parents.setdefault(target, source)

    boxes, lines, row = [], [], 0

    def place(number: int, column: int, is_repeat: bool) -> None:
        nonlocal row
        node, x, y = nodes[number], _TREE_MARGIN + column * _COLUMN, _TREE_TOP + row * _ROW
        look = {"label": label(node), "fill": _colour(node["value"]), "repeat": is_repeat}
        boxes.append({**node, **look, "number": number, "x": x, "y": y})
        for order, (target, move, chance, best) in enumerate(() if is_repeat else children[number]):
            row += order > 0
            short = move if len(move) <= _LONGEST_MOVE else move.partition(", ")[0] + " …"
            text = f"{short} ({_fraction(chance)})" if node["kind"] == "chance" else short
            route = {"x": x + _BOX, "y": y, "down": _TREE_TOP + row * _ROW, "end": x + _COLUMN}
            lines.append({**route, "text": text, "move": move, "best": best})
            place(target, column + 1, parents[target] != number)

    place(0, 0, False)
    return filled_template(
        "render/templates/tree.svg",
        width=max(_TREE_WIDTH, max(box["x"] for box in boxes) + _BOX + 2 * _TREE_MARGIN),
        height=_TREE_TOP + (row + 1) * _ROW,
        box_width=_BOX,
        legend=legend,
        boxes=boxes,
        lines=sorted(lines, key=lambda line: line["best"]),
    )


def _fraction(chance: float) -> str:
    """Every roll and every card is one chance in so many."""
    return f"1/{round(1 / chance)}"
