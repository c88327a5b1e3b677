"""What the essay claims about Khrest, and the samples of deals that the results share with it."""

import math
from collections.abc import Collection

from podarki.analysis.claims import Claim, Criterion, Evidence, Figure
from podarki.analysis.khrest.experiments import BlindDeals, SolvedDeals
from podarki.analysis.khrest.series import Series
from podarki.analysis.lab import Lab
from podarki.analysis.statistics import difference
from podarki.analysis.tally import Tally
from podarki.solvers.cards import Card
from podarki.solvers.estimates import Estimate, share
from podarki.solvers.khrest.notation import LAST_DEAL
from podarki.solvers.khrest.rules import Rules
from podarki.solvers.records import record

ACES = ("strict", "wild")
BLIND_GAMES = {"casual:10": 800, "tidy:10": 400, "safe": 100}
"""Fewer for a slower player. `safe` never loses, and is played for the length of his games."""

_DEALS_OF_A_SEED = 10**6

_DECK = 36
_SOLVED_DEALS = 400
MEASURED_DEALS = 40
"""For a length, which is measured at normal effort."""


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


def _won_blind(lab: Lab, player: str, aces: str, deck: int = _DECK) -> Figure:
    tally = blind_games(lab, player, deck, aces)
    measure = record("won-blind", player=player, deck=deck, aces=aces)
    return Figure(measure, share_of(tally, "won"), tally.games)


def won_with_strict_aces(lab: Lab) -> Evidence:
    tally = lab.play(SolvedDeals(deals(lab, _DECK)), _SOLVED_DEALS)
    measure = record("deals-solved", deck=_DECK, aces="strict")
    solved = Figure(measure, share_of(tally, "solvable"), tally.games)
    return Evidence(solved, [_won_blind(lab, "safe", "strict")])


def hard_with_strict_aces(lab: Lab) -> Evidence:
    lengths = []
    for aces in ACES:
        solver = SolvedDeals(deals(lab, _DECK), Rules(aces=aces), effort="normal")
        for measure, tally in (
            (record("solver-length", deck=_DECK, aces=aces), lab.play(solver, MEASURED_DEALS)),
            (
                record("blind-length", player="safe", deck=_DECK, aces=aces),
                blind_games(lab, "safe", _DECK, aces),
            ),
        ):
            won = tally.histograms["length"].total()
            lengths.append(Figure(measure, mean_moves(tally), won, "number"))
    strict, wild = (_won_blind(lab, "casual:10", aces) for aces in ACES)
    return Evidence(strict, context=[wild, *lengths])


def _gain_by_advice(lab: Lab, aces: str, deck: int) -> Figure:
    tidy, casual = (_won_blind(lab, player, aces, deck) for player in ("tidy:10", "casual:10"))
    measure = record("wins-gained", player="tidy:10", other="casual:10", deck=deck, aces=aces)
    gain = difference(tidy.estimate, casual.estimate)
    return Figure(measure, gain, min(tidy.games, casual.games), "share-difference")


def advice_helps(lab: Lab) -> Evidence:
    """The essay gives the advice for the game with wild aces."""
    return Evidence(
        _gain_by_advice(lab, "wild", _DECK),
        [_gain_by_advice(lab, "strict", deck) for deck in (_DECK, 24)],
        [_won_blind(lab, player, "wild") for player in ("tidy:10", "casual:10")],
    )


CLAIMS = [
    Claim("won-with-strict-aces", Criterion(above=0.5), won_with_strict_aces),
    Claim("hard-with-strict-aces", Criterion(below=0.05), hard_with_strict_aces),
    Claim("advice-helps", Criterion(above=0), advice_helps),
]
