"""The one struct in which players search, and what they play for."""

import numpy as np

from podarki.solvers.kernels.jit import Struct, inline, inner
from podarki.solvers.khrendiki.core.match import MATCH, enter_deal
from podarki.solvers.khrendiki.core.rules import CHOICES, DEAL, score_of, share_of
from podarki.solvers.khrendiki.match import Match
from podarki.solvers.khrendiki.network.value import VALUE_NETWORK, network_name, stored_weights
from podarki.solvers.khrendiki.players.match_equity import (
    SURVIVAL_SHAPE,
    match_chance,
    survival_table,
)
from podarki.solvers.khrendiki.rules import Setup

MOST_OPTIONS = 64
"""Actions that differ in effect: the lines through each cell make 55 sets; add pairs and a draw."""

ENDGAME_DEPTH = 16
"""Nine cards allow three captures, or four with a pair; each may follow two passes."""

_FRAME = np.dtype(
    [
        ("deal", DEAL),
        ("actions", "i8", MOST_OPTIONS),
        ("untried", "i8"),
        ("value", "f8"),
        ("end", DEAL),  # where the best action so far leads
    ],
    align=True,
)

CONTEXT = np.dtype(
    [
        ("network", VALUE_NETWORK),
        ("choices", CHOICES),
        ("options", CHOICES),  # of the decision in hand
        ("sums", "f8", MOST_OPTIONS),
        ("sample", DEAL),  # one guess at the unseen cards
        ("rollout", DEAL),  # one action tried in that sample
        ("frames", _FRAME, ENDGAME_DEPTH),
        ("in_match", "?"),
        ("match", MATCH),
        ("next_match", MATCH),
        ("survival", "f4", SURVIVAL_SHAPE),
    ],
    align=True,
)

_TIE_BREAK = 1e-9
"""So little that a point only decides between results that are otherwise equal."""


def prepare(context: Struct, setup: Setup, match: Match | None) -> None:
    """Make a context ready to play for this match, or else for the deal alone."""
    context["network"]["weights"] = stored_weights(network_name(setup.seats))
    context["in_match"] = match is not None
    if match is not None:
        context["match"], context["survival"] = match.as_struct(), survival_table(setup)


@inner
def utility(context: Struct, deal: Struct, seat: int) -> float:
    """What a finished deal gives the seat: its chance in the match, or its share of the deal."""
    if not context.in_match:
        return share_of(deal, seat)
    context.next_match = context.match
    enter_deal(context.next_match, deal)
    return match_chance(context.next_match, context.survival, seat)


@inline
def tie_broken_utility(context: Struct, deal: Struct, seat: int) -> float:
    """`utility`, with ties going to the greater lead over the next seat, then the greater score."""
    mine, next_score = score_of(deal, seat), score_of(deal, (seat + 1) % deal.seats)
    return utility(context, deal, seat) + _TIE_BREAK * (mine - next_score + mine / 1024)
