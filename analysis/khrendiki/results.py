"""Khrendiki's parts of the published results."""

import math
from collections.abc import Iterator
from itertools import product

from podarki.analysis.experiment import Json
from podarki.analysis.khrendiki.calibration import misses_by_tenth
from podarki.analysis.khrendiki.experiments import Deals, Matches
from podarki.analysis.khrendiki.figures import mean_length, scores, win_rate, win_rate_by_turn
from podarki.analysis.lab import Lab
from podarki.analysis.lab import ladder as ladder_of
from podarki.analysis.tally import Histogram
from podarki.solvers.budget import Budget
from podarki.solvers.estimates import Estimate, share
from podarki.solvers.khrendiki.rules import SEATS, USUAL_DECK, Rules, Setup
from podarki.solvers.khrendiki.training import DEALS, TEST_DECKS, best_response
from podarki.solvers.records import Record

# Each with the deals that he plays against each one before him.
_LADDER = {
    "random": 0,
    "pips": 200_000,
    "greedy": 200_000,
    "shrewd": 200_000,
    "mc:100": 2000,
    "mc:1000": 600,
}
_WEAKER = ("greedy", "hoarder", "random")
_MOUNTAINS: list[int | str] = [100, "auto"]
_DEAL_RULES = [["jokers=2"], ["draw=any-time"], ["ending=literal"], ["four-sevens=on"]]
_MATCH_RULES = [["mountain=auto"], ["leap=on"]]


def seats(lab: Lab) -> Iterator[Json]:
    """One row for each place in the order of play, from 1."""
    for (player, games), count in product({"greedy": 200_000, "shrewd": 60_000}.items(), SEATS):
        tally = lab.play(Deals(Setup(count), (player,) * count), games)
        for turn in range(count):
            table = {"player": player, "seats": count, "turn": turn + 1}
            yield {**table, "wins": win_rate_by_turn(tally, turn), "games": tally.games}


def mountain(lab: Lab) -> Iterator[Json]:
    for deck, count, rule in product((USUAL_DECK, 52), SEATS, _MOUNTAINS):
        setup = Setup(count, deck, Rules(mountain=rule))
        players = ("greedy",) * count
        matches = lab.play(Matches(setup, players), 2000)
        # Single deals are independent, as those of one match, which ends on a good one, are not.
        points = scores(lab.play(Deals(Setup(count, deck), players), 20_000), 0)
        yield {
            "player": "greedy",
            "deck": deck,
            "seats": count,
            "rule": rule,
            "mountain": setup.mountain,
            "length": mean_length(matches),
            "climbs": _at_least(points, setup.mountain),
            "unfinished": matches.counts["unfinished"],
            "games": matches.games,
            "deals": points.total(),
        }


def _at_least(points: Histogram, least: int) -> Estimate:
    return share(points.total() - points.at_most(least - 1), points.total())


def ladder(lab: Lab) -> Iterator[Json]:
    return ladder_of(lab, _LADDER, lambda *pair: Deals(Setup(), pair, duplicate=True))


def rules(lab: Lab) -> Iterator[Json]:
    """`shrewd` has learned each rule of the deal; only a search heeds those of the match."""
    for settings in ([], *_DEAL_RULES, *_MATCH_RULES):
        setup, equals = Setup.parse(2, USUAL_DECK, settings), ("shrewd", "shrewd")
        deals = lab.play(Deals(setup, equals), 100_000)
        matches = lab.play(Matches(setup, equals), 10_000)
        unequal = {weaker: lab.play(Deals(setup, ("shrewd", weaker)), 40_000) for weaker in _WEAKER}
        yield {
            "rule": " ".join(settings),
            "player": "shrewd",
            "first_wins": win_rate_by_turn(deals, 0),
            "points": scores(deals, 0).mean((0, setup.most_points)),
            "outright": share(deals.counts["outright"], deals.games),
            "length": mean_length(matches),
            **{f"beats {weaker}": win_rate(tally, 0) for weaker, tally in unequal.items()},
            "games": deals.games,
            "matches": matches.games,
            "unequal_games": unequal["greedy"].games,
        }
    for settings in ([], *_MATCH_RULES):
        matches = lab.play(Matches(Setup.parse(2, USUAL_DECK, settings), ("mc:100",) * 2), 300)
        yield {
            "rule": " ".join(settings),
            "player": "mc:100",
            "length": mean_length(matches),
            "matches": matches.games,
        }


def calibration(lab: Lab) -> Iterator[Json]:
    for count in (2, 4):
        yield from misses_by_tenth(Setup(count), math.ceil(1000 * lab.scale), lab.seed, lab.watcher)


def exploitability(lab: Lab) -> Iterator[Json]:
    """The best response to the usual rules learns from as many deals as all of `shrewd` did."""

    def watch(progress: Record) -> None:
        if lab.watcher is not None:
            lab.watcher(progress.fields["done"], progress.fields["total"])

    for settings, deals in (([], DEALS), (["draw=any-time"], 1_500_000)):
        sizes = (math.ceil(count * lab.scale) for count in (deals, TEST_DECKS))
        setup = Setup.parse(2, USUAL_DECK, settings)
        response = best_response(setup, *sizes, seed=lab.seed, budget=Budget(progress=watch))
        assert response is not None  # The budget has no limit.
        yield {"rule": " ".join(settings), **vars(response)}


TOPICS = {
    "seats": seats,
    "mountain": mountain,
    "ladder": ladder,
    "rules": rules,
    "calibration": calibration,
    "exploitability": exploitability,
}
