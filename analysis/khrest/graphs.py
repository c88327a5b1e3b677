"""Khrest's move graphs, and their figures."""

from collections.abc import Iterable
from itertools import islice

import numpy as np

from podarki.analysis.experiment import Rows
from podarki.analysis.graphs import LOST, OUTLOOKS, UNDECIDED, WINNABLE, MoveGraph
from podarki.solvers.budget import Budget
from podarki.solvers.cards import card_names
from podarki.solvers.khrest.exact.bfs import OUTSIDE
from podarki.solvers.khrest.exact.graph import FIRST_LABEL, ILLEGAL, LEAVES, WINS, Graph, explore
from podarki.solvers.khrest.rules import CENTRE, LIFT, Move, Position, plan_of
from podarki.solvers.records import InvalidError

DEFAULT_NODES = 1_000_000

_LABELS = ("N:", "E:", "S:", "W:", "centre:", "stock:")
_FIRST_MOVE = FIRST_LABEL + len(_LABELS)
_PLACES = CENTRE + 1
_WORDS = np.array(
    [
        *card_names(range(FIRST_LABEL)),
        *_LABELS,
        *(str(Move(card, to)) for card in range(FIRST_LABEL) for to in range(_PLACES)),
    ]
)


def move_graph(
    position: Position, max_nodes: int = DEFAULT_NODES, *, budget: Budget | None = None
) -> MoveGraph:
    """The positions that can be reached, nearest first, and every legal move between them."""
    graph = explore(position, max_nodes, budget or Budget())
    return _move_graph(graph, position, shortest=True)


def neighbourhood(
    position: Position,
    moves: Iterable[Move],
    radius: int,
    max_nodes: int = DEFAULT_NODES,
    *,
    shortest: bool = False,
    budget: Budget | None = None,
) -> MoveGraph:
    """The positions within `radius` moves of those that `moves` pass through.

    `shortest` says that the moves are a win, and that none is shorter.
    """
    plan = plan_of(position, islice(moves, max_nodes))
    if len(plan) == max_nodes:
        raise InvalidError("graph-too-many-moves", nodes=max_nodes)
    graph = explore(position, max_nodes, budget or Budget(), plan, radius)
    return _move_graph(graph, position, shortest=shortest)


def _move_graph(graph: Graph, position: Position, *, shortest: bool) -> MoveGraph:
    inside = graph.children >= 0
    # A row of the words for each step: the centre's card to a side, or a side's to the centre.
    tops = graph.tops.astype(np.uint16) * _PLACES + _FIRST_MOVE
    laid = tops[:, CENTRE:] + np.arange(LIFT, dtype=np.uint16)
    words = np.hstack([laid, tops[:, :CENTRE] + CENTRE])
    outlooks = np.full(len(inside), LOST, np.uint8)
    outlooks[graph.reach & LEAVES > 0] = UNDECIDED
    outlooks[graph.reach & WINS > 0] = WINNABLE
    sources = np.repeat(np.arange(len(inside), dtype=np.int32), inside.sum(axis=1))
    complete = not (graph.children == OUTSIDE).any()
    choices, sizes = (graph.children != ILLEGAL).sum(axis=1), np.bincount(graph.component)
    summary = {
        "kind": "khrest.graph",
        "nodes": len(inside),
        "edges": len(sources),
        "complete": complete,
        "won_distance": None if graph.solution is None else len(graph.solution) - 1,
        "optimal": graph.solution is not None and (shortest or complete),
        **dict(zip(OUTLOOKS, np.bincount(outlooks, minlength=3).tolist(), strict=True)),
        "stuck": int((graph.reach == 0).sum()),
        "dead_ends": int((choices == 0).sum()),
        "components": len(sizes),
        "largest_component": int(sizes.max()),
        "depth": int(graph.distance.max()),
        "branching": {"mean": float(choices.mean()), "counts": np.bincount(choices).tolist()},
        "rules": position.rules.as_json(),
    }
    arrays: Rows = {
        "words": _WORDS,
        "positions": graph.layouts,
        "distances": graph.distance,
        "components": graph.component,
        "outlooks": outlooks,
        "solution": np.array(graph.solution or [], np.int32),
        "sources": sources,
        "targets": graph.children[inside],
        "moves": words[inside],
    }
    return MoveGraph(summary, arrays)
