"""Wins a position that hides nothing. About half of a blind game's moves are made here."""

from podarki.solvers.budget import Budget
from podarki.solvers.khrest.blind.halves import free_floors, split_halves
from podarki.solvers.khrest.blind.turns.safety import SafetyProver
from podarki.solvers.khrest.board import board_of
from podarki.solvers.khrest.heuristics import EFFORTS, Heuristics
from podarki.solvers.khrest.planner.planner import plan_win
from podarki.solvers.khrest.plans import Plan, follow
from podarki.solvers.khrest.rules import Position
from podarki.solvers.khrest.split import Halves, win_plainly

QUICK, NORMAL = EFFORTS["quick"], EFFORTS["normal"]


def find_ending(position: Position, budget: Budget, safety: SafetyProver) -> Plan | None:
    """A winning plan, at quick effort. A split or safe position has one, if the budget lasts."""
    board, heuristics = board_of(position), Heuristics(budget)
    if found := heuristics.find(board, QUICK):
        return found.plan
    if halves := split_halves(position):
        return _last_resort(position, halves, heuristics)
    if opening := safety.answer(board):
        rest = find_ending(follow(position, opening), budget, safety)
        return None if rest is None else opening + rest
    return None


def _last_resort(position: Position, halves: Halves, heuristics: Heuristics) -> Plan | None:
    """The plain way cannot fail, but may take millions of moves, so much else is worth a try."""
    board = board_of(position)
    if plan := heuristics.beam(board, NORMAL.width(board)):
        return plan
    if heuristics.budget.stopped:
        return None
    opening = free_floors(position, halves)
    position = follow(position, opening)
    plan = plan_win(heuristics.workspace, board_of(position), QUICK.attempts, heuristics.rng)
    return None if heuristics.budget.stopped else opening + (plan or win_plainly(position, halves))
