"""The beam with wild aces: layer by layer, keep the positions that the score likes best."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels.bits import lowest_bit
from podarki.solvers.kernels.jit import inline, inner, jit, raised
from podarki.solvers.kernels.structs import Ints, Matrix, Struct, Structs, array
from podarki.solvers.khrest.beam.layers import (
    CHILDREN,
    WEIGHTS_FILE,
    WORST,
    Marks,
    Search,
    end_layer,
    is_new,
    new_marks,
    new_search,
    power_of_two,
    trace_win,
    visit_penalty,
)
from podarki.solvers.khrest.beam.wild_network import (
    NODE_ROWS,
    NOTHING,
    Node,
    Pile,
    Piles,
    Pool,
    Rows,
    collect_garbage,
    fits,
    laid_on,
    score_of,
    set_out,
)
from podarki.solvers.khrest.board import PLACES, Board, source_of, target_of
from podarki.solvers.khrest.rules import CENTRE, LIFT, Plan
from podarki.solvers.learning import load_weights

Weights = NDArray[np.int16]

NODE_BYTES = 16 * Pile.layout.itemsize

_PATIENCE = 120  # a beam that has gained nothing for longer than this seldom recovers


class Scratch(Struct):
    rows: Rows = array(NODE_ROWS)


class Beam(NamedTuple):
    """One search's memory."""

    search: Search
    pool: Pool
    piles: Piles
    slots: Ints
    scratch: Scratch
    kept: Structs[Node]
    found: Structs[Node]
    seen: Marks
    visits: Marks
    """Of each combination of pile sizes."""
    links: Matrix[NDArray[np.uint32]]


def trained_weights() -> Weights:
    return load_weights(WEIGHTS_FILE, "wild")


def new_beam(board: Board, weights: Weights, width: int, longest: int) -> Beam:
    pool = Pool.aligned_zeros(1)[0]
    pool.weights = weights
    room = 10 * width + 1024
    return Beam(
        new_search(width, board.sides, _PATIENCE),
        pool,
        Pile.aligned_zeros(room),
        np.zeros(power_of_two(2 * room), np.int64),
        Scratch.new(),
        Node.zeros(width),
        Node.zeros(CHILDREN * width + 8),
        *new_marks(width),
        np.empty((longest, width), np.uint32),
    )


@inline
def step_node(beam: Beam, parent: Node, step: int, child: Node) -> None:
    source, target = source_of(step), target_of(step)
    lifted = beam.piles[parent.pile[source]]
    for place in range(PLACES):
        child.pile[place] = parent.pile[place]
    child.pile[source] = lifted.under
    under = child.pile[target]
    child.pile[target] = laid_on(beam.pool, beam.piles, beam.slots, under, lifted.top, NOTHING)


@inline
def _consider(beam: Beam, number: int, step: int) -> None:
    search, piles = beam.search, beam.piles
    child = beam.found[search.found]
    step_node(beam, beam.kept[number], step, child)
    digest = shape = 0
    for place in range(PLACES):
        digest ^= piles[child.pile[place]].digest
        shape |= piles[child.pile[place]].shape
    if not is_new(beam.seen, digest):
        return
    child.link, child.undoing = 8 * number + step, 1 << (step ^ LIFT)
    if not shape:
        search.won = child.link + 1
    # Without a charge for pile sizes that come up again and again, the beam wanders.
    penalty = visit_penalty(search, beam.visits, shape)
    score = score_of(beam.pool, piles, child, beam.scratch.rows)
    child.score = score + penalty
    search.best = min(search.best, score)
    search.least = min(search.least, child.score)
    search.found += 1


@inner
def _expand(beam: Beam) -> None:
    """Find and score the new positions one move from those kept, the best first."""
    search, pool, piles = beam.search, beam.pool, beam.piles
    if pool.count + 3 * search.kept + 64 > len(piles):
        collect_garbage(pool, piles, beam.slots, beam.kept[: search.kept])
    search.found, search.least = 0, WORST
    for number in range(search.kept):
        if search.won or pool.count + 8 > len(piles) or search.found + 8 > len(beam.found):
            break
        node = beam.kept[number]
        centre, steps = piles[node.pile[CENTRE]].top, 0
        for side in range(search.sides):
            top = piles[node.pile[side]].top
            steps |= (fits(pool, centre, top) | fits(pool, top, centre) << LIFT) << side
        steps &= ~node.undoing
        while steps:
            _consider(beam, number, lowest_bit(steps))
            steps &= steps - 1


@inner
def begin(beam: Beam, board: Board) -> None:
    set_out(beam.pool, beam.piles, beam.slots, board, beam.kept[0])


@inner
def advance(beam: Beam) -> bool:
    """Go one move deeper. Says whether the search should go on."""
    best = beam.search.best
    _expand(beam)
    return end_layer(beam, best)


@jit
def search_layers(beam: Beam, board: Board, plan: NDArray[np.uint8], flag: Ints) -> int:
    begin(beam, board)
    while advance(beam) and not raised(flag):
        pass
    return trace_win(beam, plan)


def wild_beam(board: Board, width: int, longest: int, flag: Ints) -> Plan | None:
    """A winning plan of at most `longest` moves, if this beam finds one. The board is not won."""
    beam, plan = new_beam(board, trained_weights(), width, longest), np.empty(longest, np.uint8)
    return plan[: search_layers(beam, board, plan, flag)].tobytes() or None
