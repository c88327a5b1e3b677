"""Shortens a plan by planning random stretches of it anew, between the same two positions."""

import numpy as np

from podarki.solvers.cards import rank_of
from podarki.solvers.kernels.bits import leading_zeros, random_below
from podarki.solvers.kernels.jit import inline, inner, jit, raised
from podarki.solvers.khrest.board import (
    MOST_CARDS,
    Board,
    Steps,
    copy_board,
    source_of,
    take_step,
    top_of,
)
from podarki.solvers.khrest.planner.insert_rank import insert_rank
from podarki.solvers.khrest.planner.workspace import (
    MOVE,
    Planning,
    RandomStream,
    Task,
    Workspace,
    task_between,
)
from podarki.solvers.khrest.plans import Plan

_SHORTEST_STRETCH = 25
_WIDTH = 2 * MOVE  # many narrow tries gain more than a few wide ones
_HEAVIEST_TOWER = 220
_HIGHEST_PENALTY = 6
_WORK_OF_A_TRY = 16


@inner
def _take_stretch(
    task: Task, board: Board, plan: Steps, first: int, span: int, ranks: Steps
) -> None:
    """Give the task the stretch's two ends, and note the rank that each of its steps moves."""
    copy_board(board, task.start)
    for time in range(first):
        take_step(task.start, plan[time])
    copy_board(task.start, task.goal)
    for time in range(span):
        ranks[time] = rank_of(top_of(task.goal, source_of(plan[first + time])))
        take_step(task.goal, plan[first + time])
    task.floor = task.goal.face_down + 1 if task.goal.face_down else 0


@inner
def _replan(
    workspace: Workspace,
    task: Task,
    planning: Planning,
    stream: RandomStream,
    stretch: Steps,
    ranks: Steps,
) -> bool:
    """Keep the steps of some high ranks, and insert the rest with other penalties."""
    highest = 0
    for time in range(len(stretch)):
        highest = max(highest, ranks[time])
    rank = min(highest, random_below(stream, highest + 2))
    planning.tower_weight = random_below(stream, _HEAVIEST_TOWER)
    penalty = 1 + random_below(stream, _HIGHEST_PENALTY)
    for stock in range(MOST_CARDS + 1):
        for side in range(4):
            planning.penalties[stock, side] = random_below(stream, penalty)
    planning.length = 0
    for time in range(len(stretch)):
        if ranks[time] > rank:
            workspace.plan[planning.length] = stretch[time]
            planning.length += 1
    # Even a plan that starts out longer in its high ranks often ends up shorter.
    while (
        rank >= 0
        and planning.length <= len(stretch)
        and insert_rank(workspace, task, planning, rank)
    ):
        rank -= 1
    return bool(rank < 0 and planning.length <= len(stretch))


@inline
def _span(stream: RandomStream, length: int) -> int:
    """Every doubling of the span is about as likely as any other."""
    doublings = 64 - leading_zeros(length // _SHORTEST_STRETCH)
    least = _SHORTEST_STRETCH << random_below(stream, max(1, doublings))
    return min(length, least + random_below(stream, least))


@jit
def _shorten(
    workspace: Workspace,
    task: Task,
    planning: Planning,
    stream: RandomStream,
    board: Board,
    plan: Steps,
    ranks: Steps,
    work: int,
) -> int:
    length = len(plan)
    while planning.work < work and not raised(workspace.flag):
        span = min(length, _span(stream, length))
        first = random_below(stream, length - span + 1)
        planning.work += _WORK_OF_A_TRY + first // 16
        _take_stretch(task, board, plan, first, span, ranks)
        if _replan(workspace, task, planning, stream, plan[first : first + span], ranks):
            saved = span - planning.length
            for time in range(planning.length):
                plan[first + time] = workspace.plan[time]
            length -= saved
            for time in range(first + planning.length, length if saved else 0):
                plan[time] = plan[time + saved]
    return length


def shorten_stretches(
    workspace: Workspace, board: Board, plan: Plan, work: int, stream: RandomStream
) -> Plan:
    """A plan to the same position that is no longer, after about `work` states' search.

    The plan must be one that strict aces allow, and must fit the workspace.
    """
    task, planning = task_between(board, board, width=_WIDTH), Planning.new()
    steps, ranks = np.frombuffer(bytearray(plan), np.uint8), np.empty(len(plan), np.uint8)
    return steps[: _shorten(workspace, task, planning, stream, board, steps, ranks, work)].tobytes()
