"""The planner: plans a task rank by rank, and tries again with other penalties at a dead end.

It also shortens a plan, by planning random stretches of it anew between the same two positions.
It plays as if aces were strict, and needs a board that is `in_order`. It is incomplete: its failure
proves nothing. See `insertion` for the words.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate

import numpy as np
from numpy.typing import ArrayLike

from podarki.solvers.cards import rank_of
from podarki.solvers.kernels.bits import leading_zeros, random_below
from podarki.solvers.kernels.jit import inline, inner, jit, raised
from podarki.solvers.kernels.structs import Ints
from podarki.solvers.khrest.board import (
    MOST_CARDS,
    Board,
    Steps,
    board_after,
    source_of,
    steps_of,
    take_step,
    top_of,
    won_board,
)
from podarki.solvers.khrest.planner.insertion import MOVE, Planning, Task, Workspace, insert_rank
from podarki.solvers.khrest.rules import CENTRE, LIFT, Plan

_WIDTH = 5 * MOVE  # wider searches take longer, and gain little
_PENALTY = 6  # the highest penalty after one dead end; after a few it must outweigh a tower's move
_ATTEMPTS_IN_A_ROW = 8
_LOOK_AHEAD = 4  # cards; with fewer, an opening often ends just before the next dead end
_FAR_SIGHTED_RANKS = 2  # misplaced kings and queens cost the most; more ranks only fail oftener
_ANY_SIDE = 0b1111
_MOST_WORK = 50_000_000  # a few seconds: only sorted decks take so long

Rng = np.random.Generator

_SHORTEST_STRETCH = 25
_STRETCH_WIDTH = 2 * MOVE  # many narrow tries gain more than a few wide ones
_HEAVIEST_TOWER = 220
_HIGHEST_PENALTY = 6
_WORK_OF_A_TRY = 16


def until_drop(plan: Plan, cards: int) -> Plan:
    """The plan up to the step that first leaves the centre so many cards lower."""
    drops = accumulate((-1 if step >= LIFT else 1 for step in plan), initial=0)
    return next((plan[:time] for time, drop in enumerate(drops) if drop == cards), plan)


def _task_between(start: Board, goal: Board, width: int = _WIDTH) -> Task:
    task = Task.new()
    task.start, task.goal, task.exact, task.width = start, goal, True, width
    return task


def _task_within(start: Board, allowed: ArrayLike, floor: int) -> Task:
    task = Task.new()
    task.start, task.allowed[:], task.floor, task.width = start, allowed, floor, _WIDTH
    return task


class _Planner:
    """The attempts of one call, which share a limit of work. Penalties are by rank."""

    def __init__(self, workspace: Workspace, rng: Rng) -> None:
        self.workspace, self.rng, self.planning = workspace, rng, Planning.new()
        self.planning.tower_weight = 100

    def given_up(self) -> bool:
        return self.workspace.stopped or self.planning.work > _MOST_WORK

    def stock_at_dead_end(self) -> int:
        return self.workspace.time_steps[self.planning.dead_end].stock

    def _insert_ranks(self, task: Task, first: int, last: int, penalties: Ints) -> int:
        """Insert from one rank down to another, and give the highest rank that is left out."""
        self.planning.task = task
        for rank in range(first, last - 1, -1):
            self.planning.penalties[:] = penalties[rank]
            if not insert_rank(self.workspace, self.planning, rank):
                return rank
        return last - 1

    def _insert_all(self, task: Task, penalties: Ints) -> bool:
        return self._insert_ranks(task, len(penalties) - 1, 0, penalties) < 0

    def _insert_opening(self, to_win: Task, floor: int, penalties: Ints) -> bool:
        """The highest ranks are planned to the win, so that the opening leaves them well placed."""
        start, ranks = to_win.start, len(penalties)
        rank = self._insert_ranks(to_win, ranks - 1, max(0, ranks - _FAR_SIGHTED_RANKS), penalties)
        # Their plan ends at its last turning move above the floor.
        stock = start.pile[CENTRE, floor : start.height[CENTRE]].tolist()
        turns = sum(rank_of(card) > rank for card in stock)
        self.planning.length = len(until_drop(self.workspace.plan_of(self.planning), turns))
        return self._insert_ranks(_task_within(start, _ANY_SIDE, floor), rank, 0, penalties) < 0

    def _retry(
        self, attempt: Callable[[Ints], bool], ranks: int, attempts: int, noise: int
    ) -> Plan | None:
        """After each dead end, draw penalties for the sides there, so that the base plan changes.

        From the first, every side has penalties of up to `noise` moves. Each rank has its own, or
        all would crowd onto the same cheap sides.
        """
        failures = Counter[int]()
        shape = (ranks, *self.planning.penalties.shape)
        penalties = self.rng.integers(noise * MOVE + 1, size=shape)
        for _ in range(min(attempts, _ATTEMPTS_IN_A_ROW)):
            self.planning.length = 0
            if attempt(penalties):
                return self.workspace.plan_of(self.planning)
            if self.given_up():
                break
            stock = self.stock_at_dead_end()
            failures[stock] += 1
            # The higher a rank, the fewer its time steps, and the further on the one that matters.
            near = penalties[:, max(0, stock - failures[stock] ** 2) : stock + 3 + failures[stock]]
            near[:] = self.rng.integers(_PENALTY * failures[stock] ** 2 + 1, size=near.shape)
        return None

    def plan(self, task: Task, attempts: int, noise: int) -> Plan | None:
        return self._retry(partial(self._insert_all, task), task.start.ranks, attempts, noise)

    def plan_opening(self, to_win: Task, stock: int) -> Plan:
        """A plan that leaves so many cards on the centre, and can be carried a little further."""
        attempt = partial(self._insert_opening, to_win, max(0, stock - _LOOK_AHEAD))
        plan = self._retry(attempt, to_win.start.ranks, _ATTEMPTS_IN_A_ROW, noise=2) or b""
        return until_drop(plan, to_win.start.height[CENTRE] - stock)


def plan_win(workspace: Workspace, board: Board, attempts: int, rng: Rng) -> Plan | None:
    """After a dead end, settle on an opening that passes it, and go on from there."""
    planner, won, openings = _Planner(workspace, rng), won_board(board), [(board, b"")]
    for made in range(attempts):
        start, opening = openings[-1]
        task = _task_between(start, won)
        if (ending := planner.plan(task, attempts=1, noise=min(made, 1))) is not None:
            return opening + ending
        if planner.given_up():
            break
        past_dead_end, height = max(0, planner.stock_at_dead_end() - 2), start.height[CENTRE]
        steps = planner.plan_opening(task, past_dead_end)
        if not steps and past_dead_end + 1 < height:
            steps = planner.plan_opening(task, int(rng.integers(past_dead_end + 1, height)))
        if steps:
            openings.append((board_after(start, steps), opening + steps))
        else:
            del openings[max(1, len(openings) - int(rng.integers(1, 4))) :]
    return None


def plan_turn(
    workspace: Workspace, board: Board, allowed: Sequence[Sequence[int]], attempts: int, rng: Rng
) -> Plan | None:
    """A plan whose last move takes the turned card off the centre, each suit on its allowed sides.

    It does not depend on the face-down cards.
    """
    planner, start = _Planner(workspace, rng), board.copy()
    start.pile[CENTRE, : start.face_down] = 0
    masks = [sum(1 << side for side in sides) for sides in allowed]
    task = _task_within(start, masks, start.face_down)
    task.sealed = True
    for made in range(0, attempts, _ATTEMPTS_IN_A_ROW):
        if plan := planner.plan(task, attempts - made, noise=min(made, 2)):
            return plan
    # Suits that never leave their halves never clash, so a split position has no dead end.
    task.confined = True
    return planner.plan(task, attempts=1, noise=0)


@inner
def _take_stretch(
    task: Task, board: Board, plan: Steps, first: int, span: int, ranks: Steps
) -> None:
    """Give the task the stretch's two ends, and note the rank that each of its steps moves."""
    task.start = board
    for time in range(first):
        take_step(task.start, plan[time])
    task.goal = task.start
    for time in range(span):
        ranks[time] = rank_of(top_of(task.goal, source_of(plan[first + time])))
        take_step(task.goal, plan[first + time])
    task.floor = task.goal.face_down + 1 if task.goal.face_down else 0


@inner
def _replan(workspace: Workspace, planning: Planning, stretch: Steps, ranks: Steps) -> bool:
    """Keep the steps of some high ranks, and insert the rest with other penalties."""
    highest = 0
    for time in range(len(stretch)):
        highest = max(highest, ranks[time])
    rank = min(highest, random_below(planning, highest + 2))
    planning.tower_weight = random_below(planning, _HEAVIEST_TOWER)
    penalty = 1 + random_below(planning, _HIGHEST_PENALTY)
    for stock in range(MOST_CARDS + 1):
        for side in range(4):
            planning.penalties[stock, side] = random_below(planning, penalty)
    planning.length = 0
    for time in range(len(stretch)):
        if ranks[time] > rank:
            workspace.plan[planning.length] = stretch[time]
            planning.length += 1
    # Even a plan that starts out longer in its high ranks often ends up shorter.
    while rank >= 0 and planning.length <= len(stretch) and insert_rank(workspace, planning, rank):
        rank -= 1
    return bool(rank < 0 and planning.length <= len(stretch))


@inline
def _span(planning: Planning, length: int) -> int:
    """Every doubling of the span is about as likely as any other."""
    doublings = 64 - leading_zeros(length // _SHORTEST_STRETCH)
    least = _SHORTEST_STRETCH << random_below(planning, max(1, doublings))
    return min(length, least + random_below(planning, least))


@jit
def _shorten(
    workspace: Workspace, planning: Planning, board: Board, plan: Steps, ranks: Steps, work: int
) -> int:
    length = len(plan)
    while planning.work < work and not raised(workspace.flag):
        span = _span(planning, length)
        first = random_below(planning, length - span + 1)
        planning.work += _WORK_OF_A_TRY + first // 16
        _take_stretch(planning.task, board, plan, first, span, ranks)
        if _replan(workspace, planning, plan[first : first + span], ranks):
            saved = span - planning.length
            for time in range(planning.length):
                plan[first + time] = workspace.plan[time]
            length -= saved
            for time in range(first + planning.length, length if saved else 0):
                plan[time] = plan[time + saved]
    return length


def shorten_stretches(
    workspace: Workspace, board: Board, plan: Plan, work: int, planning: Planning
) -> Plan:
    """A plan to the same position that is no longer, after about `work` states' search.

    The plan must be one that strict aces allow, and must fit the workspace. The stretches come
    from the random stream of `planning`.
    """
    planning.task, planning.work = _task_between(board, board, _STRETCH_WIDTH), 0
    steps, ranks = steps_of(plan), np.empty(len(plan), np.uint8)
    return steps[: _shorten(workspace, planning, board, steps, ranks, work)].tobytes()
