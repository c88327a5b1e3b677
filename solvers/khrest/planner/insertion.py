"""Inserts one rank's moves into the base plan: a shortest path over (time step, state).

A card is never hindered by higher ones, except by their suits. So the planner plans the kings
alone, inserts the queens' moves into that plan, and so on down.

base plan   the plan of the higher ranks, into which one rank is being inserted
time step   the time before one step of the base plan, or after the last
tower       all the still lower cards, imagined in one pile that is charged for each move
state       an arrangement of the rank's cards, and the side where the tower stands
label       a cheapest known way to a state at some time step
dead end    a time step that no label gets past
task        what is to be planned: from a board to a goal

A backward pass first finds what the rank meets at each time step, and what the rest of the way must
cost it. Costs are counted above that, so the search goes almost straight, and a few labels at each
time step are enough.
"""

from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.cards import rank_of, suit_of
from podarki.solvers.kernels.bits import leading_zeros, lowest_bit, popcount, shift_right
from podarki.solvers.kernels.jit import inline, inner, jit, raised
from podarki.solvers.kernels.structs import Int16, Int32, Ints, Struct, Structs, UInt8, array
from podarki.solvers.khrest.board import (
    ABSENT,
    ARRANGEMENTS,
    MOST_CARDS,
    NO_CARD,
    NO_SUIT,
    PLACES,
    Arrangement,
    Board,
    Steps,
    arrangements,
    shift_card,
    side_of,
    source_of,
    target_of,
    top_of,
)
from podarki.solvers.khrest.rules import CENTRE, LIFT, Plan

MOVE = 8
"""The cost of one move. The other costs are fractions of it."""
NEVER = 1 << 28
BUCKETS = 4096
STATES = 4 * ARRANGEMENTS

_RED, _BLACK = 0b0011, 0b1100

_ANY = -1
_NO_STEPS = 1
_FULL = 1 << 60  # twenty steps
_DEAD_END_COST = 40 * MOVE  # so dear since a lower rank often cannot be inserted there
_RESCUE_WIDTH = 20 * MOVE
_RESCUE_TIME_STEPS = 10
_LABELS_PER_TIME_STEP = 24
_LONGEST = 500_000


class Task(Struct):
    start: Board
    goal: Board
    exact: bool  # whether to end on `goal`; otherwise each suit ends within `allowed`
    allowed: Ints = array(4)  # by suit, a bit for each place
    confined: bool  # whether each suit must keep within `allowed` all the way
    floor: int  # how many of the centre's cards stay there, unmoved; the rest leave it
    sealed: bool  # whether nothing may be put on those, as in blind play
    width: int  # labels dearer than the cheapest by more than this are dropped


class Planning(Struct):
    """A task, and what changes from rank to rank. Each caller has its own."""

    task: Task
    rng: int
    tower_weight: int  # in percent
    penalties: NDArray[np.int16] = array(MOST_CARDS + 1, 4)  # by the stock's size and the side
    work: int  # states expanded so far
    length: int  # of the plan so far
    dead_end: int  # the time step that the last failed insertion could not pass


class TimeStep(Struct):
    to_go: NDArray[np.int32] = array(4, PLACES + 1)
    """The least cost to come for each suit on each place."""
    tower_to_go: NDArray[np.int32] = array(4)
    first_label: Int32
    tower_cost: Int16
    base: NDArray[np.uint8] = array(PLACES)  # the suit on top of the higher cards
    exposed: NDArray[np.uint8] = array(4)
    """The suits that the stock has just shown, the deepest first."""
    exposures: UInt8
    busy: UInt8  # the places that the base plan's step needs clear, a bit for each
    shut: UInt8  # whether the centre's base takes no card of this rank
    dead_end_suits: UInt8  # the suits that the tower can hardly be put on, a bit for each
    stock: UInt8  # the centre's first cards still there, once those shown have left


class Label(Struct):
    steps: int  # since the last time step, three bits each, after a leading 1
    origin: Int32  # the last time step's label
    state: Int16
    cost: Int16


class Queue(Struct):
    count: int
    current: int
    limit: int
    stamp: int  # grows by time steps, so that `merit` need never be cleared
    filled: Ints = array(BUCKETS // 64)
    head: NDArray[np.int32] = array(BUCKETS)
    merit: Ints = array(STATES)  # the stamp, less the state's lowest cost
    next: NDArray[np.int32] = array(4 * STATES)
    entry: Structs[Label] = array(4 * STATES)


class Workspace(NamedTuple):
    """Memory alone: a new plan depends on nothing that an earlier one left here."""

    scratch: Board
    queue: Queue
    arrangements: Structs[Arrangement]
    time_steps: Structs[TimeStep]
    labels: Structs[Label]
    plan: Steps
    """The base plan, and after an insertion the plan with that rank in it."""
    extended: Steps
    flag: Ints

    @property
    def stopped(self) -> bool:
        return bool(self.flag[0])

    def plan_of(self, planning: Planning) -> Plan:
        return self.plan[: planning.length].tobytes()


def new_workspace(memory_mb: int, flag: Ints) -> Workspace:
    """Most of the memory is only reserved: an ordinary plan touches a few megabytes."""
    each = TimeStep.layout.itemsize + _LABELS_PER_TIME_STEP * Label.layout.itemsize
    longest = min(_LONGEST, memory_mb * 2**20 // each)
    labels = _LABELS_PER_TIME_STEP * longest + 32 * STATES
    return Workspace(
        Board.new(),
        Queue.new(),
        arrangements(),
        cast(Structs[TimeStep], np.empty(longest + 3, TimeStep.layout)),
        cast(Structs[Label], np.empty(labels, Label.layout)),
        np.empty(longest, np.uint8),
        np.empty(longest, np.uint8),
        flag,
    )


@inline
def _tower_cost(planning: Planning, cards: int) -> int:
    """Far less than moving a real tower: the lower cards are spread out, and most stay put."""
    cost: int = cards * (20 + cards) * MOVE * planning.tower_weight // 2800
    return cost


@inline
def _dead_end_suits(lower_cards: int, rank: int) -> int:
    """The suits that clash with a high card of the tower that has nothing else to ride on."""
    bare = 0
    for each in range(rank - 1, -1, -1):
        suits = bare | shift_right(lower_cards, 4 * each) & 15
        if suits & _RED and suits & _BLACK:
            break
        bare = suits
    return (bare & 0b0101) << 1 | (bare & 0b1010) >> 1


@inline
def _lower_cards_on(board: Board, place: int, rank: int) -> int:
    cards = 0
    for level in range(board.height[place]):
        card = board.pile[place, level]
        cards |= (rank_of(card) < rank) << card
    return cards


@inline
def _gathering_cost(planning: Planning, board: Board, rank: int, side: int) -> int:
    """The cost of bringing the other sides' lower cards to this side, or of the reverse."""
    cards = 0
    for other in range(4):
        cards += popcount(_lower_cards_on(board, other, rank)) if other != side else 0
    return _tower_cost(planning, cards)


@inner
def _replay_base_plan(workspace: Workspace, planning: Planning, rank: int) -> None:
    """Replay the base plan on the higher cards alone, and uncover the stock as it goes."""
    task, start, higher = planning.task, planning.task.start, workspace.scratch
    lower_cards = 0
    for side in range(4):
        lower_cards |= _lower_cards_on(start, side, rank)
        height = 0
        while height < start.height[side] and rank_of(start.pile[side, height]) > rank:
            higher.pile[side, height] = start.pile[side, height]
            height += 1
        higher.height[side] = height
    higher.height[CENTRE] = 0
    stock, uncovered = start.height[CENTRE], True
    for time in range(planning.length + 1):
        now = workspace.time_steps[time]
        exposures = 0
        if uncovered:
            covered = stock
            while stock > task.floor and rank_of(start.pile[CENTRE, stock - 1]) <= rank:
                stock -= 1
            for level in range(stock, covered):
                card = start.pile[CENTRE, level]
                if rank_of(card) == rank:
                    now.exposed[exposures] = suit_of(card)
                    exposures += 1
                else:
                    lower_cards |= 1 << card
            now.tower_cost = _tower_cost(planning, popcount(lower_cards))
            now.dead_end_suits = _dead_end_suits(lower_cards, rank)
        else:
            last = workspace.time_steps[time - 1]
            now.tower_cost, now.dead_end_suits = last.tower_cost, last.dead_end_suits
        now.exposures, now.stock, now.shut, now.busy = exposures, stock, 0, 0
        for place in range(PLACES):
            top = top_of(higher, place)
            now.base[place] = NO_SUIT if top == NO_CARD else suit_of(top)
        on_stock = not higher.height[CENTRE]
        if on_stock and stock:
            turned = start.pile[CENTRE, stock - 1]
            now.base[CENTRE], now.shut = suit_of(turned), rank_of(turned) < rank
        if on_stock and stock == task.floor and task.sealed:
            now.shut = 1
        if time < planning.length:
            step = workspace.plan[time]
            now.busy = 1 << CENTRE | 1 << side_of(step)
            uncovered = on_stock and source_of(step) == CENTRE
            if uncovered:
                stock -= 1
                higher.pile[CENTRE, 0], higher.height[CENTRE] = start.pile[CENTRE, stock], 1
            shift_card(higher, source_of(step), target_of(step))


@inner
def _cost_of_goal(planning: Planning, end: TimeStep, rank: int) -> None:
    task, goal = planning.task, planning.task.goal
    for suit in range(4):
        for place in range(PLACES):
            allowed = not task.exact and task.allowed[suit] >> place & 1
            end.to_go[suit, place] = 0 if allowed else NEVER
        end.to_go[suit, ABSENT] = 0
    for side in range(4):
        end.tower_to_go[side] = task.exact * _gathering_cost(planning, goal, rank, side) // 2
    for place in range(PLACES if task.exact else 0):
        for level in range(goal.height[place]):
            if rank_of(goal.pile[place, level]) == rank:
                end.to_go[suit_of(goal.pile[place, level]), place] = 0
    end.exposures = 0


@inner
def _back_up_costs(planning: Planning, now: TimeStep, later: TimeStep) -> None:
    """Each card's cost to come if nothing clashed with it, and the tower's likewise."""
    sides, penalties = planning.task.start.sides, planning.penalties[now.stock]
    for suit in range(4):
        to_go = now.to_go[suit]
        for place in range(PLACES + 1):
            to_go[place] = NEVER if now.busy >> place & 1 else later.to_go[suit, place]
        for side in range(sides):
            to_go[CENTRE] = min(to_go[CENTRE], to_go[side] + MOVE + penalties[side])
        for side in range(sides):
            to_go[side] = min(to_go[side], to_go[CENTRE] + MOVE + penalties[side])
    moved = NEVER
    for side in range(sides):
        now.tower_to_go[side] = NEVER if now.busy >> side & 1 else later.tower_to_go[side]
        moved = min(moved, now.tower_to_go[side] + now.tower_cost + penalties[side])
    for side in range(sides):
        now.tower_to_go[side] = min(now.tower_to_go[side], moved)


@inner
def _fill_time_steps(workspace: Workspace, planning: Planning, rank: int) -> None:
    """Fill in every time step of the base plan, and one more that stands for the goal."""
    time_steps = workspace.time_steps
    _replay_base_plan(workspace, planning, rank)
    _cost_of_goal(planning, time_steps[planning.length + 1], rank)
    for time in range(planning.length, -1, -1):
        _back_up_costs(planning, time_steps[time], time_steps[time + 1])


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
    workspace: Workspace, planning: Planning, now: TimeStep, entry: Label, tower: int
) -> None:
    queue, task = workspace.queue, planning.task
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
    workspace: Workspace, planning: Planning, time: int, width: int, towered: bool, goal: int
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
        _push_moves(workspace, planning, now, entry, tower)
    kept = first
    for number in range(first, count):
        if labels[number].cost <= least + width:
            labels[kept] = labels[number]
            labels[kept].cost -= least
            kept += 1
    workspace.time_steps[time + 2].first_label = kept
    return bool(kept > first)


@inner
def _arrangement_of(table: Structs[Arrangement], board: Board, rank: int, floor: int) -> int:
    """How the rank lies on the sides, and on the centre above so many of its cards."""
    arrangement = 0
    for place in range(PLACES):
        for level in range(floor if place == CENTRE else 0, board.height[place]):
            card = board.pile[place, level]
            if rank_of(card) == rank:
                arrangement = table[arrangement].exposing[suit_of(card)]
                if place != CENTRE:
                    arrangement = table[arrangement].after[place]
    return arrangement


@inner
def _start_labels(workspace: Workspace, planning: Planning, rank: int, towered: bool) -> None:
    """The first labels: one for each side where the tower might be gathered."""
    now, labels, start = workspace.time_steps[0], workspace.labels, planning.task.start
    on_sides = _arrangement_of(workspace.arrangements, start, rank, start.height[CENTRE])
    arrangement = _exposing(workspace, now, on_sides)
    count = start.sides if towered else 1
    least = NEVER
    for side in range(count):
        least = min(least, _gathering_cost(planning, start, rank, side) + now.tower_to_go[side])
    for side in range(count):
        cost = _gathering_cost(planning, start, rank, side) + now.tower_to_go[side] - least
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
def insert_rank(workspace: Workspace, planning: Planning, rank: int) -> bool:
    """Add the rank's moves to the plan. On failure the plan is as it was."""
    task, towered = planning.task, rank > 0
    _fill_time_steps(workspace, planning, rank)
    _start_labels(workspace, planning, rank, towered)
    goal = _arrangement_of(workspace.arrangements, task.goal, rank, task.floor)
    time, planning.dead_end = 0, -1
    while time <= planning.length:
        # A label that has moved the tower early looks dear until the others must move it too.
        width = task.width if time >= planning.dead_end else _RESCUE_WIDTH
        width += workspace.time_steps[time].tower_cost
        if raised(workspace.flag):
            return False
        wanted = goal if task.exact and time == planning.length else _ANY
        if _pass_time_step(workspace, planning, time, width, towered, wanted):
            time += 1
        elif time > planning.dead_end:
            # A dropped label may have been the only one that passes: go back, and drop fewer.
            time, planning.dead_end = max(0, time - _RESCUE_TIME_STEPS), time
        else:
            return False
    planning.dead_end = planning.length
    return _trace_back(workspace, planning)
