"""Stochastic chess beside its yardstick and Stockfish: one core each, in CPU seconds."""

import os
import re
import resource
import shutil
import sys
import tempfile
import time
from functools import partial

from podarki.analysis import runner
from podarki.analysis.chess.calibration import calibration
from podarki.analysis.chess.experiments import Duel
from podarki.analysis.chess.odds import rollouts
from podarki.analysis.tally import Tally
from podarki.solvers.budget import Budget
from podarki.solvers.chess import Match, Pairing, analyse, perft
from tests.benchmarks import yardsticks
from tests.solvers.chess.positions import KIWIPETE, v1, v2

PERFT_6 = 119_060_324


def timed(work):
    began = time.process_time()
    return work(), time.process_time() - began


def best_seconds(work):
    return min(timed(work)[1] for _ in range(3))


def report(name, ours, theirs=None):
    print(f"{name:<44}{ours:<44}{theirs or ''}".rstrip(), flush=True)


def counting():
    assert perft(v2(), 6) == PERFT_6
    ours, theirs = best_seconds(lambda: perft(v2(), 6)), None
    if stockfish := shutil.which("stockfish", path=f"{os.environ['PATH']}{os.pathsep}/usr/games"):
        # Loading its network is not counting.
        whole, idle = (
            min(yardsticks.timed(stockfish, text=f"go perft {depth}\nquit\n")[1] for _ in range(3))
            for depth in (6, 1)
        )
        theirs = f"{PERFT_6 / (whole - idle) / 1e6:.0f} (Stockfish)"
    report("perft 6, v2, millions a second", f"{PERFT_6 / ours / 1e6:.0f}", theirs)


def random_games(yardstick, games):
    match = Match(Pairing(v1(), ("random", "random")))
    seconds = best_seconds(lambda: match.play(range(games)))
    theirs = yardstick and games / yardsticks.timed(yardstick, "random", "random", games)[1]
    report("random games a second, v1", f"{games / seconds:,.0f}", theirs and f"{theirs:,.0f}")


def searching(yardstick, quick):
    for name, position in {"the start": v1(), "Kiwipete": v1(KIWIPETE)}.items():
        seconds, theirs = best_seconds(lambda p=position: analyse(p, depth=4)), None
        if yardstick and not (quick and name == "Kiwipete"):
            theirs = f"{yardsticks.timed(yardstick, 'time', 4, position.fen)[1]:.2f} s"
        report(f"depth 4, {name}", f"{seconds:.3f} s", theirs)


def strength(yardstick, games):
    for start, depth in ((v1(), 1), (v1(), 2), (v1(), 3), (v2(), 2)):
        name, theirs = f"engine:{depth}", None
        duel = Duel(Pairing(start, (name, "greedy")))
        tally = runner.run(duel, games, jobs=1)
        if yardstick and not start.v2:
            output = yardsticks.timed(yardstick, name, "greedy", games // 4)[0]
            mean, error = map(float, re.search(r"A's score +(\S+) \+- (\S+)", output).groups())
            theirs = f"{mean:.1%} ± {1.96 * error:.1%}"
        score, unfinished = duel.estimate(tally), tally.counts["unfinished"] / games
        ours = f"{score.value:.1%} ± {score.half_width:.1%}, {unfinished:.2%} unfinished"
        report(f"{name} against greedy, {start.variant}", ours, theirs)


def variance(start, games):
    """The two kinds take turns in short runs, so that both meet the same load on the machine."""
    kinds = {"plain": rollouts(start, plain=True), "less luck": rollouts(start)}
    tallies, seconds = {kind: Tally() for kind in kinds}, dict.fromkeys(kinds, 0.0)
    for first in range(0, games, 200):
        indices = range(first, first + 200)
        for kind, experiment in kinds.items():
            rows, took = timed(partial(experiment.play, indices, Budget()))
            tallies[kind].merge(experiment.tally(indices, rows))
            seconds[kind] += took
    costs = []
    for kind, experiment in kinds.items():
        score = experiment.estimate(tallies[kind])
        costs.append(score.half_width**2 * seconds[kind])
        figure = f"{score.value:.2%} ± {score.half_width:.2%} in {seconds[kind]:.1f} s"
        report(f"odds, {start.variant}, {kind}", figure)
    report("  variance for the same time", f"{costs[1] / costs[0]:.2f} of plain")


def forecasts(variant, depth, games):
    misses = [
        (tenth.came_true.value - tenth.mean_forecast, tenth.came_true.half_width)
        for tenth in calibration(variant, depth, games)
    ]
    miss, error = max(misses, key=lambda pair: abs(pair[0]))
    figure = f"{100 * miss:+.1f} ± {100 * error:.1f} points, {games:,} games"
    report(f"worst tenth of forecasts, {variant}, depth {depth}", figure)


def first_run():
    with tempfile.TemporaryDirectory() as cache:
        for name in ("first run of odds, compiling included", "its second run"):
            line = ["env", f"PODARKI_CACHE={cache}", sys.executable, "-m", "podarki.cli"]
            seconds = yardsticks.timed(*line, "chess", "odds", "--jobs", 1)[1]
            report(name, f"{seconds:.1f} s")


def main():
    options = yardsticks.options(__doc__).parse_args()
    yardstick = yardsticks.build(options.yardsticks, "chess_yardstick")
    scale = 1 if options.quick else 10
    report("", "Podarki", "Yardstick")
    counting()
    random_games(yardstick, 5000 * scale)
    searching(yardstick, options.quick)
    strength(yardstick, 400 * scale)
    variance(v1(), 2000 * scale)
    variance(v2(), 400 * scale)
    for variant, depth, games in (
        ("v1", 1, 500),
        ("v1", 2, 500),
        ("v1", 3, 150),
        ("v2", 1, 250),
        ("v2", 2, 250),
    ):
        forecasts(variant, depth, games * scale)
    report("peak memory", f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")
    if not options.quick:
        first_run()


if __name__ == "__main__":
    main()
