"""What the moves do to a set of positions.

While one card is turned, it is only a floor on the centre, and no higher card can move.
"""

from podarki.solvers.kernels.bits import lowest_bit
from podarki.solvers.kernels.jit import inline, inner, jit, raised
from podarki.solvers.kernels.structs import Ints
from podarki.solvers.khrest.plans import LIFT
from podarki.solvers.khrest.rules import CENTRE
from podarki.solvers.khrest.symbolic.diagrams import (
    EMPTY,
    LAYING,
    LEVEL,
    MASK_WORDS,
    MISSING,
    NO_CARDS,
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
    end_of,
    first_edge,
    is_subset,
    make_node,
    recall,
    remember,
    restriction,
    union,
)
from podarki.solvers.khrest.symbolic.levels import EVERY_PLACE, FLOOR_BITS, floor_over, may_move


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
        while bits:
            arrangement, bits = 64 * word + lowest_bit(bits), bits & bits - 1
            child = cell(scratch.children, arrangement)
            length = add_edge(forest, level, length, arrangement, child)
            scratch.children[arrangement] = EMPTY
    return make_node(forest, cells, level, length)


@inner
def saturate(forest: Forest, cells: Cells, flag: Ints, node: Node, floor: int, mobile: int) -> Node:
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
        closed = saturate(forest, cells, flag, cell(cells, at + 1), under, mobile)
        _set_child(scratch, cell(cells, at), closed)
    # 2. Move this rank's cards wherever the lower ones can get clear, until nothing is new.
    before = _next_waiting(scratch, 0) if level <= mobile else MISSING
    while before != MISSING and not forest.halted:
        layout, lower = forest.layouts[before], cell(scratch.children, before)
        for step in range(2 * LIFT):
            side = step & LIFT - 1
            source, target = (side, CENTRE) if step >= LIFT else (CENTRE, side)
            if side >= forest.sides or not cells[lower + TRAITS] >> side & 1:
                continue
            if not may_move(floor, layout, source, target):
                continue
            after, clear = layout.after[step], restriction(forest, cells, lower, side)
            so_far = cell(scratch.children, after)
            if not is_subset(forest, cells, clear, so_far):
                under = floor_over(floor, forest.layouts[after])
                closed = saturate(forest, cells, flag, clear, under, mobile)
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
    closed, laid = saturate(forest, cells, flag, node, floor, mobile), EMPTY
    for side in range(0 if card == MISSING else forest.sides):
        laid = union(forest, cells, laid, _lay(forest, cells, closed, card, side, 0))
    return closed, laid
