"""The network's two hidden layers, what one searching thread holds, and how it values a leaf.

A few positions have a known value. For the others, the chance of winning at once is exact, and
the network's guess stands for the rest. Only its first `money_units` see the banks. The *trunk* is
all that can be worked out without them, so one serves all the sums that an auction can end with.
"""

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.chess.board import (
    BLACK,
    KING,
    KNIGHT,
    MAX_MOVES,
    PAWN,
    WHITE,
    BoardState,
    MoveSet,
    ahead,
    board_key,
    in_check,
    king_of,
    kings_are_bare,
    pawn_attacks,
    piece_attacks,
    piece_on,
    planes_of,
    without_lowest,
)
from podarki.solvers.chess.features import (
    ENDGAME,
    FROM_KING,
    MIDDLEGAME,
    MONEY_INPUTS,
    MOST_MONEY_INPUTS,
    NO_ROW,
    ON_SQUARE,
    ROW_COUNT,
    Features,
    Money,
    Stakes,
    can_force,
    describe,
    describe_money,
    phase_of,
    reserve_of,
)
from podarki.solvers.chess.steps import ALL_ROLLS, CHANCES, ROLLS, ROLLS_GIVING, chance_of
from podarki.solvers.kernels import simd
from podarki.solvers.kernels.bits import lowest_bit, scramble, set_bits
from podarki.solvers.kernels.jit import call, inline, inner, jit
from podarki.solvers.kernels.softmax import exp
from podarki.solvers.kernels.structs import Float32, Ints, Struct, Structs, array
from podarki.solvers.learning import Floats

HIDDEN, SECOND_HIDDEN = 128, 32
_BLOCK = 32
QUANTUM = 1 / 256
"""The unit of the first layer's whole numbers."""
FLOORS = np.array([-np.inf] + [0.0] * (HIDDEN - 1), np.float32)
"""Unit 0 of each layer is linear, so that a lead still counts far outside what was fitted."""

STATIC, LAST_ROLL = range(2)
"""The networks of one phase of the game, which value the leaves of depth 0 and 1."""
MONEY_UNITS = (_BLOCK, 2 * _BLOCK)
"""By phase."""
MOST_MONEY_UNITS = max(MONEY_UNITS)


class Network(Struct):
    first: NDArray[np.int16] = array(ROW_COUNT, HIDDEN)
    money: Floats = array(MOST_MONEY_INPUTS, MOST_MONEY_UNITS)
    second: Floats = array(HIDDEN, SECOND_HIDDEN)
    second_bias: Floats = array(SECOND_HIDDEN)
    output: Floats = array(SECOND_HIDDEN)
    # How far each roll's log-odds lie from the position's.
    rolls: Floats = array(len(ROLLS), SECOND_HIDDEN)
    # Outside the hidden layers, so that in version 1 one pass serves every bank that a move leaves.
    their_reserve: float
    money_units: int
    padding: Floats = array(12)  # keeps the next network's rows on cache lines


class Trunk(Struct):
    key: int
    stakes: Stakes
    money_sums: Floats = array(MOST_MONEY_UNITS)
    second_sums: Floats = array(SECOND_HIDDEN)


@inline
def _second_sums(
    network: Network, hidden: Floats, start: int, end: int, even: simd.Vector
) -> simd.Vector:
    # Two sums, so that one addition need not wait for the last.
    odd = simd.broadcast(0, even)
    for unit in range(start, end, 2):
        even += hidden[unit] * simd.load(network.second[unit], SECOND_HIDDEN)
        odd += hidden[unit + 1] * simd.load(network.second[unit + 1], SECOND_HIDDEN)
    return even + odd


@inline
def fill_trunk(network: Network, whole: simd.Vector, hidden: Floats, trunk: Trunk) -> None:
    """From the sum of the first layer's rows."""
    sums = simd.to_floats(whole) * QUANTUM
    simd.store(hidden, sums)
    simd.store(trunk.money_sums, simd.load(hidden, MOST_MONEY_UNITS))
    simd.store(hidden, simd.maximum(sums, 0))
    bias = simd.load(network.second_bias, SECOND_HIDDEN)
    rest = _second_sums(network, hidden, network.money_units, HIDDEN, bias)
    simd.store(trunk.second_sums, rest)


@inline
def _add_money_block(
    network: Network,
    trunk: Trunk,
    money: Money,
    inputs: int,
    hidden: Floats,
    start: int,
    second: simd.Vector,
) -> simd.Vector:
    sums = simd.load(trunk.money_sums[start:], _BLOCK)
    for index in range(inputs):
        sums += simd.float_at(money, index) * simd.load(network.money[index, start:], _BLOCK)
    simd.store(hidden[start:], simd.maximum(sums, simd.load(FLOORS[start:], _BLOCK)))
    return _second_sums(network, hidden, start, start + _BLOCK, second)


@inline
def last_hidden(network: Network, trunk: Trunk, money: Money, hidden: Floats) -> simd.Vector:
    rest = simd.load(trunk.second_sums, SECOND_HIDDEN)
    if network.money_units == _BLOCK:
        second = _add_money_block(network, trunk, money, MONEY_INPUTS[MIDDLEGAME], hidden, 0, rest)
    else:
        inputs, nothing = MONEY_INPUTS[ENDGAME], simd.broadcast(0, rest)
        second = _add_money_block(network, trunk, money, inputs, hidden, 0, rest)
        second += _add_money_block(network, trunk, money, inputs, hidden, _BLOCK, nothing)
    return simd.maximum(second, simd.load(FLOORS, SECOND_HIDDEN))


@inline
def dot(hidden: simd.Vector, weights: Floats) -> float:
    return float(simd.total(hidden * simd.load(weights, SECOND_HIDDEN)))


class Accumulator(Struct):
    """The first layer's sum over the men on their squares, updated move by move, as in NNUE.

    Each king sees the men from his own square, so one is kept for every square that he has stood
    on, with the board that it was last made for; a zeroed one stands for the empty board. The
    weights are whole numbers, so that a sum does not depend on the way to it.
    """

    sums: NDArray[np.int16] = array(HIDDEN)
    planes: Ints = array(4)  # the three bits of each square's piece, and the king's own men
    rows: NDArray[np.int16] = array(64, 2)  # what each square has added


@inline
def rows_of_square(board: BoardState, side: int, square: int) -> tuple[int, int]:
    """The rows of the man on a square, as this side's king sees him."""
    piece, king = piece_on(board, square), king_of(board, side)
    if piece == 0:
        return NO_ROW, NO_ROW
    role, enemy = side ^ board.side, board.sides[side ^ 1] >> square & 1
    # Turned so that the king plays up the board, from its right half.
    turn = 56 * side ^ (0 if king & 4 else 7)
    square, king = square ^ turn, king ^ turn
    ranks, files = (square >> 3) - (king >> 3), abs((square & 7) - (king & 7))
    absolute = NO_ROW if enemy else ON_SQUARE[role, piece - 1, square]
    return absolute, FROM_KING[role, enemy, piece - 1, ranks + 7, files]


@inline
def updated(
    accumulator: Accumulator, network: Network, board: BoardState, side: int
) -> simd.Vector:
    """The sum for this side's king. The accumulator must be that of his square and his role."""
    changed, (ones, twos, fours) = 0, planes_of(board)
    for index, plane in enumerate((ones, twos, fours, board.sides[side])):
        changed |= accumulator.planes[index] ^ plane
        accumulator.planes[index] = plane
    sums = simd.load(accumulator.sums, HIDDEN)
    for square in set_bits(changed):
        for index, row in enumerate(rows_of_square(board, side, square)):
            old = simd.load(network.first[accumulator.rows[square, index]], HIDDEN)
            sums = sums - old + simd.load(network.first[row], HIDDEN)
            accumulator.rows[square, index] = row
    simd.store(accumulator.sums, sums)
    return sums


MAX_DEPTH = 40
LEAVES = 1 << 16
"""Cached evaluations: 1 MB, which stays in the processor's second cache."""
TRUNKS = 1 << 9

BELOW, ABOVE = -1.0, 2.0
"""The window that no win chance falls outside."""
NOTHING_TRIED = -1
UNKNOWN = -1.0

# A guess never comes as close to 1 as a proved win, however distant.
_MOST_LOG_ODDS = 16.0
# With the least resource, this bank pays for the longest move.
_LONGEST_CREDIT = 6


class Node(Struct):
    board: BoardState
    key: int
    depth: int  # the rolls left to look at, with this node's own
    tried: int  # which action the next node's board stands for
    ending: int  # how that action ended the game
    best: NDArray[np.float64] = array(21)  # by roll, the best so far
    lower_bound: float  # their mean
    killers: Ints = array(7)  # by piece, the move that was last best at this height
    ends: Ints = array(7)  # by piece, where its moves end
    moves: Ints = array(MAX_MOVES)
    scores: NDArray[np.float64] = array(MAX_MOVES)  # for ordering the moves


class _Leaf(Struct):
    key: int
    log_odds: Float32
    wins: Float32  # at once, in thirty-sixths, which a float32 holds exactly


class SearchState(Struct):
    networks: Structs[Network] = array(2, 2)  # by phase and depth
    hidden: Floats = array(HIDDEN)  # scratch for the first layer
    # By phase, depth, roller, king and square.
    accumulators: Structs[Accumulator] = array(2, 2, 2, 2, 64)
    trunks: Structs[Trunk] = array(TRUNKS)
    features: Features
    move_set: MoveSet
    evaluate: int  # the addresses of kernels
    child_value: int
    search: int
    choose: int
    query: int
    guess_rolls: int
    flag: int  # the address of `Budget.flag`
    table: int  # the address of the transposition table
    table_mask: int
    pruning: bool
    margin: float  # of forward pruning; 1 turns it off
    node_count: int
    node_limit: int
    stopped: bool
    choice: int  # the packed action that `choose` found best
    nodes: Structs[Node] = array(MAX_DEPTH + 1)
    leaves: Structs[_Leaf] = array(LEAVES)


@inline
def network_of(state: SearchState, leaf: Node) -> Network:
    network: Network = state.networks[phase_of(leaf.board), leaf.depth]
    return network


@inline
def set_root(state: SearchState, board: BoardState, depth: int) -> None:
    root = state.nodes[0]
    root.board = board
    root.depth, root.tried = depth, NOTHING_TRIED


@inline
def value_rolls(state: SearchState, board: BoardState, depth: int) -> float:
    """The roller's chance, with each roll's left in the root's `best`. Depth 0 is a guess."""
    set_root(state, board, max(1, depth))
    if depth:
        return call(state.search, (state, np.int64(0), BELOW, ABOVE))
    return call(state.guess_rolls, (state,))


@inner
def _flood(board: BoardState, side: int, piece: int, barred: int) -> tuple[int, int]:
    """Where these men could ever stand, and what they could ever attack, if no pawn moves."""
    pawns = board.men[PAWN]
    region = frontier = board.men[piece] & board.sides[side]
    attacked = 0
    while frontier:
        square = lowest_bit(frontier)
        seen = piece_attacks(piece, side, square, pawns)
        found = seen & ~(pawns | barred | region)
        attacked, region = attacked | seen, region | found
        frontier = without_lowest(frontier) | found
    return region, attacked


@inner
def _can_never_attack(board: BoardState, side: int) -> bool:
    """Whether no man of this side can ever capture or give check, if no pawn moves."""
    other = side ^ 1
    their_pawns = board.men[PAWN] & board.sides[other]
    guarded = pawn_attacks(their_pawns, other)
    by_pawns = pawn_attacks(board.men[PAWN] & board.sides[side], side)
    by_officers, their_officers = by_pawns, 0
    for piece in range(KNIGHT, KING):
        by_officers |= _flood(board, side, piece, 0)[1]
        their_officers |= _flood(board, other, piece, 0)[0]
    their_king = _flood(board, other, KING, by_pawns)[0]
    by_king = _flood(board, side, KING, guarded)[1]
    taken = by_officers & (their_pawns | their_officers | their_king)
    return not (taken or by_king & ~guarded & (their_pawns | their_officers))


@inline
def is_dead(board: BoardState) -> bool:
    """Whether locked pawns keep both kings from ever being attacked. It never errs towards yes.

    In version 1 a king may step into attack, so nothing is dead.
    """
    pawns = board.men[PAWN]
    steps = ahead(pawns & board.sides[WHITE], WHITE) | ahead(pawns & board.sides[BLACK], BLACK)
    if steps & ~pawns or not pawns or not board.v2 or board.passant or board.castling:
        return False
    if in_check(board, WHITE) or in_check(board, BLACK):
        return False
    return _can_never_attack(board, WHITE) and _can_never_attack(board, BLACK)


@inline
def exact_value(board: BoardState) -> float:
    """The roller's win chance, or `UNKNOWN`."""
    if kings_are_bare(board):
        # Side by side they wait for a six: v = p + (1 - p)(1 - v). Apart, p is 0.
        six = chance_of(ROLLS_GIVING[KING, 1]) if in_check(board, board.side) else 0.0
        return 1 / (2 - six)
    return 0.5 if is_dead(board) else UNKNOWN


@jit
def known_value(board: BoardState) -> float:
    return exact_value(board)


@inline
def winning_rolls(board: BoardState, stakes: Stakes) -> int:
    return ALL_ROLLS if can_force(board, stakes.win_price) else stakes.winning


@inline
def _trunk_key(node: Node) -> int:
    credit = min(node.board.banks[node.board.side], _LONGEST_CREDIT)
    return node.key ^ scramble(credit << 1 | node.depth)


@inline
def _make_trunk(state: SearchState, node: Node, trunk: Trunk) -> None:
    board, features, network = node.board, state.features, network_of(state, node)
    describe(board, node.depth == 1, features)
    sums = simd.broadcast(0, simd.load(network.first[0], HIDDEN))
    for side in range(2):
        king = king_of(board, side)
        accumulator = state.accumulators[phase_of(board), node.depth, board.side, side, king]
        sums += updated(accumulator, network, board, side)
    for index in range(features.count):
        sums += simd.load(network.first[features.rows[index]], HIDDEN)
    fill_trunk(network, sums, state.hidden, trunk)
    trunk.stakes = features.stakes


@jit
def evaluate(state: SearchState, height: int, slot: int) -> float:
    """Value a node of depth 0 or 1 into a slot of `leaves`; return its chance to win at once."""
    node, leaf, money = state.nodes[height], state.leaves[slot], state.features.money
    network, key = network_of(state, node), _trunk_key(node)
    trunk = state.trunks[key & (TRUNKS - 1)]
    if trunk.key != key:
        _make_trunk(state, node, trunk)
        trunk.key = key
    describe_money(node.board, trunk.stakes, money)
    guess = dot(last_hidden(network, trunk, money, state.hidden), network.output)
    wins = chance_of(winning_rolls(node.board, trunk.stakes))
    leaf.log_odds, leaf.wins = max(-_MOST_LOG_ODDS, min(_MOST_LOG_ODDS, guess)), round(36 * wins)
    return wins


@jit
def guess_rolls(state: SearchState) -> float:
    """Like a search of the root, of depth 1: leave each roll's value in `best`; return the mean."""
    root, spare = state.nodes[0], state.leaves[0]
    network = network_of(state, root)
    board, root.key = root.board, board_key(root.board)
    call(state.evaluate, (state, np.int64(0), np.int64(0)))
    spare.key = 0  # It no longer holds what its key said.
    trunk = state.trunks[_trunk_key(root) & (TRUNKS - 1)]
    hidden = last_hidden(network, trunk, state.features.money, state.hidden)
    log_odds = spare.log_odds + network.their_reserve * reserve_of(board, board.side ^ 1)
    winning, exact, mean = winning_rolls(board, trunk.stakes), exact_value(board), 0.0
    for roll in range(21):
        if winning >> roll & 1:
            root.best[roll] = 1.0
        elif exact != UNKNOWN:
            root.best[roll] = 1 - exact
        else:
            root.best[roll] = 1 / (1 + exp(-log_odds - dot(hidden, network.rolls[roll])))
        mean += CHANCES[roll] * root.best[roll]
    return mean
