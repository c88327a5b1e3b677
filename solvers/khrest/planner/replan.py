"""Shortens a plan by planning random stretches of it anew, between the same two positions."""

import numpy as np

from podarki.solvers.kernels.bits import leading_zeros
from podarki.solvers.kernels.jit import Struct, inline, inner, jit, raised
from podarki.solvers.kernels.rng import random_below
from podarki.solvers.khrest.board import MOST_CARDS, PLACES, Steps, source_of, take_step, top_of
from podarki.solvers.khrest.planner.insert_rank import weave
from podarki.solvers.khrest.planner.workspace import MOVE, Loom
from podarki.solvers.khrest.plans import Plan

_SHORTEST_STRETCH = 25
_WIDTH = 2 * MOVE  # many narrow tries gain more than a few wide ones
_HEAVIEST_TOWER = 220
_HIGHEST_TOLL = 6
_WORK_OF_A_TRY = 16


@inline
def _copy(source: Struct, target: Struct) -> None:
    target.face_down = source.face_down
    for place in range(PLACES):
        target.height[place] = source.height[place]
        for level in range(source.height[place]):
            target.pile[place, level] = source.pile[place, level]


@inner
def _set_errand(
    loom: Loom, board: Struct, plan: Steps, first: int, span: int, ranks: Steps
) -> None:
    """Make the errand the stretch's, and note the rank that each of its steps moves."""
    errand = loom.errand
    _copy(board, errand.start)
    for time in range(first):
        take_step(errand.start, plan[time])
    _copy(errand.start, errand.goal)
    for time in range(span):
        ranks[time] = top_of(errand.goal, source_of(plan[first + time])) >> 2
        take_step(errand.goal, plan[first + time])
    errand.floor = errand.goal.face_down + 1 if errand.goal.face_down else 0


@inner
def _replan(loom: Loom, stretch: Steps, ranks: Steps) -> bool:
    """Keep the steps of some high ranks, and weave in the rest with other charges."""
    errand = loom.errand
    highest = 0
    for time in range(len(stretch)):
        highest = max(highest, ranks[time])
    woven = min(highest, random_below(errand, highest + 2))
    errand.tower_weight = random_below(errand, _HEAVIEST_TOWER)
    toll = 1 + random_below(errand, _HIGHEST_TOLL)
    for stock in range(MOST_CARDS + 1):
        for side in range(4):
            errand.tolls[stock, side] = random_below(errand, toll)
    errand.length = 0
    for time in range(len(stretch)):
        if ranks[time] > woven:
            loom.plan[errand.length] = stretch[time]
            errand.length += 1
    # Even a plan that starts out longer in its high ranks often ends up shorter.
    while woven >= 0 and errand.length <= len(stretch) and weave(loom, woven):
        woven -= 1
    return bool(woven < 0 and errand.length <= len(stretch))


@inline
def _span(errand: Struct, length: int) -> int:
    """Every doubling of the span is about as likely as any other."""
    doublings = 64 - leading_zeros(length // _SHORTEST_STRETCH)
    least = _SHORTEST_STRETCH << random_below(errand, max(1, doublings))
    return min(length, least + random_below(errand, least))


@jit
def _shorten(loom: Loom, board: Struct, plan: Steps, ranks: Steps, work: int) -> int:
    errand, length = loom.errand, len(plan)
    errand.work, errand.width = 0, _WIDTH
    while errand.work < work and not raised(loom.flag):
        span = min(length, _span(errand, length))
        first = random_below(errand, length - span + 1)
        errand.work += _WORK_OF_A_TRY + first // 16
        _set_errand(loom, board, plan, first, span, ranks)
        if _replan(loom, plan[first : first + span], ranks):
            saved = span - errand.length
            for time in range(errand.length):
                plan[first + time] = loom.plan[time]
            length -= saved
            for time in range(first + errand.length, length if saved else 0):
                plan[time] = plan[time + saved]
    return length


def shorten_stretches(loom: Loom, board: Struct, plan: Plan, work: int) -> Plan:
    """A plan to the same position that is no longer, after about `work` states' search.

    The plan must be one that strict aces allow, and must fit the loom.
    """
    errand = loom.errand
    errand["start"] = errand["goal"] = board
    errand["exact"], errand["sealed"] = True, False
    steps = np.frombuffer(bytearray(plan), np.uint8)
    return steps[: _shorten(loom, board, steps, np.empty_like(steps), work)].tobytes()
