"""What is published about Khrendiki: its claims, and its parts of the results."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from podarki.analysis.claims import Claim, Criterion, Evidence, Figure
from podarki.analysis.designs.balance import Balance
from podarki.analysis.experiment import Json
from podarki.analysis.khrendiki.experiments import Deals, Matches
from podarki.analysis.khrendiki.figures import (
    mean_length,
    mean_score,
    scores,
    win_rate,
    win_rate_by_turn,
)
from podarki.analysis.lab import Lab
from podarki.analysis.statistics import difference
from podarki.solvers import khrendiki
from podarki.solvers.budget import Budget
from podarki.solvers.estimates import Z95, Estimate, share
from podarki.solvers.khrendiki import Deal
from podarki.solvers.khrendiki.regret import PLAYOUTS, regret
from podarki.solvers.khrendiki.rules import MOST_SEATS, SEATS, USUAL_DECK, Rules, Setup
from podarki.solvers.khrendiki.simulation import Simulation
from podarki.solvers.khrendiki.training import TEST_DECKS, best_response
from podarki.solvers.records import Record, record

# With no win in a tenth of these, the interval still ends below one match in a thousand.
_PASSIVE_MATCHES = 50_000
_DEALS = 200_000
_MATCHES = 10_000

_TENTHS = 10
_COMMANDS = ("hint", "odds")
_PLAYED_BY = "mc:100"
_ENDINGS = {"shrewd": 200, _PLAYED_BY: 16}
"""How many times each kind of player finishes a position."""
_SIMULATIONS = 500
"""Behind a forecast: far fewer than the commands' default, which can only make it look worse."""
_SCREENING_SIMULATIONS = 50

_EQUALS = {"greedy": 200_000, "shrewd": 60_000}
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


def _matches_won(lab: Lab, player: str, opponent: str, deck: int, games: int) -> Figure:
    tally = lab.play(Matches(Setup(2, deck), (player, opponent)), games)
    measure = record("matches-won", player=player, opponent=opponent, deck=deck)
    return Figure(measure, win_rate(tally, 0), tally.games)


def _passive_drawing_freely(lab: Lab, opponent: str) -> Figure:
    rule = "draw=any-time"
    tally = lab.play(Matches(Setup.parse(2, USUAL_DECK, [rule]), ("passive", opponent)), _MATCHES)
    measure = record("matches-won-by-rule", player="passive", opponent=opponent, rule=rule)
    return Figure(measure, win_rate(tally, 0), tally.games)


def passive_cannot_win(lab: Lab) -> Evidence:
    tables = [
        ("greedy", 36),
        ("shrewd", 36),
        ("random", 36),
        ("greedy", 52),
        ("greedy", 54),
        ("passive", 36),
    ]
    usual, *others = (_matches_won(lab, "passive", *table, _PASSIVE_MATCHES) for table in tables)
    drawing_freely = [_passive_drawing_freely(lab, opponent) for opponent in ("greedy", "shrewd")]
    return Evidence(usual, [*others, *drawing_freely])


def _deals_won(lab: Lab, player: str, opponent: str, deck: int) -> Figure:
    tally = lab.play(Deals(Setup(2, deck), (player, opponent)), _DEALS)
    measure = record("deals-won", player=player, opponent=opponent, deck=deck)
    return Figure(measure, win_rate(tally, 0), tally.games)


def hunting_pays(lab: Lab) -> Evidence:
    players = ("greedy", "pips")
    usual, full = (_deals_won(lab, *players, deck) for deck in (USUAL_DECK, 52))
    tally, points = lab.play(Deals(Setup(), players), _DEALS), []
    for seat, (player, opponent) in enumerate(itertools.permutations(players)):
        measure = record("points-scored", player=player, opponent=opponent, deck=USUAL_DECK)
        points.append(Figure(measure, mean_score(tally, seat, Setup()), tally.games, "number"))
    return Evidence(usual, [full, _matches_won(lab, *players, USUAL_DECK, _MATCHES)], points)


def _match_length(lab: Lab, player: str, seats: int, deck: int, mountain: int | str) -> Figure:
    setup = Setup(seats, deck, Rules(mountain=mountain))
    tally = lab.play(Matches(setup, (player,) * seats), _MATCHES)
    measure = record("match-length", player=player, seats=seats, deck=deck, mountain=setup.mountain)
    return Figure(measure, mean_length(tally), tally.games, "number")


def _evening_out(lab: Lab, player: str, deck: int) -> tuple[Figure, list[Figure]]:
    """By how much `auto` narrows the gap between the largest table's matches and the smallest's."""
    lengths = [
        _match_length(lab, player, seats, deck, mountain)
        for mountain in (100, "auto")
        for seats in (MOST_SEATS, 2)
    ]
    fixed, auto = (difference(lengths[at].estimate, lengths[at + 1].estimate) for at in (0, 2))
    measure = record("match-gap-narrowed", player=player, deck=deck)
    return Figure(measure, difference(fixed, auto), lengths[0].games, "number"), lengths


def mountain_by_players(lab: Lab) -> Evidence:
    narrowed, lengths = _evening_out(lab, "greedy", USUAL_DECK)
    tables = [("greedy", 52), ("shrewd", USUAL_DECK)]
    return Evidence(narrowed, [_evening_out(lab, *table)[0] for table in tables], lengths)


CLAIMS = [
    Claim("passive-cannot-win", Criterion(below=0.001), passive_cannot_win),
    Claim("hunting-pays", Criterion(above=0.5), hunting_pays),
    Claim("mountain-by-players", Criterion(above=0), mountain_by_players),
]


def seats(lab: Lab) -> Iterator[Json]:
    """One row for each place in the order of play, from 1."""
    for (player, games), count in itertools.product(_EQUALS.items(), SEATS):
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
            "climbs": share(points.above(setup.mountain - 1), points.total()),
            "unfinished": matches.counts["unfinished"],
            "games": matches.games,
            "deals": points.total(),
        }


def ladder(lab: Lab) -> Iterator[Json]:
    return lab.ladder(_LADDER, lambda *pair: Deals(Setup(), pair, duplicate=True))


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


def _hinted_chance(deal: Deal, simulations: int, seed: int) -> float:
    advice = khrendiki.hint(deal.position(), simulations=simulations, seed=seed, jobs=1)
    return advice.actions[0].win.value


def _stratified_positions(setup: Setup, positions: int, seed: int) -> Iterator[Deal]:
    """As many in each tenth of a rough hint: with four seats, few would lie between 60% and 90%."""
    kept: Counter[int] = Counter()
    for index in itertools.count():
        if kept.total() == positions:
            return
        deal = _position(setup, seed, index)
        tenth = _tenth(_hinted_chance(deal, _SCREENING_SIMULATIONS, index))
        if kept[tenth] < math.ceil(positions / _TENTHS):
            kept[tenth] += 1
            yield deal


def _forecasts(deal: Deal, seed: int) -> dict[str, list[float]]:
    """By seat, from the one to act. `hint` speaks only of him, and of his best action."""
    odds = khrendiki.odds(
        deal.position(), players=["shrewd"], games=_SIMULATIONS, one_deal=True, seed=seed, jobs=1
    )
    hinted = _hinted_chance(deal, _SIMULATIONS, seed)
    return {"hint": [hinted], "odds": [seat.value for seat in odds.deal.seats]}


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
