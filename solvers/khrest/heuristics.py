"""Finds short plans with the beam and the planner. Neither proves anything when it fails."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from podarki.solvers.budget import Budget
from podarki.solvers.khrest.beam.layers import LONGEST, widest_within
from podarki.solvers.khrest.beam.strict import search as strict
from podarki.solvers.khrest.beam.strict.backtracking import STRICT_KERNELS, strict_beam
from podarki.solvers.khrest.beam.wild import search as wild
from podarki.solvers.khrest.board import Board, board_after, board_of, in_order
from podarki.solvers.khrest.planner.planner import plan_turn, plan_win
from podarki.solvers.khrest.planner.replan import shorten_stretches
from podarki.solvers.khrest.planner.workspace import RandomStream, Workspace, new_workspace
from podarki.solvers.khrest.plans import Plan, follow
from podarki.solvers.khrest.rules import Position
from podarki.solvers.khrest.split import Halves, place_plainly, sides_by_suit, win_plainly


class Found(NamedTuple):
    plan: Plan
    method: str


class Effort(NamedTuple):
    """How hard to try. All of it is counted in work, so that every machine finds the same plan."""

    strict_width: int
    """Of the beam."""
    wild_width: int
    retries: int
    """Of a strict beam that stalls, each twice as wide as the last."""
    attempts: int
    """Of the planner."""
    polish: int
    """The states to spend on replanning stretches, for each move of the planner's plan."""

    def width(self, board: Board) -> int:
        return self.wild_width if board.wild else self.strict_width


EFFORTS = {"quick": Effort(14, 100, 2, 120, 0), "normal": Effort(1000, 2400, 1, 120, 3500)}
MINIMAL = Effort(10, 30, 0, 3, 0)

BEAM_REACH = 700
"""The longest ending of a plan that a beam is asked to better."""
_MOST_POLISH = 6_000_000
_LARGE_DECK = 40  # past it the planner does so much worse that one more beam is worth its time
_TIGHTENING = 500  # states for each move


def beam_kernels(position: Position) -> list[object]:
    """All that nearly every whole deal needs."""
    return [wild.search_layers] if board_of(position).wild else STRICT_KERNELS


class Heuristics:
    def __init__(self, budget: Budget, seed: int = 0, threads: int = 1) -> None:
        self.budget, self._seed, self._threads = budget, seed, threads
        self._stream = RandomStream.new()
        self._stream.rng = seed

    @cached_property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self._seed)

    @cached_property
    def workspace(self) -> Workspace:
        return new_workspace(self.budget.memory_mb // 2, self.budget.flag)

    def beam(
        self, board: Board, width: int, longest: int = LONGEST, retries: int = 0
    ) -> Plan | None:
        longest, flag = min(longest, LONGEST), self.budget.flag
        if longest <= 0:
            return None
        node_bytes = wild.NODE_BYTES if board.wild else strict.NODE_BYTES
        most = widest_within(self.budget.memory_mb // 2, longest, node_bytes)
        if board.wild:
            return wild.wild_beam(board, min(width, most), longest, flag)
        widths = [min(width << retry, most) for retry in range(1 + retries)]
        return strict_beam(board, widths, longest, flag, self._threads)

    def polish(self, board: Board, plan: Plan, work: int) -> Plan:
        """Replan stretches, which only a plan for strict aces allows."""
        if board.wild or not work or len(plan) >= len(self.workspace.plan):
            return plan
        return shorten_stretches(self.workspace, board, plan, work, self._stream)

    def tighten(self, board: Board, plan: Plan) -> Plan:
        """Shorten a symbolic search's plan, which is made greedily, and by strict aces."""
        strict = board.copy()
        strict.wild = False
        return self.polish(strict, plan, min(_TIGHTENING * len(plan), _MOST_POLISH // 2))

    def finish_anew(self, board: Board, plan: Plan, tail: int, width: int) -> Plan:
        """Replace the plan's last `tail` moves with a beam's, if those are fewer."""
        opening = plan[: max(0, len(plan) - tail)]
        ending = self.beam(board_after(board, opening), width, len(plan) - len(opening) - 1)
        return plan if ending is None else opening + ending

    def _first(self, board: Board, effort: Effort) -> Found | None:
        first = min(effort, EFFORTS["quick"], key=lambda each: each.width(board))
        retries = first.retries + (first.retries > 0 and board.cards > _LARGE_DECK)
        if plan := self.beam(board, first.width(board), retries=retries):
            return Found(plan, "beam")
        # The planner makes no use of wild aces, so its plans are some four times longer.
        if board.wild and (plan := self.beam(board, 4 * first.width(board))):
            return Found(plan, "beam")
        if in_order(board) and (plan := plan_win(self.workspace, board, effort.attempts, self.rng)):
            return Found(plan, "planner")
        if board.wild and effort.wild_width == first.wild_width:
            return None
        plan = self.beam(board, 4 * effort.width(board))
        return Found(plan, "beam") if plan else None

    def improve(self, board: Board, found: Found, effort: Effort) -> Found:
        if not effort.polish:
            return found
        (plan, method), width = found, effort.width(board)
        if wider := self.beam(board, width, len(plan), effort.retries):
            return Found(wider, "beam")
        plan = self.polish(board, plan, min(effort.polish * len(plan), _MOST_POLISH))
        tail = min(BEAM_REACH, len(plan) // 2)
        return Found(self.finish_anew(board, plan, tail, width // 2), method)

    def find(self, board: Board, effort: Effort) -> Found | None:
        """A plan that wins a board that is not yet won. The first comes soon, lest time run out."""
        found = self._first(board, effort)
        return found and self.improve(board, found, effort)

    def second_opinion(self, board: Board, found: Found) -> Found:
        """The wild beam keeps to the board's own rule, and its simpler score errs differently."""
        longest = min(len(found.plan), LONGEST)
        plan = wild.wild_beam(board, MINIMAL.wild_width, longest, self.budget.flag)
        return Found(plan, "beam") if plan else found

    def win_split(self, position: Position, halves: Halves) -> Found:
        """The split strategy, which cannot fail, with the planner's shortcuts while time lasts."""
        plan, attempts = b"", EFFORTS["quick"].attempts
        while position.stock and not self.budget.stopped:
            board, sides = board_of(position), sides_by_suit(halves)
            turn = plan_turn(self.workspace, board, sides, attempts, self.rng)
            turn = turn or place_plainly(position, halves)
            plan, position = plan + turn, follow(position, turn)
        ending = None
        if not self.budget.stopped:
            ending = plan_win(self.workspace, board_of(position), attempts, self.rng)
        return Found(plan + (ending or win_plainly(position, halves)), "split")
