"""Match equity by totals and tries, quickly enough for a search to ask after every rollout.

The match is taken as a race in which each player's scores are independent, and spread as those of
`shrewd` players are at this table. It only guides choices: every chance shown is simulated.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels.bits import popcount
from podarki.solvers.kernels.jit import inner, jit
from podarki.solvers.kernels.structs import Int16, Struct, Structs, array
from podarki.solvers.khrendiki.core.dealing import apply_setup, lay_out, shuffle
from podarki.solvers.khrendiki.core.match import MatchState, enter_scores
from podarki.solvers.khrendiki.core.rules import NOBODY, ActionList, DealState, play, score_of
from podarki.solvers.khrendiki.network.value import ValueNetwork, load_network
from podarki.solvers.khrendiki.players.shrewd import shrewd_action
from podarki.solvers.khrendiki.rules import GOAL, MOST_SEATS, TRIES, Setup
from podarki.solvers.learning import Floats

HORIZON = 96
"""Deals. Eight players on 36 cards, who rarely score 100, need about a third of it."""
TABLE_SHAPE = (GOAL + TRIES, HORIZON)
"""The chance that a lone player has not won after so many deals, by his total plus his tries."""

_NEGLIGIBLE = 1e-4
_SAMPLED_DEALS = 4000
"""They take a tenth of a second, and give the chance of a climb to about a point."""


class _MarkovChain(Struct):
    alone: MatchState
    scores: NDArray[np.float64] = array(GOAL + 1)  # the chance of each
    transitions: NDArray[np.float64] = array(
        GOAL + TRIES, GOAL + TRIES
    )  # from one standing to another
    survival: Floats = array(*TABLE_SHAPE)


class _Sampler(Struct):
    network: ValueNetwork
    deal: DealState
    choices: ActionList


class SampledDeal(Struct):
    """Its seats are in the order of play."""

    scores: NDArray[np.int16] = array(MOST_SEATS)
    outright: Int16


@jit
def _sample_deals(sampler: _Sampler, results: Structs[SampledDeal]) -> None:
    deal = sampler.deal
    for game in range(len(results)):
        shuffle(deal, 0, game, 0)
        lay_out(deal, 0)
        while not deal.over:
            play(deal, shrewd_action(deal, sampler.choices, sampler.network))
        results[game].outright = deal.outright
        for seat in range(deal.seats):
            results[game].scores[seat] = score_of(deal, seat)


@lru_cache(maxsize=16)
def sampled_deals(setup: Setup, count: int) -> Structs[SampledDeal]:
    """How deals end between `shrewd` players."""
    sampler, results = _Sampler.aligned_zeros(1)[0], SampledDeal.zeros(count)
    apply_setup(sampler.deal, setup)
    load_network(sampler.network, setup)
    _sample_deals(sampler, results)
    return results


@jit
def _solve_chain(chain: _MarkovChain) -> None:
    alone, foot = chain.alone, GOAL - chain.alone.mountain
    for standing in range(foot + TRIES):
        chain.survival[standing, 0] = 1.0
        for score in range(GOAL + 1):
            alone.totals[0], alone.tries[0] = min(foot, standing), max(0, standing - foot)
            alone.scores[0], alone.outright, alone.winners = score, NOBODY, 0
            enter_scores(alone)
            if not alone.winners:
                chain.transitions[standing, alone.totals[0] + alone.tries[0]] += chain.scores[score]
    for deals in range(1, HORIZON):
        for standing in range(foot + TRIES):
            waiting = 0.0
            for after in range(foot + TRIES):
                waiting += chain.transitions[standing, after] * chain.survival[after, deals - 1]
            chain.survival[standing, deals] = waiting


@lru_cache(maxsize=16)
def survival_table(setup: Setup) -> Floats:
    chain = _MarkovChain.new()
    scores = sampled_deals(setup, _SAMPLED_DEALS)["scores"][:, : setup.seats].ravel()
    chain.scores[:] = np.bincount(scores, minlength=GOAL + 1) / len(scores)
    alone = chain.alone
    alone.seats, alone.mountain, alone.leap = 1, setup.mountain, setup.rules.leap == "on"
    _solve_chain(chain)
    return np.array(chain.survival)


@inner
def match_chance(match: MatchState, survival: Floats, seat: int) -> float:
    """The seat's chance in the match, as a race in which the players' scores are independent."""
    if match.winners:
        return float((match.winners >> seat & 1) / popcount(match.winners))
    chance, mine, theirs = 0.0, 1.0, 1.0
    for deals in range(1, HORIZON):
        mine_after, theirs_after = 1.0, 1.0
        for other in range(match.seats):
            waiting = survival[match.totals[other] + match.tries[other], deals]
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
