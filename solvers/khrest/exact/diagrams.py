"""Sets of positions as multi-valued decision diagrams, and the algebra of those sets.

level   a rank, numbered from 0 without gaps
node    a set of ways for the cards up to some level to lie. Each of its edges is an arrangement of
        that level's cards, with the node for the lower ones. Equal sets are one node.
floor   what the higher cards leave on top of the five places: four bits a place, with a bit for the
        one suit that clashes there
trait   something that a position has if each of its ranks does; a bit in a mask

Nodes and the hash table share one array of cells, and a node is named by its first cell. Once the
forest has halted, every result is void and none is remembered, so the work can be taken up again.

The recursive functions call themselves with plain `int64` only: numba can cache no other recursion.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels.bits import scramble, wrapping_add, wrapping_multiply
from podarki.solvers.kernels.jit import inline, inner, jit
from podarki.solvers.kernels.structs import Int32, Ints, Struct, Structs, array
from podarki.solvers.khrest.board import (
    ABSENT,
    ARRANGEMENTS,
    NO_SUIT,
    PLACES,
    arrangements,
    source_of,
    target_of,
)
from podarki.solvers.khrest.rules import CENTRE
from podarki.solvers.khrest.split import ALL_HALVES, sides_by_suit

MOST_LEVELS = 13
FLOOR_BITS = 4 * PLACES
EVERY_PLACE = 0x11111
"""Times a mask of suits, it gives that mask on each place of a floor."""

# Traits 0 to 3: that side and the centre are clear. Then the win, and each way to be split.
WON = 4
FIRST_SPLIT = 5
_TRAIT_COUNT = FIRST_SPLIT + len(ALL_HALVES)
EVERY_TRAIT = (1 << _TRAIT_COUNT) - 1

Node = int
Cells = NDArray[np.int32]

# A node's cells: these, and then an arrangement and a child for each edge, in rising order.
SIZE, LEVEL, SUITS, TRAITS, _CLEARED = range(5)
HEADER = _CLEARED + 4

EMPTY = 0
NO_CARDS = HEADER
"""The set that lies below the lowest level."""

UNIQUE, UNION, INTERSECTION, SUBSET, RESTRICTION, SATURATION, LAYING = range(1, 8)
MISSING = -1

RUNNING, OVER_LIMIT, OUT_OF_MEMORY, STOPPED = range(4)

_ENTRY = 4  # cells of the hash table: the operation, two operands and the result
_FIRST_SLOTS = 1024
_MOST_CELLS = 2**31 - 1
_HASH_FACTOR = 0x2545F4914F6CDD1D
MASK_WORDS = ARRANGEMENTS // 64 + 1


class Layout(Struct):
    after: NDArray[np.int16] = array(8)  # each step, whatever the clashes; 0 if no card moves
    exposing: NDArray[np.int16] = array(4)  # each absent suit on top of the centre
    tops: Int32  # as a floor, but with a bit for the top card's own suit
    clashes: Int32  # the floor that this rank alone makes
    bare: Int32  # all four bits of each place that this rank leaves alone
    suits: Int32
    traits: Int32


@inline
def floor_over(floor: int, layout: Layout) -> int:
    """The floor for the lower ranks."""
    return floor & layout.bare | layout.clashes


@inline
def may_move(floor: int, layout: Layout, step: int) -> bool:
    """Whether this rank has a card on the source that fits the target, lower ranks aside."""
    suit = layout.tops >> 4 * source_of(step) & 15
    return suit != 0 and not floor_over(floor, layout) >> 4 * target_of(step) & suit


def floor_of(suit: int, place: int) -> int:
    return 1 << (suit ^ 1) + 4 * place


@cache
def strays() -> NDArray[np.int64]:
    """By the way to split and the arrangement: the cards that lie outside their halves."""
    places = arrangements()["place"].astype(np.int64)
    sides = np.array([sides_by_suit(halves) for halves in ALL_HALVES])
    within = (places[None, :, :, None] == sides[:, None]).any(axis=3)
    return np.asarray((~within & (places != ABSENT)).sum(axis=2))


@cache
def layouts() -> Structs[Layout]:
    known, table = arrangements(), Layout.zeros(ARRANGEMENTS)
    tops, places = known["top"].astype(np.int64), known["place"]
    used, shifts = tops != NO_SUIT, 4 * np.arange(PLACES)
    at_home = ((places == np.arange(4)) | (places == ABSENT)).all(axis=1)
    traits = np.vstack([~used[:, :CENTRE].T & ~used[:, CENTRE], at_home, strays() == 0])
    table["after"][:], table["exposing"][:] = known["after"], known["exposing"]
    table["tops"][:] = (used << tops + shifts).sum(axis=1)
    table["clashes"][:] = (used << (tops ^ 1) + shifts).sum(axis=1)
    table["bare"][:] = (15 * ~used << shifts).sum(axis=1)
    table["suits"][:] = ((places != ABSENT) << np.arange(4)).sum(axis=1)
    table["traits"][:] = (traits.T << np.arange(_TRAIT_COUNT)).sum(axis=1)
    return table


class Scratch(Struct):
    """One level's. An operation calls others only on lower levels, so they never share it."""

    edges: NDArray[np.int32] = array(2 * ARRANGEMENTS)
    children: NDArray[np.int32] = array(ARRANGEMENTS)
    present: Ints = array(MASK_WORDS)
    waiting: Ints = array(MASK_WORDS)


class Forest(Struct):
    sides: int
    halted: int
    edges: int  # made so far: the measure of work
    most_edges: int
    used: int  # cells
    table: int  # its first cell
    slots: int
    entries: int
    layouts: Structs[Layout] = array(ARRANGEMENTS)
    scratch: Structs[Scratch] = array(MOST_LEVELS)


def new_forest(sides: int, memory_bytes: int) -> tuple[Forest, Cells]:
    """The cells are only reserved: a small search touches few of them."""
    size = max(2 * _ENTRY * _FIRST_SLOTS, min(_MOST_CELLS, memory_bytes // 4))
    forest, cells = Forest.new(), np.zeros(size, np.int32)
    forest.sides, forest.layouts = sides, layouts()
    forest.table, forest.slots = 8 * _ENTRY, _FIRST_SLOTS
    forest.used = forest.table + _ENTRY * _FIRST_SLOTS
    cells[NO_CARDS + LEVEL], cells[NO_CARDS + TRAITS] = -1, EVERY_TRAIT
    return forest, cells


@inline
def wide(number: int) -> int:
    """As an `int64`, lest a function be compiled again for a narrower type."""
    return np.int64(number)  # type: ignore[return-value]


@inline
def first_edge(node: Node) -> int:
    return node + HEADER


@inline
def end_of(cells: Cells, node: Node) -> int:
    return node + HEADER + 2 * cell(cells, node + SIZE)


@inline
def cell(cells: Cells, index: int) -> int:
    return wide(cells[index])


@inline
def _slot(forest: Forest, cells: Cells, operation: int, a: int, b: int) -> int:
    """The first cell of this key's entry, or of the free one where it belongs."""
    index = scramble((a << 32) + b + (operation << 60))
    while True:
        at = forest.table + _ENTRY * (index & forest.slots - 1)
        if not cells[at] or (cells[at + 1] == a and cells[at + 2] == b and cells[at] == operation):
            return at
        index += 1


@inline
def recall(forest: Forest, cells: Cells, operation: int, a: int, b: int) -> int:
    at = _slot(forest, cells, operation, a, b)
    return cell(cells, at + 3) if cells[at] else MISSING


@inner
def remember(forest: Forest, cells: Cells, operation: int, a: int, b: int, result: int) -> int:
    if forest.halted:
        return result
    at = _slot(forest, cells, operation, a, b)
    forest.entries += cells[at] == 0
    cells[at], cells[at + 1], cells[at + 2], cells[at + 3] = operation, a, b, result
    if 3 * forest.entries > 2 * forest.slots:
        old, size = forest.table, _ENTRY * forest.slots
        table = (forest.used + _ENTRY - 1) // _ENTRY * _ENTRY
        if table + 2 * size > len(cells):
            forest.halted = OUT_OF_MEMORY
            return result
        forest.table, forest.slots, forest.used = table, 2 * forest.slots, table + 2 * size
        for entry in range(old, old + size, _ENTRY):
            if cells[entry]:
                key = cell(cells, entry), cell(cells, entry + 1), cell(cells, entry + 2)
                at = _slot(forest, cells, key[0], key[1], key[2])
                for field in range(_ENTRY):
                    cells[at + field] = cells[entry + field]
    return result


@inline
def _has_edges(cells: Cells, node: Node, edges: Cells, length: int) -> bool:
    if 2 * cells[node + SIZE] != length:
        return False
    differences = 0
    for at in range(length):
        differences |= cells[first_edge(node) + at] ^ edges[at]
    return differences == 0


@inner
def make_node(forest: Forest, cells: Cells, level: int, length: int) -> Node:
    """The node whose edges are the first `length` cells of this level's scratch."""
    if not length or forest.halted:
        return EMPTY
    edges, digest = forest.scratch[level].edges, 0
    for at in range(0, length, 2):
        edge = (cell(edges, at) << 32) + edges[at + 1]
        digest = wrapping_multiply(wrapping_add(digest ^ digest >> 29, edge), _HASH_FACTOR)
    # Different nodes of one digest are told apart by counting them.
    digest, twin = digest >> 33 & 0x7FFFFFFF, 0
    while True:
        known = recall(forest, cells, UNIQUE, digest, twin)
        if known == MISSING:
            break
        if _has_edges(cells, known, edges, length):
            return known
        twin += 1
    node = forest.used
    if forest.edges >= forest.most_edges or node + HEADER + length > len(cells):
        forest.halted = OVER_LIMIT if forest.edges >= forest.most_edges else OUT_OF_MEMORY
        return EMPTY
    forest.used += HEADER + length
    forest.edges += length // 2
    traits = 0
    for at in range(0, length, 2):
        cells[first_edge(node) + at], cells[first_edge(node) + at + 1] = edges[at], edges[at + 1]
        traits |= forest.layouts[edges[at]].traits & cells[edges[at + 1] + TRAITS]
    cells[node + SIZE], cells[node + LEVEL], cells[node + TRAITS] = length // 2, level, traits
    cells[node + SUITS] = forest.layouts[edges[0]].suits | cells[edges[1] + SUITS]
    return remember(forest, cells, UNIQUE, digest, twin, node)


@inline
def add_edge(forest: Forest, level: int, length: int, arrangement: int, child: Node) -> int:
    """Put an edge in the scratch, unless it leads nowhere. Gives the new length."""
    edges = forest.scratch[level].edges
    edges[length], edges[length + 1] = arrangement, child
    return length + 2 if child else length


@inner
def child_of(cells: Cells, node: Node, arrangement: int) -> Node:
    low, high = 0, cell(cells, node + SIZE)
    while low < high:
        middle = (low + high) // 2
        at = first_edge(node) + 2 * middle
        if cells[at] == arrangement:
            return cell(cells, at + 1)
        low, high = (middle + 1, high) if cells[at] < arrangement else (low, middle)
    return EMPTY


@inner
def union(forest: Forest, cells: Cells, a: Node, b: Node) -> Node:
    if a == b or not a or not b or forest.halted:
        return max(a, b)
    known = recall(forest, cells, UNION, min(a, b), max(a, b))
    if known != MISSING:
        return known
    level, length = cell(cells, a + LEVEL), 0
    i, j, a_end, b_end = first_edge(a), first_edge(b), end_of(cells, a), end_of(cells, b)
    while i < a_end or j < b_end:
        x = cell(cells, i) if i < a_end else ARRANGEMENTS
        y = cell(cells, j) if j < b_end else ARRANGEMENTS
        child = cell(cells, i + 1 if x <= y else j + 1)
        if x == y and child != cells[j + 1]:
            child = union(forest, cells, child, cell(cells, j + 1))
        length = add_edge(forest, level, length, min(x, y), child)
        i, j = i + 2 * (x <= y), j + 2 * (y <= x)
    node = make_node(forest, cells, level, length)
    return remember(forest, cells, UNION, min(a, b), max(a, b), node)


@inner
def intersection(forest: Forest, cells: Cells, a: Node, b: Node) -> Node:
    if a == b or not a or not b or forest.halted:
        return min(a, b)
    known = recall(forest, cells, INTERSECTION, min(a, b), max(a, b))
    if known != MISSING:
        return known
    level, length, j, b_end = cell(cells, a + LEVEL), 0, first_edge(b), end_of(cells, b)
    for i in range(first_edge(a), end_of(cells, a), 2):
        while j < b_end and cells[j] < cells[i]:
            j += 2
        if j < b_end and cells[j] == cells[i]:
            child = intersection(forest, cells, cell(cells, i + 1), cell(cells, j + 1))
            length = add_edge(forest, level, length, cell(cells, i), child)
    node = make_node(forest, cells, level, length)
    return remember(forest, cells, INTERSECTION, min(a, b), max(a, b), node)


@inner
def is_subset(forest: Forest, cells: Cells, a: Node, b: Node) -> bool:
    if a == b or not a or forest.halted:
        return True
    if cells[a + SIZE] > cells[b + SIZE] or cells[a + TRAITS] & ~cells[b + TRAITS]:
        return False
    known = recall(forest, cells, SUBSET, a, b)
    if known != MISSING:
        return known != 0
    within, j, b_end = 1, first_edge(b), end_of(cells, b)
    for i in range(first_edge(a), end_of(cells, a), 2):
        while j < b_end and cells[j] < cells[i]:
            j += 2
        if j == b_end or cells[j] != cells[i]:
            within = 0
            break
        x, y = cell(cells, i + 1), cell(cells, j + 1)
        if x != y and not is_subset(forest, cells, x, y):
            within = 0
            break
    return remember(forest, cells, SUBSET, a, b, within) != 0


@inner
def restriction(forest: Forest, cells: Cells, node: Node, trait: int) -> Node:
    """The positions of the set that have the trait."""
    if not cells[node + TRAITS] >> trait & 1 or forest.halted:
        return EMPTY
    if node == NO_CARDS:
        return node
    if trait < 4 and cells[node + _CLEARED + trait]:
        return cell(cells, node + _CLEARED + trait)
    known = MISSING if trait < 4 else recall(forest, cells, RESTRICTION, node, trait)
    if known != MISSING:
        return known
    level, length = cell(cells, node + LEVEL), 0
    for at in range(first_edge(node), end_of(cells, node), 2):
        if forest.layouts[cells[at]].traits >> trait & 1:
            child = restriction(forest, cells, cell(cells, at + 1), trait)
            length = add_edge(forest, level, length, cell(cells, at), child)
    result = make_node(forest, cells, level, length)
    if trait >= 4:
        return remember(forest, cells, RESTRICTION, node, trait, result)
    # Saturation asks for these at every move, so they are kept in the node itself.
    cells[node + _CLEARED + trait] = result
    return result


@jit
def singleton(forest: Forest, cells: Cells, arrangements: Ints) -> Node:
    """The set of one position, given by its arrangements from the lowest level up."""
    node = NO_CARDS
    for level in range(len(arrangements)):
        length = add_edge(forest, level, 0, arrangements[level], node)
        node = make_node(forest, cells, level, length)
    return node


@jit
def with_trait(forest: Forest, cells: Cells, node: Node, trait: int) -> Node:
    return restriction(forest, cells, node, trait)
