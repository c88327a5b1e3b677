"""Khrest's parts of the published results."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from podarki.analysis.experiment import Json
from podarki.analysis.khrest.experiments import SolvedDeals
from podarki.analysis.khrest.samples import (
    ACES,
    BLIND_GAMES,
    blind_games,
    deals,
    mean_moves,
    share_of,
)
from podarki.analysis.khrest.series import Series
from podarki.analysis.khrest.symmetry import RENAMINGS, distinct_deals
from podarki.analysis.lab import Lab
from podarki.analysis.tally import Tally
from podarki.solvers.cards import DECK_SIZES, card_names, deck_of, suit_of
from podarki.solvers.khrest.rules import Rules
from podarki.solvers.khrest.solver import EffortName

# A deck, the effort, the deals to solve, and how many of them also get a lower bound. Past 20
# cards, a bound costs ten times as much as a solution, and varies far less from deal to deal.
_LENGTH_SAMPLES: list[tuple[int, EffortName, int, int]] = [
    (8, "quick", 200, 200),
    (12, "quick", 100, 100),
    (16, "quick", 60, 60),
    (20, "quick", 30, 30),
    *((deck, "quick", 100 if deck <= 40 else 50, 16) for deck in DECK_SIZES if deck > 20),
    (36, "normal", 30, 0),
]
# Positions to spend on a bound, by deck. For a larger deck, a long search gains only a few moves.
_PROOF_NODES = {8: 20_000_000, 12: 20_000_000, 16: 300_000, 20: 300_000}
_BOUND_NODES = 10_000
# Ranks and deals. More ranks take longer, and more often spend the budget with no verdict.
_SIDES_SAMPLES = {2: 1000, 3: 1000, 4: 1000, 5: 600, 6: 400, 7: 200, 9: 100}
_SIDES_NODES = 1_000_000


def lengths(lab: Lab) -> Iterator[Json]:
    """The mean of the fewest moves lies between `lower_bound` and `length`."""
    for aces, (deck, effort, games, bounded) in product(ACES, _LENGTH_SAMPLES):
        solver = SolvedDeals(deals(lab, deck), Rules(aces=aces), effort=effort)
        prover = replace(solver, optimal=True, nodes=_PROOF_NODES.get(deck, _BOUND_NODES))
        found = lab.play(prover if bounded == games else solver, games)
        proved = lab.play(prover, bounded) if bounded else Tally()
        yield {
            "aces": aces,
            "deck": deck,
            "effort": effort,
            "length": mean_moves(found),
            "solved": found.counts["solvable"],
            "games": found.games,
            "lower_bound": mean_moves(proved, "lower_bound") if bounded else None,
            "optimal": proved.counts["optimal"],
            "bounded": proved.games,
        }


def worst_deal(lab: Lab) -> Iterator[Json]:
    """Every deal of 8 cards by its fewest moves, whatever the scale; and the worst of them."""
    series = Series.listed(distinct_deals(8))
    for aces in ACES:
        experiment = SolvedDeals(series, Rules(aces=aces), optimal=True)
        tally = lab.play_exactly(experiment, series.size)
        if tally.counts["optimal"] != series.size:
            raise AssertionError("a solution of a small deck is not proved shortest")
        examples = dict(reversed(tally.extremes["longest"]))
        for moves, count in sorted(tally.histograms["length"].items()):
            example = card_names(series.deal(examples[moves])) if moves in examples else None
            yield {"aces": aces, "moves": moves, "deals": count * len(RENAMINGS), "deal": example}


def blind(lab: Lab) -> Iterator[Json]:
    for aces, deck, player in product(ACES, (16, 24, 36), BLIND_GAMES):
        tally = blind_games(lab, player, deck, aces)
        yield {
            "aces": aces,
            "deck": deck,
            "player": player,
            "won": share_of(tally, "won"),
            "length": mean_moves(tally) if tally.counts["won"] > 1 else None,
            "unknown": tally.counts["unknown"],
            "games": tally.games,
        }


def sides(lab: Lab) -> Iterator[Json]:
    """As many suits as sides. A deal counts as unsolvable only when that is proved."""
    for count, aces, (ranks, games) in product((3, 2), ACES, _SIDES_SAMPLES.items()):
        deck = [card for card in deck_of(4 * ranks) if suit_of(card) < count]
        rules = Rules(aces=aces, sides=count)
        tally = lab.play(SolvedDeals(deals(lab, deck), rules, _SIDES_NODES), games)
        yield {
            "sides": count,
            "aces": aces,
            "ranks": ranks,
            "unsolvable": share_of(tally, "unsolvable"),
            "unknown": tally.counts["unknown"],
            "games": tally.games,
            "nodes": _SIDES_NODES,
        }
