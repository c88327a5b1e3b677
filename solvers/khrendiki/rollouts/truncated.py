"""The kernel under reviews: every seat's chance after some actions, as one seat can judge it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.budget import Budget
from podarki.solvers.kernels.bits import popcount, stream_for
from podarki.solvers.kernels.jit import inner, jit, raised
from podarki.solvers.kernels.structs import Ints, Struct
from podarki.solvers.khrendiki.core import rules
from podarki.solvers.khrendiki.core.dealing import redeal_unseen
from podarki.solvers.khrendiki.core.match import enter_deal
from podarki.solvers.khrendiki.core.rules import DealState
from podarki.solvers.khrendiki.match import Match
from podarki.solvers.khrendiki.network.value import NO_ACTION, chance_after
from podarki.solvers.khrendiki.players.context import Context, new_context
from podarki.solvers.khrendiki.players.endgame import play_perfectly
from podarki.solvers.khrendiki.players.monte_carlo import roll_out
from podarki.solvers.khrendiki.players.shrewd import shrewd_action
from podarki.solvers.khrendiki.rollouts.resampling import (
    SAMPLED_DEALS,
    Resampler,
    finish_match,
    load_sample,
)
from podarki.solvers.khrendiki.rules import Setup

Chances = NDArray[np.float64]

_ENDINGS = 24
"""Of the match, after each rollout, over the number of seats: larger tables play longer matches."""


class _Request(Struct):
    deal: DealState
    viewer: int
    next_first: int  # who begins the deal after this one
    resampler: Resampler


@inner
def _judge_rollout(request: _Request, context: Context, rng: int, chances: Chances) -> None:
    deal, resampler, total = context.rollout, request.resampler, 0.0
    if context.in_match:
        context.next_match = context.match
        enter_deal(context.next_match, deal)
        for ending in range(_ENDINGS // deal.seats):
            resampler.match, resampler.rng = context.next_match, stream_for(rng, ending)
            finish_match(resampler, request.next_first, 0, SAMPLED_DEALS)
            winners, total = resampler.match.winners, total + 1
            for seat in range(deal.seats):
                chances[seat] += (winners >> seat & 1) / max(1, popcount(winners))
    else:
        for seat in range(deal.seats):
            if deal.over:
                chances[seat] = rules.share_of(deal, seat)
            else:
                chances[seat] = chance_after(context.network, deal, seat, NO_ACTION)
            total += chances[seat]
    for seat in range(deal.seats):
        chances[seat] /= total


@jit
def _sample_chances(
    request: _Request, context: Context, actions: Ints, seed: int, chances: Chances, flag: Ints
) -> None:
    sample = context.sample
    for index in range(len(chances)):
        if raised(flag):
            return
        context.sample = request.deal
        sample.rng, sample.seat = stream_for(seed, index), request.viewer
        if not sample.over:
            redeal_unseen(sample)
        sample.seat = request.deal.seat
        for option in range(len(actions)):
            action = actions[option]
            if sample.over:
                context.rollout = sample
            elif action == NO_ACTION:
                roll_out(context, shrewd_action(sample, context.choices, context.network))
            elif rules.is_endgame(sample):
                play_perfectly(context, action)
            else:
                roll_out(context, action)
            _judge_rollout(request, context, sample.rng, chances[index, option])


@dataclass(frozen=True)
class TruncatedRollouts:
    """They are those of `mc:N`. In a match they run to the deal's end, and give its chances."""

    setup: Setup
    match: Match | None
    samples: int
    budget: Budget

    def run(self, deal: DealState, viewer: int, actions: list[int], seed: int) -> Chances:
        """By sample, action and seat. `NO_ACTION` leaves the choice to `shrewd`."""
        request = _Request.new()
        request.deal, request.viewer = deal, viewer
        if self.match:
            request.next_first = self.match.first + 1
            load_sample(request.resampler, self.setup)
        chances = np.zeros((self.samples, len(actions), self.setup.seats))
        context = new_context(self.setup, self.match)
        _sample_chances(request, context, np.array(actions), seed, chances, self.budget.flag)
        return chances
