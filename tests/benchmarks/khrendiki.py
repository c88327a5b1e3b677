"""Khrendiki's speed and strength on 36 cards, on one core, beside the C++ yardstick.

python -m tests.benchmarks.khrendiki [--yardsticks DIR] [--quick]
"""

import json
import re
import sys
import tempfile
import time
from pathlib import Path

from podarki.analysis import runner
from podarki.analysis.khrendiki.experiments import Deals
from podarki.solvers.budget import Budget
from podarki.solvers.khrendiki import Setup
from tests.benchmarks import yardsticks

PODARKI = (sys.executable, "-m", "podarki.cli")
POSITIONS = {
    "eight flips": "field: 7H ? ? / ? ? ? / ? ? ?; me: -; opponent: -",
    "beats": "field: 7H 6D KS / 9D 9C AH / 8S QH 6S; me: QS QD 8H 7C; opponent: JC JD TH ? ?",
}


def report(what, ours, theirs=""):
    print(f"{what:<42}{ours:<34}{theirs}", flush=True)


def yardstick_run(program, players, games):
    """The win rate of seat 0, its 95% half-width, and the CPU seconds of a deal."""
    text, seconds = yardsticks.timed(program, players, games)
    rate, error = map(float, re.search(r"win (\S+) \+- (\S+)", text).groups())
    return rate, 1.96 * error, seconds / games


def speed(program, games):
    experiment = Deals(Setup(), ("greedy", "greedy"))
    experiment.play(range(1), Budget())
    began = time.process_time()
    experiment.play(range(games // 5), Budget())
    kernel = games // 5 / (time.process_time() - began)
    theirs = f"{1 / yardstick_run(program, 'greedy,greedy', games // 5)[2]:,.0f}" if program else ""
    report("greedy deals a second, in the kernel", f"{kernel:,.0f}", theirs)
    with tempfile.TemporaryDirectory() as folder:
        store = Path(folder) / "runs.sqlite"
        options = ("-n", games, "--jobs", 1, "--store", store)
        _text, seconds = yardsticks.timed(*PODARKI, "khrendiki", "batch", *options)
        megabytes = store.stat().st_size / 1e6
    report(
        f"the same, as a batch of {games:,}", f"{games / seconds:,.0f} ({megabytes:.0f} MB)", theirs
    )


def strength(program, player, games, their_games):
    experiment, began = Deals(Setup(), (player, "greedy")), time.process_time()
    estimate = experiment.estimate(runner.run(experiment, games, jobs=1))
    figures = [(estimate.value, estimate.half_width, (time.process_time() - began) / games)]
    if program and their_games:
        figures.append(yardstick_run(program, f"{player},greedy", their_games))
    cells = (
        f"{rate:.1%} ± {error:.1%}, {1000 * cost:.3g} ms a deal" for rate, error, cost in figures
    )
    report(f"{player} against greedy, {games:,} deals", *cells)


def hints():
    for name, position in POSITIONS.items():
        command = (*PODARKI, "khrendiki", "hint", position, "--jobs", 1, "--json")
        yardsticks.timed(*command, "--simulations", 1)
        text, seconds = yardsticks.timed(*command)
        rows = json.loads(text)["actions"]
        reach = max(abs(end - row["win"]) for row in rows for end in row["interval"])
        report(f"hint, {name}: the whole command", f"{seconds:.2f} s, within {reach:.2%}")


def main():
    options = yardsticks.options(__doc__).parse_args()
    program = yardsticks.build(options.yardsticks, "khrendiki_yardstick")
    part = 20 if options.quick else 1
    report("", "podarki", "yardstick" if program else "")
    speed(program, 5_000_000 // part)
    strength(program, "shrewd", 200_000 // part, 0)
    strength(program, "mc:100", 10_000 // part, 2000 // part)
    strength(program, "mc:1000", 5000 // part, 400 // part)
    hints()


if __name__ == "__main__":
    main()
