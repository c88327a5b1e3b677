"""Stochastic chess: move generation beside Stockfish, the search, strength and calibration."""

import os
import shutil
from itertools import count, islice, product
from statistics import mean

import numpy as np

from podarki.analysis import runner
from podarki.analysis.chess.experiments import Duel
from podarki.analysis.chess.odds import rollouts
from podarki.solvers import chess
from tests.benchmarks.calibration import calibration
from tests.benchmarks.chess_accuracy import (
    SOURCES,
    covered,
    judged,
    random_ending,
    root_mean_square,
    sample_of,
)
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
# Of version 2, each with its banks and the games of `engine:3` that it gets.
HARD_POSITIONS = {
    "a queen given": ("rn1q1k1r/ppp2Bpp/3p1n2/2bNp1N1/4P3/3P4/PPP2PPP/R1Bb1RK1 w", (4, 1), 200),
    "a lone bishop": ("4k3/8/8/8/8/8/8/2B1K3 w", (0, 0), 200),
    "a locked wall": ("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w", (1000, 0), 200),
    "huge banks": ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq", (1000, 100_000), 60),
}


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


def _accuracy_figures(name, analyses, sample):
    from podarki.solvers.estimates import share

    error, low, high = 100 * root_mean_square([found.win for found in analyses], sample)
    worst = max(abs(found.win - one.played) for found, one in zip(analyses, sample, strict=True))
    note = f"({low:.1f}-{high:.1f}) points; the worst {100 * worst:.1f}"
    yield Figure(f"{name}, {len(sample)} positions", error, "{:.1f}", note)
    yield share_figure("  within twice its error", share(covered(analyses, sample), len(sample)))


@slow_measurement
def accuracy(quick):
    """On other positions than those that gave the printed errors."""
    for variant, source in product(("v1", "v2"), SOURCES):
        sample = sample_of(variant, source, 5 if quick else 100, seed=4)
        analyses = [chess.analyse(one.position, depth=3) for one in sample]
        yield from _accuracy_figures(f"depth 3, {variant}, {source}", analyses, sample)


@slow_measurement
def endings(quick):
    rng = np.random.default_rng(3)
    candidates = (random_ending(rng) for _ in count())
    sample = list(islice(judged(candidates, 50 if quick else 2000), 5 if quick else 200))
    analyses = [chess.analyse(one.position, depth=3) for one in sample]
    yield from _accuracy_figures("depth 3, random endings", analyses, sample)
    analyses = [chess.analyse(one.position) for one in sample]
    yield from _accuracy_figures("the default, random endings", analyses, sample)


@slow_measurement
def hard_positions(quick):
    for name, (fen, banks, deep_games) in HARD_POSITIONS.items():
        position = chess.Position.from_fen(fen, banks, "v2")
        found = chess.analyse(position)
        yield Figure(f"{name}: analyse", found.win, "{:.1%}", f"(depth {found.depth})")
        for player, games in ("engine:1", 2000), ("engine:3", deep_games):
            experiment = rollouts(position, (player, player))
            tally = runner.run(experiment, games // 20 if quick else games, jobs=1)
            yield share_figure(f"{name}: {player}", experiment.estimate(tally))


@slow_measurement
def selective(quick):
    from tests.benchmarks.chess_accuracy import forward_pruning

    for variant, how_many in ("v1", 60), ("v2", 20):
        nodes, loss, half_width = forward_pruning(variant, 4 if quick else how_many)
        note = f"of the nodes; its moves lose {100 * loss:.3f} ± {100 * half_width:.3f} points"
        yield Figure(f"selective depth 4, {variant}", nodes, "{:.0%}", note)


@measurement
def self_play(quick):
    for variant, games in ("v1", 400), ("v2", 100):
        match = chess.Match(chess.Pairing(start(variant), ("engine:2", "engine:2")))
        outcomes, seconds = yield from best_of(3 if quick else 7, match.play, range(games))
        each = 1e6 * seconds / outcomes["rolls"].sum()
        yield Figure(f"a roll of engine:2, {variant}", each, "{:.1f} µs")


@slow_measurement
def compiling(quick):
    yield first_run("odds", "chess", "odds", "--jobs=1")


if __name__ == "__main__":
    main("chess")
