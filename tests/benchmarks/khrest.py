"""Khrest's solver beside the two yardsticks: lengths, CPU time, proofs and start-up."""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter

from podarki.solvers.budget import Budget
from podarki.solvers.cards import card_names, deck_of, rank_of
from podarki.solvers.khrest import Position, Rules, numbered_deal, solve
from tests.benchmarks import yardsticks

DEALS = {36: 200, 52: 30}
ROWS = [
    ("strict", "quick", "khrest_planner", []),
    ("strict", "normal", "khrest_beam", ["wild=0", "tries=1"]),
    ("wild", "quick", "khrest_beam", ["beam=200"]),
    ("wild", "normal", "khrest_beam", []),
]


def deals(size, count, aces="strict"):
    return [Position.of(numbered_deal(n, size), rules=Rules(aces)) for n in range(1, count + 1)]


def sorted_decks(size):
    deck = deck_of(size)
    return {
        "ace to king": sorted(deck, key=lambda card: (card % 4, card)),
        "king to ace": sorted(deck, key=lambda card: (card % 4, -card)),
        "red, then black": sorted(deck, key=lambda card: (card % 4 // 2, card)),
    }


def rising_decks(count):
    """Aces, then queens, then kings: the hardest kind of 12-card deal."""
    return [sorted(numbered_deal(n, 12), key=rank_of) for n in range(1, count + 1)]


def timed(position, **options):
    began = time.process_time()
    return solve(position, **options), time.process_time() - began


def summary(lengths, seconds):
    solved = [length for length in lengths if length and length > 0]
    middle = f"{statistics.median(solved):6.0f}" if solved else "     -"
    return (
        f"{len(solved):3}/{len(lengths):<3} {middle} moves {1e3 * seconds / len(lengths):6.0f} ms"
    )


def lengths(options):
    for aces, effort, name, keys in ROWS:
        program = yardsticks.build(options.yardsticks, name)
        for size, count in DEALS.items():
            positions = deals(size, count // 5 if options.quick else count, aces)
            answers, times = zip(*(timed(each, effort=effort) for each in positions), strict=True)
            line = f"{aces:6} {effort:6} {size}: {summary([a.length for a in answers], sum(times))}"
            if program and (aces, effort, size) != ("strict", "normal", 52):
                text = "".join(
                    " ".join(card_names(each.piles[-1] + each.stock)) + "\n" for each in positions
                )
                printed, seconds = yardsticks.timed(program, "print=1", *keys, text=text)
                line += f" | {name}: {summary([int(word) for word in printed.split()], seconds)}"
            print(line, flush=True)


def many(options):
    answers = (solve(each, effort="quick") for each in deals(36, 500 if options.quick else 10_000))
    found = [(answer.method, answer.length) for answer in answers]
    methods = Counter(method for method, _ in found)
    print(f"quick, {len(found)} deals: {dict(methods)}; longest {max(n for _, n in found)}")


def shorten(options):
    found = [solve(each, shorten=5).length for each in deals(36, 4 if options.quick else 20)]
    print(f"--shorten 5, {len(found)} deals: median {statistics.median(found)}")


def sorted_ones(options):
    for size in DEALS:
        for name, stock in sorted_decks(size).items():
            answer, seconds = timed(Position.of(stock))
            print(f"{size}, {name}: {answer.length} moves by {answer.method}, {seconds:.1f} s")


def optimal(options):
    for size, count in (12, 200), (16, 20):
        for aces in "strict", "wild":
            positions = deals(size, count // 5 if options.quick else count, aces)
            if size == 12:
                hard = [*sorted_decks(12).values(), *rising_decks(count // 4)]
                positions += [Position.of(stock, rules=Rules(aces)) for stock in hard]
            results = [timed(each, optimal=True, budget=Budget(seconds=20)) for each in positions]
            times = [seconds for _, seconds in results]
            print(
                f"--optimal, {size} cards, {aces}: {sum(a.optimal for a, _ in results)}"
                f"/{len(results)} proved, median {statistics.median(times):.2f} s,"
                f" slowest {max(times):.2f} s;"
                f" {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB at most so far",
                flush=True,
            )


def process(options):
    with tempfile.TemporaryDirectory() as cache:
        for name in "cold", "warm", "warm":
            command = [sys.executable, "-m", "podarki.cli", "khrest", "solve", "--deal", "1"]
            began = time.perf_counter()
            environment = {**os.environ, "PODARKI_CACHE": cache}
            subprocess.run(command, env=environment, capture_output=True, check=True)
            print(f"one solve as a whole process, {name}: {time.perf_counter() - began:.2f} s")


PARTS = {
    "lengths": lengths,
    "many": many,
    "shorten": shorten,
    "sorted": sorted_ones,
    "optimal": optimal,
    "process": process,
}

if __name__ == "__main__":
    parser = yardsticks.options(__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    chosen = parser.parse_args()
    solve(deals(52, 1)[0])  # These load or compile every kernel.
    solve(Position.of(deck_of(12)), optimal=True, budget=Budget(nodes=10**6))
    for part in chosen.only:
        PARTS[part](chosen)
