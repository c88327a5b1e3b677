"""One position's way through the methods: first whether it can be won, then how soon at best."""

from collections.abc import Callable
from math import perm

from podarki.solvers.budget import Budget
from podarki.solvers.khrest.board import board_of
from podarki.solvers.khrest.exact.bfs import SearchTree, bfs, most_positions
from podarki.solvers.khrest.exact.ida_star import IdaStar
from podarki.solvers.khrest.exact.pattern_db import LARGEST_GROUP
from podarki.solvers.khrest.heuristics import MINIMAL, Effort, Found, Heuristics
from podarki.solvers.khrest.plans import fewest_conceivable, follow
from podarki.solvers.khrest.rules import Position
from podarki.solvers.khrest.split import halves_of
from podarki.solvers.records import Record, record

_FIRST_BFS = 10_000  # holds most stuck positions, and takes a millisecond or two
_GROWTH = 12
_DIVES = 4
_DEEPEST_DIVE = 200_000
_EASY_NODES = 300_000  # cost about as much as building the large databases would
_LARGEST_WILD_GROUP = 6  # with wild aces, eight cards can lie in 20 million ways


class Portfolio:
    """Works on one thread, while another may read `progress`. The position is not yet won."""

    def __init__(self, position: Position, budget: Budget) -> None:
        self.position, self.budget = position, budget
        self.board = board_of(position)
        self.found: Found | None = None
        self.disproof: Record | None = None
        self.lower_bound = fewest_conceivable(position)
        self._heuristics = Heuristics(budget)
        self._positions: Callable[[], int] = lambda: 0

    def progress(self) -> Record:
        if self.found is None:
            return record("searching", positions=self._positions())
        return record("proving", length=len(self.found.plan), lower_bound=self.lower_bound)

    def _meter(self, positions: Callable[[], int]) -> None:
        self._positions = positions

    def _bfs(self, limit: int) -> SearchTree:
        """Search breadth first, and note what that settles."""
        search = bfs(self.position, limit, self.budget, meter=self._meter)
        if search.found:
            self.found = Found(search.plan_to(search.positions - 1), "breadth-first")
            self.lower_bound = len(self.found.plan)
        elif search.exhausted:
            self.disproof = record("stuck", positions=search.positions)
            if turned := search.cards_turned:
                self.disproof = record("exhausted", positions=search.positions, turned=turned)
        return search

    def _find(self, position: Position, effort: Effort) -> Found | None:
        found = self._heuristics.find(board_of(position), effort)
        if found is None and (halves := halves_of(position)):
            return self._heuristics.win_split(position, halves)
        return found

    def _dive(self, search: SearchTree, limit: int) -> Found | None:
        """Go on from a position that has turned the most cards, for as long as that turns more."""
        position, opening = self.position, b""
        while not self.budget.stopped:
            steps = search.plan_to(int(self._heuristics.rng.choice(search.furthest())))
            position, opening = follow(position, steps), opening + steps
            if found := self._find(position, MINIMAL):
                return Found(opening + found.plan, found.method)
            search = bfs(position, limit, self.budget)
            if search.found:
                return Found(opening + search.plan_to(search.positions - 1), "breadth-first")
            if search.exhausted or not search.cards_turned:
                break
        return None

    def decide(self, effort: Effort) -> None:
        """Find a solution or a proof that there is none, unless the budget runs out."""
        # 1. A split position, as every whole deal on four sides is, is sure to be won.
        if halves_of(self.position):
            self.found = self._find(self.position, effort)
            return
        # 2. Any other may be stuck, or a few moves from the end.
        most = most_positions(self.position, self.budget)
        limit = min(most, _FIRST_BFS)
        search = self._bfs(limit)
        if not self.found and not self.disproof:
            self.found = self._find(self.position, effort)
        # 3. Ever larger searches either exhaust it, or get past the place that stops the planner.
        while not self.found and not self.disproof and not self.budget.stopped:
            for _ in range(_DIVES):
                self.found = self.found or self._dive(search, min(limit, _DEEPEST_DIVE))
            if self.found or limit == most:
                break
            del search
            limit = min(most, limit * _GROWTH)
            search = self._bfs(limit)

    def _proved(self, bound: int) -> None:
        self.lower_bound = max(self.lower_bound, bound)

    def _settled(self) -> bool:
        return not self.found or self.lower_bound >= len(self.found.plan) or self.budget.spent()

    def _ida_star(self, size: int, nodes: int) -> None:
        if self.found and not self._settled():
            search = IdaStar(self.board, size, nodes, self.budget)
            if plan := search.shortest(len(self.found.plan), self.lower_bound, self._proved):
                self.found = Found(plan, "ida*")

    def _few_positions(self, most: int) -> bool:
        """Whether the deck can lie in no more ways than that, were the stock not there."""
        cards, ranks, sides = self.board.cards, self.board.ranks, self.board.sides
        if self.board.wild:
            return perm(cards + sides, cards) <= most
        return bool(perm(cards // ranks + sides, cards // ranks) ** ranks <= most)

    def prove_shortest(self) -> None:
        """Raise the lower bound to the solution's length, or find a shorter solution."""
        nodes = 2**62 if self.budget.nodes is None else self.budget.nodes
        self._ida_star(4, min(nodes, _EASY_NODES))
        most = most_positions(self.position, self.budget)
        if self._few_positions(most) and not self._settled():
            self._bfs(most)
        if nodes > _EASY_NODES:
            size = _LARGEST_WILD_GROUP if self.board.wild else LARGEST_GROUP
            self._ida_star(size, nodes - _EASY_NODES)
