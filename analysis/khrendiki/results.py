"""Khrendiki's parts of the published results."""

from collections.abc import Iterator
from itertools import product

from podarki.analysis.designs import tournament
from podarki.analysis.experiment import Json
from podarki.analysis.khrendiki.experiments import Deals, Matches
from podarki.analysis.khrendiki.figures import mean_length, scores, win_rate, win_rate_by_turn
from podarki.analysis.lab import Lab
from podarki.analysis.tally import Histogram
from podarki.solvers.estimates import Estimate, share
from podarki.solvers.khrendiki.rules import SEATS, USUAL_DECK, Rules, Setup

# Each with the deals that he plays against each one before him.
_LADDER = {
    "random": 0,
    "pips": 200_000,
    "greedy": 200_000,
    "shrewd": 200_000,
    "mc:100": 2000,
    "mc:1000": 300,
}
_MOUNTAINS: list[int | str] = [100, "auto"]
_HOUSE_RULES = [
    [],
    ["jokers=2"],
    ["draw=any-time"],
    ["ending=literal"],
    ["four-sevens=on"],
    ["mountain=auto"],
    ["leap=on"],
]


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
    return tournament.ladder(lab, _LADDER, lambda *pair: Deals(Setup(), pair, duplicate=True))


def rules(lab: Lab) -> Iterator[Json]:
    for settings in _HOUSE_RULES:
        setup, equals = Setup.parse(2, USUAL_DECK, settings), ("greedy", "greedy")
        deals = lab.play(Deals(setup, equals), 400_000)
        matches = lab.play(Matches(setup, equals), 50_000)
        unequal = lab.play(Deals(setup, ("shrewd", "greedy")), 100_000)
        # Only `random` draws while a card is face down, so only he feels `draw=any-time`.
        careless = lab.play(Deals(setup, ("greedy", "random")), 100_000)
        yield {
            "rule": " ".join(settings),
            "player": "greedy",
            "first_wins": win_rate_by_turn(deals, 0),
            "points": scores(deals, 0).mean((0, setup.most_points)),
            "outright": share(deals.counts["outright"], deals.games),
            "length": mean_length(matches),
            "stronger": "shrewd",
            "stronger_wins": win_rate(unequal, 0),
            "weaker": "random",
            "against_weaker": win_rate(careless, 0),
            "games": deals.games,
            "matches": matches.games,
            "unequal_games": unequal.games,
        }
