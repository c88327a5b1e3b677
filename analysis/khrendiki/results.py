"""Khrendiki's parts of the published results."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from podarki.analysis.designs.balance import Balance
from podarki.analysis.experiment import Json
from podarki.analysis.khrendiki.experiments import Deals, Matches
from podarki.analysis.khrendiki.figures import mean_length, scores, win_rate_by_turn
from podarki.analysis.lab import Lab
from podarki.analysis.lab import ladder as ladder_of
from podarki.analysis.tally import Histogram
from podarki.solvers import khrendiki
from podarki.solvers.budget import Budget
from podarki.solvers.estimates import Z95, Estimate, share
from podarki.solvers.khrendiki import Deal
from podarki.solvers.khrendiki.regret import PLAYOUTS, regret
from podarki.solvers.khrendiki.rules import SEATS, USUAL_DECK, Rules, Setup
from podarki.solvers.khrendiki.simulation import Simulation
from podarki.solvers.khrendiki.training import TEST_DECKS, best_response
from podarki.solvers.records import Record

_TENTHS = 10
_COMMANDS = ("hint", "odds")
_PLAYED_BY = "mc:100"
_ENDINGS = {"shrewd": 200, _PLAYED_BY: 16}
"""How many times each kind of player finishes a position."""
_SIMULATIONS = 500
"""Behind a forecast: far fewer than the commands' default, which can only make it look worse."""
_SCREENING_SIMULATIONS = 50


# Each with the deals that he plays against each one before him.
_LADDER = {
    "random": 0,
    "pips": 200_000,
    "greedy": 200_000,
    "shrewd": 200_000,
    "mc:100": 2000,
    "mc:1000": 600,
}
_MOUNTAINS: list[int | str] = [100, "auto"]
_DEAL_RULES = ["", "jokers=2", "draw=any-time", "ending=literal", "four-sevens=on"]
_DEAL_RULES += ["four-sevens=field", "triad=1", "triad=10", "four=5", "four=20"]
_ALL_RULES = [*_DEAL_RULES, "mountain=auto", "leap=on", "target=333", "target=1500", "tries=1"]
_SCORING_RULES = ["", "triad=1", "triad=10", "four=5", "four=20", "four-sevens=field"]
# More playouts find more, so the rules are compared at one number of them.
_PLAYED_OUT = [("", 1000, PLAYOUTS), *((rule, 300, 2000) for rule in _SCORING_RULES)]
_RESPONSES = {"": 1_000_000, "draw=any-time": 200_000}


def seats(lab: Lab) -> Iterator[Json]:
    """One row for each place in the order of play, from 1."""
    for (player, games), count in itertools.product(
        {"greedy": 200_000, "shrewd": 60_000}.items(), SEATS
    ):
        tally = lab.play(Deals(Setup(count), (player,) * count), games)
        for turn in range(count):
            table = {"player": player, "seats": count, "turn": turn + 1}
            yield {**table, "wins": win_rate_by_turn(tally, turn), "games": tally.games}


def mountain(lab: Lab) -> Iterator[Json]:
    for deck, count, rule in itertools.product((USUAL_DECK, 52), SEATS, _MOUNTAINS):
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
    for kind, games, its_rules in ((Deals, 20_000, _DEAL_RULES), (Matches, 2000, _ALL_RULES)):
        balance = Balance.of(
            ({"rule": rule}, kind(Setup.parse(2, USUAL_DECK, rule.split()), ("shrewd", "greedy")))
            for rule in its_rules
        )
        tally = lab.play(balance, games)
        of_equals = balance.tallies(tally)[::2]
        for profile, equal in zip(balance.profiles(tally), of_equals, strict=True):
            points = scores(equal, 0).mean((0, math.inf))
            outright = share(equal.counts["outright"], equal.games)
            yield profile | ({"points": points, "outright": outright} if kind is Deals else {})


def calibration(lab: Lab) -> Iterator[Json]:
    for count in (2, 4):
        yield from misses_by_tenth(Setup(count), math.ceil(1000 * lab.scale), lab.seed, lab.watcher)


def exploitability(lab: Lab) -> Iterator[Json]:
    """Rows with `given_away` come from playouts, and rows with `wins` from a best response."""

    def watch(progress: Record) -> None:
        if lab.watcher is not None:
            lab.watcher(progress.fields["done"], progress.fields["total"])

    budget = Budget(progress=watch)  # It has no limit, so each measure gives a figure.
    for rule, deals, playouts in _PLAYED_OUT:
        setup, judged = Setup.parse(2, USUAL_DECK, rule.split()), math.ceil(deals * lab.scale)
        lost = regret(
            setup, "shrewd", judged, playouts, seed=lab.seed, jobs=lab.jobs, budget=budget
        )
        assert lost is not None
        sample = {"deals": judged, "playouts": playouts}
        yield {"rule": rule, "given_away": lost.total, "by_flips": lost.flips, **sample}
    for rule, deals in _RESPONSES.items():
        sizes = (math.ceil(count * lab.scale) for count in (deals, TEST_DECKS))
        setup = Setup.parse(2, USUAL_DECK, rule.split())
        response = best_response(setup, *sizes, seed=lab.seed, budget=budget)
        assert response is not None
        yield {"rule": rule, **vars(response)}


def _position(setup: Setup, seed: int, index: int) -> Deal:
    """A moment of a fresh deal, chosen uniformly."""
    (deal,) = Simulation(setup, (_PLAYED_BY,) * setup.seats, seed).deals(index)
    moment = np.random.default_rng([seed, index]).integers(len(deal.actions))
    return Deal(setup, deal.deck, deal.first).play(*deal.actions[:moment])


def _tenth(chance: float) -> int:
    return min(_TENTHS - 1, int(_TENTHS * chance))


def _stratified_positions(setup: Setup, positions: int, seed: int) -> Iterator[Deal]:
    """As many in each tenth of a rough hint: with four seats, few would lie between 60% and 90%."""
    kept: Counter[int] = Counter()
    for index in itertools.count():
        if kept.total() == positions:
            return
        deal = _position(setup, seed, index)
        rough = khrendiki.hint(
            deal.position(), simulations=_SCREENING_SIMULATIONS, seed=index, jobs=1
        )
        tenth = _tenth(rough.actions[0].win.value)
        if kept[tenth] < math.ceil(positions / _TENTHS):
            kept[tenth] += 1
            yield deal


def _forecasts(deal: Deal, seed: int) -> dict[str, list[float]]:
    """By seat, from the one to act. `hint` speaks only of him, and of his best action."""
    position = deal.position()
    advice = khrendiki.hint(position, simulations=_SIMULATIONS, seed=seed, jobs=1)
    odds = khrendiki.odds(
        position, players=["shrewd"], games=_SIMULATIONS, one_deal=True, seed=seed, jobs=1
    )
    return {"hint": [advice.actions[0].win.value], "odds": [seat.value for seat in odds.deal.seats]}


def _outcomes(deal: Deal, player: str, seed: int) -> NDArray[np.float64]:
    """By seat, from the one to act. The hands are the true ones, which no forecast has seen."""
    return np.roll(deal.playouts(_ENDINGS[player], player, seed), -deal.seat)


def _miss(counts: NDArray[np.float64], misses: NDArray[np.float64]) -> Estimate:
    """A position is one observation, since its seats' forecasts share their outcomes."""
    miss = float(misses.sum() / counts.sum())
    if np.count_nonzero(counts) < 2:
        return Estimate(miss, (-1.0, 1.0))
    error = float(Z95 * np.linalg.norm(misses - miss * counts) / counts.sum())
    return Estimate(miss, (miss - error, miss + error))


def misses_by_tenth(
    setup: Setup, positions: int, seed: int, watcher: Callable[[int, int], None] | None = None
) -> Iterator[Json]:
    """A row for each command and tenth, with what each player then won, less the forecast."""
    keys = ("count", "forecast", *_ENDINGS)
    sums = {command: np.zeros((_TENTHS, len(keys), positions)) for command in _COMMANDS}
    seeds = np.random.default_rng(seed).integers(2**62, size=(positions, 2)).tolist()
    for index, deal in enumerate(_stratified_positions(setup, positions, seed)):
        if watcher is not None:
            watcher(index, positions)
        forecast_seed, outcome_seed = seeds[index]
        outcomes = [_outcomes(deal, player, outcome_seed) for player in _ENDINGS]
        for command, forecasts in _forecasts(deal, forecast_seed).items():
            for seat, forecast in enumerate(forecasts):
                misses = (outcome[seat] - forecast for outcome in outcomes)
                sums[command][_tenth(forecast), :, index] += (1, forecast, *misses)
    for command, tenths in sums.items():
        for tenth, (counts, forecast_sums, *by_player) in enumerate(tenths):
            if counts.any():
                yield {
                    "command": command,
                    "seats": setup.seats,
                    "tenth": tenth,
                    "forecast": float(forecast_sums.sum() / counts.sum()),
                    "forecasts": int(counts.sum()),
                    "positions": positions,
                    "simulations": _SIMULATIONS,
                    "played_by": _PLAYED_BY,
                    **{
                        f"miss of {player}": _miss(counts, misses)
                        for player, misses in zip(_ENDINGS, by_player, strict=True)
                    },
                }


TOPICS = {
    "seats": seats,
    "mountain": mountain,
    "ladder": ladder,
    "rules": rules,
    "calibration": calibration,
    "exploitability": exploitability,
}
