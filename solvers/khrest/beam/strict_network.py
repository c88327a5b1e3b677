"""The score of a position: a recurrent network that reads it rank by rank, from the kings down.

What a card must do follows from what the higher ones must, as in the Tower of Hanoi, so each rank
hands a hidden state to the next: some units for each side, all on the same weights, and some for
the whole table. Each rank adds its share to the score. Lower is nearer to the win.

Most moves are of low cards, and leave the higher ranks' states as they were, so those are cached.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels import simd
from podarki.solvers.kernels.bits import scramble, shift_right, wrapping_multiply
from podarki.solvers.kernels.jit import inline, inner, jit
from podarki.solvers.kernels.simd import Vector, in_pairs, multiply_pair, narrow
from podarki.solvers.kernels.structs import Int32, Ints, Struct, Structs, array
from podarki.solvers.khrest.beam.layers import SPREAD, power_of_two
from podarki.solvers.khrest.beam.strict_features import (
    CENTRE_TABLE,
    RANKS,
    SIDE_FACTS,
    SIDE_TABLE,
    STOCK_TABLE,
    Node,
    StockFacts,
    TableFacts,
    note_bare_table,
    note_stock,
    note_table,
)
from podarki.solvers.khrest.board import MOST_CARDS, Board
from podarki.solvers.learning import Floats, load_weights

SIDE_UNITS, TABLE_UNITS = 16, 32
UNITS = SIDE_UNITS + TABLE_UNITS
CONTEXT = UNITS + TABLE_UNITS
"""The stock gives each unit a bias, and each of the table's units its weight in the score."""
INPUTS = TABLE_UNITS + 2 * SIDE_UNITS
_SIDE_PAIRS, _TABLE_PAIRS = 2 * SIDE_UNITS, 2 * TABLE_UNITS

PACE = 0.35
"""Training makes the score fall by about so many of its units a move."""

# The network runs on 16-bit whole numbers, so all machines agree.
ONE = 512
"""In a unit, and in a row of weights."""
_MATRIX_BITS = 12
_SCORE_BITS = 10  # from `ONE` times `ONE` to the beam's `UNIT`

Int16s = NDArray[np.int16]


class Weights(Struct):
    """As the training sees them."""

    side_rows: Floats = array(SIDE_TABLE.rows, SIDE_UNITS)
    centre_rows: Floats = array(CENTRE_TABLE.rows, UNITS)
    stock_rows: Floats = array(STOCK_TABLE.rows, CONTEXT)
    side_to_side: Floats = array(SIDE_UNITS, SIDE_UNITS)
    table_to_side: Floats = array(TABLE_UNITS, SIDE_UNITS)
    to_table: Floats = array(INPUTS, TABLE_UNITS)
    """From the table's units of the rank above, the sides' sum, and the sides' maximum."""


class Network(Struct):
    """`Weights` in whole numbers, with the matrices `in_pairs`."""

    side_to_side: Int16s = array(SIDE_UNITS // 2, 2 * SIDE_UNITS)
    table_to_side: Int16s = array(TABLE_UNITS // 2, 2 * SIDE_UNITS)
    to_table: Int16s = array(INPUTS // 2, 2 * TABLE_UNITS)
    side_rows: Int16s = array(SIDE_TABLE.rows, SIDE_UNITS)
    centre_rows: Int16s = array(CENTRE_TABLE.rows, UNITS)
    stock_rows: Int16s = array(STOCK_TABLE.rows, CONTEXT)


def quantise(weights: Weights, network: Network) -> None:
    network.side_rows = np.rint(weights.side_rows * ONE)
    network.centre_rows = np.rint(weights.centre_rows * ONE)
    network.stock_rows = np.rint(weights.stock_rows * ONE)
    network.side_to_side = in_pairs(np.rint(weights.side_to_side * 2**_MATRIX_BITS))
    network.table_to_side = in_pairs(np.rint(weights.table_to_side * 2**_MATRIX_BITS))
    network.to_table = in_pairs(np.rint(weights.to_table * 2**_MATRIX_BITS))


def unquantise(network: Network, weights: Weights) -> None:
    for name in Weights.layout.names or ():
        whole, real = getattr(network, name), getattr(weights, name)
        if name.endswith("rows"):
            real[:] = whole / ONE
        else:
            real[0::2], real[1::2] = whole[:, 0::2], whole[:, 1::2]
            real /= 2**_MATRIX_BITS


@cache
def load_network(file: Path, name: str) -> Network:
    network = Network.aligned_zeros(1)
    network.view(np.int16)[:] = load_weights(file, name)
    return network[0]


class Context(Struct):
    """What the stock means for one rank."""

    sums: Int16s = array(CONTEXT)
    facts: StockFacts
    padding: NDArray[np.uint8] = array(4)


class State(Struct):
    """The network after reading the ranks down to one."""

    sides: Int16s = array(4, SIDE_UNITS)
    table: Int16s = array(TABLE_UNITS)
    to_sides: Int16s = array(4, SIDE_UNITS)  # what it adds to the next rank's units
    to_table: Int16s = array(TABLE_UNITS)
    facts: TableFacts
    score: Int32
    key: int
    above: Int32
    context: Int32
    padding: Ints = array(3)


class Reading(Struct):
    ranks: int
    training: bool
    count: int  # states made so far
    keys: Ints = array(RANKS + 1)
    pooled: Int16s = array(2 * SIDE_UNITS)


class Evaluator(NamedTuple):
    reading: Reading
    network: Network
    contexts: Structs[Context]
    states: Structs[State]
    """A ring of the latest states, and one more for the bare table."""
    slots: Ints
    """The number of the latest state with such a key."""


def new_evaluator(network: Network, states: int) -> Evaluator:
    ring = power_of_two(states)
    contexts = Context.aligned_zeros(MOST_CARDS * RANKS)
    slots = np.zeros(4 * ring, np.int64)
    return Evaluator(Reading.new(), network, contexts, State.aligned_zeros(ring + 1), slots)


@inline
def add_up(network: Network, context: Context) -> None:
    sums = simd.broadcast(0, simd.load(context.sums, CONTEXT))
    for each in range(context.facts.count):
        sums += simd.load(network.stock_rows[context.facts.rows[each]], CONTEXT)
    simd.store(context.sums, sums)


@jit
def prepare(evaluator: Evaluator, board: Board, free_homes: bool) -> None:
    """Get ready for the positions that follow from this board."""
    evaluator.reading.ranks = board.ranks
    note_bare_table(evaluator.states[-1].facts, board, free_homes)
    for face_down in range(board.face_down + 1):
        for rank in range(board.ranks):
            context = evaluator.contexts[face_down * RANKS + rank]
            note_stock(context.facts, board, face_down, rank)
            add_up(evaluator.network, context)


@inline
def _rectified(sums: Vector) -> Vector:
    return simd.maximum(sums, 0)


@inline
def _times_side_matrix(inputs: Int16s, matrix: Int16s, pairs: int) -> Vector:
    sums = multiply_pair(inputs, 0, simd.load(matrix[0], _SIDE_PAIRS))
    for pair in range(1, pairs):
        sums += multiply_pair(inputs, pair, simd.load(matrix[pair], _SIDE_PAIRS))
    return narrow(sums, _MATRIX_BITS)


@inline
def _times_table_matrix(inputs: Int16s, matrix: Int16s) -> Vector:
    sums = multiply_pair(inputs, 0, simd.load(matrix[0], _TABLE_PAIRS))
    for pair in range(1, TABLE_UNITS // 2):
        sums += multiply_pair(inputs, pair, simd.load(matrix[pair], _TABLE_PAIRS))
    return narrow(sums, _MATRIX_BITS)


@inline
def pool(state: State, pooled: Int16s) -> None:
    """The sides' sum, and then their maximum."""
    north, east = simd.load(state.sides[0], SIDE_UNITS), simd.load(state.sides[1], SIDE_UNITS)
    south, west = simd.load(state.sides[2], SIDE_UNITS), simd.load(state.sides[3], SIDE_UNITS)
    simd.store(pooled, north + east + south + west)
    most = simd.maximum(simd.maximum(north, east), simd.maximum(south, west))
    simd.store(pooled[SIDE_UNITS:], most)


@inline
def _read_rank(
    network: Network, context: Context, above: State, state: State, pooled: Int16s
) -> None:
    centre_row = network.centre_rows[state.facts.centre_row]
    shared = simd.load(context.sums, SIDE_UNITS) + simd.load(centre_row, SIDE_UNITS)
    for side in range(4):
        sums = shared + simd.load(above.to_sides[side], SIDE_UNITS)
        for each in range(SIDE_FACTS):
            row = network.side_rows[np.uint32(state.facts.rows[each, side])]  # no test of its sign
            sums += simd.load(row, SIDE_UNITS)
        if context.facts.blind:
            row = network.side_rows[context.facts.load_row[side]]
            sums += simd.load(row, SIDE_UNITS)
        simd.store(state.sides[side], _rectified(sums))
    pool(state, pooled)
    table = _times_table_matrix(pooled, network.to_table[TABLE_UNITS // 2 :])
    table += simd.load(above.to_table, TABLE_UNITS)
    table += simd.load(context.sums[SIDE_UNITS:], TABLE_UNITS)
    table = _rectified(table + simd.load(centre_row[SIDE_UNITS:], TABLE_UNITS))
    simd.store(state.table, table)
    output = simd.load(context.sums[UNITS:], TABLE_UNITS)
    share = simd.total(simd.widen(table) * simd.widen(output))
    state.score = above.score + (share >> _SCORE_BITS)


@inline
def _hand_down(network: Network, state: State) -> None:
    shared = _times_side_matrix(state.table, network.table_to_side, TABLE_UNITS // 2)
    for side in range(4):
        own = _times_side_matrix(state.sides[side], network.side_to_side, SIDE_UNITS // 2)
        simd.store(state.to_sides[side], own + shared)
    simd.store(state.to_table, _times_table_matrix(state.table, network.to_table))


@inner
def evaluate(evaluator: Evaluator, node: Node) -> int:
    """The number of the state that has read the whole position."""
    reading, states, slots = evaluator.reading, evaluator.states, evaluator.slots
    ring, keys = len(states) - 1, reading.keys
    key = scramble(node.face_down + 1)
    for rank in range(reading.ranks - 1, -1, -1):
        key = keys[rank] = wrapping_multiply(key ^ shift_right(key, 29) ^ node.runs[rank], SPREAD)
    unread, number = reading.ranks, ring
    for rank in range(1, reading.ranks):
        made = slots[shift_right(keys[rank], 44) & len(slots) - 1]
        # A state that is about to be overwritten is of no use.
        if reading.count - made < ring - RANKS and states[made & ring - 1].key == keys[rank]:
            unread, number = rank, made & ring - 1
            break
    for rank in range(unread - 1, -1, -1):
        above, state = states[number], states[reading.count & ring - 1]
        state.key, state.above, state.context = keys[rank], number, node.face_down * RANKS + rank
        number = reading.count & ring - 1
        # No other position has the same lowest state, so only training keeps it.
        if rank or reading.training:
            slots[shift_right(keys[rank], 44) & len(slots) - 1] = reading.count
            reading.count += 1
        context = evaluator.contexts[state.context]
        note_table(state.facts, above.facts, context.facts, node.runs[rank])
        _read_rank(evaluator.network, context, above, state, reading.pooled)
        if rank:
            _hand_down(evaluator.network, state)
    return number
