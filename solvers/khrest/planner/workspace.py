"""The planner's memory, and its words.

A card is never hindered by higher ones, except by their suits. So the planner plans the kings
alone, inserts the queens' moves into that plan, and so on down.

base plan   the plan of the higher ranks, into which one rank is being inserted
time step   the time before one step of the base plan, or after the last
tower       all the still lower cards, imagined in one pile that is charged for each move
state       an arrangement of the rank's cards, and the side where the tower stands
label       a cheapest known way to a state at some time step
dead end    a time step that no label gets past
task        what is to be planned: from a board to a goal
"""

from typing import NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from podarki.solvers.kernels.structs import Int16, Int32, Ints, Struct, Structs, UInt8, array
from podarki.solvers.khrest.board import (
    ARRANGEMENTS,
    MOST_CARDS,
    PLACES,
    Arrangement,
    Board,
    Steps,
    arrangements,
)
from podarki.solvers.khrest.rules import Plan

MOVE = 8
"""The cost of one move. The other costs are fractions of it."""
NEVER = 1 << 28
BUCKETS = 4096
STATES = 4 * ARRANGEMENTS


class Task(Struct):
    """Make one with `task_between` or `task_within`. The planner only reads it."""

    start: Board
    goal: Board
    exact: bool  # whether to end on `goal`; otherwise each suit ends within `allowed`
    allowed: Ints = array(4)  # by suit, a bit for each place
    confined: bool  # whether each suit must keep within `allowed` all the way
    floor: int  # how many of the centre's cards stay there, unmoved; the rest leave it
    sealed: bool  # whether nothing may be put on those, as in blind play
    width: int  # labels dearer than the cheapest by more than this are dropped


def task_between(start: Board, goal: Board, *, width: int) -> Task:
    task = Task.new()
    task.start, task.goal, task.exact, task.width = start, goal, True, width
    return task


def task_within(
    start: Board,
    allowed: ArrayLike,
    *,
    width: int,
    floor: int,
    sealed: bool = False,
    confined: bool = False,
) -> Task:
    task = Task.new()
    task.start, task.allowed[:], task.width = start, allowed, width
    task.floor, task.sealed, task.confined = floor, sealed, confined
    return task


class Planning(Struct):
    """What changes from rank to rank. Each caller has its own."""

    tower_weight: int  # in percent
    penalties: NDArray[np.int16] = array(MOST_CARDS + 1, 4)  # by the stock's size and the side
    work: int  # states expanded so far
    length: int  # of the plan so far
    dead_end: int  # the time step that the last failed insertion could not pass


class RandomStream(Struct):
    rng: int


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


_LABELS_PER_TIME_STEP = 24
_LONGEST = 500_000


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
