"""The beam with strict aces: layer by layer, keep the positions that the score likes best.

Where one stalls, a wider one starts from earlier on its way. A score depends on its position alone,
so threads can share a layer without changing the answer.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.cards import suit_of
from podarki.solvers.kernels import simd
from podarki.solvers.kernels.bits import lowest_bit, popcount, random_below
from podarki.solvers.kernels.jit import inline, inner, jit, raised
from podarki.solvers.kernels.structs import Ints, Matrix, Struct, Structs
from podarki.solvers.khrest.beam.layers import (
    CHILDREN,
    UNIT,
    WEIGHTS_FILE,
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
from podarki.solvers.khrest.beam.strict_features import (
    SIDES,
    SORTED,
    WON,
    Node,
    digest_of,
    set_out,
    step_node,
)
from podarki.solvers.khrest.beam.strict_network import (
    Evaluator,
    Network,
    evaluate,
    load_network,
    new_evaluator,
    prepare,
)
from podarki.solvers.khrest.board import NO_CARD, Board, board_after, card_fits, take_steps
from podarki.solvers.khrest.rules import CENTRE, LIFT, Plan

NODE_BYTES = (CHILDREN + 3) * Node.layout.itemsize

# A beam that has gained nothing for longer than this seldom recovers.
_PATIENCE, _NARROW_PATIENCE = 100, 50
_WIDE = 100

_BACK = 100  # moves to take back after a stall; twice as many after each further one at that place
_CLEAR = 12 * UNIT  # a stall is passed once the score is so much better: some 35 moves
_WIDTH_A_THREAD = 200  # with less, handing a layer out costs more than it saves
_FEWEST_STATES, _MOST_STATES = 1024, 8192  # more would not fit the processor's cache


class Course(Struct):
    free_homes: bool
    """Whether a suit may end on any side: the sides of a bare table can be renamed afterwards."""
    best_link: int  # of the best position so far
    width: int
    narrow_below: int  # the score past which the width is `narrow`
    narrow: int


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
def score_nodes(evaluator: Evaluator, board: Board, nodes: Structs[Node]) -> None:
    keys = evaluator.reading.keys
    for number in range(len(nodes)):
        node = nodes[number]
        state = evaluator.states[evaluate(evaluator, node)]
        sorted_sides = simd.total(simd.load(state.facts.sorting, SIDES) == SORTED)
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
def advance(beam: Beam, board: Board) -> bool:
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
        beam.negatives[search.layers, column] = beam.found[random_below(search, search.found)]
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
        score_nodes(evaluator, board, beam.found[first:last])
        if layer < layers and (raised(flag) or not advance(beam, board)):
            return False
        first, last = 0, beam.search.found
    return True


STRICT_KERNELS: list[object] = [search_layers, prepare, begin, take_steps]


class Attempt(NamedTuple):
    opening: Plan
    """The moves before the beam's start."""
    beam: Beam
    plan: Plan
    """From the first move to the beam's best position."""


def trained_network() -> Network:
    return load_network(WEIGHTS_FILE, "strict")


def has_free_homes(board: Board) -> bool:
    return bool(board.height[CENTRE] == board.cards)


def _search(beam: Beam, evaluators: list[Evaluator], board: Board, flag: Ints) -> None:
    own, *others = evaluators
    search = beam.search
    begin(beam, board)
    if not others:
        search_layers(beam, own, board, 0, search.found, len(beam.links), flag)
        return
    with ThreadPoolExecutor(len(others)) as pool:
        going = True
        while going:
            ends = [search.found * part // len(evaluators) for part in range(len(evaluators) + 1)]
            first, *later = pairwise(ends)
            scoring = [
                pool.submit(search_layers, beam, evaluator, board, *part, 0, flag)
                for evaluator, part in zip(others, later, strict=True)
            ]
            search_layers(beam, own, board, *first, 0, flag)
            for part in scoring:
                part.result()
            going = search_layers(beam, own, board, 0, 0, 1, flag)


def attempts(
    board: Board,
    network: Network,
    widths: Sequence[int],
    longest: int,
    flag: Ints,
    threads: int = 1,
    negatives: int = 0,
    opening: Plan = b"",
) -> Iterator[Attempt]:
    """The first width is the usual one, and the others are tried in turn wherever that stalls."""
    width, free_homes = widths[0], has_free_homes(board)
    threads = max(1, min(threads, width // _WIDTH_A_THREAD))
    states = min(max(32 * width, _FEWEST_STATES), _MOST_STATES)
    evaluators = [new_evaluator(network, states) for _ in range(threads)]
    for evaluator in evaluators:
        prepare(evaluator, board, free_homes)
    stalls, stalled_at = 0, WORST
    while stalls < len(widths) and not flag[0]:
        start = board_after(board, opening) if opening else board
        beam = new_beam(start, widths[stalls], longest - len(opening), free_homes, negatives)
        beam.course.narrow, beam.course.narrow_below = width, stalled_at - _CLEAR
        _search(beam, evaluators, start, flag)
        plan = opening + trace(beam, beam.course.best_link, beam.search.last_gain)
        yield Attempt(opening, beam, plan)
        if beam.search.won or beam.search.layers == len(beam.links) or not plan:
            return
        stalls = 1 if beam.search.best < stalled_at - _CLEAR else stalls + 1
        stalled_at = min(stalled_at, beam.search.best)
        opening = plan[: max(0, len(plan) - (_BACK << stalls - 1))]


def _sent_home(board: Board, plan: Plan) -> Plan:
    """Rename the sides, so that each suit ends on its own."""
    end = board_after(board, plan)
    homes = {side: suit_of(end.pile[side, 0]) for side in range(board.sides) if end.height[side]}
    spare = (side for side in range(4) if side not in homes.values())
    names = [homes[side] if side in homes else next(spare) for side in range(4)]
    renamed = bytes(names) + bytes(LIFT + name for name in names)
    return plan.translate(bytes.maketrans(bytes(range(2 * LIFT)), renamed))


def strict_beam(
    board: Board,
    widths: Sequence[int],
    longest: int,
    flag: Ints,
    threads: int = 1,
    opening: Plan = b"",
) -> Plan | None:
    """A winning plan of at most `longest` moves, if the beams find one.

    They start after the `opening`, which does not win, and go back into it where they stall.
    """
    for attempt in attempts(board, trained_network(), widths, longest, flag, threads, 0, opening):
        if attempt.beam.search.won:
            return _sent_home(board, attempt.plan) if has_free_homes(board) else attempt.plan
    return None
