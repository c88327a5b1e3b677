"""The totals after each deal of many logged matches."""

import numpy as np

from podarki.solvers.kernels.jit import jit
from podarki.solvers.kernels.structs import Ints, Matrix
from podarki.solvers.khrendiki.match import Match, MatchState, enter_scores
from podarki.solvers.khrendiki.rules import Setup


@jit
def _enter_all(match: MatchState, played: Ints, outright: Ints, scores: Matrix[Ints]) -> None:
    deal = 0
    for deals in played:
        match.winners = 0
        for seat in range(match.seats):
            match.totals[seat] = match.tries[seat] = 0
        for _ in range(deals):
            match.outright = outright[deal]
            for seat in range(match.seats):
                match.scores[seat] = scores[deal, seat]
            enter_scores(match)
            for seat in range(match.seats):
                scores[deal, seat] = match.totals[seat]
            deal += 1


def running_totals(setup: Setup, played: Ints, outright: Ints, scores: Ints) -> Ints:
    """`played` is each match's number of deals; the others have a row for each deal."""
    totals = np.array(scores, np.int64)
    counts, winners = played.astype(np.int64), outright.astype(np.int64)
    _enter_all(Match.at(setup).as_struct(), counts, winners, totals)
    return totals
