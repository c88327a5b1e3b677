"""Finds short plans with the beam and the planner. Neither proves anything when it fails."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from podarki.solvers.budget import Budget
from podarki.solvers.khrest.beam import strict_search, wild
from podarki.solvers.khrest.beam.layers import LONGEST, widest_within
from podarki.solvers.khrest.board import Board, board_after, board_of, in_order
from podarki.solvers.khrest.planner.insertion import Planning, Workspace, new_workspace
from podarki.solvers.khrest.planner.planner import plan_turn, plan_win, shorten_stretches
from podarki.solvers.khrest.rules import Plan, Position, follow
from podarki.solvers.khrest.split import Halves, place_plainly, sides_by_suit, win_plainly


class Found(NamedTuple):
    plan: Plan
    method: str


class Widths(NamedTuple):
    """Of the beams, in three stages. Within a stage, the next width is tried where one stalls."""

    first: tuple[int, ...]
    last: tuple[int, ...] = ()
    """For when the planner has failed too."""
    improving: tuple[int, ...] = ()
    """For a plan shorter than the one found."""


class Effort(NamedTuple):
    """How hard to try. All of it is counted in work, so that every machine finds the same plan."""

    strict: Widths
    large_strict: Widths
    wild: Widths
    attempts: int
    """Of the planner."""
    polish: int = 0
    """The states to spend on replanning stretches, for each move of the planner's plan."""

    def widths(self, board: Board) -> Widths:
        if board.wild:
            return self.wild
        return self.large_strict if board.cards > _LARGE_DECK else self.strict


_STRICT = (14, 28, 56)
_LARGE = (*_STRICT, 112)  # here the planner does so much worse that one more beam is worth its time
_WILD = (100, 400)  # the planner makes no use of wild aces, so its plans are four times longer

QUICK = Effort(Widths(_STRICT, (56,)), Widths(_LARGE, (56,)), Widths(_WILD), attempts=120)
NORMAL = Effort(
    Widths(_STRICT, (4000,), (1000, 2000)),
    Widths(_LARGE, (4000,), (1800, 2400)),
    Widths(_WILD, (9600,), (2400,)),
    attempts=120,
    polish=3500,
)
EFFORTS = {"quick": QUICK, "normal": NORMAL}

# For a position that may be lost, on which more would be wasted.
FIRST_TRY = Effort(Widths(_STRICT, (128,)), Widths(_LARGE, (128,)), Widths(_WILD), attempts=24)
FROM_A_SET = Effort(Widths((12,), (48,)), Widths((12,), (48,)), Widths((30, 120)), attempts=12)
MINIMAL = Effort(Widths((10,), (40,)), Widths((10,), (40,)), Widths((30, 120)), attempts=3)

BEAM_REACH = 700
"""The longest ending of a plan that a beam is asked to better."""
_MOST_POLISH = 6_000_000
_LARGE_DECK = 40
_TIGHTENING = 500  # states for each move


def beam_kernels(position: Position) -> list[object]:
    """All that nearly every whole deal needs."""
    return [wild.search_layers] if board_of(position).wild else strict_search.STRICT_KERNELS


class Heuristics:
    def __init__(self, budget: Budget, seed: int = 0, threads: int = 1) -> None:
        self.budget, self._seed, self._threads = budget, seed, threads
        self._polishing = Planning.new()
        self._polishing.rng = seed

    @cached_property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self._seed)

    @cached_property
    def workspace(self) -> Workspace:
        return new_workspace(self.budget.memory_mb // 2, self.budget.flag)

    def beam(
        self, board: Board, widths: Sequence[int], longest: int | None = None, opening: Plan = b""
    ) -> Plan | None:
        """A whole plan of at most `longest` moves, by a search from the end of the `opening`."""
        layers, flag = LONGEST, self.budget.flag
        if longest is not None:
            layers = min(layers, longest - len(opening))
        if layers <= 0 or not widths:
            return None
        node_bytes = wild.NODE_BYTES if board.wild else strict_search.NODE_BYTES
        most = widest_within(self.budget.memory_mb // 2, layers, node_bytes)
        widths = [min(width, most) for width in widths]
        if not board.wild:
            longest = len(opening) + layers
            return strict_search.strict_beam(board, widths, longest, flag, self._threads, opening)
        later = board_after(board, opening) if opening else board
        endings = (wild.wild_beam(later, width, layers, flag) for width in widths)
        return next((opening + ending for ending in endings if ending), None)

    def polish(self, board: Board, plan: Plan, work: int) -> Plan:
        """Replan stretches, which only a plan for strict aces allows."""
        if board.wild or not work or len(plan) >= len(self.workspace.plan):
            return plan
        return shorten_stretches(self.workspace, board, plan, work, self._polishing)

    def tighten(self, board: Board, plan: Plan) -> Plan:
        """Shorten a symbolic search's plan, which is made greedily, and by strict aces."""
        strict = board.copy()
        strict.wild = False
        return self.polish(strict, plan, min(_TIGHTENING * len(plan), _MOST_POLISH // 2))

    def finish_anew(self, board: Board, plan: Plan, tail: int, width: int) -> Plan:
        """Replace the plan's last `tail` moves with a beam's, if those are fewer."""
        opening = plan[: max(0, len(plan) - tail)]
        return self.beam(board, [width], len(plan) - 1, opening) or plan

    def by_beam(self, board: Board, widths: Sequence[int], opening: Plan = b"") -> Found | None:
        plan = self.beam(board, widths, None, opening)
        return Found(plan, "beam") if plan else None

    def by_planner(self, board: Board, effort: Effort, opening: Plan = b"") -> Found | None:
        """Or, if that fails too, by the last beams."""
        later = board_after(board, opening)
        if in_order(later) and (plan := plan_win(self.workspace, later, effort.attempts, self.rng)):
            return Found(opening + plan, "planner")
        return self.by_beam(board, effort.widths(board).last, opening)

    def improve(self, board: Board, found: Found, effort: Effort, opening: Plan = b"") -> Found:
        """The beams start after the `opening`, which is a shortest one."""
        (plan, method), widths = found, effort.widths(board).improving
        if not widths:
            return found
        if wider := self.beam(board, widths, len(plan), opening):
            return Found(wider, "beam")
        kept = opening if plan.startswith(opening) else b""
        rest, work = plan[len(kept) :], effort.polish * (len(plan) - len(kept))
        plan = kept + self.polish(board_after(board, kept), rest, min(work, _MOST_POLISH))
        tail = min(BEAM_REACH, len(plan) // 2)
        return Found(self.finish_anew(board, plan, tail, widths[0] // 2), method)

    def find(self, board: Board, effort: Effort) -> Found | None:
        """A plan that wins a board that is not yet won. The first comes soon, lest time run out."""
        found = self.by_beam(board, effort.widths(board).first) or self.by_planner(board, effort)
        return found and self.improve(board, found, effort)

    def win_split(self, position: Position, halves: Halves) -> Found:
        """The split strategy, which cannot fail, with the planner's shortcuts while time lasts."""
        plan, attempts = b"", QUICK.attempts
        while position.stock and not self.budget.stopped:
            board, sides = board_of(position), sides_by_suit(halves)
            turn = plan_turn(self.workspace, board, sides, attempts, self.rng)
            turn = turn or place_plainly(position, halves)
            plan, position = plan + turn, follow(position, turn)
        ending = None
        if not self.budget.stopped:
            ending = plan_win(self.workspace, board_of(position), attempts, self.rng)
        return Found(plan + (ending or win_plainly(position, halves)), "split")
