"""The kernels of both beams' training: a won game's samples, and the loss's gradient on them.

The loss has two parts. In each layer, the position on the winning path should score below the
negatives, a few others drawn at random: a softmax cross-entropy. And along that path the score
should fall at a steady pace, so that positions at different stages of the game can be compared: a
Huber loss.
"""

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels import simd
from podarki.solvers.kernels.bits import random_below
from podarki.solvers.kernels.jit import inline, inner, jit
from podarki.solvers.kernels.simd import Vector
from podarki.solvers.kernels.structs import Float32, Ints, Struct, Structs, array
from podarki.solvers.khrest.beam.layers import UNIT, trace_win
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
from podarki.solvers.khrest.beam.wild_network import LANES, MOST_ROWS, WILD_PACE, list_rows
from podarki.solvers.khrest.beam.wild_network import Node as WildNode
from podarki.solvers.khrest.beam.wild_search import Beam, advance, begin
from podarki.solvers.khrest.beam.wild_search import step_node as step_wild_node
from podarki.solvers.khrest.board import MOST_CARDS, Board, Steps
from podarki.solvers.learning import Floats

_MOST_LEAD = 30.0  # keeps `exp` finite
_MOST_ERROR = 2.0  # past this the Huber loss is linear

STRICT_NEGATIVES = 5
_MOST_LAYERS = 128
_STRICT_STEADINESS = 0.15  # the weight of the loss's second part
_STRICT_LONGEST_STRIDE = 3  # of the layers that are sampled
_LEAST_SPREAD, _SPREAD = 4, 0.1  # of a score's target: in score units, and as a share of it

StrictSamples = Structs[Node]
"""For each layer, the position on the winning path, and then its negatives."""

WILD_NEGATIVES = 7
_WILD_STEADINESS = 0.2  # the weight of the loss's second part
_WILD_LONGEST_STRIDE = 48


class Delta(Struct):
    """The gradient of the loss by one `State`."""

    sides: Floats = array(4, SIDE_UNITS)
    table: Floats = array(TABLE_UNITS)
    score: Float32
    padding: Floats = array(15)


class StrictTrainer(Struct):
    gradient: Weights
    side_from_side: Floats = array(SIDE_UNITS, SIDE_UNITS)  # the network's matrices, transposed
    side_from_table: Floats = array(SIDE_UNITS, TABLE_UNITS)
    table_from: Floats = array(TABLE_UNITS, INPUTS)
    by_context: Floats = array(MOST_CARDS * RANKS, CONTEXT)
    by_input: Floats = array(INPUTS)
    by_shared: Floats = array(SIDE_UNITS)
    rng: int
    scores: NDArray[np.float64] = array(STRICT_NEGATIVES + 1)
    path: Ints = array(_MOST_LAYERS)
    rivals: Ints = array(STRICT_NEGATIVES + 1)


@inner
def _ranking_gradient(scores: NDArray[np.float64]) -> None:
    """Replace a layer's scores, the winning path's first, with the loss's gradient by each."""
    winner, total = scores[0], 0.0
    for each in range(len(scores)):
        scores[each] = np.exp(min(winner - scores[each], _MOST_LEAD))
        total += scores[each]
    for each in range(len(scores)):
        scores[each] = (each == 0) - scores[each] / total


@inline
def _pace_gradient(gain: float, moves: int, pace: float) -> float:
    """By the score's gain over so many moves."""
    error = (gain - pace * moves) / np.sqrt(moves)
    slope: float = min(max(error, -_MOST_ERROR), _MOST_ERROR) / np.sqrt(moves)
    return slope


@jit
def follow_path(board: Board, plan: Steps, samples: StrictSamples) -> None:
    """Fill the first column, which is zeroed."""
    set_out(samples[0, 0], board)
    for layer in range(len(plan)):
        samples[layer, 0] = samples[max(layer - 1, 0), 0]
        step_node(samples[layer, 0], board, plan[layer])


@inline
def _real(units: Vector) -> Vector:
    return _scaled(1 / ONE, simd.to_floats(units))


@inline
def _add_scaled(sums: Vector, scale: float, vector: Vector) -> Vector:
    return simd.add(sums, _scaled(scale, vector))


@inline
def _add_to_side_row(row: Floats, vector: Vector) -> None:
    simd.store(row, simd.add(simd.load(row, SIDE_UNITS), vector))


@inline
def _add_to_table_row(row: Floats, vector: Vector) -> None:
    simd.store(row, simd.add(simd.load(row, TABLE_UNITS), vector))


@inline
def _scaled(scale: float, vector: Vector) -> Vector:
    return simd.multiply(simd.broadcast(scale, vector), vector)


@inline
def _is_zero(units: Vector) -> Vector:
    """1 or 0 in each lane. None is negative."""
    ones = simd.broadcast(1, units)
    return simd.maximum(_add_scaled(ones, -1e20, units), simd.broadcast(0, units))


@inline
def _where_active(deltas: Vector, units: Vector) -> Vector:
    return simd.subtract(deltas, simd.multiply(deltas, _is_zero(units)))


@inner
def _back_through_table(
    evaluator: Evaluator, trainer: StrictTrainer, state: State, delta: Delta, earlier: Delta
) -> None:
    gradient, above = trainer.gradient, evaluator.states[state.above]
    by_context, pooled = trainer.by_context[state.context], evaluator.reading.pooled
    table = _real(simd.load(state.table, TABLE_UNITS))
    earlier.score += delta.score
    _add_to_table_row(by_context[UNITS:], _scaled(delta.score, table))
    output = simd.load(evaluator.contexts[state.context].sums[UNITS:], TABLE_UNITS)
    deltas = _add_scaled(simd.load(delta.table, TABLE_UNITS), delta.score, _real(output))
    deltas = _where_active(deltas, table)
    simd.store(delta.table, deltas)
    _add_to_table_row(by_context[SIDE_UNITS:], deltas)
    _add_to_table_row(gradient.centre_rows[state.facts.centre_row][SIDE_UNITS:], deltas)
    pool(state, pooled)
    small = _scaled(1 / ONE, deltas)
    by_input = simd.broadcast(0, simd.load(trainer.by_input, INPUTS))
    for unit in range(TABLE_UNITS):
        _add_to_table_row(gradient.to_table[unit], _scaled(above.table[unit], small))
        _add_to_table_row(gradient.to_table[TABLE_UNITS + unit], _scaled(pooled[unit], small))
        weights = simd.load(trainer.table_from[unit], INPUTS)
        by_input = _add_scaled(by_input, delta.table[unit], weights)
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
        taken = simd.multiply(by_most, _is_zero(simd.subtract(most, units)))
        by_most = simd.subtract(by_most, taken)
        deltas = simd.add(simd.load(delta.sides[side], SIDE_UNITS), simd.add(by_sum, taken))
        deltas = _where_active(deltas, units)
        simd.store(delta.sides[side], deltas)
        shared = simd.add(shared, deltas)
        for each in range(SIDE_FACTS):
            _add_to_side_row(gradient.side_rows[state.facts.rows[each, side]], deltas)
        stock = evaluator.contexts[state.context].facts
        if stock.blind:
            _add_to_side_row(gradient.side_rows[stock.load_row[side]], deltas)
        small = _scaled(1 / ONE, deltas)
        by_above = simd.load(earlier.sides[side], SIDE_UNITS)
        for unit in range(SIDE_UNITS):
            _add_to_side_row(gradient.side_to_side[unit], _scaled(above.sides[side, unit], small))
            weights = simd.load(trainer.side_from_side[unit], SIDE_UNITS)
            by_above = _add_scaled(by_above, delta.sides[side, unit], weights)
        simd.store(earlier.sides[side], by_above)
    _add_to_side_row(trainer.by_context[state.context], shared)
    _add_to_side_row(gradient.centre_rows[state.facts.centre_row], shared)
    simd.store(trainer.by_shared, shared)
    small = _scaled(1 / ONE, shared)
    for unit in range(TABLE_UNITS):
        _add_to_side_row(gradient.table_to_side[unit], _scaled(above.table[unit], small))
    by_table = simd.load(earlier.table, TABLE_UNITS)
    for unit in range(SIDE_UNITS):
        weights = simd.load(trainer.side_from_table[unit], TABLE_UNITS)
        by_table = _add_scaled(by_table, trainer.by_shared[unit], weights)
    simd.store(earlier.table, by_table)


@inner
def _backpropagate(evaluator: Evaluator, trainer: StrictTrainer, deltas: Structs[Delta]) -> None:
    """Add to the gradient, from the deltas of the scores. It leaves them all zero."""
    for number in range(evaluator.reading.count - 1, -1, -1):
        state, delta = evaluator.states[number], deltas[number]
        _back_through_table(evaluator, trainer, state, delta, deltas[state.above])
        _back_through_sides(evaluator, trainer, state, delta, deltas[state.above])
        zeros = simd.broadcast(0, simd.load(delta.table, SIDE_UNITS))
        for side in range(4):
            simd.store(delta.sides[side], zeros)
        simd.store(delta.table, simd.broadcast(0, simd.load(delta.table, TABLE_UNITS)))
        delta.score, state.key = 0, 0
    evaluator.reading.count = 0


@inner
def _back_through_contexts(evaluator: Evaluator, trainer: StrictTrainer, board: Board) -> None:
    for face_down in range(board.face_down + 1):
        for number in range(face_down * RANKS, face_down * RANKS + board.ranks):
            facts = evaluator.contexts[number].facts
            deltas = simd.load(trainer.by_context[number], CONTEXT)
            simd.store(trainer.by_context[number], simd.broadcast(0, deltas))
            for each in range(facts.count):
                row = trainer.gradient.stock_rows[facts.rows[each]]
                simd.store(row, simd.add(simd.load(row, CONTEXT), deltas))


@inner
def _rank_strict(evaluator: Evaluator, trainer: StrictTrainer, deltas: Structs[Delta]) -> None:
    for each in range(STRICT_NEGATIVES + 1):
        trainer.scores[each] = evaluator.states[trainer.rivals[each]].score / UNIT
    _ranking_gradient(trainer.scores)
    for each in range(STRICT_NEGATIVES + 1):
        deltas[trainer.rivals[each]].score += trainer.scores[each]


@jit
def learn_strict(
    evaluator: Evaluator,
    trainer: StrictTrainer,
    deltas: Structs[Delta],
    board: Board,
    samples: StrictSamples,
    layers: Ints,
) -> None:
    """Add the gradient on these layers of a won game. They rise, and the last is the win.

    The evaluator is prepared for the board.
    """
    last, states = len(layers) - 1, evaluator.states
    for each in range(last):
        for rival in range(STRICT_NEGATIVES + 1):
            trainer.rivals[rival] = evaluate(evaluator, samples[layers[each], rival])
        trainer.path[each] = trainer.rivals[0]
        _rank_strict(evaluator, trainer, deltas)
    trainer.path[last] = evaluate(evaluator, samples[layers[last], 0])
    for each in range(last):
        further = min(each + 1 + random_below(trainer, _STRICT_LONGEST_STRIDE), last)
        earlier, later = trainer.path[each], trainer.path[further]
        moves = layers[further] - layers[each]
        # To a blind player, a new card brings luck, and not only progress.
        turns = samples[layers[each], 0].face_down - samples[layers[further], 0].face_down
        if turns and evaluator.contexts[states[earlier].context].facts.blind:
            continue
        gain = (states[earlier].score - states[later].score) / UNIT
        delta = _STRICT_STEADINESS * _pace_gradient(gain, moves, PACE)
        deltas[earlier].score += delta
        deltas[later].score -= delta
    _backpropagate(evaluator, trainer, deltas)
    _back_through_contexts(evaluator, trainer, board)


@jit
def learn_scores(
    evaluator: Evaluator,
    trainer: StrictTrainer,
    deltas: Structs[Delta],
    board: Board,
    nodes: Structs[Node],
    targets: Floats,
) -> None:
    """Add the gradient of a Huber loss. The evaluator is prepared for the board.

    An error counts against its score's size, held fixed, lest the long games drown the others.
    """
    for each in range(len(nodes)):
        number = evaluate(evaluator, nodes[each])
        score = evaluator.states[number].score / UNIT
        spread = _LEAST_SPREAD + _SPREAD * max(score, 0)
        error = (score - targets[each]) / spread
        deltas[number].score += min(max(error, -_MOST_ERROR), _MOST_ERROR) / spread
    _backpropagate(evaluator, trainer, deltas)
    _back_through_contexts(evaluator, trainer, board)


class WildSample(Struct):
    count: int
    score: Float32
    delta: Float32  # the gradient of the loss by the score
    sums: NDArray[np.float32] = array(LANES)
    rows: NDArray[np.uint16] = array(MOST_ROWS + 1)


class WildTrainer(Struct):
    scores: NDArray[np.float64] = array(WILD_NEGATIVES + 1)
    rng: int


WildSamples = Structs[WildSample]
"""For each layer, the position on the winning path, and then its negatives."""


@inner
def _note(beam: Beam, node: WildNode, sample: WildSample) -> None:
    sample.count = list_rows(beam.pool, beam.piles, node, sample.rows)


@jit
def play_wild(
    beam: Beam,
    again: Beam,
    board: Board,
    trainer: WildTrainer,
    samples: WildSamples,
    plan: NDArray[np.uint8],
) -> int:
    """Search, and fill a row of samples for each move. Gives the length, or 0 without a win."""
    search = beam.search
    begin(beam, board)
    while advance(beam):
        for negative in range(1, WILD_NEGATIVES + 1):
            node = beam.found[random_below(trainer, search.found)]
            _note(beam, node, samples[search.layers - 1, negative])
    length = trace_win(beam, plan)
    begin(again, board)
    node = again.kept[0]
    for layer in range(length):
        step_wild_node(again, node, plan[layer], node)
        _note(again, node, samples[layer, 0])
    return length


@inner
def _forward(sample: WildSample, weights: Floats) -> None:
    sums = simd.load(weights[0], LANES)
    for each in range(sample.count):
        sums = simd.add(sums, simd.load(weights[sample.rows[each]], LANES))
    simd.store(sample.sums, sums)
    sample.score = sample.delta = 0
    for lane in range(LANES):
        sample.score += max(sample.sums[lane], 0) * (1 - 2 * (lane & 1))


@inner
def _backward(sample: WildSample, gradient: Floats) -> None:
    for lane in range(LANES):
        sample.sums[lane] = sample.delta * (1 - 2 * (lane & 1)) * (sample.sums[lane] > 0)
    deltas = simd.load(sample.sums, LANES)
    for each in range(sample.count):
        row = gradient[sample.rows[each]]
        simd.store(row, simd.add(simd.load(row, LANES), deltas))


@inner
def _rank_wild(samples: WildSamples, layer: int, trainer: WildTrainer) -> None:
    for each in range(WILD_NEGATIVES + 1):
        trainer.scores[each] = samples[layer, each].score
    _ranking_gradient(trainer.scores)
    for each in range(WILD_NEGATIVES + 1):
        samples[layer, each].delta += trainer.scores[each]


@inner
def _keep_pace(earlier: WildSample, later: WildSample, moves: int) -> None:
    delta = _WILD_STEADINESS * _pace_gradient(earlier.score - later.score, moves, WILD_PACE)
    earlier.delta += delta
    later.delta -= delta


@jit
def learn_wild(
    samples: WildSamples, trainer: WildTrainer, weights: Floats, gradient: Floats
) -> None:
    """Add one won game's gradient to `gradient`. Its last layer, the win, has no negatives."""
    last = len(samples) - 1
    for layer in range(last + 1):
        for each in range(WILD_NEGATIVES + 1 if layer < last else 1):
            _forward(samples[layer, each], weights)
    for layer in range(last):
        _rank_wild(samples, layer, trainer)
        moves = min(1 + random_below(trainer, _WILD_LONGEST_STRIDE), last - layer)
        _keep_pace(samples[layer, 0], samples[layer + moves, 0], moves)
    for layer in range(last + 1):
        for each in range(WILD_NEGATIVES + 1 if layer < last else 1):
            _backward(samples[layer, each], gradient)
