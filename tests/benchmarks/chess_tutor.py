"""Stochastic chess's guide, levels and reasons.

`--only level-losses` writes solvers/chess/levels.json, which new weights outdate.
"""

import json
from itertools import count, islice, pairwise, product

import numpy as np

from podarki.analysis import runner
from podarki.analysis.chess.experiments import Duel
from podarki.solvers import chess
from podarki.solvers.budget import Budget
from podarki.solvers.chess import tutor
from podarki.solvers.chess.engine import searcher_for
from podarki.solvers.chess.reviews import DEFAULT_DEPTH, Review, judge_roll
from podarki.solvers.chess.rules import VARIANTS
from podarki.solvers.estimates import share
from podarki.solvers.tutor import LEVELS, MARKS
from tests.benchmarks.harness import main
from tests.benchmarks.measuring import Figure, measurement, share_figure, slow_measurement

HOUSE_RULES = ("doubles=off", "price=25", "price=50", "price=200", "price=400")
LEVEL_GAMES = {"v1": 60, "v2": 20}
PLACED_GAMES = 20


def score(variant, player, opponent, games, rule=""):
    start = chess.Position.from_fen(variant=variant, rules=chess.Rules.parse(rule.split()))
    duel = Duel(chess.Pairing(start, (player, opponent), duplicate=True))
    estimate = duel.estimate(runner.run(duel, games, jobs=1))
    return share_figure(
        f"{player} against {opponent}, {rule or variant}, {games:,} games", estimate
    )


@measurement
def guide(quick):
    for variant, rules in product(VARIANTS, range(1, 6)):
        yield score(variant, f"guide:{rules}", "greedy", 400 if quick else 20_000)
    for variant in VARIANTS:
        yield score(variant, "guide", "engine:2", 100 if quick else 2000)


@measurement
def levels(quick):
    for variant, (lower, higher) in product(VARIANTS, pairwise(LEVELS)):
        games = (2000 if variant == "v1" else 1000) // (2 if higher == LEVELS[-1] else 1)
        yield score(variant, f"level:{higher}", f"level:{lower}", 20 if quick else games)


@measurement
def house_rules(quick):
    for rule in HOUSE_RULES:
        yield score("v2", "engine:2", "greedy", 100 if quick else 1000, rule)


def decisions_of(variant, level, index):
    """Of both sides, between two players of this level; as a review's, but it skips the luck."""
    start, budget = chess.Position.from_fen(variant=variant), Budget()
    game = chess.Match(chess.Pairing(start, [f"level:{level}"] * 2), seed=level).game(index)
    searcher = searcher_for(DEFAULT_DEPTH + 1, variant, budget)
    turns = zip(game.positions, game.rolls, strict=False)
    rolls = tuple(judge_roll(searcher, DEFAULT_DEPTH, *turn, budget) for turn in turns)
    return tutor.decisions(Review(game, DEFAULT_DEPTH, rolls, ()))


def blunders(variant):
    decisions = (one for index in count() for one in decisions_of(variant, 3, index))
    return (one for one in decisions if one.loss >= MARKS["??"])


@slow_measurement
def reasons(quick):
    for variant in VARIANTS:
        codes = [one.why[0].code for one in islice(blunders(variant), 5 if quick else 200)]
        explained = share(len(codes) - codes.count("no-simple-reason"), len(codes))
        yield share_figure(f"of {len(codes)} blunders of level:3, {variant}, explained", explained)


def _losses_by_game(variant, level, games):
    """For each side of each game: the loss in its real decisions, and their number."""
    sums = np.zeros((games, 2, 2))
    for index in range(games):
        for one in decisions_of(variant, level, index):
            sums[index, one.view.seat] += (one.loss, 1) if one.real else 0
    return sums.reshape(-1, 2)


@slow_measurement
def level_losses(quick):
    table, rng = {}, np.random.default_rng(1)
    for variant, games in LEVEL_GAMES.items():
        sums = [_losses_by_game(variant, level, 2 if quick else games) for level in LEVELS]
        means = np.array([np.divide(*each.sum(axis=0)) for each in sums])
        table[variant] = means.round(5).tolist()
        for level, each in zip(LEVELS, sums, strict=True):
            drawn = np.divide(*rng.choice(each, (1000, PLACED_GAMES)).sum(axis=1).T)
            placed = abs(drawn[:, None] - means).argmin(axis=1) + LEVELS[0]
            near = (abs(placed - level) <= 1).mean()
            note = f"points; {near:.0%} of resamples of {PLACED_GAMES} games are within one level"
            name = f"level:{level}, {variant}: the loss in a real decision"
            yield Figure(name, 100 * means[level - 1], "{:.2f}", note)
    if not quick:
        tutor.LEVEL_LOSSES.write_text(json.dumps(table, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main("chess_tutor")
