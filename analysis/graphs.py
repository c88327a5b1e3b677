"""A move graph of any game: a node is one exact position, and an edge is one legal move."""

from collections.abc import Iterator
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


def _rows(*columns: NDArray[Any]) -> Iterator[tuple[Any, ...]]:
    for start in range(0, len(columns[0]), _BLOCK):
        yield from zip(
            *(column[start : start + _BLOCK].tolist() for column in columns), strict=True
        )


@dataclass(frozen=True, eq=False)
class MoveGraph:
    """Nodes are numbered from 0, the start. The arrays are also the stored form."""

    summary: Json
    """What `graph --json` prints."""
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

    def arrays(self) -> Rows:
        return {field.name: getattr(self, field.name) for field in fields(self)[1:]}

    def nodes(self) -> Iterator[tuple[int, str, int, int, str, bool]]:
        """Each node's number, then its `NODE_ATTRIBUTES`."""
        words, marked = self.words.tolist(), set(self.solution.tolist())
        rows = _rows(self.positions, self.distances, self.components, self.outlooks)
        for node, (spelling, distance, component, outlook) in enumerate(rows):
            position = " ".join([words[word] for word in spelling])
            yield node, position, distance, component, OUTLOOKS[outlook], node in marked

    def edges(self) -> Iterator[tuple[int, int, str, bool]]:
        """Each edge's source and target, then its `EDGE_ATTRIBUTES`."""
        words, marked = self.words.tolist(), dict(pairwise(self.solution.tolist()))
        for source, target, move in _rows(self.sources, self.targets, self.moves):
            yield source, target, words[move], marked.get(source) == target

    def to_networkx(self) -> "networkx.DiGraph[int]":
        """The graph with all its attributes. It takes about half a kilobyte for each edge."""
        import networkx

        graph: networkx.DiGraph[int] = networkx.DiGraph()
        for node, *values in self.nodes():
            graph.add_node(node, **dict(zip(NODE_ATTRIBUTES, values, strict=True)))
        for source, target, move, solution in self.edges():
            graph.add_edge(source, target, move=move, solution=solution)
        return graph
