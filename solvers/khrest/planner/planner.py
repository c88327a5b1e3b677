"""The planner: plans a task rank by rank, and tries again with other penalties at a dead end.

It plays as if aces were strict, and needs a board that is `in_order`. It is incomplete: its failure
proves nothing. See `workspace` for the words.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate

import numpy as np

from podarki.solvers.cards import rank_of
from podarki.solvers.kernels.structs import (
    Ints,
)
from podarki.solvers.khrest.board import Board, board_after, won_board
from podarki.solvers.khrest.planner.insert_rank import insert_rank
from podarki.solvers.khrest.planner.workspace import MOVE, Task, Workspace
from podarki.solvers.khrest.plans import LIFT, Plan
from podarki.solvers.khrest.rules import CENTRE

_WIDTH = 5 * MOVE  # wider searches take longer, and gain little
_PENALTY = 6  # the highest penalty after one dead end; after a few it must outweigh a tower's move
_ATTEMPTS_IN_A_ROW = 8
_LOOK_AHEAD = 4  # cards; with fewer, an opening often ends just before the next dead end
_FAR_SIGHTED_RANKS = 2  # misplaced kings and queens cost the most; more ranks only fail oftener
_ANY_SIDE = 0b1111
_MOST_WORK = 50_000_000  # a few seconds: only sorted decks take so long

Rng = np.random.Generator


def _insert_ranks(workspace: Workspace, first: int, last: int, penalties_by_rank: Ints) -> int:
    """Insert from one rank down to another, and give the highest rank that is still left out."""
    for rank in range(first, last - 1, -1):
        workspace.task.penalties = penalties_by_rank[rank]
        if not insert_rank(workspace, rank):
            return rank
    return last - 1


def _insert_all(workspace: Workspace, penalties_by_rank: Ints) -> bool:
    workspace.task.length = 0
    return _insert_ranks(workspace, len(penalties_by_rank) - 1, 0, penalties_by_rank) < 0


def _aim_at_the_win(task: Task) -> None:
    task.exact, task.floor, task.sealed = True, 0, False


def _cut_base_plan(workspace: Workspace, rank: int, floor: int) -> None:
    """End the base plan, of the ranks above this one, at its last turning move above the floor."""
    task = workspace.task
    stock = task.start.pile[CENTRE, floor : task.start.height[CENTRE]]
    task.length = len(
        _until_drop(_plan_of(workspace), sum(rank_of(card) > rank for card in stock.tolist()))
    )
    task.exact, task.allowed[:], task.floor = False, _ANY_SIDE, floor


def _insert_opening(workspace: Workspace, floor: int, penalties_by_rank: Ints) -> bool:
    """The highest ranks are planned to the win, so that the opening leaves them well placed."""
    _aim_at_the_win(workspace.task)
    workspace.task.length, ranks = 0, len(penalties_by_rank)
    rank = _insert_ranks(
        workspace, ranks - 1, max(0, ranks - _FAR_SIGHTED_RANKS), penalties_by_rank
    )
    _cut_base_plan(workspace, rank, floor)
    return _insert_ranks(workspace, rank, 0, penalties_by_rank) < 0


def _plan_of(workspace: Workspace) -> Plan:
    return workspace.plan[: workspace.task.length].tobytes()


def _until_drop(plan: Plan, cards: int) -> Plan:
    """The plan up to the step that first leaves the centre so many cards lower."""
    drops = accumulate((-1 if step >= LIFT else 1 for step in plan), initial=0)
    return next((plan[:time] for time, drop in enumerate(drops) if drop == cards), plan)


def _stock_at_dead_end(workspace: Workspace) -> int:
    return workspace.time_steps[workspace.task.dead_end].stock


def _given_up(workspace: Workspace) -> bool:
    return bool(workspace.flag[0] or workspace.task.work > _MOST_WORK)


def _retry(
    workspace: Workspace, attempt: Callable[[Ints], bool], attempts: int, noise: int, rng: Rng
) -> Plan | None:
    """After each dead end, draw penalties for the sides there, so that the base plan changes.

    From the first, every side has penalties of up to `noise` moves. Each rank has its own, or all
    would crowd onto the same cheap sides.
    """
    task, failures = workspace.task, Counter[int]()
    task.width, task.tower_weight = _WIDTH, 100
    shape = (task.start.ranks, *task.penalties.shape)
    penalties = rng.integers(noise * MOVE + 1, size=shape)
    for _ in range(min(attempts, _ATTEMPTS_IN_A_ROW)):
        if attempt(penalties):
            return _plan_of(workspace)
        if _given_up(workspace):
            break
        stock = _stock_at_dead_end(workspace)
        failures[stock] += 1
        # The higher a rank, the fewer its time steps, and the further on is the one that matters.
        near = penalties[:, max(0, stock - failures[stock] ** 2) : stock + 3 + failures[stock]]
        near[:] = rng.integers(_PENALTY * failures[stock] ** 2 + 1, size=near.shape)
    return None


def _plan_opening(workspace: Workspace, stock: int, rng: Rng) -> Plan:
    """A plan that leaves so many cards on the centre, and can be carried a little further."""
    attempt = partial(_insert_opening, workspace, max(0, stock - _LOOK_AHEAD))
    plan = _retry(workspace, attempt, _ATTEMPTS_IN_A_ROW, 2, rng) or b""
    return _until_drop(plan, workspace.task.start.height[CENTRE] - stock)


def plan_win(workspace: Workspace, board: Board, attempts: int, rng: Rng) -> Plan | None:
    """After a dead end, settle on an opening that passes it, and go on from there."""
    task, openings = workspace.task, [(board, b"")]
    task.goal, task.work = won_board(board), 0
    for made in range(attempts):
        start, opening = openings[-1]
        task.start = start
        _aim_at_the_win(task)
        ending = _retry(workspace, partial(_insert_all, workspace), 1, min(made, 1), rng)
        if ending is not None:
            return opening + ending
        if _given_up(workspace):
            break
        past_dead_end, height = max(0, _stock_at_dead_end(workspace) - 2), start.height[CENTRE]
        steps = _plan_opening(workspace, past_dead_end, rng)
        if not steps and past_dead_end + 1 < height:
            steps = _plan_opening(workspace, int(rng.integers(past_dead_end + 1, height)), rng)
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
    task, attempt = workspace.task, partial(_insert_all, workspace)
    task.start = task.goal = board
    task.start.pile[CENTRE, : board.face_down] = 0
    task.allowed[:], task.work = [sum(1 << side for side in sides) for sides in allowed], 0
    task.exact, task.floor, task.sealed = False, board.face_down, True
    for made in range(0, attempts, _ATTEMPTS_IN_A_ROW):
        if plan := _retry(workspace, attempt, attempts - made, min(made, 2), rng):
            return plan
    # Suits that never leave their halves never clash, so a split position has no dead end.
    task.confined = True
    plan = _retry(workspace, attempt, 1, 0, rng)
    task.confined = False
    return plan
