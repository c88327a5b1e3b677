"""The action of any of our players, by its code."""

from collections.abc import Sequence

from podarki.solvers.kernels.jit import inline, inner
from podarki.solvers.kernels.structs import Ints
from podarki.solvers.khrendiki.core.rules import ActionList, DealState
from podarki.solvers.khrendiki.match import Match
from podarki.solvers.khrendiki.players.context import Context, new_context
from podarki.solvers.khrendiki.players.monte_carlo import monte_carlo_action
from podarki.solvers.khrendiki.players.names import GREEDY, PIPS, SHREWD
from podarki.solvers.khrendiki.players.shrewd import shrewd_action
from podarki.solvers.khrendiki.players.simple import greedy_action, simple_action
from podarki.solvers.khrendiki.rules import Setup


def context_for(players: Sequence[int], setup: Setup, match: Match | None) -> Context | None:
    """None if no player needs one. Kernels are then compiled without the search, far sooner."""
    searching = max(players) > 0
    if not searching and SHREWD not in players:
        return None
    return new_context(setup, match if searching else None)


@inner
def _other_choice(
    player: int, deal: DealState, choices: ActionList, context: Context | None, flag: Ints
) -> int:
    if context is not None:
        if player > 0:
            return monte_carlo_action(deal, context, player, flag)
        if player == SHREWD:
            return shrewd_action(deal, choices, context.network)
    return simple_action(player, deal, choices)


@inline
def choose(
    player: int, deal: DealState, choices: ActionList, context: Context | None, flag: Ints
) -> int:
    if PIPS <= player <= GREEDY:
        return greedy_action(deal, choices, player == GREEDY)
    return _other_choice(player, deal, choices, context, flag)
