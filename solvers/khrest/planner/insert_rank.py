"""Weaves one rank's moves into the warp: a shortest path over (moment, state).

Costs are counted above what `moments` foresees, so the search goes almost straight, and a few
threads at each moment are enough. See `loom` for the words.
"""

from podarki.solvers.kernels.bits import leading_zeros, lowest_bit
from podarki.solvers.kernels.jit import Struct, inline, inner, jit, raised
from podarki.solvers.khrest.planner.arrangements import NO_SUIT
from podarki.solvers.khrest.planner.cost_to_go import gathering_cost, survey
from podarki.solvers.khrest.planner.workspace import BUCKETS, MOVE, NEVER, STATES, Loom
from podarki.solvers.khrest.plans import LIFT
from podarki.solvers.khrest.rules import CENTRE

_ANY = -1
_NO_STEPS = 1
_FULL = 1 << 60  # twenty steps
_SNAG = 40 * MOVE  # so dear since a lower rank's weave often fails there
_RESCUE_WIDTH = 20 * MOVE
_RESCUE_MOMENTS = 10


@inline
def _offer(queue: Struct, state: int, cost: int, origin: int, steps: int) -> None:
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
def _cheapest(queue: Struct) -> int:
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
def _cost_of_going_on(moment: Struct, later: Struct, lying: Struct, tower: int) -> int:
    """The cost of letting the warp take its step now: `NEVER` if something is in its way."""
    cost = places = 0
    if tower != _ANY:
        cost, places = later.tower_ahead[tower] - moment.tower_ahead[tower], 1 << tower
    for suit in range(4):
        place = lying.place[suit]
        cost += later.ahead[suit, place] - moment.ahead[suit, place]
        places |= 1 << place
    return NEVER if places & moment.busy else cost


@inline
def _offer_moves(loom: Loom, moment: Struct, entry: Struct, tower: int) -> None:
    errand, queue = loom.errand, loom.queue
    state, cost, origin, steps = entry.state, entry.cost, entry.origin, entry.steps
    lying = loom.arrangements[state >> 2]
    own_centre = lying.top[CENTRE] != NO_SUIT
    centre = lying.top[CENTRE] if own_centre else moment.base[CENTRE]
    for side in range(errand.start.sides):
        if side == tower:
            continue
        own_side = lying.top[side] != NO_SUIT
        top = lying.top[side] if own_side else moment.base[side]
        paid = cost + errand.tolls[moment.stock, side]
        if tower != _ANY:
            moved = moment.tower_cost + moment.tower_ahead[side] - moment.tower_ahead[tower]
            moved += _SNAG * ((moment.snags >> centre & 1) + (moment.snags >> top & 1))
            _offer(queue, state & ~3 | side, paid + moved, origin, steps)
        if centre ^ top == 1 or steps >= _FULL:
            continue
        if own_centre and (not errand.confined or errand.allowed[centre] >> side & 1):
            laid = paid + MOVE + moment.ahead[centre, side] - moment.ahead[centre, CENTRE]
            _offer(queue, 4 * lying.after[side] | state & 3, laid, origin, steps << 3 | side)
        if own_side and (own_centre or not moment.shut):
            step = LIFT + side
            lifted = paid + MOVE + moment.ahead[top, CENTRE] - moment.ahead[top, side]
            _offer(queue, 4 * lying.after[step] | state & 3, lifted, origin, steps << 3 | step)


@inline
def _exposing(loom: Loom, moment: Struct, arrangement: int) -> int:
    for each in range(moment.exposures):
        arrangement = loom.arrangements[arrangement].exposing[moment.exposed[each]]
    return arrangement


@inner
def _pass_moment(loom: Loom, time: int, width: int, towered: bool, goal: int) -> bool:
    """Spin this moment's threads on to the next. Says whether any gets there."""
    queue, threads = loom.queue, loom.threads
    moment, later = loom.moments[time], loom.moments[time + 1]
    first = count = later.first_thread
    queue.count, queue.current, queue.limit = 0, 0, BUCKETS - 1
    queue.stamp += 4 * BUCKETS
    for word in range(len(queue.filled)):
        queue.filled[word] = 0
    for number in range(moment.first_thread, first):
        _offer(queue, threads[number].state, threads[number].cost, number, _NO_STEPS)
    room = min(STATES, 4 * (len(threads) - first) // (loom.errand.length - time + 4))
    least = NEVER
    while count - first < room:
        number = _cheapest(queue)
        if number < 0:
            break
        entry = queue.entry[number]
        if queue.merit[entry.state] > queue.stamp - entry.cost:
            continue
        loom.errand.work += 1
        arrangement, tower = entry.state >> 2, entry.state & 3 if towered else _ANY
        cost = entry.cost + _cost_of_going_on(moment, later, loom.arrangements[arrangement], tower)
        if cost <= queue.limit and (goal < 0 or goal == arrangement):
            thread = threads[count]
            thread.steps, thread.origin, thread.cost = entry.steps, entry.origin, cost
            thread.state = 4 * _exposing(loom, later, arrangement) | entry.state & 3
            count += 1
            least = min(least, cost)
            queue.limit = min(queue.limit, least + width)
        _offer_moves(loom, moment, entry, tower)
    kept = first
    for number in range(first, count):
        if threads[number].cost <= least + width:
            threads[kept] = threads[number]
            threads[kept].cost -= least
            kept += 1
    loom.moments[time + 2].first_thread = kept
    return bool(kept > first)


@inner
def _arrangement_of(loom: Loom, board: Struct, rank: int, floor: int) -> int:
    """How the rank lies on the sides, and on the centre above the floor."""
    arrangement = 0
    for place in range(CENTRE + 1):
        for level in range(floor if place == CENTRE else 0, board.height[place]):
            card = board.pile[place, level]
            if card >> 2 == rank:
                arrangement = loom.arrangements[arrangement].exposing[card & 3]
                if place != CENTRE:
                    arrangement = loom.arrangements[arrangement].after[place]
    return arrangement


@inner
def _tie_on(loom: Loom, rank: int, towered: bool) -> None:
    """The first threads: one for each side where the tower might be gathered."""
    errand, moment, threads = loom.errand, loom.moments[0], loom.threads
    start = errand.start
    arrangement = _exposing(loom, moment, _arrangement_of(loom, start, rank, start.height[CENTRE]))
    count = start.sides if towered else 1
    least = NEVER
    for side in range(count):
        least = min(least, gathering_cost(errand, start, rank, side) + moment.tower_ahead[side])
    for side in range(count):
        cost = gathering_cost(errand, start, rank, side) + moment.tower_ahead[side] - least
        threads[side].state, threads[side].cost = 4 * arrangement | side, cost
    moment.first_thread, loom.moments[1].first_thread = 0, count


@inner
def _unravel(loom: Loom) -> bool:
    """Write the cheapest thread out as the new plan, if there is room."""
    errand, threads, woven = loom.errand, loom.threads, loom.woven
    number = loom.moments[errand.length + 1].first_thread
    while threads[number].cost:
        number += 1
    at = len(woven)
    for time in range(errand.length, -1, -1):
        steps = threads[number].steps
        if at <= (63 - leading_zeros(steps)) // 3:
            return False
        while steps != _NO_STEPS:
            at -= 1
            woven[at], steps = steps & 7, steps >> 3
        if time:
            at -= 1
            woven[at] = loom.plan[time - 1]
        number = threads[number].origin
    errand.length = len(woven) - at
    for each in range(errand.length):
        loom.plan[each] = woven[at + each]
    return True


@jit
def weave(loom: Loom, rank: int) -> bool:
    """Add the rank's moves to the plan. On failure the plan is as it was."""
    errand = loom.errand
    towered = rank > 0
    survey(loom, rank)
    _tie_on(loom, rank, towered)
    goal = _arrangement_of(loom, errand.goal, rank, errand.floor) if errand.exact else _ANY
    time, errand.snagged_at = 0, -1
    while time <= errand.length:
        # A thread that has moved the tower early looks dear until the others must move it too.
        width = errand.width if time >= errand.snagged_at else _RESCUE_WIDTH
        width += loom.moments[time].tower_cost
        if raised(loom.flag):
            return False
        if _pass_moment(loom, time, width, towered, goal if time == errand.length else _ANY):
            time += 1
        elif time > errand.snagged_at:
            # A dropped thread may have been the only one that passes: go back, and drop fewer.
            time, errand.snagged_at = max(0, time - _RESCUE_MOMENTS), time
        else:
            return False
    errand.snagged_at = errand.length
    return _unravel(loom)
