"""One decision of one of our players, from what its seat can see."""

from podarki.solvers.budget import Budget
from podarki.solvers.interface import Player
from podarki.solvers.kernels.bits import signed, stream_for
from podarki.solvers.kernels.jit import jit
from podarki.solvers.kernels.structs import Ints
from podarki.solvers.khrendiki.actions import Action
from podarki.solvers.khrendiki.core.rules import ActionList, DealState
from podarki.solvers.khrendiki.interface.own_games import decide_own
from podarki.solvers.khrendiki.match import Match
from podarki.solvers.khrendiki.players.context import Context
from podarki.solvers.khrendiki.players.dispatch import choose, context_for
from podarki.solvers.khrendiki.players.names import ROSTER, player_code
from podarki.solvers.khrendiki.position import Position
from podarki.solvers.own_players.player import own_player


@jit
def _decide(
    player: int,
    deal: DealState,
    choices: ActionList,
    context: Context | None,
    seed: int,
    flag: Ints,
) -> int:
    deal.rng = stream_for(seed, 0)
    return choose(player, deal, choices, context, flag)


def decide(
    position: Position,
    player: str | Player = "mc:1000",
    match: Match | None = None,
    *,
    seed: int = 1,
    budget: Budget | None = None,
) -> Action:
    """What the player would do. Given a match, `mc:N` plays for it rather than for the deal."""
    if match is not None:
        match.check_open(position.setup)
    if own := own_player(player, ROSTER):
        return decide_own(own, position, match, seed)
    code, limits = player_code(str(player)), budget or Budget()
    if code > 0 and limits.nodes is not None:
        code = max(1, min(code, limits.nodes))
    state = position.as_struct(), ActionList.new(), context_for([code], position.setup, match)
    (packed,) = limits.watch([lambda: _decide(code, *state, signed(seed), limits.flag)])
    return Action.unpacked(packed)
