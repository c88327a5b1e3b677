"""Khrendiki's speed and strength, for two players on 36 cards."""

import json
import sys
import tempfile
from pathlib import Path

from podarki.analysis import runner
from podarki.analysis.khrendiki.experiments import Deals
from podarki.solvers import khrendiki
from tests.benchmarks.harness import main
from tests.benchmarks.measuring import (
    Figure,
    best_of,
    first_run,
    measurement,
    podarki,
    run_program,
    share_figure,
    slow_measurement,
    timed,
)

POSITIONS = {
    "eight flips": "field: 7H ? ? / ? ? ? / ? ? ?; me: -; opponent: -",
    "a drawn card": "field: TC TH 6S / TD AH 7H / AS JS KD; me: 6H*; opponent: 9D 9C 9S KC; "
    "turn: draw 6H",
    "early beats": "field: TC TH 6S / 7D AH 7H / AS JS KD; me: 6H 8D 9S; opponent: -",
    "beats": "field: 7H 6D KS / 9D 9C AH / 8S QH 6S; me: QS QD 8H 7C; opponent: JC JD TH ? ?",
}


def against_greedy(player):
    """The experiment, with its kernels loaded."""
    experiment = Deals(khrendiki.Setup(), (player, "greedy"))
    runner.run(experiment, 1, jobs=1)
    return experiment


@measurement
def speed(quick):
    games = 50_000 if quick else 500_000
    _, seconds = yield from best_of(5, runner.run, against_greedy("greedy"), games, jobs=1)
    yield Figure("greedy deals a second, without a store", games / seconds)


@slow_measurement
def batch(quick):
    games = 250_000 if quick else 5_000_000
    against_greedy("greedy")
    with tempfile.TemporaryDirectory() as folder:
        store = Path(folder, "runs.sqlite")
        _, seconds = timed(podarki, "khrendiki", "batch", "-n", games, "--jobs=1", "--store", store)
        yield Figure(f"greedy deals a second, as a batch of {games:,}", games / seconds)
        yield Figure("  its store", store.stat().st_size / 1e6, "{:.1f} MB")


@measurement
def strength(quick):
    for player, few, many in (
        ("shrewd", 20_000, 200_000),
        ("mc:100", 100, 10_000),
        ("mc:1000", 10, 2000),
    ):
        experiment, games = against_greedy(player), few if quick else many
        tally = runner.run(experiment, games, jobs=1)
        yield share_figure(f"{player} against greedy, {games:,} deals", experiment.estimate(tally))
        part = max(few // 2, games // 20)
        _, seconds = yield from best_of(5, runner.run, experiment, part, jobs=1)
        yield Figure("  a deal", 1000 * seconds / part, "{:.3g} ms")


@measurement
def self_play(quick):
    experiment, games = Deals(khrendiki.Setup(), ("shrewd", "shrewd")), 2000 if quick else 20_000
    _, seconds = yield from best_of(7, runner.run, experiment, games, jobs=1)
    yield Figure("a deal between two shrewd players", 1e6 * seconds / games, "{:.1f} µs")


@measurement
def house_rules(quick):
    games = 1000 if quick else 10_000

    def wins(players, deck, *rules):
        experiment = Deals(khrendiki.Setup.parse(2, deck, rules), players, duplicate=True)
        return experiment.estimate(runner.run(experiment, games, jobs=1))

    rules = ["draw=open-field", "draw=any-time", "ending=literal", "four-sevens=on"]
    for rule in rules:
        by_deck = {deck: wins(("shrewd", "random"), deck, rule) for deck in range(24, 55, 2)}
        worst = min(by_deck, key=lambda deck: by_deck[deck].value)
        name = f"shrewd against random, {rule}, worst deck"
        yield share_figure(name, by_deck[worst], f"{worst} cards")
    hoarding = wins(("hoarder", "shrewd"), 36, "draw=any-time")
    yield share_figure(f"hoarder against shrewd, draw=any-time, {games:,} deals", hoarding)


@slow_measurement
def hints(quick):
    for name, position in POSITIONS.items():
        command = "khrendiki", "hint", position, "--jobs=1", "--json"
        text, seconds = yield from best_of(2 if quick else 3, podarki, *command)
        rows = json.loads(text)["actions"]
        error = max(abs(end - row["win"]) for row in rows for end in row["interval"])
        yield Figure(f"hint, {name}: the whole command", seconds, "{:.2f} s", f"within {error:.2%}")
        _, seconds = yield from best_of(
            3, khrendiki.hint, khrendiki.read_position(position), jobs=1
        )
        yield Figure("  as a call", seconds, "{:.2f} s")


@measurement
def answers_without_a_search(quick):
    rounds = 3 if quick else 15
    _, numba = yield from best_of(rounds, run_program, sys.executable, "-c", "import numba")
    for words in ("score", "JH JD JC QH QD QC QS KH KD AS 10S"), ("rules",):
        _, seconds = yield from best_of(rounds, podarki, "khrendiki", *words)
        yield Figure(f"{words[0]}, over the time to import numba", seconds / numba, "{:.2f}")


@slow_measurement
def compiling(quick):
    for player in "greedy", "mc:100":
        command = "khrendiki", "batch", "-n", 1, "--players", f"{player},greedy"
        with tempfile.TemporaryDirectory() as folder:
            yield first_run(f"a deal of {player}", *command, "--store", Path(folder, "runs.sqlite"))


if __name__ == "__main__":
    main("khrendiki")
