"""Khrendiki's guide, levels and reasons, for two players on 36 cards.

`--only level-losses` writes solvers/khrendiki/levels.json, which new weights outdate.
"""

import itertools
import json
import random

import numpy as np

from podarki.analysis import runner
from podarki.analysis.khrendiki.experiments import Deals
from podarki.solvers import khrendiki
from podarki.solvers.budget import Budget
from podarki.solvers.estimates import Z95, share
from podarki.solvers.khrendiki import tutor
from podarki.solvers.khrendiki.reviews import USUAL_SIMULATIONS, best_and_loss, turns_of
from podarki.solvers.khrendiki.rollouts import truncated_rollouts
from podarki.solvers.khrendiki.simulation import Simulation
from podarki.solvers.tutor import LEVELS, MARKS, OBVIOUS
from tests.benchmarks.harness import main
from tests.benchmarks.measuring import Figure, measurement, share_figure, slow_measurement

SETUP = khrendiki.Setup()
CHOICES = 1200


def wins(player, opponent, games):
    experiment = Deals(SETUP, (player, opponent), duplicate=True)
    estimate = experiment.estimate(runner.run(experiment, games, jobs=1))
    return share_figure(f"{player} against {opponent}, {games:,} deals", estimate)


@measurement
def guide(quick):
    for opponent, rules in itertools.product(("greedy", "shrewd"), range(1, 5)):
        yield wins(f"guide:{rules}", opponent, 2000 if quick else 100_000)


@measurement
def levels(quick):
    for lower, higher in itertools.pairwise(LEVELS):
        games = 1000 if higher == LEVELS[-1] else 20_000
        yield wins(f"level:{higher}", f"level:{lower}", games // 50 if quick else games)
    for level in LEVELS[:-1]:
        yield wins(f"level:{level}", "greedy", 800 if quick else 10_000)


def deals_of(level, index, match=None):
    """A game between two players of this level."""
    return Simulation(SETUP, [f"level:{level}"] * 2, level, match, bool(match)).deals(index)


def decisions_of(level, index):
    return khrendiki.review(deals_of(level, index), simulations=250, jobs=1).decisions


@slow_measurement
def reasons(quick):
    decisions = (one for index in itertools.count() for one in decisions_of(3, index))
    blunders = (one for one in decisions if one.loss >= MARKS["??"])
    facts = [one.why[0].code for one in itertools.islice(blunders, 10 if quick else 200)]
    explained = share(len(facts) - facts.count("no-simple-reason"), len(facts))
    yield share_figure(f"of {len(facts)} blunders of level:3, those with a reason", explained)


def _choices(in_match):
    """A few from each game, so that many games are met."""
    for index in itertools.count():
        rng, match = random.Random(index), khrendiki.Match.at(SETUP, first=index % 2)
        match = match if in_match else None
        deals = deals_of(rng.choice(LEVELS[:-1]), index, match)
        turns = [turn for turn in turns_of(deals, match, ()) if len(turn.options) > 1]
        yield from rng.sample(turns, len(turns) // (30 if in_match else 5))


def _expected_losses(index, turn):
    """Of each level; None if the decision is not a real one.

    All the levels meet the same choices, so that one set of simulations serves them all.
    """
    rng = random.Random(index)
    seat, position = turn.before.seat, turn.before.position()
    how = turn.match, USUAL_SIMULATIONS, index, Budget()
    leaders = [group[0] for group in turn.options]
    chances = truncated_rollouts(turn.before, seat, leaders, *how)[..., seat]
    if np.ptp(chances.mean(axis=0)) < OBVIOUS:
        return None
    losses = {}
    for option, group in enumerate(turn.options):
        loss = best_and_loss(chances, option)[1].value
        losses |= dict.fromkeys(map(khrendiki.Action.unpacked, group), loss)

    def expected(level):
        seen = turn.match and turn.match.seen_from(seat)
        seeds = [rng.getrandbits(32) for _ in range(1 if level == LEVELS[-1] else 3)]
        chosen = (khrendiki.decide(position, f"level:{level}", seen, seed=seed) for seed in seeds)
        return np.mean([losses[action] for action in chosen])

    return [expected(level) for level in LEVELS]


@slow_measurement
def level_losses(quick):
    table = {}
    for aim, choices in {"deal": CHOICES, "match": CHOICES // 3}.items():
        sample = itertools.islice(_choices(aim == "match"), 20 if quick else choices)
        found = itertools.starmap(_expected_losses, enumerate(sample))
        losses = np.array(list(filter(None, found)))
        table[aim] = losses.mean(axis=0).round(6).tolist()
        for level, points in zip(LEVELS, 100 * losses.T, strict=True):
            name = f"level:{level} in a {aim}, points lost in a real decision"
            error = Z95 * points.std() / len(points) ** 0.5
            yield Figure(name, points.mean(), "{:.3f}", f"± {error:.3f}, n = {len(points)}")
    if not quick:
        tutor.LEVEL_LOSSES.write_text(json.dumps(table) + "\n")


if __name__ == "__main__":
    main("khrendiki_tutor")
