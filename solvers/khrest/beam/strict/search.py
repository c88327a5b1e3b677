"""One beam with strict aces: layer by layer, keep the positions that the score likes best.

A score depends on its position alone, so threads can share a layer without changing the answer.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels import fours
from podarki.solvers.kernels.bits import lowest_bit, popcount, random_below
from podarki.solvers.kernels.jit import inline, inner, jit, raised
from podarki.solvers.kernels.structs import Ints, Matrix, Struct, Structs
from podarki.solvers.khrest.beam.layers import (
    CHILDREN,
    WORST,
    Marks,
    Search,
    end_layer,
    is_new,
    new_marks,
    new_search,
    power_of_two,
    trace,
    visit_penalty,
)
from podarki.solvers.khrest.beam.strict.features import SORTED
from podarki.solvers.khrest.beam.strict.network import Evaluator, evaluate
from podarki.solvers.khrest.beam.strict.nodes import WON, Node, digest_of, set_out, step_node
from podarki.solvers.khrest.board import NO_CARD, Board, Steps, card_fits
from podarki.solvers.khrest.plans import LIFT
from podarki.solvers.khrest.rules import CENTRE

NODE_BYTES = (CHILDREN + 3) * Node.layout.itemsize

# A beam that has gained nothing for longer than this seldom recovers.
_PATIENCE, _NARROW_PATIENCE = 100, 50
_WIDE = 100


class Course(Struct):
    free_homes: bool
    """Whether a suit may end on any side: the sides of a bare table can be renamed afterwards."""
    best_link: int  # of the best position so far
    width: int
    narrow_below: int  # the score past which the width is `narrow`
    narrow: int
    rng: int


class Beam(NamedTuple):
    """One search's memory."""

    search: Search
    course: Course
    kept: Structs[Node]
    found: Structs[Node]
    seen: Marks
    visits: Marks
    """Of each combination of pile sizes."""
    crowds: Marks
    """Of each arrangement of the high ranks, in one layer."""
    links: Matrix[NDArray[np.uint32]]
    negatives: Matrix[Structs[Node]]
    """For training, a row of positions drawn from each layer. A search alone has no columns."""


def new_beam(board: Board, width: int, longest: int, free_homes: bool, negatives: int = 0) -> Beam:
    course = Course.new()
    course.free_homes, course.width, course.narrow_below = free_homes, width, -WORST
    # A score that is still in training needs all the patience, and the whole width.
    patience = _PATIENCE if negatives or width >= _WIDE else _NARROW_PATIENCE
    return Beam(
        new_search(width, board.sides, patience),
        course,
        Node.zeros(width),
        Node.zeros(CHILDREN * width + 8),
        *new_marks(width),
        np.zeros(power_of_two(16 * width + 256), np.uint32),
        np.empty((longest, width), np.uint32),
        Node.zeros(longest, negatives),
    )


@inner
def _expand(beam: Beam, board: Board) -> None:
    """Find the new positions one move from those kept, the best first."""
    search, found, count = beam.search, beam.found, 0
    for number in range(search.kept):
        node, steps = beam.kept[number], 0
        centre = node.top[CENTRE]
        for side in range(search.sides):
            lay = (centre != NO_CARD) & card_fits(centre, node.top[side], 0)
            lift = (node.top[side] != NO_CARD) & card_fits(node.top[side], centre, 0)
            steps |= (lay | lift << LIFT) << side
        steps &= ~node.undoing
        while steps and count < len(found):
            found[count] = node
            child, step = found[count], lowest_bit(steps)
            step_node(child, board, step)
            child.link = 8 * number + step
            # No branch, so that the look-ups overlap.
            count += is_new(beam.seen, digest_of(child, beam.course.free_homes))
            steps &= steps - 1
    search.found = count


@inner
def _score(evaluator: Evaluator, board: Board, nodes: Structs[Node]) -> None:
    keys = evaluator.reading.keys
    for number in range(len(nodes)):
        node = nodes[number]
        state = evaluator.states[evaluate(evaluator, node)]
        sorted_sides = fours.total(fours.load(state.facts.sorting) == SORTED)
        node.score = WON if sorted_sides == popcount(board.suits) else state.score
        node.high_ranks[0] = keys[board.ranks // 4]
        node.high_ranks[1] = keys[board.ranks // 2]


@inline
def _penalty(beam: Beam, node: Node) -> int:
    """A beam wanders among the same pile sizes, and fills with variants of the low cards alone."""
    search = beam.search
    penalty = visit_penalty(search, beam.visits, node.heights)
    for each in range(len(node.high_ranks)):
        penalty += visit_penalty(search, beam.crowds, node.high_ranks[each] + search.layers)
    return penalty // 2


@inner
def _advance(beam: Beam, board: Board) -> bool:
    """Keep the best of the scored layer, and find the next. Says whether there is one."""
    search, course, best = beam.search, beam.course, beam.search.best
    search.least = WORST
    for number in range(search.found):
        node = beam.found[number]
        if node.score < search.best:
            search.best, course.best_link = node.score, node.link
        node.score += _penalty(beam, node)
        search.least = min(search.least, node.score)
    for column in range(beam.negatives.shape[1] if search.found else 0):
        beam.negatives[search.layers, column] = beam.found[random_below(course, search.found)]
    if search.best == WON:
        search.won = course.best_link + 1
    if search.best < course.narrow_below:
        course.width = course.narrow
    # The width pays most in the second half of the stock, when the table is full and still filling.
    crowded = 0 < 2 * beam.kept[0].face_down <= board.cards
    training = beam.negatives.shape[1] > 0
    search.width = course.width if crowded or training else (course.width + 1) // 2
    if not end_layer(beam, best):
        return False
    _expand(beam, board)
    return True


@jit
def begin(beam: Beam, board: Board) -> None:
    """Find the first layer."""
    set_out(beam.kept[0], board)
    _expand(beam, board)


@jit
def search_layers(
    beam: Beam, evaluator: Evaluator, board: Board, first: int, last: int, layers: int, flag: Ints
) -> bool:
    """Score this part of the layer, and then find so many more. Says whether the search goes on.

    The last of them is left unscored.
    """
    for layer in range(max(layers, 1)):
        _score(evaluator, board, beam.found[first:last])
        if layer < layers and (raised(flag) or not _advance(beam, board)):
            return False
        first, last = 0, beam.search.found
    return True


@jit
def trace_best(beam: Beam, plan: Steps) -> int:
    """Write out the plan to the best position, which may be the win, and give its length."""
    return trace(beam, beam.course.best_link, beam.search.last_gain, plan)
