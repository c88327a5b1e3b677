"""The one struct in which players search, and what they play for."""

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels.jit import inline, inner
from podarki.solvers.kernels.structs import Ints, Struct, Structs, array
from podarki.solvers.khrendiki.core.match import MatchState, enter_deal
from podarki.solvers.khrendiki.core.rules import ActionList, DealState, score_of, share_of
from podarki.solvers.khrendiki.match import Match
from podarki.solvers.khrendiki.network.value import MOST_OPTIONS, ValueNetwork, load_network
from podarki.solvers.khrendiki.players.match_equity import TABLE_SHAPE, match_chance, survival_table
from podarki.solvers.khrendiki.rules import Setup
from podarki.solvers.learning import Floats

ENDGAME_DEPTH = 16
"""Nine cards allow three captures, or four with a pair; each may follow two passes."""


class Frame(Struct):
    deal: DealState
    actions: Ints = array(MOST_OPTIONS)
    untried: int
    value: float
    end: DealState  # where the best action so far leads


class Context(Struct):
    network: ValueNetwork
    choices: ActionList
    options: ActionList  # of the decision in hand
    sums: NDArray[np.float64] = array(MOST_OPTIONS)
    sample: DealState  # one guess at the unseen cards
    rollout: DealState  # one action tried in that sample
    frames: Structs[Frame] = array(ENDGAME_DEPTH)
    match: MatchState
    next_match: MatchState
    survival: Floats = array(*TABLE_SHAPE)
    in_match: bool


_TIE_BREAK = 1e-9
"""So little that a point only decides between results that are otherwise equal."""


def new_context(setup: Setup, match: Match | None) -> Context:
    """A context that plays for this match, or else for the deal alone."""
    context = Context.aligned_zeros(1)[0]
    load_network(context.network, setup)
    context.in_match = match is not None
    if match is not None:
        context.match, context.survival[:] = match.as_struct(), survival_table(setup)
    return context


@inner
def utility(context: Context, deal: DealState, seat: int) -> float:
    """What a finished deal gives the seat: its chance in the match, or its share of the deal."""
    if not context.in_match:
        return share_of(deal, seat)
    context.next_match = context.match
    enter_deal(context.next_match, deal)
    return match_chance(context.next_match, context.survival, seat)


@inline
def tie_broken_utility(context: Context, deal: DealState, seat: int) -> float:
    """`utility`, with ties going to the greater lead over the next seat, then the greater score."""
    mine, next_score = score_of(deal, seat), score_of(deal, (seat + 1) % deal.seats)
    return utility(context, deal, seat) + _TIE_BREAK * (mine - next_score + mine / 1024)
