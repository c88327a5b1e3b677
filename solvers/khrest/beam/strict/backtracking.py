"""The strict beam as a whole: where one stalls, a wider one starts from earlier on its way."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from podarki.solvers.cards import suit_of
from podarki.solvers.kernels.structs import Ints
from podarki.solvers.khrest.beam.layers import UNIT, WEIGHTS_FILE, WORST
from podarki.solvers.khrest.beam.strict.network import Evaluator, Network, new_evaluator, prepare
from podarki.solvers.khrest.beam.strict.search import (
    Beam,
    begin,
    new_beam,
    search_layers,
    trace_best,
)
from podarki.solvers.khrest.board import Board, board_after, take_steps
from podarki.solvers.khrest.plans import LIFT, Plan
from podarki.solvers.khrest.rules import CENTRE
from podarki.solvers.learning import load_weights

STRICT_KERNELS: list[object] = [search_layers, prepare, begin, trace_best, take_steps]

_BACK = 100  # moves to take back after a stall; twice as many after each further one at that place
_CLEAR = 12 * UNIT  # a stall is passed once the score is so much better: some 35 moves
_WIDTH_A_THREAD = 200  # with less, handing a layer out costs more than it saves
_FEWEST_STATES, _MOST_STATES = 1024, 8192  # more would not fit the processor's cache


class Attempt(NamedTuple):
    opening: Plan
    """The moves before the beam's start."""
    beam: Beam
    plan: Plan
    """From the first move to the beam's best position."""


@cache
def trained_network() -> Network:
    network = Network.aligned_zeros(1)
    network.view(np.int16)[:] = load_weights(WEIGHTS_FILE, "strict")
    return network[0]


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
) -> Iterator[Attempt]:
    """The first width is the usual one, and the others are tried in turn wherever that stalls."""
    width = widths[0]
    free_homes, steps = has_free_homes(board), np.empty(longest, np.uint8)
    threads = max(1, min(threads, width // _WIDTH_A_THREAD))
    states = min(max(32 * width, _FEWEST_STATES), _MOST_STATES)
    evaluators = [new_evaluator(network, states) for _ in range(threads)]
    for evaluator in evaluators:
        prepare(evaluator, board, free_homes)
    opening, stalls, stalled_at = b"", 0, WORST
    while stalls < len(widths) and not flag[0]:
        start = board_after(board, opening) if opening else board
        beam = new_beam(start, widths[stalls], longest - len(opening), free_homes, negatives)
        beam.course.narrow, beam.course.narrow_below = width, stalled_at - _CLEAR
        _search(beam, evaluators, start, flag)
        plan = opening + steps[: trace_best(beam, steps)].tobytes()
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
    board: Board, widths: Sequence[int], longest: int, flag: Ints, threads: int = 1
) -> Plan | None:
    """A winning plan of at most `longest` moves, if the beams find one. The board is not won."""
    for attempt in attempts(board, trained_network(), widths, longest, flag, threads):
        if attempt.beam.search.won:
            return _sent_home(board, attempt.plan) if has_free_homes(board) else attempt.plan
    return None
