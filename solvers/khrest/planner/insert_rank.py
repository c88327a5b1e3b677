"""Inserts one rank's moves into the base plan: a shortest path over (time step, state).

Costs are counted above what `cost_to_go` foresees, so the search goes almost straight, and a few
labels at each time step are enough. See `workspace` for the words.
"""

from podarki.solvers.cards import rank_of, suit_of
from podarki.solvers.kernels.bits import leading_zeros, lowest_bit
from podarki.solvers.kernels.jit import inline, inner, jit, raised
from podarki.solvers.khrest.board import Board
from podarki.solvers.khrest.planner.arrangements import NO_SUIT, Arrangement
from podarki.solvers.khrest.planner.cost_to_go import fill_time_steps, gathering_cost
from podarki.solvers.khrest.planner.workspace import (
    BUCKETS,
    MOVE,
    NEVER,
    STATES,
    Label,
    Planning,
    Queue,
    Task,
    TimeStep,
    Workspace,
)
from podarki.solvers.khrest.plans import LIFT
from podarki.solvers.khrest.rules import CENTRE

_ANY = -1
_NO_STEPS = 1
_FULL = 1 << 60  # twenty steps
_DEAD_END_COST = 40 * MOVE  # so dear since a lower rank often cannot be inserted there
_RESCUE_WIDTH = 20 * MOVE
_RESCUE_TIME_STEPS = 10


@inline
def _state(arrangement: int, tower_side: int) -> int:
    return 4 * arrangement | tower_side


@inline
def _parts(state: int) -> tuple[int, int]:
    return state // 4, state % 4


@inline
def _push(queue: Queue, state: int, cost: int, origin: int, steps: int) -> None:
    if cost > queue.limit or queue.merit[state] >= queue.stamp - cost:
        return
    if queue.count == len(queue.entry):
        return
    queue.merit[state] = queue.stamp - cost
    entry = queue.entry[queue.count]
    entry.steps, entry.origin, entry.state, entry.cost = steps, origin, state, cost
    filled = queue.filled[cost >> 6] >> (cost & 63) & 1
    queue.next[queue.count] = queue.head[cost] if filled else -1
    queue.head[cost] = queue.count
    queue.filled[cost >> 6] |= 1 << (cost & 63)
    queue.count += 1


@inline
def _pop(queue: Queue) -> int:
    """Take the cheapest entry within the limit off the queue, or give -1."""
    word = queue.current >> 6
    while not queue.filled[word]:
        word += 1
        if word << 6 > queue.limit:
            return -1
    bucket = queue.current = word << 6 | lowest_bit(queue.filled[word])
    if bucket > queue.limit:
        return -1
    number: int = queue.head[bucket]
    queue.head[bucket] = queue.next[number]
    queue.filled[word] ^= (queue.next[number] < 0) << (bucket & 63)
    return number


@inline
def _cost_of_going_on(now: TimeStep, later: TimeStep, lying: Arrangement, tower: int) -> int:
    """The cost of letting the base plan take its step now: `NEVER` if something is in its way."""
    cost = places = 0
    if tower != _ANY:
        cost, places = later.tower_to_go[tower] - now.tower_to_go[tower], 1 << tower
    for suit in range(4):
        place = lying.place[suit]
        cost += later.to_go[suit, place] - now.to_go[suit, place]
        places |= 1 << place
    return NEVER if places & now.busy else cost


@inline
def _push_moves(
    workspace: Workspace, task: Task, planning: Planning, now: TimeStep, entry: Label, tower: int
) -> None:
    queue = workspace.queue
    cost, origin, steps = entry.cost, entry.origin, entry.steps
    arrangement, tower_side = _parts(entry.state)
    lying = workspace.arrangements[arrangement]
    own_centre = lying.top[CENTRE] != NO_SUIT
    centre = lying.top[CENTRE] if own_centre else now.base[CENTRE]
    for side in range(task.start.sides):
        if side == tower:
            continue
        own_side = lying.top[side] != NO_SUIT
        top = lying.top[side] if own_side else now.base[side]
        paid = cost + planning.penalties[now.stock, side]
        if tower != _ANY:
            moved = now.tower_cost + now.tower_to_go[side] - now.tower_to_go[tower]
            dead_ends = (now.dead_end_suits >> centre & 1) + (now.dead_end_suits >> top & 1)
            moved += _DEAD_END_COST * dead_ends
            _push(queue, _state(arrangement, side), paid + moved, origin, steps)
        if centre ^ top == 1 or steps >= _FULL:
            continue
        if own_centre and (not task.confined or task.allowed[centre] >> side & 1):
            laid = paid + MOVE + now.to_go[centre, side] - now.to_go[centre, CENTRE]
            _push(queue, _state(lying.after[side], tower_side), laid, origin, steps << 3 | side)
        if own_side and (own_centre or not now.shut):
            step = LIFT + side
            lifted = paid + MOVE + now.to_go[top, CENTRE] - now.to_go[top, side]
            _push(queue, _state(lying.after[step], tower_side), lifted, origin, steps << 3 | step)


@inline
def _exposing(workspace: Workspace, now: TimeStep, arrangement: int) -> int:
    for each in range(now.exposures):
        arrangement = workspace.arrangements[arrangement].exposing[now.exposed[each]]
    return arrangement


@inner
def _pass_time_step(
    workspace: Workspace,
    task: Task,
    planning: Planning,
    time: int,
    width: int,
    towered: bool,
    goal: int,
) -> bool:
    """Extend this time step's labels to the next. Says whether any gets there."""
    queue, labels = workspace.queue, workspace.labels
    now, later = workspace.time_steps[time], workspace.time_steps[time + 1]
    first = count = later.first_label
    queue.count, queue.current, queue.limit = 0, 0, BUCKETS - 1
    queue.stamp += 4 * BUCKETS
    for word in range(len(queue.filled)):
        queue.filled[word] = 0
    for number in range(now.first_label, first):
        _push(queue, labels[number].state, labels[number].cost, number, _NO_STEPS)
    room = min(STATES, 4 * (len(labels) - first) // (planning.length - time + 4))
    least = NEVER
    while count - first < room:
        number = _pop(queue)
        if number < 0:
            break
        entry = queue.entry[number]
        if queue.merit[entry.state] > queue.stamp - entry.cost:
            continue
        planning.work += 1
        arrangement, tower_side = _parts(entry.state)
        tower = tower_side if towered else _ANY
        lying = workspace.arrangements[arrangement]
        cost = entry.cost + _cost_of_going_on(now, later, lying, tower)
        if cost <= queue.limit and (goal < 0 or goal == arrangement):
            label = labels[count]
            label.steps, label.origin, label.cost = entry.steps, entry.origin, cost
            label.state = _state(_exposing(workspace, later, arrangement), tower_side)
            count += 1
            least = min(least, cost)
            queue.limit = min(queue.limit, least + width)
        _push_moves(workspace, task, planning, now, entry, tower)
    kept = first
    for number in range(first, count):
        if labels[number].cost <= least + width:
            labels[kept] = labels[number]
            labels[kept].cost -= least
            kept += 1
    workspace.time_steps[time + 2].first_label = kept
    return bool(kept > first)


@inner
def _arrangement_of(workspace: Workspace, board: Board, rank: int, floor: int) -> int:
    """How the rank lies on the sides, and on the centre above the floor."""
    arrangement = 0
    for place in range(CENTRE + 1):
        for level in range(floor if place == CENTRE else 0, board.height[place]):
            card = board.pile[place, level]
            if rank_of(card) == rank:
                arrangement = workspace.arrangements[arrangement].exposing[suit_of(card)]
                if place != CENTRE:
                    arrangement = workspace.arrangements[arrangement].after[place]
    return arrangement


@inner
def _start_labels(
    workspace: Workspace, task: Task, planning: Planning, rank: int, towered: bool
) -> None:
    """The first labels: one for each side where the tower might be gathered."""
    now, labels = workspace.time_steps[0], workspace.labels
    start = task.start
    on_sides = _arrangement_of(workspace, start, rank, start.height[CENTRE])
    arrangement = _exposing(workspace, now, on_sides)
    count = start.sides if towered else 1
    least = NEVER
    for side in range(count):
        least = min(least, gathering_cost(planning, start, rank, side) + now.tower_to_go[side])
    for side in range(count):
        cost = gathering_cost(planning, start, rank, side) + now.tower_to_go[side] - least
        labels[side].state, labels[side].cost = _state(arrangement, side), cost
    now.first_label, workspace.time_steps[1].first_label = 0, count


@inner
def _trace_back(workspace: Workspace, planning: Planning) -> bool:
    """Write the cheapest label out as the new plan, if there is room."""
    labels, extended = workspace.labels, workspace.extended
    number = workspace.time_steps[planning.length + 1].first_label
    while labels[number].cost:
        number += 1
    at = len(extended)
    for time in range(planning.length, -1, -1):
        steps = labels[number].steps
        if at <= (63 - leading_zeros(steps)) // 3:
            return False
        while steps != _NO_STEPS:
            at -= 1
            extended[at], steps = steps & 7, steps >> 3
        if time:
            at -= 1
            extended[at] = workspace.plan[time - 1]
        number = labels[number].origin
    planning.length = len(extended) - at
    for each in range(planning.length):
        workspace.plan[each] = extended[at + each]
    return True


@jit
def insert_rank(workspace: Workspace, task: Task, planning: Planning, rank: int) -> bool:
    """Add the rank's moves to the plan. On failure the plan is as it was."""
    towered = rank > 0
    fill_time_steps(workspace, task, planning, rank)
    _start_labels(workspace, task, planning, rank, towered)
    goal = _arrangement_of(workspace, task.goal, rank, task.floor) if task.exact else _ANY
    time, planning.dead_end = 0, -1
    while time <= planning.length:
        # A label that has moved the tower early looks dear until the others must move it too.
        width = task.width if time >= planning.dead_end else _RESCUE_WIDTH
        width += workspace.time_steps[time].tower_cost
        if raised(workspace.flag):
            return False
        wanted = goal if time == planning.length else _ANY
        if _pass_time_step(workspace, task, planning, time, width, towered, wanted):
            time += 1
        elif time > planning.dead_end:
            # A dropped label may have been the only one that passes: go back, and drop fewer.
            time, planning.dead_end = max(0, time - _RESCUE_TIME_STEPS), time
        else:
            return False
    planning.dead_end = planning.length
    return _trace_back(workspace, planning)
