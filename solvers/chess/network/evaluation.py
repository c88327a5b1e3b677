"""A leaf's value: the exact chance of winning at once, and a fitted one for the rest."""

from podarki.solvers.chess.core.board import BoardState, king_of
from podarki.solvers.chess.core.dice import ALL_ROLLS, chance_of
from podarki.solvers.chess.network.accumulator import updated
from podarki.solvers.chess.network.features import describe
from podarki.solvers.chess.network.forward import (
    HIDDEN,
    Trunk,
    dot,
    fill_trunk,
    last_hidden,
    phase_of,
)
from podarki.solvers.chess.network.inputs import Stakes
from podarki.solvers.chess.network.money import can_force, describe_money
from podarki.solvers.chess.search.state import TRUNKS, Node, SearchState, network_of
from podarki.solvers.kernels import simd
from podarki.solvers.kernels.bits import scramble
from podarki.solvers.kernels.jit import inline, jit

# A guess never comes as close to 1 as a proved win, however distant.
_MOST_LOG_ODDS = 16.0
# With the least resource, this bank pays for the longest move.
_LONGEST_CREDIT = 6


@inline
def winning_rolls(board: BoardState, stakes: Stakes) -> int:
    return ALL_ROLLS if can_force(board, stakes.win_price) else stakes.winning


@inline
def trunk_key(node: Node) -> int:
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
    network, key = network_of(state, node), trunk_key(node)
    trunk = state.trunks[key & (TRUNKS - 1)]
    if trunk.key != key:
        _make_trunk(state, node, trunk)
        trunk.key = key
    describe_money(node.board, trunk.stakes, money)
    guess = dot(last_hidden(network, trunk, money, state.activations), network.output)
    wins = chance_of(winning_rolls(node.board, trunk.stakes))
    leaf.log_odds, leaf.wins = max(-_MOST_LOG_ODDS, min(_MOST_LOG_ODDS, guess)), round(36 * wins)
    return wins
