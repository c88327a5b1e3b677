"""Khrest on decks as people shuffle them, and its certificates."""

import json
import runpy
from pathlib import Path
from statistics import geometric_mean, median

from podarki.solvers import khrest
from podarki.solvers.budget import Budget
from tests.benchmarks.blind import safe_length
from tests.benchmarks.harness import main
from tests.benchmarks.khrest import length_figures, sorted_decks, start
from tests.benchmarks.measuring import Figure, measurement, slow_measurement, timed, timed_each

# By its path, so that an earlier commit gets the same decks.
Shuffle = runpy.run_path(str(Path(__file__).parents[2] / "solvers/khrest/shuffles.py"))["Shuffle"]

POOLED = "riffle:1", "overhand:2", "overhand:4"


def decks(size, count, shuffles=POOLED):
    deck = khrest.numbered_deal(1, size)
    numbers = range(1, count + 1)
    return [start(Shuffle.parse(name).deal(deck, n)) for n in numbers for name in shuffles]


def solve(position):
    answer = khrest.solve(position, jobs=1, budget=Budget())
    return answer.length, answer.lower_bound


def warm_up():
    for position in start(sorted_decks(28)["red, then black"]), *decks(36, 1):
        solve(position)
        safe_length(position)


@measurement
def solved(quick):
    for size, positions in (
        (36, decks(36, 2 if quick else 200)),
        (52, decks(52, 1 if quick else 20, ["riffle:1"])),
    ):
        found, seconds = yield from timed_each(solve, positions)
        lengths = [length for length, _ in found]
        yield from length_figures(f"real decks, {size} cards", lengths, seconds)
        yield Figure("  geometric mean", geometric_mean(lengths))
        yield Figure("  the slowest", max(seconds), "{:.1f} s")
        if shares := [bound / length for length, bound in found if length > 2000]:
            note = f"({len(shares)} decks)"
            yield Figure("  over 2,000 moves: median share proved", median(shares), "{:.0%}", note)


@measurement
def blind(quick):
    lengths, seconds = yield from timed_each(safe_length, decks(36, 1 if quick else 200))
    yield from length_figures("safe, real decks, 36 cards", lengths, seconds)


@slow_measurement
def certificates(quick):
    deck, rules = khrest.read_deck("A6789TJQK:HDC"), khrest.Rules(sides=3)
    sizes, times = [], []
    for number in range(1, 6 if quick else 101):
        position = khrest.Position.of(khrest.numbered_deal(number, deck), rules=rules)
        if (answer := khrest.solve(position, effort="quick")).verdict == "unsolvable":
            text = json.dumps(khrest.certificate(answer), separators=(",", ":"))
            fault, seconds = timed(khrest.check_certificate, position, json.loads(text))
            assert fault is None
            sizes.append(len(text) / 1e6)
            times.append(seconds)
        yield
    yield Figure("certificates, three sides: checked", len(times))
    yield Figure("  the slowest check", max(times), "{:.1f} s", f"(median {median(times):.2f} s)")
    yield Figure("  the largest", max(sizes), "{:.1f} MB")


if __name__ == "__main__":
    main("real_decks")
