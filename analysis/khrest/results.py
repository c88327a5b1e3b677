"""Khrest's parts of the published results."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations, product

from podarki.analysis.experiment import Json
from podarki.analysis.khrest.claims import (
    ACES,
    BLIND_GAMES,
    MEASURED_DEALS,
    blind_games,
    deals,
    mean_moves,
    share_of,
)
from podarki.analysis.khrest.experiments import SolvedDeals
from podarki.analysis.khrest.series import Series
from podarki.analysis.lab import Lab
from podarki.solvers.cards import DECK_SIZES, Card, card_names, deck_of
from podarki.solvers.estimates import share
from podarki.solvers.khrest.notation import deck_for
from podarki.solvers.khrest.rating import RENAMINGS, twins
from podarki.solvers.khrest.rules import Rules
from podarki.solvers.khrest.shuffles import Shuffle

# By the deck: the deals to solve, and how many of them also get a lower bound. Past 20 cards, a
# bound costs more than a solution, and varies far less from deal to deal.
_LENGTH_SAMPLES = {
    8: (200, 200),
    12: (100, 100),
    16: (60, 60),
    20: (30, 30),
    **{deck: (MEASURED_DEALS if deck <= 36 else 16, 10) for deck in DECK_SIZES if deck > 20},
}
# Positions to spend on a bound, by deck. For a larger deck, a long search gains only a few moves.
_PROOF_NODES = {8: 20_000_000, 12: 20_000_000, 16: 300_000, 20: 300_000}
_BOUND_NODES = 10_000
_SHUFFLES = [*product(["riffle"], (1, 2, 3, 4, 7)), *product(["overhand"], (2, 4, 8, 16, 32))]
_COUNTED_DECKS = 300
_LONG_DECK = 300  # moves: about a whole game after a perfect shuffle
# Ranks and deals. More ranks take longer; nine, as in the usual deck, get a large sample.
_SIDES_SAMPLES = {2: 1000, 3: 1000, 4: 1000, 5: 600, 6: 400, 7: 200, 9: 1000, 11: 100, 13: 100}
_MOST_WILD_DEALS = {9: 100, 11: 50, 13: 50}
_SIDES_NODES = {"strict": 100_000_000, "wild": 1_000_000}


def lengths(lab: Lab) -> Iterator[Json]:
    """The mean of the fewest moves lies between `lower_bound` and `length`."""
    for aces, (deck, (games, bounded)) in product(ACES, _LENGTH_SAMPLES.items()):
        solver = SolvedDeals(deals(lab, deck), Rules(aces=aces), effort="normal")
        prover = replace(solver, optimal=True, nodes=_PROOF_NODES.get(deck, _BOUND_NODES))
        found = lab.play(prover if bounded == games else solver, games)
        # A bound does not depend on the solution in hand, unless it meets it.
        proved = found if bounded == games else lab.play(replace(prover, effort="quick"), bounded)
        yield {
            "aces": aces,
            "deck": deck,
            "effort": solver.effort,
            "length": mean_moves(found),
            "solved": found.counts["solvable"],
            "games": found.games,
            "lower_bound": mean_moves(proved, "lower_bound"),
            "optimal": proved.counts["optimal"],
            "bounded": proved.games,
        }


def shuffles(lab: Lab) -> Iterator[Json]:
    """The usual deck. Long decks are rare, so they are counted in a larger and quicker sample."""
    numbered = deals(lab, 36)
    for kind, passes in (*_SHUFFLES, ("perfect", 0)):
        series = replace(numbered, shuffle=Shuffle(kind, passes, lab.seed) if passes else None)
        found = lab.play(SolvedDeals(series, effort="normal"), MEASURED_DEALS)
        counted = lab.play(SolvedDeals(series), _COUNTED_DECKS)
        bounds = counted.histograms["lower_bound"]
        yield {
            "shuffle": kind,
            "passes": passes,
            "length": mean_moves(found),
            "median": found.histograms["length"].quantile(0.5),
            "games": found.games,
            "long": share(bounds.total() - bounds.at_most(_LONG_DECK), counted.games),
            "long_from": _LONG_DECK,
            "counted": counted.games,
        }


def distinct_deals(size: int) -> Iterator[tuple[Card, ...]]:
    """The first of each set of twins, whose solutions are equally long."""
    return (deal for deal in permutations(deck_of(size)) if deal == min(twins(deal)))


def worst_deal(lab: Lab) -> Iterator[Json]:
    """Every deal of 8 cards by its fewest moves, whatever the scale; and the worst of them."""
    series = Series.listed(distinct_deals(8))
    for aces in ACES:
        experiment = SolvedDeals(series, Rules(aces=aces), effort="quick", optimal=True)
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
    for count, aces in product((3, 2), ACES):
        rules, nodes = Rules(aces=aces, sides=count), _SIDES_NODES[aces]
        for ranks, games in _SIDES_SAMPLES.items():
            deck = deck_for(count * ranks, rules)
            sample = _MOST_WILD_DEALS.get(ranks, games) if aces == "wild" else games
            tally = lab.play(SolvedDeals(deals(lab, deck), rules, nodes), sample)
            yield {
                "sides": count,
                "aces": aces,
                "ranks": ranks,
                "unsolvable": share_of(tally, "unsolvable"),
                "unknown": tally.counts["unknown"],
                "games": tally.games,
                "nodes": nodes,
            }


TOPICS = {
    "lengths": lengths,
    "shuffles": shuffles,
    "worst-deal": worst_deal,
    "blind": blind,
    "sides": sides,
}
