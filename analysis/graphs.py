"""What every graph offers the store and the files, and the move graph of a one-player game."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, fields
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from podarki.analysis.experiment import Json, Rows

if TYPE_CHECKING:
    import networkx

OUTLOOKS = ("winnable", "lost", "undecided")
"""Undecided: no win within the graph, but a move that leaves it."""
WINNABLE, LOST, UNDECIDED = range(3)

NODE_ATTRIBUTES = {
    "position": str,
    "distance": int,
    "component": int,
    "outlook": str,
    "solution": bool,
}
EDGE_ATTRIBUTES = {"move": str, "solution": bool}

# Arrays become Python values a block at a time, so that a big graph is never held twice.
_BLOCK = 1 << 14


def array_rows(*columns: NDArray[Any]) -> Iterator[tuple[Any, ...]]:
    for start in range(0, len(columns[0]), _BLOCK):
        yield from zip(
            *(column[start : start + _BLOCK].tolist() for column in columns), strict=True
        )


class Graph(ABC):
    """Nodes are numbered from 0, the start."""

    summary: Json
    """What `graph --json` prints."""

    @property
    @abstractmethod
    def node_attributes(self) -> Mapping[str, type]:
        """The first is the node's label, and the last is its only flag."""

    @property
    @abstractmethod
    def edge_attributes(self) -> Mapping[str, type]:
        """The same for an edge."""

    @abstractmethod
    def arrays(self) -> Rows:
        """The stored form."""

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


@dataclass(frozen=True, eq=False)
class MoveGraph(Graph):
    """A node is one exact position, and an edge is one legal move."""

    summary: Json
    words: NDArray[np.str_]
    positions: NDArray[np.uint8]
    """For each node, the numbers of the words that spell it."""
    distances: NDArray[np.int32]
    components: NDArray[np.int32]
    outlooks: NDArray[np.uint8]
    solution: NDArray[np.int32]
    """The nodes of a shortest win within the graph; empty if it holds none."""
    sources: NDArray[np.int32]
    targets: NDArray[np.int32]
    moves: NDArray[np.uint16]
    """For each edge, the number of the word that names it."""

    @property
    def node_attributes(self) -> Mapping[str, type]:
        return NODE_ATTRIBUTES

    @property
    def edge_attributes(self) -> Mapping[str, type]:
        return EDGE_ATTRIBUTES

    def arrays(self) -> Rows:
        return {field.name: getattr(self, field.name) for field in fields(self)[1:]}

    def nodes(self, escape: Callable[[str], str] = str) -> Iterator[tuple[Any, ...]]:
        words, marked = list(map(escape, self.words.tolist())), set(self.solution.tolist())
        rows = array_rows(self.positions, self.distances, self.components, self.outlooks)
        for node, (spelling, distance, component, outlook) in enumerate(rows):
            position = " ".join([words[word] for word in spelling])
            yield node, position, distance, component, OUTLOOKS[outlook], node in marked

    def edges(self, escape: Callable[[str], str] = str) -> Iterator[tuple[Any, ...]]:
        words = list(map(escape, self.words.tolist()))
        marked = dict(pairwise(self.solution.tolist()))
        for source, target, move in array_rows(self.sources, self.targets, self.moves):
            yield source, target, words[move], marked.get(source) == target
