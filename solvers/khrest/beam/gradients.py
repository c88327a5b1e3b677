"""The losses that both beams learn by, and their gradients by each network's weights.

negatives   a few positions that are drawn from a layer at random
samples     a row for each layer of a won game: the position on its path, and then the negatives
"""

from collections.abc import Callable
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels import simd
from podarki.solvers.kernels.bits import random_below
from podarki.solvers.kernels.jit import inline, inner, jit
from podarki.solvers.kernels.simd import Vector
from podarki.solvers.kernels.structs import Float32, Ints, Struct, Structs, array
from podarki.solvers.khrest.beam import wild
from podarki.solvers.khrest.beam.layers import UNIT
from podarki.solvers.khrest.beam.strict_features import RANKS, SIDE_FACTS, Node, set_out, step_node
from podarki.solvers.khrest.beam.strict_network import (
    CONTEXT,
    INPUTS,
    ONE,
    PACE,
    SIDE_UNITS,
    TABLE_UNITS,
    UNITS,
    Evaluator,
    State,
    Weights,
    evaluate,
    pool,
)
from podarki.solvers.khrest.beam.wild import LANE_SIGNS, LANES, MOST_ROWS, NOTHING, WILD_PACE
from podarki.solvers.khrest.board import MOST_CARDS, Board, Steps
from podarki.solvers.learning import Floats

_MOST_LEAD = 30.0  # keeps `exp` finite
_MOST_ERROR = 2.0  # past this the Huber loss is linear
_LEAST_SPREAD, _SPREAD = 4, 0.1  # of a score's target: in score units, and as a share of it

STRICT_NEGATIVES, WILD_NEGATIVES = 5, 7
TRAINING_STATES = 4096
"""Of an evaluator. No state of a batch may be overwritten before its gradient is taken."""

Reals = NDArray[np.floating]


def _huber_slope(error: Reals, scale: Reals) -> Reals:
    return np.clip(error / scale, -_MOST_ERROR, _MOST_ERROR) / scale


class RankingLoss(NamedTuple):
    """In each layer, the winning path should score below the negatives: a softmax cross-entropy.

    And along that path the score should fall at a steady pace, so that positions at different
    stages of the game can be compared: a Huber loss.
    """

    pace: float
    steadiness: float
    """The weight of the second part."""
    longest_stride: int
    """In rows, between two scores that are held to the pace."""

    def gradient(
        self, scores: Reals, moves: Ints, rng: np.random.Generator, turns: Ints | None = None
    ) -> Reals:
        """By the scores of samples, whose rows are so many `moves` into the game.

        The last row, the win, is not ranked. With `turns`, the pace holds only within each.
        """
        odds = np.exp(np.minimum(scores[:, :1] - scores, _MOST_LEAD))
        by_scores: Reals = np.eye(1, scores.shape[1]) - odds / odds.sum(axis=1, keepdims=True)
        path, last = scores[:, 0], len(scores) - 1
        by_scores[last] = 0
        later = np.minimum(np.arange(last) + 1 + rng.integers(self.longest_stride, size=last), last)
        spans = moves[later] - moves[:last]
        errors = path[:last] - path[later] - self.pace * spans
        slopes = self.steadiness * _huber_slope(errors, np.sqrt(spans))
        if turns is not None:
            slopes[turns[later] != turns[:last]] = 0
        by_scores[:last, 0] += slopes
        np.subtract.at(by_scores[:, 0], later, slopes)
        return by_scores


STRICT_LOSS, WILD_LOSS = RankingLoss(PACE, 0.15, 3), RankingLoss(WILD_PACE, 0.2, 48)


def regression_gradient(scores: Reals, targets: Reals) -> Reals:
    """An error counts against its score's size, held fixed, lest long games drown the others."""
    return _huber_slope(scores - targets, _LEAST_SPREAD + _SPREAD * np.maximum(scores, 0))


class Delta(Struct):
    """The gradient of the loss by one `State`."""

    sides: Floats = array(4, SIDE_UNITS)
    table: Floats = array(TABLE_UNITS)
    score: Float32
    padding: Floats = array(15)


class StrictTrainer(Struct):
    deltas: Structs[Delta] = array(TRAINING_STATES + 1)
    gradient: Weights
    side_from_side: Floats = array(SIDE_UNITS, SIDE_UNITS)  # the network's matrices, transposed
    side_from_table: Floats = array(SIDE_UNITS, TABLE_UNITS)
    table_from: Floats = array(TABLE_UNITS, INPUTS)
    by_context: Floats = array(MOST_CARDS * RANKS, CONTEXT)
    by_input: Floats = array(INPUTS)
    by_shared: Floats = array(SIDE_UNITS)


@jit
def follow_path(board: Board, plan: Steps, path: Structs[Node]) -> None:
    """Fill zeroed nodes with the position after each move."""
    set_out(path[0], board)
    for layer in range(len(plan)):
        path[layer] = path[max(layer - 1, 0)]
        step_node(path[layer], board, plan[layer])


@inline
def _real(units: Vector) -> Vector:
    return simd.to_floats(units) * (1 / ONE)


@inline
def _add_to_side_row(row: Floats, vector: Vector) -> None:
    simd.store(row, simd.load(row, SIDE_UNITS) + vector)


@inline
def _add_to_table_row(row: Floats, vector: Vector) -> None:
    simd.store(row, simd.load(row, TABLE_UNITS) + vector)


@inline
def _is_zero(units: Vector) -> Vector:
    """1 or 0 in each lane. None is negative."""
    return simd.maximum(1 - 1e20 * units, 0)


@inline
def _where_active(deltas: Vector, units: Vector) -> Vector:
    return deltas - deltas * _is_zero(units)


@inner
def _back_through_table(
    evaluator: Evaluator, trainer: StrictTrainer, state: State, delta: Delta, earlier: Delta
) -> None:
    gradient, above = trainer.gradient, evaluator.states[state.above]
    by_context, pooled = trainer.by_context[state.context], evaluator.reading.pooled
    table = _real(simd.load(state.table, TABLE_UNITS))
    earlier.score += delta.score
    _add_to_table_row(by_context[UNITS:], delta.score * table)
    output = simd.load(evaluator.contexts[state.context].sums[UNITS:], TABLE_UNITS)
    deltas = simd.load(delta.table, TABLE_UNITS) + delta.score * _real(output)
    deltas = _where_active(deltas, table)
    simd.store(delta.table, deltas)
    _add_to_table_row(by_context[SIDE_UNITS:], deltas)
    _add_to_table_row(gradient.centre_rows[state.facts.centre_row][SIDE_UNITS:], deltas)
    pool(state, pooled)
    small = deltas * (1 / ONE)
    by_input = simd.broadcast(0, simd.load(trainer.by_input, INPUTS))
    for unit in range(TABLE_UNITS):
        _add_to_table_row(gradient.to_table[unit], above.table[unit] * small)
        _add_to_table_row(gradient.to_table[TABLE_UNITS + unit], pooled[unit] * small)
        weights = simd.load(trainer.table_from[unit], INPUTS)
        by_input += delta.table[unit] * weights
    simd.store(trainer.by_input, by_input)
    _add_to_table_row(earlier.table, simd.load(trainer.by_input, TABLE_UNITS))


@inner
def _back_through_sides(
    evaluator: Evaluator, trainer: StrictTrainer, state: State, delta: Delta, earlier: Delta
) -> None:
    gradient, above = trainer.gradient, evaluator.states[state.above]
    by_sum = simd.load(trainer.by_input[TABLE_UNITS:], SIDE_UNITS)
    by_most = simd.load(trainer.by_input[UNITS:], SIDE_UNITS)
    most = _real(simd.load(evaluator.reading.pooled[SIDE_UNITS:], SIDE_UNITS))
    shared = simd.broadcast(0, most)
    for side in range(4):
        units = _real(simd.load(state.sides[side], SIDE_UNITS))
        # Of equal sides, the first counts as the maximum.
        taken = by_most * _is_zero(most - units)
        by_most -= taken
        deltas = simd.load(delta.sides[side], SIDE_UNITS) + (by_sum + taken)
        deltas = _where_active(deltas, units)
        simd.store(delta.sides[side], deltas)
        shared += deltas
        for each in range(SIDE_FACTS):
            _add_to_side_row(gradient.side_rows[state.facts.rows[each, side]], deltas)
        stock = evaluator.contexts[state.context].facts
        if stock.blind:
            _add_to_side_row(gradient.side_rows[stock.load_row[side]], deltas)
        small = deltas * (1 / ONE)
        by_above = simd.load(earlier.sides[side], SIDE_UNITS)
        for unit in range(SIDE_UNITS):
            _add_to_side_row(gradient.side_to_side[unit], above.sides[side, unit] * small)
            weights = simd.load(trainer.side_from_side[unit], SIDE_UNITS)
            by_above += delta.sides[side, unit] * weights
        simd.store(earlier.sides[side], by_above)
    _add_to_side_row(trainer.by_context[state.context], shared)
    _add_to_side_row(gradient.centre_rows[state.facts.centre_row], shared)
    simd.store(trainer.by_shared, shared)
    small = shared * (1 / ONE)
    for unit in range(TABLE_UNITS):
        _add_to_side_row(gradient.table_to_side[unit], above.table[unit] * small)
    by_table = simd.load(earlier.table, TABLE_UNITS)
    for unit in range(SIDE_UNITS):
        weights = simd.load(trainer.side_from_table[unit], TABLE_UNITS)
        by_table += trainer.by_shared[unit] * weights
    simd.store(earlier.table, by_table)


@jit
def _read(evaluator: Evaluator, nodes: Structs[Node], numbers: Ints) -> None:
    for each in range(len(nodes)):
        numbers[each] = evaluate(evaluator, nodes[each])


@jit
def _backpropagate(evaluator: Evaluator, trainer: StrictTrainer, board: Board) -> None:
    for number in range(evaluator.reading.count - 1, -1, -1):
        state, delta = evaluator.states[number], trainer.deltas[number]
        _back_through_table(evaluator, trainer, state, delta, trainer.deltas[state.above])
        _back_through_sides(evaluator, trainer, state, delta, trainer.deltas[state.above])
        state.key = 0
    for face_down in range(board.face_down + 1):
        for number in range(face_down * RANKS, face_down * RANKS + board.ranks):
            facts = evaluator.contexts[number].facts
            deltas = simd.load(trainer.by_context[number], CONTEXT)
            simd.store(trainer.by_context[number], simd.broadcast(0, deltas))
            for each in range(facts.count):
                row = trainer.gradient.stock_rows[facts.rows[each]]
                simd.store(row, simd.load(row, CONTEXT) + deltas)


def learn_strict(
    evaluator: Evaluator,
    trainer: StrictTrainer,
    board: Board,
    nodes: Structs[Node],
    by_scores: Callable[[Reals], Reals],
) -> None:
    """Add to the trainer's gradient, given the loss's. The evaluator is prepared for the board."""
    assert nodes.size * RANKS <= TRAINING_STATES
    numbers = np.empty(nodes.shape, np.int64)
    _read(evaluator, cast(Structs[Node], nodes.ravel()), numbers.ravel())
    # No number comes twice: `evaluate` shares only the states of higher ranks.
    trainer.deltas["score"][numbers] = by_scores(evaluator.states["score"][numbers] / UNIT)
    _backpropagate(evaluator, trainer, board)
    trainer.deltas[: evaluator.reading.count].view(np.uint8)[:] = 0
    evaluator.reading.count = 0


class WildSample(Struct):
    count: int
    lanes: Floats = array(LANES)  # the sums of its rows, and then the gradient by them
    rows: NDArray[np.uint16] = array(MOST_ROWS + 1)


@inner
def _note(beam: wild.Beam, node: wild.Node, sample: WildSample) -> None:
    sample.count = wild.list_rows(beam.pool, beam.piles, node, sample.rows)


@jit
def draw_wild_negatives(beam: wild.Beam, board: Board, samples: Structs[WildSample]) -> None:
    search = beam.search
    wild.begin(beam, board)
    while wild.advance(beam):
        for negative in range(1, WILD_NEGATIVES + 1):
            node = beam.found[random_below(search, search.found)]
            _note(beam, node, samples[search.layers - 1, negative])


@jit
def follow_wild_path(
    beam: wild.Beam, board: Board, plan: Steps, samples: Structs[WildSample]
) -> None:
    """Fill the first column."""
    wild.begin(beam, board)
    for layer in range(len(plan)):
        wild.step_node(beam, beam.kept[0], plan[layer], beam.kept[0])
        _note(beam, beam.kept[0], samples[layer, 0])


@jit
def _forward(samples: Structs[WildSample], weights: Floats) -> None:
    for number in range(len(samples)):
        sample = samples[number]
        sums = simd.load(weights[NOTHING], LANES)
        for each in range(sample.count):
            sums += simd.load(weights[sample.rows[each]], LANES)
        simd.store(sample.lanes, sums)


@jit
def _backward(samples: Structs[WildSample], gradient: Floats) -> None:
    for number in range(len(samples)):
        sample = samples[number]
        for each in range(sample.count):
            row = gradient[sample.rows[each]]
            simd.store(row, simd.load(row, LANES) + simd.load(sample.lanes, LANES))


def learn_wild(
    samples: Structs[WildSample], weights: Floats, gradient: Floats, rng: np.random.Generator
) -> None:
    """Add one won game's gradient to `gradient`."""
    flat, lanes = cast(Structs[WildSample], samples.ravel()), samples["lanes"]
    _forward(flat, weights)
    by_scores = WILD_LOSS.gradient(np.maximum(lanes, 0) @ LANE_SIGNS, np.arange(len(samples)), rng)
    lanes[:] = by_scores[..., None] * LANE_SIGNS * (lanes > 0)
    _backward(flat, gradient)
