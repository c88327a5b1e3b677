"""A small move graph as an SVG picture: a row for each distance from the start."""

import math
from collections.abc import Mapping
from statistics import fmean

import networkx

from podarki.analysis.graphs import Graph, MoveGraph
from podarki.analysis.reports.templating import render
from podarki.solvers.records import InvalidError

# Enough for the positions one move off a full deal's solution.
MOST_NODES = 3000

Point = tuple[float, float]

_RADIUS = 6
_ROW_HEIGHT, _MARGIN, _LEGEND_HEIGHT = 56, 60, 100
_WIDEST_GAP, _NARROWEST_GAP = 64, 16
_LEAST_WIDTH, _SCREEN_WIDTH = 520, 1200
# Crossings stop falling after a few sweeps.
_SWEEPS = 8


def _untangled_rows(graph: "networkx.DiGraph[int]") -> list[list[int]]:
    """Each node is moved towards the mean place of its neighbours, down the rows and up again."""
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


def check_drawable(graph: Graph) -> None:
    if (count := graph.summary["nodes"]) > MOST_NODES:
        raise InvalidError("graph-too-big-to-draw", nodes=count, most=MOST_NODES)


def picture_svg(moves: MoveGraph, legend: Mapping[str, str]) -> str:
    """`legend` has the words for each outlook, and for `solution`, `two-way` and `one-way`."""
    check_drawable(moves)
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
    return render(
        "graph.svg",
        width=width + 2 * _MARGIN,
        height=_LEGEND_HEIGHT + len(rows) * _ROW_HEIGHT,
        radius=_RADIUS,
        legend=legend,
        depths=[points[row[0]][1] for row in rows],
        lines=sorted(lines, key=lambda line: line["style"] == "solution"),
        nodes=[{**data, "point": points[node]} for node, data in graph.nodes(data=True)],
    )
