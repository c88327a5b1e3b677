"""What one searching thread holds, and how it values a leaf.

A few positions have a known value. For the others, the chance of winning at once is exact, and
the network's guess stands for the rest.
"""

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.chess.board import (
    BLACK,
    KING,
    KING_ATTACKS,
    KNIGHT,
    PAWN,
    WHITE,
    BoardState,
    ahead,
    board_key,
    copy_board,
    in_check,
    king_of,
    kings_are_bare,
    pawn_attacks,
    piece_attacks,
    without_lowest,
)
from podarki.solvers.chess.features import describe
from podarki.solvers.chess.movegen import (
    ALL_ROLLS,
    CHANCES,
    MAX_MOVES,
    ROLLS_GIVING,
    MoveSet,
    chance_of,
)
from podarki.solvers.chess.network import (
    HIDDEN,
    Accumulator,
    Activations,
    Features,
    Network,
    Stakes,
    Trunk,
    can_force,
    describe_money,
    dot,
    fill_trunk,
    last_hidden,
    phase_of,
    reserve_of,
    updated,
)
from podarki.solvers.kernels import simd
from podarki.solvers.kernels.bits import lowest_bit, scramble
from podarki.solvers.kernels.jit import call, inline, inner, jit
from podarki.solvers.kernels.softmax import exp
from podarki.solvers.kernels.structs import Float32, Ints, Struct, Structs, array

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
    activations: Activations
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
    choice: int  # the move that `choose` found best
    buys: int
    nodes: Structs[Node] = array(MAX_DEPTH + 1)
    leaves: Structs[_Leaf] = array(LEAVES)


@inline
def network_of(state: SearchState, leaf: Node) -> Network:
    network: Network = state.networks[phase_of(leaf.board), leaf.depth]
    return network


@inline
def set_root(state: SearchState, board: BoardState, depth: int) -> None:
    root = state.nodes[0]
    copy_board(board, root.board)
    root.depth, root.tried = depth, NOTHING_TRIED


@inner
def _flood(board: BoardState, side: int, piece: int, barred: int) -> tuple[int, int]:
    """Where these men could ever stand, and what they could ever attack, if no pawn moves."""
    pawns = board.men[PAWN]
    region = frontier = board.men[piece] & board.sides[side]
    attacked = 0
    while frontier:
        square = lowest_bit(frontier)
        seen = KING_ATTACKS[square] if piece == KING else piece_attacks(piece, square, pawns)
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
        sums = simd.add(sums, updated(accumulator, network, board, side))
    for index in range(features.count):
        sums = simd.add(sums, simd.load(network.first[features.rows[index]], HIDDEN))
    fill_trunk(network, sums, state.activations, trunk)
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
    guess = dot(last_hidden(network, trunk, money, state.activations), network.output)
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
    hidden = last_hidden(network, trunk, state.features.money, state.activations)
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
