"""What both beams share: the tables that their scores read, and a layer of scored positions.

A fact about a position belongs to a family, and picks one of that family's rows of weights.
"""

from math import prod
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels.bits import shift_right, wrapping_multiply
from podarki.solvers.kernels.jit import inline, inner
from podarki.solvers.kernels.structs import Struct, Structs, array
from podarki.solvers.khrest.rules import Plan

WEIGHTS_FILE = Path(__file__).with_name("beam_weights.npz")

UNIT = 256
"""The score's unit: one more makes a position e times less likely to lie on the winning path."""
SPREAD = 0x2545F4914F6CDD1D
ONE_SUIT = 0x1111111111111  # a bit for each heart
CHILDREN = 6  # room for each kept position; the mean is under three
LONGEST = 5000
WORST = 1 << 30

_WIDEST = 200_000
_BINS, _BIN_BITS = 1024, 3  # scores are sorted to 1/32 of a unit, over 32 units
_MOST_VISITS = 16383
_VISIT_PENALTY = np.rint(UNIT * np.log1p(np.arange(_MOST_VISITS + 1))).astype(np.int32)

Marks = NDArray[np.uint32]


class Axis(NamedTuple):
    size: int
    ordered: bool
    """Whether neighbouring values are alike, so that training may share what it learns."""


def amount(size: int) -> Axis:
    return Axis(size, True)


def kind(size: int) -> Axis:
    return Axis(size, False)


Family = tuple[int, int, int, int]
"""Its first row, and the strides of its first three axes."""


class WeightTable:
    def __init__(self, rows: int = 0) -> None:
        self.rows = rows
        self.families: list[tuple[int, tuple[Axis, ...]]] = []
        """Each one's first row and axes."""

    def family(self, *axes: Axis) -> Family:
        sizes, first = [axis.size for axis in axes], self.rows
        self.rows += prod(sizes)
        self.families.append((first, axes))
        return first, prod(sizes[1:]), prod(sizes[2:]), prod(sizes[3:])


class Search(Struct):
    width: int
    sides: int
    patience: int  # the layers that may pass without a new best score
    kept: int
    layers: int
    last_gain: int  # the layer of the best score so far
    idle: int  # the layers since then that dropped a position; the others are an exact search
    found: int
    won: int  # the winning link plus one, once there is one
    least: int  # the lowest score among those found, with its penalties
    best: int  # the lowest of all so far, without
    rng: int  # for training, which draws positions from each layer
    visit_penalty: NDArray[np.int32] = array(_MOST_VISITS + 1)
    """The charge, by the number of visits."""
    bins: NDArray[np.int32] = array(_BINS)


class Layers(Protocol):
    """A beam. A node has a `score`, and a `link`: 8 times its parent's number, plus the step."""

    @property
    def search(self) -> Search: ...
    @property
    def kept(self) -> Structs[Any]: ...
    @property
    def found(self) -> Structs[Any]: ...
    @property
    def links(self) -> NDArray[np.uint32]: ...


def power_of_two(least: int) -> int:
    return 1 << (least - 1).bit_length()


def widest_within(memory_mb: int, longest: int, node_bytes: int) -> int:
    return max(1, min(_WIDEST, memory_mb * 2**20 // (4 * longest + node_bytes)))


def new_search(width: int, sides: int, patience: int) -> Search:
    """Its first layer is the first kept node."""
    search = Search.new()
    search.width, search.sides, search.patience = width, sides, patience
    search.kept, search.best, search.visit_penalty = 1, WORST, _VISIT_PENALTY
    return search


def new_marks(width: int) -> tuple[Marks, Marks]:
    """The tables of `is_new` and of `visit_penalty`. In both, a newer key overwrites an older."""
    seen, visits = power_of_two(32 * width + 4096), power_of_two(16 * width + 16384)
    return np.zeros(seen, np.uint32), np.zeros(visits, np.uint32)


@inline
def is_new(seen: Marks, digest: int) -> bool:
    """Whether the position has not come up lately."""
    slot, mark = digest & (len(seen) - 1), shift_right(digest, 32)
    new: bool = np.int64(seen[slot]) != mark
    seen[slot] = mark
    return new


@inline
def visit_penalty(search: Search, visits: Marks, key: int) -> int:
    """Count one more visit, and give the charge for those that came before."""
    digest = shift_right(wrapping_multiply(key, SPREAD), 24)
    slot, mark = digest >> 16 & (len(visits) - 1), digest & 0xFFFF
    entry = np.int64(visits[slot])
    count = (entry & 0xFFFF) * (entry >> 16 == mark)
    visits[slot] = mark << 16 | min(count + 1, _MOST_VISITS)
    penalty: int = search.visit_penalty[count]
    return penalty


@inline
def _select(beam: Layers, layer: int) -> None:
    """Keep the best of those found, in order, by a counting sort."""
    search, found = beam.search, beam.found
    bins, least, width = search.bins, search.least, search.width
    for each in range(_BINS):
        bins[each] = 0
    for each in range(search.found):
        bins[min((found[each].score - least) >> _BIN_BITS, _BINS - 1)] += 1
    used = before = 0
    while before < min(search.found, width):
        bins[used], before = before, before + bins[used]
        used += 1
    for each in range(search.found):
        which = min((found[each].score - least) >> _BIN_BITS, _BINS - 1)
        if which < used and bins[which] < width:
            beam.kept[bins[which]] = found[each]
            beam.links[layer, bins[which]] = found[each].link
            bins[which] += 1
    search.kept = min(search.found, search.width)


@inner
def end_layer(beam: Layers, best_before: int) -> bool:
    """Count the layer that was just found, and keep its best if the search should go on."""
    search = beam.search
    search.layers += 1
    search.idle += search.found > search.width
    if search.best < best_before:
        search.last_gain, search.idle = search.layers, 0
    stalled = not search.found or search.idle > search.patience
    if search.won or stalled or search.layers == len(beam.links):
        return False
    _select(beam, search.layers - 1)
    return True


def trace(beam: Layers, link: int, length: int) -> Plan:
    """The plan that ends with this link after so many moves."""
    links, plan = beam.links, bytearray(length)
    for layer in reversed(range(length)):
        plan[layer] = link & 7
        if layer:
            link = links.item(layer - 1, link >> 3)
    return bytes(plan)


def trace_win(beam: Layers) -> Plan | None:
    return trace(beam, beam.search.won - 1, beam.search.layers) if beam.search.won else None
