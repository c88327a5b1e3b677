"""What the moves of a turn do to a set of positions, and the moves from one set to another.

While one card is turned, it is only a floor on the centre, and no higher card can move.

A path is found a level at a time, by inserting it into a base plan as the planner does, and in its
words. But a label also holds the set of ways that the lower ranks can lie, less those from which
the base plan cannot be finished. So no label is a dead end, and a narrow beam of them is complete.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels.bits import lowest_bit, set_bits
from podarki.solvers.kernels.jit import inline, inner, jit, raised
from podarki.solvers.kernels.structs import Int16, Int32, Ints, Struct, Structs, UInt8, array
from podarki.solvers.khrest.board import ARRANGEMENTS, Steps, side_of
from podarki.solvers.khrest.exact.diagrams import (
    EMPTY,
    EVERY_PLACE,
    FLOOR_BITS,
    LAYING,
    LEVEL,
    MASK_WORDS,
    MISSING,
    NO_CARDS,
    OUT_OF_MEMORY,
    SATURATION,
    STOPPED,
    SUITS,
    TRAITS,
    Cells,
    Forest,
    Node,
    Scratch,
    add_edge,
    cell,
    child_of,
    end_of,
    first_edge,
    floor_over,
    intersection,
    is_subset,
    make_node,
    may_move,
    recall,
    remember,
    restriction,
    union,
    wide,
)
from podarki.solvers.khrest.rules import CENTRE, LIFT

_BEAM = 32
_TOWER_COST = 6  # in moves; a lower tower costs less
_COSTS = 256  # dearer labels share the last bucket
_BASE_STEP = 2 * LIFT
"""In a trail, it stands for the base plan's next step."""


@inline
def _set_child(scratch: Scratch, arrangement: int, child: Node) -> None:
    scratch.children[arrangement] = child
    scratch.present[arrangement >> 6] |= 1 << (arrangement & 63)
    scratch.waiting[arrangement >> 6] |= 1 << (arrangement & 63)


@inline
def _next_waiting(scratch: Scratch, word: int) -> int:
    """Takes an arrangement off the work list, going round from this word; or gives `MISSING`."""
    for _ in range(MASK_WORDS):
        bits = scratch.waiting[word]
        if bits:
            scratch.waiting[word] = bits & bits - 1
            return 64 * word + lowest_bit(bits)
        word = word + 1 if word + 1 < MASK_WORDS else 0
    return MISSING


@inner
def _node_of_children(forest: Forest, cells: Cells, level: int) -> Node:
    """Also wipes them."""
    scratch, length = forest.scratch[level], 0
    for word in range(MASK_WORDS):
        bits, scratch.present[word], scratch.waiting[word] = scratch.present[word], 0, 0
        for bit in set_bits(bits):
            arrangement = 64 * word + bit
            child = cell(scratch.children, arrangement)
            length = add_edge(forest, level, length, arrangement, child)
            scratch.children[arrangement] = EMPTY
    return make_node(forest, cells, level, length)


@inner
def _saturate(
    forest: Forest, cells: Cells, flag: Ints, node: Node, floor: int, mobile: int
) -> Node:
    """All that the set can become on this floor, by moving the levels up to `mobile`."""
    if node <= NO_CARDS or forest.halted:
        return node
    level = cell(cells, node + LEVEL)
    floor &= cells[node + SUITS] * EVERY_PLACE  # fewer floors differ, so more is recalled
    key = min(level, mobile) << FLOOR_BITS | floor
    known = recall(forest, cells, SATURATION, node, key)
    if known != MISSING:
        return known
    if raised(flag):
        forest.halted = STOPPED
    # 1. Close the lower ranks under each arrangement of this one.
    scratch = forest.scratch[level]
    for at in range(first_edge(node), end_of(cells, node), 2):
        under = floor_over(floor, forest.layouts[cells[at]])
        closed = _saturate(forest, cells, flag, cell(cells, at + 1), under, mobile)
        _set_child(scratch, cell(cells, at), closed)
    # 2. Move this rank's cards wherever the lower ones can get clear, until nothing is new.
    before = _next_waiting(scratch, 0) if level <= mobile else MISSING
    while before != MISSING and not forest.halted:
        layout, lower = forest.layouts[before], cell(scratch.children, before)
        for step in range(2 * LIFT):
            side = side_of(step)
            if side >= forest.sides or not cells[lower + TRAITS] >> side & 1:
                continue
            if not may_move(floor, layout, step):
                continue
            after, clear = layout.after[step], restriction(forest, cells, lower, side)
            so_far = cell(scratch.children, after)
            if not is_subset(forest, cells, clear, so_far):
                under = floor_over(floor, forest.layouts[after])
                closed = _saturate(forest, cells, flag, clear, under, mobile)
                _set_child(scratch, after, union(forest, cells, so_far, closed))
        before = _next_waiting(scratch, before >> 6)
    result = _node_of_children(forest, cells, level)
    remember(forest, cells, SATURATION, result, key, result)
    return remember(forest, cells, SATURATION, node, key, result)


@inner
def _lay(forest: Forest, cells: Cells, node: Node, card: int, side: int, clashing: int) -> Node:
    """The set after the turned card is laid on the side, where the suit `clashing` does not fit."""
    if not node or forest.halted:
        return EMPTY
    clashing &= 1 << (card & 3)
    key = card << 6 | side << 4 | clashing
    known = recall(forest, cells, LAYING, node, key)
    if known != MISSING:
        return known
    level = cell(cells, node + LEVEL)
    for at in range(first_edge(node), end_of(cells, node), 2):
        arrangement, child = cell(cells, at), cell(cells, at + 1)
        layout = forest.layouts[arrangement]
        under = floor_over(clashing << 4 * side, layout) >> 4 * side & 15
        if level > card >> 2:
            child = _lay(forest, cells, child, card, side, under)
        elif layout.tops >> 4 * CENTRE or under >> (card & 3) & 1:
            child = EMPTY
        else:
            arrangement = forest.layouts[layout.exposing[card & 3]].after[side]
            child = restriction(forest, cells, child, side)
        if child:
            _set_child(forest.scratch[level], arrangement, child)
    return remember(forest, cells, LAYING, node, key, _node_of_children(forest, cells, level))


@jit
def play_turn(
    forest: Forest, cells: Cells, flag: Ints, node: Node, floor: int, mobile: int, card: int
) -> tuple[Node, Node]:
    """The set closed under the moves, and then with the card laid, unless that is `MISSING`."""
    closed, laid = _saturate(forest, cells, flag, node, floor, mobile), EMPTY
    for side in range(0 if card == MISSING else forest.sides):
        laid = union(forest, cells, laid, _lay(forest, cells, closed, card, side, 0))
    return closed, laid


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


class PathSearch(NamedTuple):
    forest: Forest
    cells: Cells
    flag: Ints
    work: Insertion
    labels: Structs[Label]
    trails: Ints
    plan: Steps
    """With the level that was last inserted."""
    floors: Ints
    """Those of its time steps."""


@inline
def _closed(search: PathSearch, node: Node, floor: int) -> Node:
    return _saturate(search.forest, search.cells, search.flag, node, floor, search.work.mobile)


@inner
def _push(search: PathSearch, label: Label) -> None:
    work, labels = search.work, search.labels
    if work.labels + 2 >= len(labels):
        search.forest.halted = OUT_OF_MEMORY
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
def _extend_trail(search: PathSearch, number: int) -> int:
    """Write down the label's steps and then the base plan's. An entry is a step and its parent."""
    forest, work, labels, trails = search.forest, search.work, search.labels, search.trails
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
def _time_step(search: PathSearch, floor: int, side: int, goal: Node) -> None:
    """Dijkstra's search for the exits: labels in `goal` that leave the side, if any, clear."""
    forest, cells, work, labels = search.forest, search.cells, search.work, search.labels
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
                found.trail = _extend_trail(search, number)
                work.exits += 1
                if side == MISSING or work.exits == _BEAM:
                    return
                most_cost = min(most_cost, cost + work.tower_cost + 4)
        for step in range(2 * LIFT if cells[goal + LEVEL] <= work.mobile else 0):
            if side_of(step) < forest.sides and may_move(floor, layout, step):
                clear = restriction(forest, cells, lower, side_of(step))
                under = floor_over(floor, forest.layouts[layout.after[step]])
                spare.lower = _closed(search, clear, under)
                spare.arrangement, spare.parent, spare.step = layout.after[step], number, step
                spare.cost, spare.idle = cost + 1, label.idle
                _charge_tower(forest, work, spare, side_of(step))
                if not is_subset(forest, cells, wide(spare.lower), _seen(work, spare)):
                    _push(search, spare)


@inner
def _enter(search: PathSearch, label: Label, floor: int) -> None:
    under = floor_over(floor, search.forest.layouts[label.arrangement])
    label.lower = _closed(search, wide(label.lower), under)
    _push(search, label)


@inline
def _clear_queue(work: Insertion) -> None:
    work.labels = 0
    for cost in range(_COSTS):
        work.head[cost] = MISSING


@inner
def _write_plan(search: PathSearch, plan: Steps, floors: Ints) -> int:
    """Follow the first exit's trail. Its last entry is a base step that does not exist."""
    forest, work, trails, new_plan = search.forest, search.work, search.trails, search.plan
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
        search.floors[made] = floor_over(floors[time], forest.layouts[work.last])
        if made < length and new_plan[made] == _BASE_STEP:
            new_plan[made], time = plan[time], time + 1
        elif made < length:
            work.last = forest.layouts[work.last].after[new_plan[made]]
    return length


@jit
def insert_level(
    search: PathSearch, source: Node, target: Node, plan: Steps, floors: Ints
) -> tuple[int, Node, Node]:
    """Gives the new plan's length, and the source and the target for the next level.

    `floors` are those of the base plan's time steps. The length is `MISSING` if there is no way.
    """
    forest, cells, work = search.forest, search.cells, search.work
    # 1. Backwards: for each time step, the positions from which its end leads on to the target.
    length, goals = len(plan), search.floors
    goals[length] = target
    for time in range(length - 1, -1, -1):
        closed = _closed(search, goals[time + 1], floors[time + 1])
        goals[time] = restriction(forest, cells, closed, side_of(plan[time]))
    # 2. Forwards, a beam of labels through those. A trail begins with its first arrangement.
    work.tower_cost, work.trails = min(_TOWER_COST, 3 * cells[source + LEVEL]), 0
    _clear_queue(work)
    label = work.exit[0]
    for at in range(first_edge(source), end_of(cells, source), 2):
        label.arrangement, label.lower, label.trail = cells[at], cells[at + 1], ~cells[at]
        label.parent, label.cost, label.idle = MISSING, 0, (1 << forest.sides) - 1
        _enter(search, label, floors[0])
    for time in range(length + 1):
        side = side_of(plan[time]) if time < length else MISSING
        _time_step(search, floors[time], side, goals[time])
        if forest.halted or not work.exits:
            return MISSING, EMPTY, EMPTY
        _clear_queue(work)
        least = wide(work.exit[0].cost)
        for number in range(work.exits if time < length else 0):
            label = work.exit[number]
            label.cost -= least
            _charge_tower(forest, work, label, side)
            _enter(search, label, floors[time + 1])
    length = _write_plan(search, plan, floors)
    return length, child_of(cells, source, work.first), child_of(cells, target, work.last)
