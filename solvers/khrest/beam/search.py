"""Beam search: layer by layer, keep the positions that the learned score likes best.

It finds short solutions, and proves nothing when it fails.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels.bits import lowest_bit, shift_right, wrapping_multiply
from podarki.solvers.kernels.jit import inline, inner, jit, raised
from podarki.solvers.kernels.structs import Ints, Struct, Structs, array
from podarki.solvers.khrest.beam.features import NOTHING
from podarki.solvers.khrest.beam.network import NODE_ROWS, UNIT, score_of
from podarki.solvers.khrest.beam.pile_pool import (
    SPREAD,
    Node,
    Pile,
    Piles,
    Pool,
    collect_garbage,
    fits,
    laid_on,
    set_out,
)
from podarki.solvers.khrest.board import PLACES, Board, source_of, target_of
from podarki.solvers.khrest.plans import LIFT, Plan
from podarki.solvers.khrest.rules import CENTRE
from podarki.solvers.learning import load_weights

WEIGHTS_FILE = Path(__file__).with_name("beam_weights.npz")

Weights = NDArray[np.int16]

_CHILDREN = 6  # room for each kept position; the mean is under three
_BINS, _BIN_BITS = 1024, 3  # scores are sorted to 1/32 of a unit, over 32 units
_WIDEST = 200_000
_MOST_VISITS = 16383
_VISIT_PENALTY = np.rint(UNIT * np.log1p(np.arange(_MOST_VISITS + 1))).astype(np.int32)
_PATIENCE = 120  # a beam that has gained nothing for longer than this seldom recovers


class Search(Struct):
    width: int
    sides: int
    patience: int  # the layers that may pass without a new best score
    kept: int
    layers: int
    last_gain: int
    work: int  # positions scored so far
    found: int
    won: int  # the winning link plus one, once there is one
    least: int  # the lowest score among those found, with its visit penalty
    best: int  # and without
    visit_penalty: NDArray[np.int32] = array(_MOST_VISITS + 1)
    """The charge, by the number of visits."""
    bins: NDArray[np.int32] = array(_BINS + 1)
    rows: NDArray[np.uint16] = array(NODE_ROWS)


class Beam(NamedTuple):
    """One search's memory."""

    search: Search
    pool: Pool
    piles: Piles
    slots: Ints
    kept: Structs[Node]
    found: Structs[Node]
    seen: NDArray[np.uint32]
    """Recent positions' digests; a newer one overwrites an older."""
    visits: NDArray[np.uint32]
    """How often each combination of pile sizes has come up."""
    links: NDArray[np.uint32]


def trained_weights(wild: int) -> Weights:
    return load_weights(WEIGHTS_FILE, "wild" if wild else "strict")


def _power_of_two(least: int) -> int:
    return 1 << (least - 1).bit_length()


def widest_within(memory_mb: int, longest: int) -> int:
    each = 4 * longest + 16 * Pile.layout.itemsize
    return max(1, min(_WIDEST, memory_mb * 2**20 // each))


def new_beam(board: Board, weights: Weights, width: int, longest: int) -> Beam:
    search = Search.new()
    search.width, search.sides, search.patience = width, board.sides, _PATIENCE
    search.visit_penalty = _VISIT_PENALTY
    pool = Pool.aligned_zeros(1)[0]
    pool.weights = weights
    room = 10 * width + 1024
    return Beam(
        search,
        pool,
        Pile.aligned_zeros(room),
        np.zeros(_power_of_two(2 * room), np.int64),
        Node.zeros(width),
        Node.zeros(_CHILDREN * width + 8),
        np.zeros(_power_of_two(32 * width + 4096), np.uint32),
        np.zeros(_power_of_two(16 * width + 16384), np.uint32),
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
def _visit(visits: NDArray[np.uint32], key: int) -> int:
    """Count one more visit, and say how many came before. A newer key overwrites an older."""
    digest = shift_right(wrapping_multiply(key, SPREAD), 24)
    slot, mark = digest >> 16 & (len(visits) - 1), digest & 0xFFFF
    count: int = visits[slot] & 0xFFFF if visits[slot] >> 16 == mark else 0
    visits[slot] = mark << 16 | min(count + 1, _MOST_VISITS)
    return count


@inline
def _consider(beam: Beam, number: int, step: int) -> None:
    search, piles = beam.search, beam.piles
    child = beam.found[search.found]
    step_node(beam, beam.kept[number], step, child)
    digest = shape = 0
    for place in range(PLACES):
        digest ^= piles[child.pile[place]].digest
        shape |= piles[child.pile[place]].shape
    slot, mark = digest & (len(beam.seen) - 1), shift_right(digest, 32)
    if beam.seen[slot] == mark:
        return
    beam.seen[slot] = mark
    child.link = 8 * number + step
    if not shape:
        search.won = child.link + 1
    # Without a charge for pile sizes that come up again and again, the beam wanders.
    visit_penalty = search.visit_penalty[_visit(beam.visits, shape)]
    score = score_of(beam.pool, piles, child, search.rows)
    child.score = score + visit_penalty
    search.best = min(search.best, score)
    search.least = min(search.least, child.score)
    search.found += 1


@inner
def expand(beam: Beam) -> None:
    """Find and score the new positions one move from those kept, the best first."""
    search, pool, piles = beam.search, beam.pool, beam.piles
    if pool.count + 3 * search.kept + 64 > len(piles):
        collect_garbage(pool, piles, beam.slots, beam.kept[: search.kept])
    search.found, search.least = 0, 1 << 30
    for number in range(search.kept):
        if search.won or pool.count + 8 > len(piles) or search.found + 8 > len(beam.found):
            break
        node = beam.kept[number]
        centre, steps = piles[node.pile[CENTRE]].top, 0
        for side in range(search.sides):
            top = piles[node.pile[side]].top
            steps |= (fits(pool, centre, top) | fits(pool, top, centre) << LIFT) << side
        while steps:
            _consider(beam, number, lowest_bit(steps))
            steps &= steps - 1


@inner
def select(beam: Beam, layer: int) -> None:
    """Keep the best of those found, in order, by a counting sort."""
    search, found = beam.search, beam.found
    bins = search.bins
    for each in range(len(bins)):
        bins[each] = 0
    for each in range(search.found):
        bins[min((found[each].score - search.least) >> _BIN_BITS, _BINS - 1) + 1] += 1
    for each in range(_BINS):
        bins[each + 1] += bins[each]
    for each in range(search.found):
        which = min((found[each].score - search.least) >> _BIN_BITS, _BINS - 1)
        number = bins[which]
        bins[which] += 1
        if number < search.width:
            beam.kept[number] = found[each]
            beam.links[layer, number] = found[each].link
    search.kept = min(search.found, search.width)


@inner
def begin(beam: Beam, board: Board) -> None:
    set_out(beam.pool, beam.piles, beam.slots, board, beam.kept[0])
    beam.search.kept, beam.search.best = 1, 1 << 30


@inner
def trace(beam: Beam, plan: NDArray[np.uint8]) -> int:
    """Write out the winning plan, and give its length, or 0 if there is none."""
    link = beam.search.won - 1
    length: int = beam.search.layers if beam.search.won else 0
    for layer in range(length - 1, -1, -1):
        plan[layer] = link & 7
        if layer:
            link = beam.links[layer - 1, link >> 3]
    return length


@inner
def advance(beam: Beam) -> bool:
    """Go one move deeper. Says whether the search should go on."""
    search = beam.search
    best = search.best
    expand(beam)
    search.work += search.found
    search.layers += 1
    if search.best < best:
        search.last_gain = search.layers
    stalled = not search.found or search.layers - search.last_gain > search.patience
    if search.won or stalled or search.layers == len(beam.links):
        return False
    select(beam, search.layers - 1)
    return True


@jit
def _search(beam: Beam, board: Board, plan: NDArray[np.uint8], flag: Ints) -> int:
    begin(beam, board)
    while advance(beam) and not raised(flag):
        pass
    return trace(beam, plan)


def beam_search(
    board: Board, width: int, longest: int, flag: Ints, weights: Weights | None = None
) -> Plan | None:
    """A winning plan of at most `longest` moves, if this beam finds one. The board is not won."""
    weights = trained_weights(board.wild) if weights is None else weights
    beam = new_beam(board, weights, width, longest)
    plan = np.empty(longest, np.uint8)
    return plan[: _search(beam, board, plan, flag)].tobytes() or None
