"""What is published about Khrest: its claims, and its parts of the results."""

import math
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import permutations, product

from podarki.analysis.claims import Claim, Criterion, Evidence, Figure
from podarki.analysis.experiment import Json
from podarki.analysis.khrest.experiments import BlindDeals, SolvedDeals
from podarki.analysis.khrest.series import Series
from podarki.analysis.lab import Lab
from podarki.analysis.statistics import difference
from podarki.analysis.tally import Tally
from podarki.solvers.cards import DECK_SIZES, Card, card_names, deck_of
from podarki.solvers.estimates import Estimate, share
from podarki.solvers.khrest.notation import LAST_DEAL, deck_for
from podarki.solvers.khrest.rating import RENAMINGS, twins
from podarki.solvers.khrest.rules import Rules
from podarki.solvers.khrest.shuffles import Shuffle
from podarki.solvers.records import Record, record

ACES = ("strict", "wild")
BLIND_GAMES = {"casual:10": 800, "tidy:10": 400, "safe": 100}
"""Fewer for a slower player. `safe` never loses, and is played for the length of his games."""

_DEALS_OF_A_SEED = 10**6

_DECK = 36
_SOLVED_DEALS = 400
MEASURED_DEALS = 40
"""For a length, which is measured at normal effort."""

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


def _length(measure: Record, tally: Tally) -> Figure:
    return Figure(measure, mean_moves(tally), tally.histograms["length"].total(), "number")


def hard_with_strict_aces(lab: Lab) -> Evidence:
    lengths = []
    for aces in ACES:
        solver = SolvedDeals(deals(lab, _DECK), Rules(aces=aces), effort="normal")
        solved, played = lab.play(solver, MEASURED_DEALS), blind_games(lab, "safe", _DECK, aces)
        table = {"deck": _DECK, "aces": aces}
        lengths.append(_length(record("solver-length", **table), solved))
        lengths.append(_length(record("blind-length", player="safe", **table), played))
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
    numbered = deals(lab, _DECK)
    for kind, passes in (*_SHUFFLES, ("perfect", 0)):
        series = replace(numbered, shuffle=Shuffle(kind, passes, lab.seed) if passes else None)
        found = lab.play(SolvedDeals(series, effort="normal"), MEASURED_DEALS)
        counted = lab.play(SolvedDeals(series), _COUNTED_DECKS)
        yield {
            "shuffle": kind,
            "passes": passes,
            "length": mean_moves(found),
            "median": found.histograms["length"].quantile(0.5),
            "games": found.games,
            "long": share(counted.histograms["lower_bound"].above(_LONG_DECK), counted.games),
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
