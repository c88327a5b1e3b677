"""The symbolic search of one position, with strict aces, a turn at a time.

space   the diagrams as Python sees them: their memory, their limits, and what is read from a set
turn    the moves until the turned card is laid; all of them can be undone. The last has no card.
entry   the set of positions with which a turn can begin, without its card
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, cast

import numpy as np

from podarki.solvers.budget import Budget
from podarki.solvers.cards import Card, rank_of, suit_of
from podarki.solvers.kernels.structs import Ints, Structs
from podarki.solvers.khrest.board import (
    PLACES,
    arranged,
    arrangement_numbers,
    board_of,
    stacks_by_number,
)
from podarki.solvers.khrest.exact import diagrams
from podarki.solvers.khrest.exact.diagrams import (
    FIRST_SPLIT,
    MISSING,
    WON,
    Node,
    floor_of,
    strays,
)
from podarki.solvers.khrest.exact.saturation import (
    Insertion,
    Label,
    PathSearch,
    insert_level,
    play_turn,
)
from podarki.solvers.khrest.rules import CENTRE, LIFT, Plan, Position
from podarki.solvers.records import Record, record

Arrangements = list[int]
"""One position: the arrangement of each level, from the lowest up."""

UNLIMITED = 2**60
_PATH_SHARE = 32  # each of a path's four arrays takes this part of the memory

_STRAY_PRICE = 6  # of the lowest rank; it grows by one with each rank, and chance adds less


class Turn(NamedTuple):
    floor: int
    mobile: int
    """The highest level that can move."""
    card: int
    """As a board numbers it; `MISSING` in the last turn."""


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

    def nodes(self, sets: Sequence[Node]) -> Iterator[list[list[list[int]]]]:
        """Level by level from the lowest, each node's edges: an arrangement and a child."""
        for layer in self._layers(sets):
            edges = np.column_stack([layer.arrangements, layer.children])
            yield [node.tolist() for node in np.split(edges, layer.starts[1:])]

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
    def _path_search(self) -> PathSearch:
        size, longest = self._path_bytes, self._path_bytes // 9
        labels = cast(Structs[Label], np.empty(size // Label.layout.itemsize, Label.layout))
        trails, work = np.empty(size // 8, np.int64), Insertion.new()
        plan, floors = np.empty(longest, np.uint8), np.empty(longest + 1, np.int64)
        flag = self.budget.flag
        return PathSearch(self._forest, self._cells, flag, work, labels, trails, plan, floors)

    def path(self, source: Node, target: Node, turn: Turn) -> tuple[Plan, Arrangements] | None:
        """Moves from some position of the source to one of the target. There must be a way."""
        search = self._path_search
        search.work.mobile = turn.mobile
        plan, floors = np.empty(0, np.uint8), np.array([turn.floor], np.int64)
        end: Arrangements = []
        while source != diagrams.NO_CARDS:
            length, source, target = insert_level(search, source, target, plan, floors)
            if self._forest.halted:
                return None
            if length == MISSING:
                raise AssertionError("two sets that were found to meet have no path between them")
            plan, floors = search.plan[:length].copy(), search.floors[: length + 1].copy()
            end.insert(0, search.work.last)
        return plan.tobytes(), end


def cards_to_lay(position: Position) -> tuple[Card, ...]:
    """The centre's bottom card, and then the stock. Each has a turn; the last turn has no card."""
    return position.piles[CENTRE][:1] + position.stock


class SymbolicSearch:
    def __init__(self, position: Position, space: Space) -> None:
        self.position, self.space, self.cards = position, space, cards_to_lay(position)
        self.entries: list[Node] = []
        self.closed: list[Node] = []
        """For each turn played, all the positions that it can reach."""
        self.lost = False
        """Whether the latest turn played cannot be ended: by laying its card, or by the win."""
        self._goal: tuple[int, Node, int] | None = None

    @property
    def solvable(self) -> bool:
        """Whether a set holds the win, or a split position."""
        return self._goal is not None

    @cached_property
    def _ranks(self) -> list[int]:
        return sorted({rank_of(card) for card in self.position.cards})

    def _turn(self, number: int) -> Turn:
        if number == len(self.cards):
            return Turn(0, len(self._ranks) - 1, MISSING)
        suit, level = suit_of(self.cards[number]), self._ranks.index(rank_of(self.cards[number]))
        return Turn(floor_of(suit, CENTRE), level, 4 * level + suit)

    def _note_goal(self, number: int, node: Node) -> None:
        traits = self.space.traits(node)
        if number == len(self.cards) and traits >> WON & 1:
            self._goal = number, node, WON
        elif self.position.rules.sides == 4 and (ways := traits >> FIRST_SPLIT):
            self._goal = number, node, FIRST_SPLIT + (ways & -ways).bit_length() - 1

    def advance(self) -> bool:
        """Play the next turn. False if a limit came first; it may then be tried again."""
        number = len(self.closed)
        if not self.entries:
            if (start := self.space.singleton(arranged(board_of(self.position)))) is None:
                return False
            self.entries.append(start)
        if (sets := self.space.play_turn(self.entries[number], self._turn(number))) is None:
            return False
        closed, laid = sets
        self.closed.append(closed)
        self._note_goal(number, closed)
        if laid:
            self.entries.append(laid)
            self._note_goal(number + 1, laid)
        self.lost = not laid and not self.solvable
        return True

    def positions(self) -> int:
        """How many the turns played so far reach."""
        sets = self.closed
        if len(sets) > len(self.cards) > 0:  # The last turn can undo the one before.
            sets = sets[:-2] + sets[-1:]
        return self.space.count(sets)

    def plan_to_goal(self) -> Plan | None:
        """It ends on the win, or on a split position. None if a limit came first."""
        assert self._goal is not None
        number, node, trait = self._goal
        self.space.allow(UNLIMITED)
        return self._plan_to(number, self.space.with_trait(node, trait))

    def plan_to_entry(self, number: int, position: Arrangements) -> Plan | None:
        self.space.allow(UNLIMITED)
        return self._plan_to(number, self.space.singleton(position))

    def _plan_to(self, last: int, end: Node | None) -> Plan | None:
        """Go back a turn at a time, each to the nearest position of its entry."""
        plan = b""
        for number in range(last, -1, -1):
            if not (path := end and self.space.path(end, self.entries[number], self._turn(number))):
                return None
            back, entry = path
            plan = bytes(step ^ LIFT for step in reversed(back)) + plan
            if number:
                side, position = _without(entry, self._turn(number - 1).card)
                plan, end = bytes([side]) + plan, self.space.singleton(position)
        return plan

    def near_to_split(self, number: int, rng: np.random.Generator) -> list[Arrangements]:
        """For each way to split, best first, a position of the entry with few strays."""
        weights = _STRAY_PRICE + np.arange(len(self._ranks))[:, None]
        prices = (
            weights * counts + rng.integers(_STRAY_PRICE, size=(len(weights), len(counts)))
            for counts in strays()
        )
        return [each for _, each in sorted(self.space.cheapest(self.entries[number], prices))]

    def position_at(self, number: int, arrangements: Arrangements) -> Position:
        """What these arrangements stand for in that turn."""
        piles: list[list[int]] = [[] for _ in range(PLACES)]
        piles[CENTRE] += self.cards[number : number + 1]
        for rank, arrangement in reversed(list(zip(self._ranks, arrangements, strict=True))):
            for pile, suits in zip(piles, stacks_by_number()[arrangement], strict=True):
                pile += [4 * rank + suit for suit in suits]
        return Position(tuple(map(tuple, piles)), self.cards[number + 1 :], self.position.rules)


def _without(position: Arrangements, card: int) -> tuple[int, Arrangements]:
    """The side where the card has just been laid, and the position without it."""
    level, stacks = rank_of(card), list(stacks_by_number()[position[rank_of(card)]])
    side = next(side for side, stack in enumerate(stacks) if suit_of(card) in stack)
    stacks[side] = stacks[side][:-1]
    return side, [*position[:level], arrangement_numbers()[tuple(stacks)], *position[level + 1 :]]
