"""Khrest's parts of the published results."""

from collections.abc import Iterator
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
from podarki.solvers.cards import DECK_SIZES, card_names, deck_of, suit_of
from podarki.solvers.khrest.rules import Rules
from podarki.solvers.khrest.solver import Effort

# A deck, the effort, the deals, and the positions to spend on each lower bound. Past 20 cards, a
# long search raises the bound by only a few moves.
_LENGTH_SAMPLES: list[tuple[int, Effort, int, int]] = [
    (8, "quick", 200, 20_000_000),
    (12, "quick", 100, 20_000_000),
    (16, "quick", 60, 300_000),
    (20, "quick", 40, 300_000),
    *((deck, "quick", 60 if deck <= 40 else 30, 10_000) for deck in DECK_SIZES if deck > 20),
    (36, "normal", 30, 10_000),
]
# Ranks and deals. More ranks take longer, and more often spend the budget with no verdict.
_SIDES_SAMPLES = {2: 1000, 3: 1000, 4: 1000, 5: 600, 6: 400, 7: 200, 9: 100}
_SIDES_NODES = 1_000_000


def lengths(lab: Lab) -> Iterator[Json]:
    """The mean of the fewest moves lies between `lower_bound` and `length`."""
    for aces, (deck, effort, games, nodes) in product(ACES, _LENGTH_SAMPLES):
        series, rules = deals(lab, deck), Rules(aces=aces)
        tally = lab.play(SolvedDeals(series, rules, nodes, effort=effort, optimal=True), games)
        yield {
            "aces": aces,
            "deck": deck,
            "effort": effort,
            "length": mean_moves(tally),
            "lower_bound": mean_moves(tally, "lower_bound"),
            "optimal": tally.counts["optimal"],
            "solved": tally.counts["solvable"],
            "games": tally.games,
            "nodes": nodes,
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
