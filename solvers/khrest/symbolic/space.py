"""The diagrams as Python sees them: their memory, their limits, and what is read from a set."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, cast

import numpy as np

from podarki.solvers.budget import Budget
from podarki.solvers.kernels.structs import Ints, Structs
from podarki.solvers.khrest.plans import Plan
from podarki.solvers.khrest.symbolic import diagrams
from podarki.solvers.khrest.symbolic.diagrams import MISSING, Node
from podarki.solvers.khrest.symbolic.paths import Insertion, Label, insert_level
from podarki.solvers.khrest.symbolic.saturation import play_turn
from podarki.solvers.records import Record, record

Arrangements = list[int]
"""One position: the arrangement of each level, from the lowest up."""

UNLIMITED = 2**60
_PATH_SHARE = 32  # each of a path's four arrays takes this part of the memory


class Turn(NamedTuple):
    floor: int
    mobile: int
    """The highest level that can move."""
    card: int
    """As a board numbers it; `MISSING` in the last turn."""


class Path(NamedTuple):
    first: Arrangements
    plan: Plan
    last: Arrangements


class _Layer(NamedTuple):
    """The edges of one level's nodes, end to end. Nodes are numbered within their layer."""

    starts: Ints
    arrangements: Ints
    children: Ints


class Space:
    """Searches that share a space share their work. A method gives None if a limit stops it."""

    def __init__(self, sides: int, budget: Budget) -> None:
        self.budget = budget
        self._path_bytes = budget.memory_mb * 2**20 // _PATH_SHARE
        cell_bytes = budget.memory_mb * 2**20 - 8 * self._path_bytes  # the planner needs some too
        self._forest, self._cells = diagrams.new_forest(sides, cell_bytes)
        self._most_edges = UNLIMITED if budget.nodes is None else budget.nodes

    @property
    def edges(self) -> int:
        return self._forest.edges

    @property
    def limit_reached(self) -> Record | None:
        """Why no more can be done, whatever is allowed."""
        if self.budget.stopped:
            return self.budget.reason
        if self._forest.halted == diagrams.OUT_OF_MEMORY:
            return record("memory-limit", megabytes=self.budget.memory_mb)
        if self.edges >= self._most_edges:
            return record("node-limit", nodes=self.budget.nodes)
        return None

    def allow(self, edges: int) -> None:
        """Let the work go on, until so many more edges are made."""
        if self._forest.halted == diagrams.OVER_LIMIT:
            self._forest.halted = diagrams.RUNNING
        self._forest.most_edges = min(self._most_edges, self.edges + edges)

    def traits(self, node: Node) -> int:
        return int(self._cells[node + diagrams.TRAITS])

    def singleton(self, position: Arrangements) -> Node | None:
        node = diagrams.singleton(self._forest, self._cells, np.array(position, np.int64))
        return None if self._forest.halted else node

    def with_trait(self, node: Node, trait: int) -> Node | None:
        part = diagrams.with_trait(self._forest, self._cells, node, trait)
        return None if self._forest.halted else part

    def play_turn(self, node: Node, turn: Turn) -> tuple[Node, Node] | None:
        """The set closed under the turn's moves, and the set with its card laid."""
        sets = play_turn(self._forest, self._cells, self.budget.flag, node, *turn)
        return None if self._forest.halted else sets

    def _layers(self, sets: Sequence[Node]) -> list[_Layer]:
        """The diagram of sets that are of one level and not empty, from the lowest level up."""
        nodes, layers = np.array(sets, np.int64), []
        while nodes[0] != diagrams.NO_CARDS:
            sizes = self._cells[nodes + diagrams.SIZE].astype(np.int64)
            starts = np.cumsum(sizes) - sizes
            at = np.repeat(nodes + diagrams.HEADER - 2 * starts, sizes) + 2 * np.arange(sizes.sum())
            nodes, children = np.unique(self._cells[at + 1].astype(np.int64), return_inverse=True)
            layers.append(_Layer(starts, self._cells[at].astype(np.int64), children))
        return layers[::-1]

    def count(self, sets: Sequence[Node]) -> int:
        """The sum of their sizes, exact however large."""
        counts = np.ones(1, object)
        for layer in self._layers(sets):
            counts = np.add.reduceat(counts[layer.children], layer.starts)
        return int(counts.sum())

    def cheapest(self, node: Node, prices: Iterable[Ints]) -> Iterator[tuple[int, Arrangements]]:
        """For each table of prices, by level and arrangement, the set's cheapest position."""
        layers = self._layers([node])
        for price in prices:
            least, costs = np.zeros(1, np.int64), []
            for level, layer in enumerate(layers):
                costs.append(price[level, layer.arrangements] + least[layer.children])
                least = np.minimum.reduceat(costs[-1], layer.starts)
            position, number = [], 0
            for layer, cost in zip(layers[::-1], costs[::-1], strict=True):
                first, end = np.append(layer.starts, len(cost))[number : number + 2]
                edge = first + cost[first:end].argmin()
                position.append(int(layer.arrangements[edge]))
                number = layer.children[edge]
            yield int(least[0]), position[::-1]

    @cached_property
    def _path_memory(self) -> tuple[Insertion, Structs[Label], Ints]:
        labels = np.empty(self._path_bytes // Label.layout.itemsize, Label.layout)
        trails = np.empty(self._path_bytes // 8, np.int64)
        return Insertion.new(), cast(Structs[Label], labels), trails

    def path(self, source: Node, target: Node, turn: Turn) -> Path | None:
        """Moves from some position of the source to some of the target. There must be a way."""
        work, labels, trails = self._path_memory
        work.mobile, longest = turn.mobile, self._path_bytes // 9
        new_plan, new_floors = np.empty(longest, np.uint8), np.empty(longest + 1, np.int64)
        plan, floors = np.empty(0, np.uint8), np.array([turn.floor], np.int64)
        first: Arrangements = []
        last: Arrangements = []
        while source != diagrams.NO_CARDS:
            memory = self._forest, self._cells, self.budget.flag, work, labels, trails
            length, source, target = insert_level(
                *memory, source, target, plan, floors, new_plan, new_floors
            )
            if self._forest.halted:
                return None
            if length == MISSING:
                raise AssertionError("two sets that were found to meet have no path between them")
            plan, floors = new_plan[:length].copy(), new_floors[: length + 1].copy()
            first, last = [work.first, *first], [work.last, *last]
        return Path(first, plan.tobytes(), last)
