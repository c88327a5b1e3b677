"""The rules of a match as kernels."""

from podarki.solvers.kernels.jit import inline, inner
from podarki.solvers.kernels.structs import Ints, Struct, array
from podarki.solvers.khrendiki.core.rules import NOBODY, DealState, score_of
from podarki.solvers.khrendiki.rules import GOAL, MOST_SEATS, TRIES


class MatchState(Struct):
    totals: Ints = array(MOST_SEATS)
    tries: Ints = array(MOST_SEATS)  # failed so far
    scores: Ints = array(MOST_SEATS)  # of the deal to be entered
    outright: int  # its outright winner, or NOBODY
    winners: int  # a bit for each seat
    seats: int
    mountain: int
    leap: bool


@inner
def enter_scores(match: MatchState) -> None:
    """Move the totals and tries on by `match.scores`, and find the winners."""
    foot, best = GOAL - match.mountain, 0
    for seat in range(match.seats):
        total, score = match.totals[seat], match.scores[seat]
        if total + score >= GOAL and (total == foot or match.leap):
            if score > best:
                best, match.winners = score, 0
            match.winners |= (score == best) << seat
        elif total == foot:
            match.tries[seat] += 1
        match.totals[seat] = min(foot, total + score)
        if match.tries[seat] == TRIES:
            match.totals[seat], match.tries[seat] = foot - match.mountain, 0
    if match.outright != NOBODY:
        match.winners = 1 << match.outright
    for seat in range(match.seats):
        if match.winners >> seat & 1:
            match.totals[seat], match.tries[seat] = GOAL, 0


@inline
def enter_deal(match: MatchState, deal: DealState) -> None:
    for seat in range(match.seats):
        match.scores[seat] = score_of(deal, seat)
    match.outright = deal.outright
    enter_scores(match)
