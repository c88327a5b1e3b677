"""Graphs of positions, as the store and the files take them.

A `MoveGraph` is of a game for one player. In a `ValueGraph`, of a game with chance or an opponent,
every node has a value.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, Self

import numpy as np

from podarki.analysis.experiment import Json, Rows
from podarki.solvers.budget import Budget
from podarki.solvers.records import PodarkiError, record

if TYPE_CHECKING:
    import networkx

OUTLOOKS = ("winnable", "lost", "undecided")
"""Undecided: no win within the graph, but a move that leaves it."""
WINNABLE, LOST, UNDECIDED = range(3)

# Arrays become Python values a block at a time, so that a big graph is never held twice.
_BLOCK = 1 << 14

Kind = Literal["decision", "chance", "end", "estimate"]
KINDS: tuple[Kind, ...] = ("decision", "chance", "end", "estimate")
"""An `estimate` is a leaf that a search valued without playing on."""

# A node, its edges and its text, as Python objects.
_NODES_IN_A_MEGABYTE = 300


@dataclass(frozen=True, eq=False)
class Graph(ABC):
    """Nodes are numbered from 0, the start."""

    summary: Json
    """What `graph --json` prints."""
    arrays: Rows = field(repr=False)
    """The stored form."""
    edge_attributes: ClassVar[Mapping[str, type]]
    """The first is the edge's label, and the last is its only flag."""

    @property
    @abstractmethod
    def node_attributes(self) -> Mapping[str, type]:
        """The same for a node."""

    @abstractmethod
    def nodes(self, escape: Callable[[str], str] = str) -> Iterator[tuple[Any, ...]]:
        """Each node's number, then its attributes, with any free text passed through `escape`."""

    @abstractmethod
    def edges(self, escape: Callable[[str], str] = str) -> Iterator[tuple[Any, ...]]:
        """Each edge's source and target, then its attributes."""

    def to_networkx(self) -> "networkx.DiGraph[int]":
        """The graph with all its attributes. It takes about half a kilobyte for each edge."""
        import networkx

        graph: networkx.DiGraph[int] = networkx.DiGraph()
        for node, *values in self.nodes():
            graph.add_node(node, **dict(zip(self.node_attributes, values, strict=True)))
        for source, target, *values in self.edges():
            graph.add_edge(source, target, **dict(zip(self.edge_attributes, values, strict=True)))
        return graph

    def _rows(self, *names: str) -> Iterator[tuple[Any, ...]]:
        columns = [self.arrays[name] for name in names]
        for start in range(0, len(columns[0]), _BLOCK):
            blocks = (column[start : start + _BLOCK].tolist() for column in columns)
            yield from zip(*blocks, strict=True)


class MoveGraph(Graph):
    """A node is one exact position, and an edge is one legal move.

    Its `positions` are spelt, and its `moves` named, by their numbers in `words`. Its `solution` is
    the nodes of a shortest win within the graph; empty if it holds none.
    """

    edge_attributes: ClassVar[Mapping[str, type]] = {"move": str, "solution": bool}

    @property
    def node_attributes(self) -> Mapping[str, type]:
        place = {"position": str, "distance": int, "component": int}
        return {**place, "outlook": str, "solution": bool}

    def nodes(self, escape: Callable[[str], str] = str) -> Iterator[tuple[Any, ...]]:
        words = list(map(escape, self.arrays["words"].tolist()))
        marked = set(self.arrays["solution"].tolist())
        rows = self._rows("positions", "distances", "components", "outlooks")
        for node, (spelling, distance, component, outlook) in enumerate(rows):
            position = " ".join([words[word] for word in spelling])
            yield node, position, distance, component, OUTLOOKS[outlook], node in marked

    def edges(self, escape: Callable[[str], str] = str) -> Iterator[tuple[Any, ...]]:
        words = list(map(escape, self.arrays["words"].tolist()))
        marked = dict(pairwise(self.arrays["solution"].tolist()))
        for source, target, move in self._rows("sources", "targets", "moves"):
            yield source, target, words[move], marked.get(source) == target


class Edge(NamedTuple):
    move: str
    target: "Node"
    chance: float = 1.0
    best: bool = False


@dataclass(frozen=True)
class Node:
    """What a game tells of a node. The functions are called only for nodes that are mapped."""

    identity: Hashable
    kind: Kind
    player: str
    """Who decides, rolls or flips; nobody at the end."""
    figures: Mapping[str, float]
    """`value`, the expected score of the player at the start, and any others."""
    position: Callable[[], str]
    edges: Callable[[], Iterable[Edge]] | None = None
    """The best come first, and so are the last to be cut."""


class ValueGraph(Graph):
    """The nearest nodes come first. Each attribute is an array; texts are joined by newlines."""

    edge_attributes: ClassVar[Mapping[str, type]] = {"move": str, "chance": float, "best": bool}

    @property
    def node_attributes(self) -> Mapping[str, type]:
        place = {"position": str, "distance": int, "kind": str, "player": str}
        return {**place, **dict.fromkeys(self._figure_names(), float), "cut": bool}

    def nodes(self, escape: Callable[[str], str] = str) -> Iterator[tuple[Any, ...]]:
        names = ("distances", "kinds", *(f"figure:{name}" for name in self._figure_names()), "cut")
        texts = self._texts("positions", escape), self._texts("players", escape)
        rows = zip(*texts, self._rows(*names), strict=True)
        for node, (position, player, (distance, kind, *figures)) in enumerate(rows):
            yield node, position, distance, KINDS[kind], player, *figures

    def edges(self, escape: Callable[[str], str] = str) -> Iterator[tuple[Any, ...]]:
        rows = self._rows("sources", "targets", "chances", "best")
        for move, (source, target, *others) in zip(self._texts("moves", escape), rows, strict=True):
            yield source, target, move, *others

    def _figure_names(self) -> list[str]:
        return [name.removeprefix("figure:") for name in self.arrays if name.startswith("figure:")]

    def _texts(self, name: str, escape: Callable[[str], str]) -> Iterator[str]:
        return map(escape, self.arrays[name].tobytes().decode().split("\n")[:-1])

    @classmethod
    def explore(cls, start: Node, max_nodes: int, budget: Budget, about: Json) -> Self:
        """Breadth first. `about` joins the summary, and has its `kind` and `rules`."""
        limit = min(max_nodes, budget.memory_mb * _NODES_IN_A_MEGABYTE)
        nodes, numbers, distances, cut = [start], {start.identity: 0}, [0], []
        edges: dict[tuple[int, int], Edge] = {}
        choices: list[Edge] = []
        is_cut = False
        for source, node in enumerate(nodes):
            budget.report(record("graph-mapping", nodes=len(nodes)))
            # Once a node has not fitted, more edges are not worth their searches.
            cut.append(node.edges is not None and is_cut)
            for edge in node.edges() if node.edges and not cut[source] else ():
                if source == 0:
                    choices.append(edge)
                if edge.target.identity not in numbers and len(nodes) < limit:
                    numbers[edge.target.identity] = len(nodes)
                    nodes.append(edge.target)
                    distances.append(distances[source] + 1)
                if (target := numbers.get(edge.target.identity)) is None:
                    cut[source] = is_cut = True
                else:
                    edges[source, target] = _merged(edges.get((source, target)), edge)
            # Checked last, since a search that was stopped gives values that mean nothing.
            if budget.spent():
                raise PodarkiError("graph-stopped")
        kinds = [node.kind for node in nodes]
        summary = {
            **about,
            "nodes": len(nodes),
            "edges": len(edges),
            "complete": not is_cut,
            "memory_bound": is_cut and limit < max_nodes,
            **start.figures,
            "kinds": {kind: kinds.count(kind) for kind in KINDS},
            "choices": [
                {"move": edge.move, "chance": edge.chance, "best": edge.best, **edge.target.figures}
                for edge in choices
            ],
        }
        ends = np.array(list(edges), np.int32).reshape(-1, 2)
        arrays: Rows = {
            "positions": _joined(node.position() for node in nodes),
            "players": _joined(node.player for node in nodes),
            "distances": np.array(distances, np.int32),
            "kinds": np.array(list(map(KINDS.index, kinds)), np.uint8),
            "cut": np.array(cut),
            **{f"figure:{n}": np.array([one.figures[n] for one in nodes]) for n in start.figures},
            "sources": ends[:, 0],
            "targets": ends[:, 1],
            "moves": _joined(edge.move for edge in edges.values()),
            "chances": np.array([edge.chance for edge in edges.values()]),
            "best": np.array([edge.best for edge in edges.values()], np.bool_),
        }
        return cls(summary, arrays)


def _merged(earlier: Edge | None, edge: Edge) -> Edge:
    """Actions with one result share an edge."""
    return edge if earlier is None else earlier._replace(move=f"{earlier.move}, {edge.move}")


def _joined(texts: Iterable[str]) -> Any:
    return np.frombuffer("".join(f"{text}\n" for text in texts).encode(), np.uint8)
