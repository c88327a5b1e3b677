"""How often the sequential test errs and the intervals cover, by seeded simulation."""

from itertools import product

import numpy as np

from podarki.analysis import runner
from podarki.analysis.inference.sprt import Sprt
from podarki.analysis.khrendiki.experiments import Deals
from podarki.analysis.statistics import mean_score, sums_of
from podarki.solvers.estimates import share
from podarki.solvers.khrendiki import Setup
from tests.analysis.inference import simulations
from tests.benchmarks.harness import main
from tests.benchmarks.measuring import Figure, measurement, share_figure

# The `luck` and `draws` of `simulations.pair_chances`.
GAMES = {"plain": (0.0, 0.0), "lucky": (0.6, 0.1), "drawish": (0.5, 0.9)}


def frequency(name, rate, trials, note=""):
    return share_figure(name, share(round(rate * trials), trials), note)


@measurement
def sequential_test(quick):
    trials, rng = 100 if quick else 2000, np.random.default_rng(1)
    for elos, game, truth in product([(0, 10), (0, 100)], GAMES, ["H0", "H1"]):
        error, games = simulations.sprt_error(rng, trials, Sprt(*elos), truth, *GAMES[game])
        yield frequency(f"errors of {elos}, {game}, {truth}", error, trials, f"{games:,.0f} games")


@measurement
def ratings(quick):
    trials, rng = 100 if quick else 2000, np.random.default_rng(1)
    for elos, games, game in product([(0, 20, 50), (0, 100, 400, 1000)], [20, 1000], GAMES):
        covered = simulations.rating_coverage(rng, trials, elos, games, *GAMES[game])
        note = f"(each player: {covered.min():.1%}-{covered.max():.1%})"
        yield Figure(f"ratings {elos}, n = {games}, {game}", covered.mean(), "{:.1%}", note)


@measurement
def paired(quick):
    trials, rng = 500 if quick else 10_000, np.random.default_rng(1)
    for games, chances in product([20, 200, 2000], [(0.3, 0.2), (0.1, 0.1), (0.015, 0.0)]):
        covered = simulations.paired_coverage(rng, trials, games, *chances)
        yield frequency(f"paired, n = {games}, {chances}", covered, trials)


@measurement
def duplicate(quick):
    trials, rng = 500 if quick else 10_000, np.random.default_rng(1)
    for games, score, game in product([20, 1000], [0.55, 0.9], GAMES):
        chances = simulations.pair_chances(score, *GAMES[game])
        samples = (simulations.play_pairs(rng, games // 2, chances) for _ in range(trials))
        covered = [simulations.covers(mean_score(*sums_of(each)), score) for each in samples]
        yield frequency(f"duplicate, n = {games}, {score}, {game}", np.mean(covered), trials)


@measurement
def real_deals(quick):
    """`greedy` against `pips`, held to their score in two million deals."""

    def estimate(seed, games, duplicate=True):
        deals = Deals(Setup(), ("greedy", "pips"), duplicate=duplicate, seed=seed)
        return deals.estimate(runner.run(deals, games, jobs=1))

    trials, truth = 50 if quick else 2000, estimate(0, 200_000 if quick else 2_000_000)
    covered = [simulations.covers(estimate(seed + 1, 200), truth.value) for seed in range(trials)]
    yield frequency("duplicate, 200 real deals", np.mean(covered), trials)
    widths = [estimate(0, 100_000, duplicate).half_width for duplicate in (False, True)]
    yield Figure(
        "plain deals that one duplicate deal is worth", (widths[0] / widths[1]) ** 2, "{:.2f}"
    )


if __name__ == "__main__":
    main("comparisons")
