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

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels.jit import Ints, Struct, new_struct
from podarki.solvers.khrest.board import BOARD, MOST_CARDS, PLACES, Steps
from podarki.solvers.khrest.planner.arrangements import ARRANGEMENTS, arrangements

MOVE = 8
"""The cost of one move. The other charges are fractions of it."""
NEVER = 1 << 28
BUCKETS = 4096
STATES = 4 * ARRANGEMENTS


TASK = np.dtype(
    [
        ("start", BOARD),
        ("goal", BOARD),
        ("exact", "i8"),  # whether to end on `goal`; otherwise each suit ends within `allowed`
        ("allowed", "i8", (4,)),  # by suit, a bit for each place
        ("confined", "i8"),  # whether each suit must keep within `allowed` all the way
        ("floor", "i8"),  # how many of the centre's cards stay there, unmoved; the rest leave it
        ("sealed", "i8"),  # whether nothing may be put on those, as in blind play
        ("width", "i8"),  # labels dearer than the cheapest by more than this are dropped
        ("tower_weight", "i8"),  # in percent
        (
            "penalties",
            "i2",
            (MOST_CARDS + 1, 4),
        ),  # by the stock's size: each side costs this much more
        ("rng", "i8"),
        ("work", "i8"),  # states expanded so far
        ("length", "i8"),  # of the plan so far
        ("dead_end", "i8"),  # the time step that the last failed insertion could not pass
    ],
    align=True,
)

TIME_STEP = np.dtype(
    [
        ("to_go", "i4", (4, PLACES + 1)),  # the least cost to come for each suit on each place
        ("tower_to_go", "i4", (4,)),
        ("first_label", "i4"),
        ("tower_cost", "i2"),
        ("base", "u1", (PLACES,)),  # the suit on top of the higher cards
        ("exposed", "u1", (4,)),  # the suits that the stock has just shown, the deepest first
        ("exposures", "u1"),
        ("busy", "u1"),  # the places that the base plan's step needs clear, a bit for each
        ("shut", "u1"),  # whether the centre's base takes no card of this rank
        ("dead_end_suits", "u1"),  # the suits that the tower can hardly be put on, a bit for each
        ("stock", "u1"),  # the centre's first cards still there, once those shown have left
    ],
    align=True,
)

LABEL = np.dtype(
    [
        ("steps", "i8"),  # since the last time step, three bits each, after a leading 1
        ("origin", "i4"),  # the last time step's label
        ("state", "i2"),
        ("cost", "i2"),
    ],
    align=True,
)

QUEUE = np.dtype(
    [
        ("count", "i8"),
        ("current", "i8"),
        ("limit", "i8"),
        ("stamp", "i8"),  # grows by time steps, so that `merit` need never be cleared
        ("filled", "i8", (BUCKETS // 64,)),
        ("head", "i4", (BUCKETS,)),
        ("merit", "i8", (STATES,)),  # the stamp, less the state's lowest cost
        ("next", "i4", (4 * STATES,)),
        ("entry", LABEL, (4 * STATES,)),
    ],
    align=True,
)

_LABELS_PER_TIME_STEP = 24
_LONGEST = 500_000


class Workspace(NamedTuple):
    task: Struct
    scratch: Struct
    """A board."""
    queue: Struct
    arrangements: NDArray[np.void]
    time_steps: NDArray[np.void]
    labels: NDArray[np.void]
    plan: Steps
    """The base plan, and after an insertion the plan with that rank in it."""
    extended: Steps
    flag: Ints


def new_workspace(memory_mb: int, flag: Ints, seed: int = 0) -> Workspace:
    """Most of the memory is only reserved: an ordinary plan touches a few megabytes."""
    each = TIME_STEP.itemsize + _LABELS_PER_TIME_STEP * LABEL.itemsize
    longest = min(_LONGEST, memory_mb * 2**20 // each)
    task = new_struct(TASK)
    task["rng"] = seed
    return Workspace(
        task,
        new_struct(BOARD),
        new_struct(QUEUE),
        arrangements(),
        np.empty(longest + 3, TIME_STEP),
        np.empty(_LABELS_PER_TIME_STEP * longest + 32 * STATES, LABEL),
        np.empty(longest, np.uint8),
        np.empty(longest, np.uint8),
        flag,
    )
