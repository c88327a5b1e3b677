"""The one struct in which players think, and what they play for."""

import numpy as np

from podarki.solvers.kernels.jit import Struct, inline, inner
from podarki.solvers.khrendiki.core.match import MATCH, enter_deal
from podarki.solvers.khrendiki.core.rules import CHOICES, DEAL, score_of, share_of
from podarki.solvers.khrendiki.match import Match
from podarki.solvers.khrendiki.network.value import JUDGE, network_name, stored_weights
from podarki.solvers.khrendiki.players.match_equity import OUTLOOK_SHAPE, match_chance, outlook_at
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
        ("merit", "f8"),
        ("end", DEAL),  # where the best action so far leads
    ],
    align=True,
)

MIND = np.dtype(
    [
        ("judge", JUDGE),
        ("choices", CHOICES),
        ("options", CHOICES),  # of the decision in hand
        ("sums", "f8", MOST_OPTIONS),
        ("world", DEAL),  # one guess at the unseen cards
        ("trial", DEAL),  # one action tried in that world
        ("frames", _FRAME, ENDGAME_DEPTH),
        ("in_match", "?"),
        ("match", MATCH),
        ("sequel", MATCH),
        ("outlook", "f4", OUTLOOK_SHAPE),
    ],
    align=True,
)

_POINT = 1e-9
"""So little that a point only decides between results that are otherwise worth the same."""


def prepare(mind: Struct, setup: Setup, match: Match | None) -> None:
    """Make a mind ready to play for this match, or else for the deal alone."""
    mind["judge"]["weights"] = stored_weights(network_name(setup.seats))
    mind["in_match"] = match is not None
    if match is not None:
        mind["match"], mind["outlook"] = match.as_struct(), outlook_at(setup)


@inner
def worth(mind: Struct, deal: Struct, seat: int) -> float:
    """What a finished deal gives the seat: its chance in the match, or its share of the deal."""
    if not mind.in_match:
        return share_of(deal, seat)
    mind.sequel = mind.match
    enter_deal(mind.sequel, deal)
    return match_chance(mind.sequel, mind.outlook, seat)


@inline
def merit(mind: Struct, deal: Struct, seat: int) -> float:
    """`worth`, with ties going to the greater lead over the next seat, then the greater score."""
    mine, next_score = score_of(deal, seat), score_of(deal, (seat + 1) % deal.seats)
    return worth(mind, deal, seat) + _POINT * (mine - next_score + mine / 1024)
