"""A leaf's value: the exact chance of taking the king at once, and a fitted one for the rest."""

from podarki.solvers.chess.network.features import describe
from podarki.solvers.chess.network.forward import log_odds
from podarki.solvers.chess.search.state import SearchState
from podarki.solvers.kernels.jit import jit

# A guess never comes as close to 1 as a proved win, however distant.
_MOST_LOG_ODDS = 16.0


@jit
def evaluate(state: SearchState, height: int, slot: int) -> float:
    """Value a node of depth 0 or 1 into a slot of `leaves`; return its chance to take the king."""
    node, leaf = state.nodes[height], state.leaves[slot]
    takes_king = describe(node.board, node.depth == 1, state.features)
    guess = log_odds(state.networks[node.depth], state.features.inputs)
    leaf.log_odds = max(-_MOST_LOG_ODDS, min(_MOST_LOG_ODDS, guess))
    leaf.takes_king = round(36 * takes_king)
    return takes_king
