"""The kernels of the beam's training: one game's samples, and the gradient of the loss on them.

The loss has two parts. In each layer, the position on the winning path should score below the
negatives, a few others drawn at random. And along that path the score should fall at a steady pace,
so that positions at different stages of the game can be compared.
"""

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels import simd
from podarki.solvers.kernels.bits import random_below
from podarki.solvers.kernels.jit import inner, jit
from podarki.solvers.kernels.structs import Float32, Struct, Structs, array
from podarki.solvers.khrest.beam.layers import trace_win
from podarki.solvers.khrest.beam.wild.features import LANES
from podarki.solvers.khrest.beam.wild.network import MOST_ROWS, list_rows
from podarki.solvers.khrest.beam.wild.pile_pool import Node
from podarki.solvers.khrest.beam.wild.search import Beam, advance, begin, step_node
from podarki.solvers.khrest.board import Board
from podarki.solvers.learning import Floats

NEGATIVES = 7
_PACE = 0.4  # score units a move: as much as 16-bit sums can hold over a long game
_STEADINESS = 0.2  # the weight of the loss's second part
_LONGEST_STRIDE = 48


class Sample(Struct):
    count: int
    score: Float32
    delta: Float32  # the gradient of the loss by the score
    sums: NDArray[np.float32] = array(LANES)
    rows: NDArray[np.uint16] = array(MOST_ROWS + 1)


class Trainer(Struct):
    odds: NDArray[np.float64] = array(NEGATIVES + 1)
    rng: int


Samples = Structs[Sample]
"""For each layer, the position on the winning path, and then its negatives."""


@inner
def _note(beam: Beam, node: Node, sample: Sample) -> None:
    sample.count = list_rows(beam.pool, beam.piles, node, sample.rows)


@jit
def play(
    beam: Beam,
    again: Beam,
    board: Board,
    trainer: Trainer,
    samples: Samples,
    plan: NDArray[np.uint8],
) -> int:
    """Search, and fill a row of samples for each move. Gives the length, or 0 without a win."""
    search = beam.search
    begin(beam, board)
    while advance(beam):
        for negative in range(1, NEGATIVES + 1):
            node = beam.found[random_below(trainer, search.found)]
            _note(beam, node, samples[search.layers - 1, negative])
    length = trace_win(beam, plan)
    begin(again, board)
    node = again.kept[0]
    for layer in range(length):
        step_node(again, node, plan[layer], node)
        _note(again, node, samples[layer, 0])
    return length


@inner
def _forward(sample: Sample, weights: Floats) -> None:
    sums = simd.load(weights[0], LANES)
    for each in range(sample.count):
        sums = simd.add(sums, simd.load(weights[sample.rows[each]], LANES))
    simd.store(sample.sums, sums)
    sample.score = sample.delta = 0
    for lane in range(LANES):
        sample.score += max(sample.sums[lane], 0) * (1 - 2 * (lane & 1))


@inner
def _backward(sample: Sample, gradient: Floats) -> None:
    for lane in range(LANES):
        sample.sums[lane] = sample.delta * (1 - 2 * (lane & 1)) * (sample.sums[lane] > 0)
    deltas = simd.load(sample.sums, LANES)
    for each in range(sample.count):
        row = gradient[sample.rows[each]]
        simd.store(row, simd.add(simd.load(row, LANES), deltas))


@inner
def _rank_first(samples: Samples, layer: int, trainer: Trainer) -> None:
    winner, total = samples[layer, 0], 0.0
    for each in range(NEGATIVES + 1):
        trainer.odds[each] = np.exp(min(winner.score - samples[layer, each].score, 30.0))
        total += trainer.odds[each]
    winner.delta += 1
    for each in range(NEGATIVES + 1):
        samples[layer, each].delta -= trainer.odds[each] / total


@inner
def _keep_pace(earlier: Sample, later: Sample, moves: int) -> None:
    error = (earlier.score - later.score - _PACE * moves) / np.sqrt(moves)
    delta = _STEADINESS * min(max(error, -2.0), 2.0) / np.sqrt(moves)
    earlier.delta += delta
    later.delta -= delta


@jit
def learn(samples: Samples, trainer: Trainer, weights: Floats, gradient: Floats) -> None:
    """Add one won game's gradient to `gradient`. Its last layer, the win, has no negatives."""
    last = len(samples) - 1
    for layer in range(last + 1):
        for each in range(NEGATIVES + 1 if layer < last else 1):
            _forward(samples[layer, each], weights)
    for layer in range(last):
        _rank_first(samples, layer, trainer)
        moves = min(1 + random_below(trainer, _LONGEST_STRIDE), last - layer)
        _keep_pace(samples[layer, 0], samples[layer + moves, 0], moves)
    for layer in range(last + 1):
        for each in range(NEGATIVES + 1 if layer < last else 1):
            _backward(samples[layer, each], gradient)
