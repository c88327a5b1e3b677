"""Stochastic chess: move generation beside Stockfish, the search, strength and calibration."""

import os
import shutil
from statistics import mean

from podarki.analysis import runner
from podarki.analysis.chess.experiments import Duel
from podarki.analysis.chess.odds import rollouts
from podarki.solvers import chess
from tests.benchmarks.calibration import calibration
from tests.benchmarks.harness import main
from tests.benchmarks.measuring import (
    Figure,
    best_of,
    first_run,
    measurement,
    run_program,
    share_figure,
    slow_measurement,
    timed,
)

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
PERFT_6 = 119_060_324


def start(variant):
    return chess.Position.from_fen(variant=variant)


@measurement
def perft(quick):
    rounds = 2 if quick else 7
    chess.perft(start("v2"), 3)
    nodes, seconds = yield from best_of(rounds, chess.perft, start("v2"), 6)
    assert nodes == PERFT_6
    yield Figure("perft 6, v2, millions a second", PERFT_6 / seconds / 1e6)
    if stockfish := shutil.which("stockfish", path=f"{os.environ['PATH']}{os.pathsep}/usr/games"):
        _, whole = yield from best_of(rounds, run_program, stockfish, text="go perft 6\nquit\n")
        # Loading its network is not counting.
        _, idle = yield from best_of(rounds, run_program, stockfish, text="go perft 1\nquit\n")
        yield Figure("  Stockfish", PERFT_6 / (whole - idle) / 1e6)


@measurement
def random_games(quick):
    games = 5000 if quick else 50_000
    match = chess.Match(chess.Pairing(start("v1"), ("random", "random")))
    _, seconds = yield from best_of(5, match.play, range(games))
    yield Figure("random games a second, v1", games / seconds)


@measurement
def search(quick):
    for name, position in (
        ("the start", start("v1")),
        ("Kiwipete", chess.Position.from_fen(KIWIPETE)),
    ):
        analysis, seconds = yield from best_of(3 if quick else 9, chess.analyse, position, depth=4)
        yield Figure(f"depth 4, {name}", seconds, "{:.3f} s", f"({analysis.nodes:,} nodes)")


@measurement
def strength(quick):
    games = 400 if quick else 4000
    for variant, depth in ("v1", 1), ("v1", 2), ("v1", 3), ("v2", 2):
        duel = Duel(chess.Pairing(start(variant), (f"engine:{depth}", "greedy")))
        tally = runner.run(duel, games, jobs=1)
        name = f"engine:{depth} against greedy, {variant}"
        yield share_figure(name, duel.estimate(tally), f"{tally.counts['unfinished']} unfinished")
        part = games // 4
        _, seconds = yield from best_of(5, runner.run, duel, part, jobs=1)
        yield Figure("  a game", 1000 * seconds / part, "{:.3g} ms")


@slow_measurement
def variance(quick):
    """The two kinds take turns in short runs, so that both meet the same load on the machine."""
    for variant, games in ("v1", 2000), ("v2", 400):
        runner.run(rollouts(start(variant)), 1, jobs=1)
        runs = {True: [], False: []}
        for seed in range(1, 2 if quick else 11):
            for plain, found in runs.items():
                experiment = rollouts(start(variant), seed=seed, plain=plain)
                tally, seconds = timed(runner.run, experiment, games, jobs=1)
                low, high = experiment.estimate(tally).interval
                found.append((high - low) ** 2 * seconds)
                yield
        name = f"odds, {variant}: variance for the same time, over plain"
        yield Figure(name, mean(runs[False]) / mean(runs[True]), "{:.2f}")


@slow_measurement
def forecasts(quick):
    for variant, depth, games in (
        ("v1", 1, 5000),
        ("v1", 2, 5000),
        ("v1", 3, 1500),
        ("v2", 1, 2500),
        ("v2", 2, 2500),
    ):
        games //= 50 if quick else 1
        worst = max(calibration(variant, depth, games), key=lambda tenth: abs(tenth.miss))
        name = f"worst tenth of forecasts, {variant}, depth {depth}, {games:,} games"
        yield Figure(
            name, 100 * abs(worst.miss), "{:.1f}", f"± {100 * worst.half_width:.1f} points"
        )


@slow_measurement
def compiling(quick):
    yield first_run("odds", "chess", "odds", "--jobs=1")


if __name__ == "__main__":
    main("chess")
