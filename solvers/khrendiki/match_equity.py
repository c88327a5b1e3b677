"""Chances in a match, from a sample of deals between `shrewd` players, which are independent.

The table of equity takes the match as a race of independent scores. It is quick enough for a search
to ask after every rollout, and only guides choices. The chances that are shown come from resampling
whole deals, which keeps the link between one player's score and another's.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels.bits import popcount, random_below
from podarki.solvers.kernels.jit import inline, inner, jit
from podarki.solvers.kernels.structs import Int16, Struct, Structs, array
from podarki.solvers.khrendiki import steps
from podarki.solvers.khrendiki.match import Match, MatchState, enter_scores
from podarki.solvers.khrendiki.rules import MOST_DEALS, MOST_SEATS, MOST_TRIES, Setup
from podarki.solvers.khrendiki.shrewd import ValueNetwork, load_network, playout_action
from podarki.solvers.khrendiki.steps import NOBODY, ActionList, DealState
from podarki.solvers.learning import Floats

_HORIZON = 96
"""Deals. Eight players on 36 cards, who rarely score 100, need about a third of it."""
_FOOT = 777
"""The standing at the foot of the mountain. Lower ones lie short of it, and higher count tries."""
_STANDINGS = _FOOT + MOST_TRIES
TABLE_SHAPE = (_STANDINGS, _HORIZON)
"""The chance that a lone player has not won after so many deals, by his standing."""

_NEGLIGIBLE = 1e-4
_TABLE_DEALS = 4000
"""They take a tenth of a second, and give the chance of a climb to about a point."""
SAMPLED_DEALS = 20_000
"""They take less than half a second, and bring any chance in a match within a point or so."""


class _MarkovChain(Struct):
    alone: MatchState
    transitions: NDArray[np.float64] = array(_STANDINGS, _STANDINGS)
    survival: Floats = array(*TABLE_SHAPE)


class _Sampler(Struct):
    network: ValueNetwork
    deal: DealState
    choices: ActionList


class _SampledDeal(Struct):
    """Its seats are in the order of play."""

    scores: NDArray[np.int16] = array(MOST_SEATS)
    outright: Int16


@jit
def _sample_deals(sampler: _Sampler, results: Structs[_SampledDeal]) -> None:
    deal = sampler.deal
    for game in range(len(results)):
        steps.shuffle(deal, 0, game, 0)
        steps.lay_out(deal, 0)
        while not deal.over:
            steps.play(deal, playout_action(deal, sampler.choices, sampler.network))
        results[game].outright = deal.outright
        for seat in range(deal.seats):
            results[game].scores[seat] = steps.score_of(deal, seat)


@lru_cache(maxsize=16)
def _sampled_deals(setup: Setup, count: int) -> Structs[_SampledDeal]:
    """How deals end between `shrewd` players."""
    sampler, results = _Sampler.aligned_zeros(1)[0], _SampledDeal.zeros(count)
    steps.apply_setup(sampler.deal, setup)
    load_network(sampler.network, setup)
    _sample_deals(sampler, results)
    return results


@inline
def _points_a_standing(match: MatchState) -> int:
    """One, unless the match is too long for the table."""
    return 1 + (match.target - match.mountain) // _FOOT


@inline
def _standing(match: MatchState, seat: int) -> int:
    past_foot: int = match.totals[seat] - (match.target - match.mountain)
    standing: int = _FOOT + past_foot // _points_a_standing(match) + match.tries[seat]
    return standing


@jit
def _solve_chain(chain: _MarkovChain, score_chances: NDArray[np.float64]) -> None:
    alone, standings = chain.alone, _FOOT + chain.alone.most_tries
    for standing in range(standings):
        chain.survival[standing, 0] = 1.0
        short_of_foot = max(0, _FOOT - standing) * _points_a_standing(alone)
        for score in range(len(score_chances)):
            alone.totals[0] = alone.target - alone.mountain - short_of_foot
            alone.tries[0] = max(0, standing - _FOOT)
            alone.scores[0], alone.outright, alone.winners = score, NOBODY, 0
            enter_scores(alone)
            if not alone.winners:
                chain.transitions[standing, _standing(alone, 0)] += score_chances[score]
    for deals in range(1, _HORIZON):
        for standing in range(standings):
            waiting = 0.0
            for after in range(standings):
                waiting += chain.transitions[standing, after] * chain.survival[after, deals - 1]
            chain.survival[standing, deals] = waiting


@lru_cache(maxsize=16)
def survival_table(setup: Setup) -> Floats:
    chain = _MarkovChain.new()
    scores = _sampled_deals(setup, _TABLE_DEALS)["scores"][:, : setup.seats].ravel()
    chain.alone = Match.at(setup).as_struct()
    chain.alone.seats = 1
    _solve_chain(chain, np.bincount(scores) / len(scores))
    return np.array(chain.survival)


@inner
def match_chance(match: MatchState, survival: Floats, seat: int) -> float:
    """The seat's chance in the match, as a race in which the players' scores are independent."""
    if match.winners:
        return float((match.winners >> seat & 1) / popcount(match.winners))
    chance, mine, theirs = 0.0, 1.0, 1.0
    for deals in range(1, _HORIZON):
        mine_after, theirs_after = 1.0, 1.0
        for other in range(match.seats):
            waiting = survival[_standing(match, other), deals]
            if other == seat:
                mine_after = waiting
            else:
                theirs_after *= waiting
        # Finishing in the same deal as a rival counts one half.
        chance += (mine - mine_after) * (theirs + theirs_after) / 2
        mine, theirs = mine_after, theirs_after
        if mine * theirs < _NEGLIGIBLE:
            break
    return float(chance + mine * theirs / match.seats)


class Resampler(Struct):
    match: MatchState
    rng: int
    deals: Structs[_SampledDeal] = array(SAMPLED_DEALS)


def load_sample(resampler: Resampler, setup: Setup) -> None:
    resampler.deals[:] = _sampled_deals(setup, SAMPLED_DEALS)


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
