"""Finds short plans with the beam and the planner. Neither proves anything when it fails."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from podarki.solvers.budget import Budget
from podarki.solvers.khrest.beam.search import beam_search, widest_within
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

    width: int
    """Of the beam."""
    attempts: int
    """Of the planner."""
    polish: int
    """The states to spend on replanning stretches, for each move of the plan."""


EFFORTS = {"quick": Effort(100, 120, 0), "normal": Effort(2400, 120, 3500)}
MINIMAL = Effort(30, 3, 0)

BEAM_REACH = 700
"""With strict aces, a beam seldom arrives where the planner needs more moves than this."""
_BEAM_RANKS = 10  # the start of a larger deck is out of reach
_NARROW_WIDTH = 16
_LONGEST_BEAM = 2000
_MOST_POLISH = 6_000_000
_TIGHTENING = 500  # states for each move


def _in_reach(board: Board) -> bool:
    return bool(board.wild or board.ranks <= _BEAM_RANKS)


class Heuristics:
    def __init__(self, budget: Budget, seed: int = 0) -> None:
        self.budget, self.rng = budget, np.random.default_rng(seed)
        self._stream = RandomStream.new()
        self._stream.rng = seed

    @cached_property
    def workspace(self) -> Workspace:
        return new_workspace(self.budget.memory_mb // 2, self.budget.flag)

    def beam(self, board: Board, width: int, longest: int = _LONGEST_BEAM) -> Plan | None:
        longest = min(longest, _LONGEST_BEAM)
        width = min(width, widest_within(self.budget.memory_mb // 2, longest))
        return beam_search(board, width, longest, self.budget.flag) if longest > 0 else None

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
        # A large deck is in reach if it is nearly sorted, which is the planner's worst case.
        width = min(effort.width, EFFORTS["quick"].width) if _in_reach(board) else _NARROW_WIDTH
        if plan := self.beam(board, width):
            return Found(plan, "beam")
        if in_order(board) and (plan := plan_win(self.workspace, board, effort.attempts, self.rng)):
            return Found(plan, "planner")
        plan = self.beam(board, 4 * effort.width)
        return Found(plan, "beam") if plan else None

    def improve(self, board: Board, found: Found, effort: Effort) -> Found:
        if not effort.polish:
            return found
        plan, method = found
        in_reach = _in_reach(board) or method == "beam"
        if in_reach and (wider := self.beam(board, effort.width, len(plan))):
            # A beam's plan has less to gain from replanning than the planner's.
            return Found(self.polish(board, wider, effort.polish * len(wider) // 4), "beam")
        plan = self.polish(board, plan, min(effort.polish * len(plan), _MOST_POLISH))
        tail = min(BEAM_REACH, len(plan) // 2)
        return Found(self.finish_anew(board, plan, tail, effort.width // 2), method)

    def find(self, board: Board, effort: Effort) -> Found | None:
        """A plan that wins a board that is not yet won. The first comes soon, lest time run out."""
        found = self._first(board, effort)
        return found and self.improve(board, found, effort)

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
