"""Moves from one set of positions to another within a turn, found a level at a time.

It inserts a level into a base plan as the planner does, and uses its words. But a label also holds
the set of ways that the lower ranks can lie, less those from which the base plan cannot be
finished. So no label is a dead end, and a narrow beam of them is still complete.
"""

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels.jit import inline, inner, jit
from podarki.solvers.kernels.structs import Int16, Int32, Ints, Struct, Structs, UInt8, array
from podarki.solvers.khrest.board import Steps, side_of, source_of, target_of
from podarki.solvers.khrest.planner.arrangements import ARRANGEMENTS
from podarki.solvers.khrest.plans import LIFT
from podarki.solvers.khrest.symbolic.diagrams import (
    EMPTY,
    LEVEL,
    MISSING,
    OUT_OF_MEMORY,
    Cells,
    Forest,
    Node,
    cell,
    child_of,
    end_of,
    first_edge,
    intersection,
    is_subset,
    restriction,
    union,
    wide,
)
from podarki.solvers.khrest.symbolic.levels import floor_over, may_move
from podarki.solvers.khrest.symbolic.saturation import saturate

_BEAM = 32
_TOWER_COST = 6  # in moves; a lower tower costs less
_COSTS = 256  # dearer labels share the last bucket
_BASE_STEP = 2 * LIFT
"""In a trail, it stands for the base plan's next step."""


class Label(Struct):
    lower: Int32
    parent: Int32  # a label of this time step, or `MISSING` if `trail` leads here
    trail: Int32
    next: Int32  # in its bucket
    arrangement: Int16
    cost: Int16
    idle: UInt8  # the sides that no step has used since the tower last moved
    step: UInt8


class Insertion(Struct):
    mobile: int
    tower_cost: int
    labels: int  # these three are counts
    exits: int
    trails: int
    stamp: int  # grows by time steps, so that `seen` need never be cleared
    first: int  # the arrangements at the two ends of the plan found
    last: int
    head: NDArray[np.int32] = array(_COSTS)
    exit: Structs[Label] = array(_BEAM)
    seen: Ints = array(ARRANGEMENTS, 16)  # the stamp, and the union of the expanded labels' sets


@inner
def _push(forest: Forest, work: Insertion, labels: Structs[Label], label: Label) -> None:
    if work.labels + 2 >= len(labels):
        forest.halted = OUT_OF_MEMORY
        return
    label.cost = min(label.cost, _COSTS - 1)
    label.next, work.head[label.cost] = work.head[label.cost], work.labels
    labels[work.labels] = label
    work.labels += 1


@inline
def _charge_tower(forest: Forest, work: Insertion, label: Label, side: int) -> None:
    label.idle &= ~(1 << side)
    if not label.idle:
        label.idle = (1 << forest.sides) - 1 - (1 << side)
        label.cost += work.tower_cost


@inline
def _seen(work: Insertion, label: Label) -> Node:
    entry: int = work.seen[label.arrangement, label.idle]
    return entry & 0xFFFFFFFF if entry >> 32 == work.stamp else EMPTY


@inner
def _extend_trail(
    forest: Forest, work: Insertion, labels: Structs[Label], trails: Ints, number: int
) -> int:
    """Write down the label's steps and then the base plan's. An entry is a step and its parent."""
    steps, root = 0, number
    while labels[root].parent != MISSING:
        steps, root = steps + 1, labels[root].parent
    first, last = work.trails, work.trails + steps
    if last >= len(trails):
        forest.halted = OUT_OF_MEMORY
        return 0
    step = _BASE_STEP
    for at in range(last, first - 1, -1):
        trails[at] = (at - 1 if at > first else labels[root].trail) << 4 | step
        if at > first:
            step, number = labels[number].step, labels[number].parent
    work.trails = last + 1
    return last


@inner
def _time_step(
    forest: Forest,
    cells: Cells,
    flag: Ints,
    work: Insertion,
    labels: Structs[Label],
    trails: Ints,
    floor: int,
    side: int,
    goal: Node,
) -> None:
    """Dijkstra's search for the exits: labels in `goal` that leave the side, if any, clear."""
    work.stamp, work.exits = work.stamp + 1, 0
    spare, cost, most_cost = labels[len(labels) - 1], 0, _COSTS - 1
    while cost <= most_cost and not forest.halted:
        number = cell(work.head, cost)
        if number == MISSING:
            cost += 1
            continue
        label = labels[number]
        work.head[cost], lower = label.next, wide(label.lower)
        if is_subset(forest, cells, lower, _seen(work, label)):
            continue
        seen = union(forest, cells, lower, _seen(work, label))
        work.seen[label.arrangement, label.idle] = work.stamp << 32 | seen
        layout = forest.layouts[label.arrangement]
        if side == MISSING or layout.traits >> side & 1:
            clear = lower if side == MISSING else restriction(forest, cells, lower, side)
            wanted = child_of(cells, goal, wide(label.arrangement))
            leaving = intersection(forest, cells, clear, wanted)
            if leaving:
                work.exit[work.exits] = label
                found = work.exit[work.exits]
                found.lower, found.parent = leaving, MISSING
                found.trail = _extend_trail(forest, work, labels, trails, number)
                work.exits += 1
                if side == MISSING or work.exits == _BEAM:
                    return
                most_cost = min(most_cost, cost + work.tower_cost + 4)
        for step in range(2 * LIFT if cells[goal + LEVEL] <= work.mobile else 0):
            if side_of(step) < forest.sides and may_move(
                floor, layout, source_of(step), target_of(step)
            ):
                clear = restriction(forest, cells, lower, side_of(step))
                under = floor_over(floor, forest.layouts[layout.after[step]])
                spare.lower = saturate(forest, cells, flag, clear, under, work.mobile)
                spare.arrangement, spare.parent, spare.step = layout.after[step], number, step
                spare.cost, spare.idle = cost + 1, label.idle
                _charge_tower(forest, work, spare, side_of(step))
                if not is_subset(forest, cells, wide(spare.lower), _seen(work, spare)):
                    _push(forest, work, labels, spare)


@inner
def _enter(
    forest: Forest,
    cells: Cells,
    flag: Ints,
    work: Insertion,
    labels: Structs[Label],
    label: Label,
    floor: int,
) -> None:
    under = floor_over(floor, forest.layouts[label.arrangement])
    label.lower = saturate(forest, cells, flag, wide(label.lower), under, work.mobile)
    _push(forest, work, labels, label)


@inline
def _clear_queue(work: Insertion) -> None:
    work.labels = 0
    for cost in range(_COSTS):
        work.head[cost] = MISSING


@inner
def _write_plan(
    forest: Forest,
    work: Insertion,
    trails: Ints,
    plan: Steps,
    floors: Ints,
    new_plan: Steps,
    new_floors: Ints,
) -> int:
    """Follow the first exit's trail. Its last entry is a base step that does not exist."""
    length, at = 0, trails[work.exit[0].trail] >> 4
    while at >= 0:
        if length >= len(new_plan):
            forest.halted = OUT_OF_MEMORY
            return 0
        new_plan[length], length, at = trails[at] & 15, length + 1, trails[at] >> 4
    for low in range(length // 2):
        new_plan[low], new_plan[length - 1 - low] = new_plan[length - 1 - low], new_plan[low]
    work.first = work.last = ~at
    time = 0
    for made in range(length + 1):
        new_floors[made] = floor_over(floors[time], forest.layouts[work.last])
        if made < length and new_plan[made] == _BASE_STEP:
            new_plan[made], time = plan[time], time + 1
        elif made < length:
            work.last = forest.layouts[work.last].after[new_plan[made]]
    return length


@jit
def insert_level(
    forest: Forest,
    cells: Cells,
    flag: Ints,
    work: Insertion,
    labels: Structs[Label],
    trails: Ints,
    source: Node,
    target: Node,
    plan: Steps,
    floors: Ints,
    new_plan: Steps,
    new_floors: Ints,
) -> tuple[int, Node, Node]:
    """Gives the new plan's length, and the source and the target for the next level.

    `floors` are those of the base plan's time steps. The length is `MISSING` if there is no way.
    """
    # 1. Backwards: for each time step, the positions from which its end leads on to the target.
    length, goals = len(plan), new_floors
    goals[length] = target
    for time in range(length - 1, -1, -1):
        closed = saturate(forest, cells, flag, goals[time + 1], floors[time + 1], work.mobile)
        goals[time] = restriction(forest, cells, closed, side_of(plan[time]))
    # 2. Forwards, a beam of labels through those. A trail begins with its first arrangement.
    work.tower_cost, work.trails = min(_TOWER_COST, 3 * cells[source + LEVEL]), 0
    _clear_queue(work)
    label = work.exit[0]
    for at in range(first_edge(source), end_of(cells, source), 2):
        label.arrangement, label.lower, label.trail = cells[at], cells[at + 1], ~cells[at]
        label.parent, label.cost, label.idle = MISSING, 0, (1 << forest.sides) - 1
        _enter(forest, cells, flag, work, labels, label, floors[0])
    for time in range(length + 1):
        side = side_of(plan[time]) if time < length else MISSING
        _time_step(forest, cells, flag, work, labels, trails, floors[time], side, goals[time])
        if forest.halted or not work.exits:
            return MISSING, EMPTY, EMPTY
        _clear_queue(work)
        least = wide(work.exit[0].cost)
        for number in range(work.exits if time < length else 0):
            label = work.exit[number]
            label.cost -= least
            _charge_tower(forest, work, label, side)
            _enter(forest, cells, flag, work, labels, label, floors[time + 1])
    length = _write_plan(forest, work, trails, plan, floors, new_plan, new_floors)
    return length, child_of(cells, source, work.first), child_of(cells, target, work.last)
