"""What totals and tries are worth, quickly enough for a search to ask after every playout.

The match is taken as a race in which each player's scores are independent, and spread as those of
`greedy` players are at this table. It only guides choices: every chance shown is simulated.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels.bits import popcount
from podarki.solvers.kernels.jit import Struct, inner, jit, new_struct
from podarki.solvers.khrendiki.core.dealing import lay_out, set_table, shuffle
from podarki.solvers.khrendiki.core.match import MATCH, enter_scores
from podarki.solvers.khrendiki.core.rules import CHOICES, DEAL, NOBODY, play, score_of
from podarki.solvers.khrendiki.players.simple import greedy_action
from podarki.solvers.khrendiki.rules import GOAL, TRIES, Setup

HORIZON = 96
"""Deals. Eight players on 36 cards, who rarely score 100, need about a third of it."""
OUTLOOK_SHAPE = (GOAL + TRIES, HORIZON)
"""The chance that a lone player has not won after so many deals, by his total plus his tries."""

_NEGLIGIBLE = 1e-4
_SAMPLED_DEALS = 4000
"""A hundredth of a second's worth, which gives the chance of a climb to about a point."""

_SURVEY = np.dtype(
    [
        ("deal", DEAL),
        ("choices", CHOICES),
        ("alone", MATCH),
        ("scores", "f8", GOAL + 1),  # the chance of each
        ("steps", "f8", (GOAL + TRIES, GOAL + TRIES)),  # from one standing to another
        ("outlook", "f4", OUTLOOK_SHAPE),
    ],
    align=True,
)


@inner
def _sample_scores(survey: Struct) -> None:
    deal = survey.deal
    for game in range(_SAMPLED_DEALS):
        shuffle(deal, 0, game, 0)
        lay_out(deal, 0)
        while not deal.over:
            play(deal, greedy_action(deal, survey.choices, True))
        for seat in range(deal.seats):
            survey.scores[score_of(deal, seat)] += 1 / (_SAMPLED_DEALS * deal.seats)


@jit
def _survey(survey: Struct) -> None:
    _sample_scores(survey)
    alone, foot = survey.alone, GOAL - survey.alone.mountain
    for standing in range(foot + TRIES):
        survey.outlook[standing, 0] = 1.0
        for score in range(GOAL + 1):
            alone.totals[0], alone.tries[0] = min(foot, standing), max(0, standing - foot)
            alone.scores[0], alone.outright, alone.winners = score, NOBODY, 0
            enter_scores(alone)
            if not alone.winners:
                survey.steps[standing, alone.totals[0] + alone.tries[0]] += survey.scores[score]
    for deals in range(1, HORIZON):
        for standing in range(foot + TRIES):
            waiting = 0.0
            for after in range(foot + TRIES):
                waiting += survey.steps[standing, after] * survey.outlook[after, deals - 1]
            survey.outlook[standing, deals] = waiting


@lru_cache(maxsize=16)
def outlook_at(setup: Setup) -> NDArray[np.float32]:
    survey = new_struct(_SURVEY)
    set_table(survey["deal"], setup)
    alone = survey["alone"]
    alone["seats"], alone["mountain"], alone["leap"] = 1, setup.mountain, setup.rules.leap == "on"
    _survey(survey)
    return np.array(survey["outlook"])


@inner
def match_chance(match: Struct, outlook: Struct, seat: int) -> float:
    """The seat's chance in the match, as a race in which the players' scores are independent."""
    if match.winners:
        return float((match.winners >> seat & 1) / popcount(match.winners))
    chance, mine, theirs = 0.0, 1.0, 1.0
    for deals in range(1, HORIZON):
        mine_after, theirs_after = 1.0, 1.0
        for other in range(match.seats):
            waiting = outlook[match.totals[other] + match.tries[other], deals]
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
