"""Shortens a plan by planning random stretches of it anew, between the same two positions."""

import numpy as np

from podarki.solvers.cards import rank_of
from podarki.solvers.kernels.bits import leading_zeros
from podarki.solvers.kernels.jit import inline, inner, jit, raised
from podarki.solvers.kernels.rng import random_below
from podarki.solvers.khrest.board import (
    MOST_CARDS,
    PLACES,
    Board,
    Steps,
    source_of,
    take_step,
    top_of,
)
from podarki.solvers.khrest.planner.insert_rank import insert_rank
from podarki.solvers.khrest.planner.workspace import MOVE, Task, Workspace
from podarki.solvers.khrest.plans import Plan

_SHORTEST_STRETCH = 25
_WIDTH = 2 * MOVE  # many narrow tries gain more than a few wide ones
_HEAVIEST_TOWER = 220
_HIGHEST_PENALTY = 6
_WORK_OF_A_TRY = 16


@inline
def _copy(source: Board, target: Board) -> None:
    target.face_down = source.face_down
    for place in range(PLACES):
        target.height[place] = source.height[place]
        for level in range(source.height[place]):
            target.pile[place, level] = source.pile[place, level]


@inner
def _set_task(
    workspace: Workspace, board: Board, plan: Steps, first: int, span: int, ranks: Steps
) -> None:
    """Make the task the stretch's, and note the rank that each of its steps moves."""
    task = workspace.task
    _copy(board, task.start)
    for time in range(first):
        take_step(task.start, plan[time])
    _copy(task.start, task.goal)
    for time in range(span):
        ranks[time] = rank_of(top_of(task.goal, source_of(plan[first + time])))
        take_step(task.goal, plan[first + time])
    task.floor = task.goal.face_down + 1 if task.goal.face_down else 0


@inner
def _replan(workspace: Workspace, stretch: Steps, ranks: Steps) -> bool:
    """Keep the steps of some high ranks, and insert the rest with other penalties."""
    task = workspace.task
    highest = 0
    for time in range(len(stretch)):
        highest = max(highest, ranks[time])
    rank = min(highest, random_below(task, highest + 2))
    task.tower_weight = random_below(task, _HEAVIEST_TOWER)
    penalty = 1 + random_below(task, _HIGHEST_PENALTY)
    for stock in range(MOST_CARDS + 1):
        for side in range(4):
            task.penalties[stock, side] = random_below(task, penalty)
    task.length = 0
    for time in range(len(stretch)):
        if ranks[time] > rank:
            workspace.plan[task.length] = stretch[time]
            task.length += 1
    # Even a plan that starts out longer in its high ranks often ends up shorter.
    while rank >= 0 and task.length <= len(stretch) and insert_rank(workspace, rank):
        rank -= 1
    return bool(rank < 0 and task.length <= len(stretch))


@inline
def _span(task: Task, length: int) -> int:
    """Every doubling of the span is about as likely as any other."""
    doublings = 64 - leading_zeros(length // _SHORTEST_STRETCH)
    least = _SHORTEST_STRETCH << random_below(task, max(1, doublings))
    return min(length, least + random_below(task, least))


@jit
def _shorten(workspace: Workspace, board: Board, plan: Steps, ranks: Steps, work: int) -> int:
    task, length = workspace.task, len(plan)
    task.work, task.width = 0, _WIDTH
    while task.work < work and not raised(workspace.flag):
        span = min(length, _span(task, length))
        first = random_below(task, length - span + 1)
        task.work += _WORK_OF_A_TRY + first // 16
        _set_task(workspace, board, plan, first, span, ranks)
        if _replan(workspace, plan[first : first + span], ranks):
            saved = span - task.length
            for time in range(task.length):
                plan[first + time] = workspace.plan[time]
            length -= saved
            for time in range(first + task.length, length if saved else 0):
                plan[time] = plan[time + saved]
    return length


def shorten_stretches(workspace: Workspace, board: Board, plan: Plan, work: int) -> Plan:
    """A plan to the same position that is no longer, after about `work` states' search.

    The plan must be one that strict aces allow, and must fit the workspace.
    """
    task = workspace.task
    task.start = task.goal = board
    task.exact, task.sealed = True, False
    steps = np.frombuffer(bytearray(plan), np.uint8)
    return steps[: _shorten(workspace, board, steps, np.empty_like(steps), work)].tobytes()
