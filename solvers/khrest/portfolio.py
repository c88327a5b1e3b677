"""One position's way through the methods, to whether it can be won, and to a lower bound."""

from collections.abc import Callable
from functools import cached_property
from math import perm

from podarki.solvers.budget import Budget
from podarki.solvers.cards import suit_of
from podarki.solvers.khrest.board import board_of, in_order
from podarki.solvers.khrest.exact.bfs import SearchTree, bfs, most_positions, what_ran_out
from podarki.solvers.khrest.exact.ida_star import IdaStar
from podarki.solvers.khrest.exact.pattern_db import LARGEST_GROUP
from podarki.solvers.khrest.exact.prover import BRIEFLY, Prover, loss_by_exhaustion, strict_turns
from podarki.solvers.khrest.exact.symbolic import UNLIMITED
from podarki.solvers.khrest.exact.towers import LONG, Towers, search_towers, tallest_towers
from podarki.solvers.khrest.heuristics import (
    FIRST_TRY,
    FROM_A_SET,
    MINIMAL,
    QUICK,
    Effort,
    Found,
    Heuristics,
)
from podarki.solvers.khrest.rules import (
    CENTRE,
    Plan,
    Position,
    follow,
)
from podarki.solvers.khrest.split import Halves, halves_of
from podarki.solvers.records import Record, record

_FIRST_BFS = 10_000  # holds most stuck positions, and takes a millisecond or two
_GROWTH = 12
_DIVES = 4
_HOPELESS = 50_000  # moves that are needed, beside which a wide beam's gain is nothing
_DEEPEST_DIVE = 200_000
_FEWER_SIDES_ALLOWANCE = 32_000  # edges: costs about as much as the heuristics do when they fail
_WILD_ALLOWANCE = 512_000  # with wild aces it seldom decides, so it gets little
_LONG_ROUND = 1_000_000  # edges: takes longer than the planner's tries
_EASY_NODES = 300_000  # cost about as much as building the large databases would
_EASY_ENTRIES, _MOST_ENTRIES = 2_000_000, 1_000_000_000  # of the tower databases
_LARGEST_WILD_GROUP = 6  # with wild aces, eight cards can lie in 20 million ways


def fewest_conceivable(position: Position) -> int:
    """A lower bound on a solution's length, from each card by itself.

    A card out of place on a side needs two moves. One on the centre needs one, or three if a higher
    card of its suit lies beneath it.
    """
    cards, moves = position.cards, 0
    for side, pile in enumerate(position.piles[:CENTRE]):
        home = tuple(card for card in reversed(cards) if suit_of(card) == side)
        moves += 2 * sum(pile[:height] != home[:height] for height in range(1, len(pile) + 1))
    highest = [-1] * 4
    for card in position.stock[::-1] + position.piles[CENTRE]:
        moves += 3 if card < highest[suit_of(card)] else 1
        highest[suit_of(card)] = max(highest[suit_of(card)], card)
    return moves


class Portfolio:
    """Another thread may read `progress` as it works. The position is not yet won."""

    def __init__(self, position: Position, budget: Budget, threads: int = 1) -> None:
        self.position, self.budget = position, budget
        self.board = board_of(position)
        self.found: Found | None = None
        self.disproof: Record | None = None
        self.lower_bound = fewest_conceivable(position)
        self.heuristics = Heuristics(budget, threads=threads)
        self.towers = Towers()
        self._positions: Callable[[], int] = lambda: 0
        self._prover: Prover | None = None
        self._ran_out: Record | None = None

    def progress(self) -> Record:
        if self.towers.moves >= LONG and self.lower_bound == self.towers.lower_bound:
            return record("towers", lower_bound=self.lower_bound)
        if self.found is None and (prover := self._prover):
            return prover.progress()
        if self.found is None:
            return record("searching", positions=self._positions())
        return record("proving", length=len(self.found.plan), lower_bound=self.lower_bound)

    def _meter(self, positions: Callable[[], int]) -> None:
        self._positions = positions

    def _bfs(self, limit: int) -> SearchTree:
        """Search breadth first, and note what that settles."""
        search = bfs(self.board, limit, self.budget.flag, meter=self._meter)
        if search.found:
            self.found = Found(search.plan_to(search.positions - 1), "breadth-first")
            self.lower_bound = len(self.found.plan)
        elif search.exhausted:
            loss = loss_by_exhaustion(self.position, search, self.budget)
            self.disproof = loss.as_record(self.position)
        return search

    def _find(self, position: Position, effort: Effort) -> Found | None:
        found = self.heuristics.find(board_of(position), effort)
        if found is None and (halves := halves_of(position)):
            return self.heuristics.win_split(position, halves)
        return found

    def _note(self, towers: Towers) -> None:
        self.towers = towers
        self._proved(towers.lower_bound)

    @cached_property
    def _whole_towers(self) -> Towers:
        return search_towers(self.position, self.budget)

    @cached_property
    def _tallest_towers(self) -> Towers:
        return tallest_towers(self.position, self.budget, known=self._whole_towers)

    def prove_towers(self) -> None:
        """Raise the lower bound by what the towers must cost."""
        is_near = self.found and 2 * self._whole_towers.moves > len(self.found.plan)
        self._note(self._whole_towers if is_near else self._tallest_towers)

    def _past_towers(self, effort: Effort) -> Found | None:
        """A beam stalls where a tower must move on two sides, but there the search is narrow."""
        self._note(self._whole_towers)
        heuristics, board, opening = self.heuristics, self.board, self.towers.opening
        if not opening:
            return None
        found = heuristics.by_beam(board, effort.widths(board).first, opening)
        return found or heuristics.by_planner(board, FIRST_TRY, opening)

    def _win_split(self, halves: Halves, effort: Effort) -> None:
        heuristics, board = self.heuristics, self.board
        self.found = found = (
            heuristics.by_beam(board, effort.widths(board).first)
            or self._past_towers(effort)
            or heuristics.by_planner(board, effort)
            or heuristics.win_split(self.position, halves)
        )
        if len(found.plan) > board.cards**2:
            self.prove_towers()
        if self.towers.moves < _HOPELESS:
            self.found = heuristics.improve(board, found, effort, self.towers.opening)

    def _dive(self, search: SearchTree, limit: int) -> Found | None:
        """Go on from a position that has turned the most cards, for as long as that turns more."""
        position, opening = self.position, b""
        while not self.budget.stopped:
            steps = search.plan_to(int(self.heuristics.rng.choice(search.furthest())))
            position, opening = follow(position, steps), opening + steps
            if found := self._find(position, MINIMAL):
                return Found(opening + found.plan, found.method)
            search = bfs(board_of(position), limit, self.budget.flag)
            if search.found:
                return Found(opening + search.plan_to(search.positions - 1), "breadth-first")
            if search.exhausted or not search.cards_turned:
                break
        return None

    def _dives(self, search: SearchTree, limit: int) -> None:
        for _ in range(_DIVES):
            if not self._decided():
                self.found = self._dive(search, min(limit, _DEEPEST_DIVE))

    def _decided(self) -> bool:
        return bool(self.found or self.disproof or self.budget.stopped)

    def _find_first(self, effort: Effort) -> None:
        """With strict aces a wide beam is not worth its time before the verdict is known."""
        if self.board.wild:
            self.found = self._find(self.position, effort)
        elif found := self._find(self.position, FIRST_TRY if self.board.sides == 4 else MINIMAL):
            self.found = self.heuristics.improve(self.board, found, effort)

    def _join(self, opening: Plan, ending: Plan, effort: Effort) -> Found:
        plan = self.heuristics.tighten(self.board, opening) + ending
        return self.heuristics.improve(self.board, Found(plan, "symbolic"), effort)

    def _take_verdict(self, prover: Prover, effort: Effort) -> None:
        if loss := prover.loss():
            self.disproof = loss.as_record(self.position)
        elif prover.whole.solvable and (opening := prover.whole.plan_to_goal()) is not None:
            later = follow(self.position, opening)
            ending = None if later.won else self._find(later, QUICK)
            self.found = self._join(opening, ending.plan if ending else b"", effort)

    def _leave_sets(self, prover: Prover, effort: Effort) -> None:
        """Hand the most promising positions of the latest turn to the planner.

        A set grows huge just when the cards have room to move, and then the planner needs no help.
        """
        search, turn = prover.whole, len(prover.whole.entries) - 1
        for arrangements in search.near_to_split(turn, self.heuristics.rng)[:_DIVES]:
            later = search.position_at(turn, arrangements)
            if not self._decided() and (ending := self._find(later, FROM_A_SET)):
                if (opening := search.plan_to_entry(turn, arrangements)) is not None:
                    self.found = self._join(opening, ending.plan, effort)
                return

    def _search_sets(self, prover: Prover, effort: Effort) -> None:
        most = _WILD_ALLOWANCE if self.board.wild else UNLIMITED
        while not (prover.finished or self._decided()) and prover.allowance <= most:
            prover.play_round()
            if self.board.sides == 4 and prover.allowance > _LONG_ROUND and not prover.finished:
                self._leave_sets(prover, effort)
        if not self.found:
            self._take_verdict(prover, effort)

    def decide(self, effort: Effort) -> None:
        """Find a solution or a proof that there is none, unless the budget runs out."""
        # 1. A split position, as every whole deal on four sides is, is sure to be won.
        if halves := halves_of(self.position):
            self._win_split(halves, effort)
            return
        # 2. Any other may be stuck, or a few moves from the end.
        most = most_positions(self.position, self.budget)
        limit = min(most, _FIRST_BFS)
        search = self._bfs(limit)
        if self._decided():
            return
        # 3. Most losses lie in a few high cards, and most wins need only the heuristics.
        prover = Prover(self.position, self.budget) if in_order(self.board) else None
        if prover and strict_turns(self.position):
            prover.play_rounds(BRIEFLY if self.board.sides == 4 else _FEWER_SIDES_ALLOWANCE)
        if not (prover and prover.lost):
            self._find_first(effort)
            if self.board.sides == 4 or self.board.wild:
                self._dives(search, limit)
        # 4. The symbolic search decides the rest, with strict aces.
        if prover and not self.found:
            self._prover = prover
            self._search_sets(prover, effort)
            self._ran_out = prover.space.limit_reached
        self._prover = prover = None
        # 5. Ever larger searches either exhaust it, or get past the place that stops the planner.
        while not self._decided() and limit < most:
            del search
            limit = min(most, limit * _GROWTH)
            search = self._bfs(limit)
            self._dives(search, limit)

    def why_undecided(self) -> Record:
        return self.budget.reason or self._ran_out or what_ran_out(self.position, self.budget)

    def _proved(self, bound: int) -> None:
        self.lower_bound = max(self.lower_bound, bound)

    def _settled(self) -> bool:
        return not self.found or self.lower_bound >= len(self.found.plan) or self.budget.spent()

    def _ida_star(self, size: int, entries: int, nodes: int) -> None:
        if self.found and not self._settled():
            search = IdaStar(self.board, size, entries, nodes, self.budget)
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
        self._ida_star(4, _EASY_ENTRIES, min(nodes, _EASY_NODES))
        most = most_positions(self.position, self.budget)
        if self._few_positions(most) and not self._settled():
            self._bfs(most)
        if nodes > _EASY_NODES:
            size = _LARGEST_WILD_GROUP if self.board.wild else LARGEST_GROUP
            self._ida_star(size, _MOST_ENTRIES, nodes - _EASY_NODES)
