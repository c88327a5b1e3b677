"""Stochastic chess's parts of the published results."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from podarki.analysis.chess.experiments import Duel
from podarki.analysis.chess.odds import rollouts
from podarki.analysis.chess.worths import COUNTED_BANK, Worths
from podarki.analysis.designs.balance import Balance
from podarki.analysis.experiment import Json
from podarki.analysis.lab import Lab
from podarki.analysis.lab import ladder as ladder_of
from podarki.solvers.chess import Pairing, Position, Rules
from podarki.solvers.chess.rules import VARIANTS
from podarki.solvers.estimates import share

_EQUALS = {"random": 40_000, "greedy": 40_000, "engine:1": 6000, "engine:2": 3000}
# Each with the games that he plays against each one before him.
_LADDER = {"random": 0, "greedy": 40_000, "engine:1": 5000, "engine:2": 3000, "engine:3": 400}
_COMMON_RULES = ("", "bank=castling-only", "pass=free")
# `fine` is left out: our players never overbid.
_BALANCES = {
    "v1": (10_000, _COMMON_RULES),
    "v2": (5000, (*_COMMON_RULES, "doubles=off", "price=50", "price=200")),
}
_JUDGE = "engine:1"
_GAMES_FOR_WORTH = {"v1": 30_000, "v2": 8000}


def _between_equals(lab: Lab, start: Position, player: str, games: int) -> Json:
    experiment = rollouts(start, (player, player))
    tally = lab.play(experiment, games)
    return {
        "variant": start.variant,
        "player": player,
        "white": experiment.estimate(tally),
        "rolls": experiment.mean_rolls(tally),
        "undecided": share(tally.counts["draws"] + tally.counts["unfinished"], tally.games),
        "games": tally.games,
    }


def white(lab: Lab) -> Iterator[Json]:
    for variant, (player, games) in product(VARIANTS, _EQUALS.items()):
        yield _between_equals(lab, Position.from_fen(variant=variant), player, games)


def worth(lab: Lab) -> Iterator[Json]:
    for variant in VARIANTS:
        games = Worths(Pairing(Position.from_fen(variant=variant), (_JUDGE, _JUDGE)))
        tally = lab.play(games, _GAMES_FOR_WORTH[variant])
        for name, elo in games.worths(tally).items():
            amount = COUNTED_BANK[variant] if name == "bank" else 1
            setting = {"variant": variant, "player": _JUDGE, "odds": name, "amount": amount}
            yield {**setting, "games": tally.games, "elo_each": elo}


def _meeting(start: Position, first: str, second: str) -> Duel:
    return Duel(Pairing(start, (first, second), duplicate=True))


def ladder(lab: Lab) -> Iterator[Json]:
    for variant in VARIANTS:
        meeting = partial(_meeting, Position.from_fen(variant=variant))
        for rung in ladder_of(lab, _LADDER, meeting):
            yield {"variant": variant, **rung}


def rules(lab: Lab) -> Iterator[Json]:
    def meeting(variant: str, rule: str) -> tuple[Json, Duel]:
        start = Position.from_fen(variant=variant, rules=Rules.parse(rule.split()))
        return {"variant": variant, "rule": rule}, Duel(Pairing(start, (_JUDGE, "greedy")))

    for variant, (games, its_rules) in _BALANCES.items():
        balance = Balance.of(meeting(variant, rule) for rule in its_rules)
        yield from balance.profiles(lab.play(balance, games))


TOPICS = {
    "white": white,
    "worth": worth,
    "ladder": ladder,
    "rules": rules,
}
