"""Trains the beam's score on the beam's own solutions, of decks that grow as it learns."""

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels import Struct, inner, jit, new_struct, random_below
from podarki.solvers.khrest import lanes
from podarki.solvers.khrest.beam import Beam, begin, expand, select, step_table, trace
from podarki.solvers.khrest.lanes import LANES
from podarki.solvers.khrest.score import MOST_ROWS, list_rows

RIVALS = 7
Floats = NDArray[np.float32]

SAMPLE = np.dtype(
    [("count", "i8"), ("score", "f4"), ("pull", "f4"), ("sums", "f4", (LANES,)), ("rows", "u2", (MOST_ROWS + 1,))], align=True
)
TEACHER = np.dtype([("luck", "i8"), ("pace", "f8"), ("steady", "f8"), ("loss", "f8"), ("odds", "f8", (RIVALS + 1,))], align=True)


@inner
def _note(beam: Beam, table: Struct, sample: Struct) -> None:
    sample.count = list_rows(beam.pool, beam.piles, table, sample.rows)


@jit
def play(beam: Beam, again: Beam, board: Struct, teacher: Struct, samples: NDArray[np.void], plan: NDArray[np.uint8]) -> int:
    search = beam.search
    begin(beam, board)
    length = last_gain = 0
    while not search.won:
        best = search.best
        expand(beam)
        last_gain = length if search.best < best else last_gain
        if not search.found or length == len(plan) or length - last_gain > search.patience:
            return 0
        for rival in range(1, RIVALS + 1):
            _note(beam, beam.found[random_below(teacher, search.found)], samples[length, rival])
        select(beam, length)
        length += 1
    trace(beam, length, plan)
    begin(again, board)
    table = again.kept[0]
    for layer in range(length):
        step_table(again, table, plan[layer], table)
        _note(again, table, samples[layer, 0])
    return length


@inner
def _forward(sample: Struct, weights: Floats) -> None:
    sums = lanes.load(weights[0])
    for each in range(sample.count):
        sums = lanes.add(sums, lanes.load(weights[sample.rows[each]]))
    lanes.store(sample.sums, sums)
    sample.score = sample.pull = 0
    for lane in range(LANES):
        sample.score += max(sample.sums[lane], 0) * (1 - 2 * (lane & 1))


@inner
def _backward(sample: Struct, slope: Floats) -> None:
    for lane in range(LANES):
        # A little leaks through a lane that is shut, so that none dies for good.
        sample.sums[lane] = sample.pull * (1 - 2 * (lane & 1)) * (1 if sample.sums[lane] > 0 else 0)
    pulls = lanes.load(sample.sums)
    for each in range(sample.count):
        row = slope[sample.rows[each]]
        lanes.store(row, lanes.add(lanes.load(row), pulls))


@jit
def learn(samples: NDArray[np.void], teacher: Struct, weights: Floats, slope: Floats) -> None:
    length = len(samples)
    for layer in range(length):
        for each in range(RIVALS + 1):
            _forward(samples[layer, each], weights)
    for layer in range(length - 1):
        own = samples[layer, 0]
        total = 0.0
        for each in range(RIVALS + 1):
            teacher.odds[each] = np.exp(min(own.score - samples[layer, each].score, 30.0))
            total += teacher.odds[each]
        teacher.loss += np.log(total)
        own.pull += 1
        for each in range(RIVALS + 1):
            samples[layer, each].pull -= teacher.odds[each] / total
        moves = min(1 + random_below(teacher, 48), length - 1 - layer)
        later = samples[layer + moves, 0]
        error = (own.score - later.score - teacher.pace * moves) / np.sqrt(moves)
        pull = teacher.steady * min(max(error, -2.0), 2.0) / np.sqrt(moves)
        own.pull += pull
        later.pull -= pull
    for layer in range(length):
        for each in range(RIVALS + 1):
            _backward(samples[layer, each], slope)
