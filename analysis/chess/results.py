"""Stochastic chess's parts of the published results."""

from collections.abc import Iterator
from functools import partial, reduce
from itertools import product

import chess

from podarki.analysis.chess.experiments import Duel
from podarki.analysis.chess.odds import rollouts
from podarki.analysis.designs.balance import Balance
from podarki.analysis.experiment import Json
from podarki.analysis.lab import Lab
from podarki.analysis.lab import ladder as ladder_of
from podarki.analysis.statistics import added, difference, rating, scaled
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
    "v2": (2000, (*_COMMON_RULES, "doubles=off", "price=50", "price=200")),
}
_JUDGE = "engine:1"
_GAMES_FOR_WORTH = 4000
_BANKS = (10, 30, 100)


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


def without(square: chess.Square, variant: str) -> Position:
    """The starting position, less the man on this square and any castling that needs him."""
    board = chess.Board()
    board.remove_piece_at(square)
    return Position.from_fen(board.fen(), variant=variant)


def _white_leads(lab: Lab, starts: list[Position]) -> Json:
    """White's mean score over these starts, which share the games equally."""
    scores, games = [], 0
    for stream, start in enumerate(starts, 1):
        experiment = rollouts(start, (_JUDGE, _JUDGE))
        tally = lab.play(experiment, _GAMES_FOR_WORTH // len(starts), stream)
        scores.append(experiment.estimate(tally))
        games += tally.games
    return {"white": scaled(reduce(added, scores), 1 / len(starts)), "games": games}


def worth(lab: Lab) -> Iterator[Json]:
    """What White gains over the level start if Black lacks a man, or if White has a bank."""
    for variant in VARIANTS:
        start = Position.from_fen(variant=variant)
        level = rating(_between_equals(lab, start, _JUDGE, _EQUALS[_JUDGE])["white"])
        odds: list[tuple[str, int, list[Position]]] = []
        for piece in range(chess.PAWN, chess.KING):
            squares = chess.Board().pieces(piece, chess.BLACK)
            odds.append((chess.piece_name(piece), 1, [without(at, variant) for at in squares]))
        odds += [("bank", n, [Position.from_fen(banks=(n, 0), variant=variant)]) for n in _BANKS]
        for name, amount, starts in odds:
            lead = _white_leads(lab, starts)
            elo = difference(rating(lead["white"]), level)
            setting = {"variant": variant, "player": _JUDGE, "odds": name, "amount": amount}
            yield {**setting, **lead, "elo_each": scaled(elo, 1 / amount)}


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
