"""Matches between `shrewd` players, finished quickly by deals drawn from a sample of theirs.

`shrewd` plays each deal for its own sake, so its deals are independent. Unlike the table of match
equity, this keeps the link between one player's score and another's.
"""

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels.bits import random_below
from podarki.solvers.kernels.jit import inner, jit
from podarki.solvers.kernels.structs import Struct, Structs, array
from podarki.solvers.khrendiki.core.match import MatchState, enter_scores
from podarki.solvers.khrendiki.core.rules import NOBODY
from podarki.solvers.khrendiki.match import Match
from podarki.solvers.khrendiki.players.match_equity import SampledDeal, sampled_deals
from podarki.solvers.khrendiki.rules import MOST_DEALS, Setup

SAMPLED_DEALS = 20_000
"""They take less than half a second, and bring any chance in a match within a point or so."""


class Resampler(Struct):
    match: MatchState
    rng: int
    deals: Structs[SampledDeal] = array(SAMPLED_DEALS)


def load_sample(resampler: Resampler, setup: Setup) -> None:
    resampler.deals[:] = sampled_deals(setup, SAMPLED_DEALS)


@inner
def finish_match(resampler: Resampler, first: int, start: int, count: int) -> None:
    """Seat `first` begins the next deal. The deals are drawn from `count` of them, from `start`."""
    match, number = resampler.match, 0
    while not match.winners and number < MOST_DEALS:
        drawn = resampler.deals[start + random_below(resampler, count)]
        seat = (first + number) % match.seats
        match.outright = NOBODY
        for turn in range(match.seats):
            match.scores[seat] = drawn.scores[turn]
            match.outright = seat if drawn.outright == turn else match.outright
            seat = 0 if seat + 1 == match.seats else seat + 1
        enter_scores(match)
        number += 1


@jit
def _finish_matches(
    resampler: Resampler, opening: MatchState, first: int, winners: NDArray[np.uint8]
) -> None:
    groups, matches = winners.shape
    count = SAMPLED_DEALS // groups
    for group in range(groups):
        for index in range(matches):
            resampler.match = opening
            finish_match(resampler, first, group * count, count)
            winners[group, index] = resampler.match.winners


def resampled_winners(match: Match, groups: int, matches: int) -> NDArray[np.uint8]:
    """By group and match. Each group has its own part of the sample, so they are independent."""
    resampler, winners = Resampler.new(), np.zeros((groups, matches), np.uint8)
    load_sample(resampler, match.setup)
    _finish_matches(resampler, match.as_struct(), match.first, winners)
    return winners
