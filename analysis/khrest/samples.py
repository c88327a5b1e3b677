"""The samples of deals that Khrest's claims and results share."""

import math
from collections.abc import Collection

from podarki.analysis.khrest.experiments import BlindDeals
from podarki.analysis.khrest.series import Series
from podarki.analysis.lab import Lab
from podarki.analysis.tally import Tally
from podarki.solvers.cards import Card
from podarki.solvers.estimates import Estimate, share
from podarki.solvers.khrest.deals import LAST_DEAL
from podarki.solvers.khrest.rules import Rules

ACES = ("strict", "wild")
BLIND_GAMES = {"casual:10": 800, "tidy:10": 400, "safe": 100}
"""Fewer for a slower player. `safe` never loses, and is played for the length of his games."""

_DEALS_OF_A_SEED = 10**6


def deals(lab: Lab, deck: int | Collection[Card]) -> Series:
    """Seed 1 starts at deal 1, and each further seed a million deals on."""
    first = 1 + (lab.seed - 1) * _DEALS_OF_A_SEED % (LAST_DEAL - _DEALS_OF_A_SEED)
    return Series.numbered(deck, first)


def blind_games(lab: Lab, player: str, deck: int, aces: str) -> Tally:
    experiment = BlindDeals(deals(lab, deck), Rules(aces=aces), player=player)
    return lab.play(experiment, BLIND_GAMES[player])


def share_of(tally: Tally, verdict: str) -> Estimate:
    return share(tally.counts[verdict], tally.games, tally.counts["unknown"])


def mean_moves(tally: Tally, name: str = "length") -> Estimate:
    """Over the games that were won."""
    return tally.histograms[name].mean((0, math.inf))
