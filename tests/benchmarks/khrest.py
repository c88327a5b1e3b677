"""Khrest's solver: lengths, CPU time, proofs and start-up."""

from collections import Counter
from functools import partial
from itertools import islice
from statistics import correlation, mean, median

from podarki.solvers import khrest
from podarki.solvers.budget import Budget
from tests.benchmarks.harness import main
from tests.benchmarks.measuring import (
    Figure,
    best_of,
    first_run,
    measurement,
    peak_megabytes,
    podarki,
    slow_measurement,
    timed,
    timed_each,
)
from tests.oracles.khrest_by_hand import rank_of, suit_of

HELD_OUT = 100_001
"""The beam's widths were chosen on the first deals."""


def start(stock, aces="strict"):
    return khrest.Position.of(stock, rules=khrest.Rules(aces))


def deals(size, count, aces="strict", first=1):
    numbers = range(first, first + count)
    return [start(khrest.numbered_deal(number, size), aces) for number in numbers]


def sorted_decks(size):
    deck = khrest.numbered_deal(1, size)
    return {
        "ace to king": sorted(deck, key=lambda card: (suit_of(card), card)),
        "king to ace": sorted(deck, key=lambda card: (suit_of(card), -card)),
        "red, then black": sorted(deck, key=lambda card: (suit_of(card) // 2, card)),
    }


def rising_decks(count):
    """Aces, then queens, then kings: the hardest kind of 12-card deal."""
    return [sorted(khrest.numbered_deal(n, 12), key=rank_of) for n in range(1, count + 1)]


def length_figures(name, lengths, seconds):
    """`lengths` has None for a deal that was not won."""
    won = [length for length in lengths if length is not None]
    note = f"({len(won)}/{len(lengths)} won, median {median(won):,.0f}, longest {max(won):,})"
    yield Figure(f"{name}: mean moves", mean(won), note=note)
    yield Figure(f"{name}: a deal", 1000 * mean(seconds), "{:,.1f} ms")


def mid_ranks(values):
    return [sum(other < value for other in values) + values.count(value) / 2 for value in values]


def warm_up():
    for position in deals(52, 1) + deals(20, 1):
        khrest.solve(position)
    khrest.solve(start(sorted_decks(36)["ace to king"]))
    khrest.solve(deals(20, 1, "wild")[0])
    khrest.solve(start(rising_decks(1)[0]), optimal=True, budget=Budget(nodes=10**6))


@measurement
def lengths(quick):
    for aces in "strict", "wild":
        for effort, few, many in ("quick", 10, 500), ("normal", 1, 100):
            for size, count in (36, 2 * few if quick else many), (52, few if quick else many // 5):
                positions = deals(size, count, aces, first=HELD_OUT)
                solve = partial(khrest.solve, effort=effort, jobs=1)
                answers, seconds = yield from timed_each(solve, positions)
                found = [answer.length for answer in answers]
                yield from length_figures(f"{aces}, {effort}, {size} cards", found, seconds)


@slow_measurement
def many(quick):
    def solve(position):
        answer = khrest.solve(position, effort="quick")
        return answer.length, answer.method

    found, seconds = yield from timed_each(solve, deals(36, 500 if quick else 10_000))
    yield from length_figures("quick, 36 cards", [length for length, _ in found], seconds)
    methods = Counter(method for _, method in found)
    yield Figure("  solved by the beam", methods.pop("beam", 0), note=f"(others: {dict(methods)})")


@slow_measurement
def shorten(quick):
    answers, _ = yield from timed_each(khrest.solve, deals(36, 2 if quick else 20), shorten=5)
    yield Figure("--shorten 5, 36 cards: median moves", median(each.length for each in answers))


@slow_measurement
def sorted_deals(quick):
    for size in (36,) if quick else (36, 52):
        for name, stock in sorted_decks(size).items():
            answer, seconds = timed(khrest.solve, start(stock))
            note = f"by {answer.method}, {seconds:.1f} s"
            yield Figure(f"{size} cards, {name}: moves", answer.length, note=note)


@measurement
def optimal(quick):
    def prove(position):
        return khrest.solve(position, optimal=True, budget=Budget(seconds=20)).optimal

    for size, count in [(12, 5)] if quick else [(12, 200), (16, 20)]:
        for aces in "strict", "wild":
            positions = deals(size, count, aces)
            if size == 12 and not quick:
                hard = [*sorted_decks(12).values(), *rising_decks(50)]
                positions += [start(stock, aces) for stock in hard]
            proved, seconds = yield from timed_each(prove, positions)
            name, note = f"--optimal, {size} cards, {aces}", f"({sum(proved)}/{len(proved)} proved)"
            yield Figure(f"{name}: a deal", mean(seconds), "{:.3f} s", note)
            yield Figure(f"{name}: the slowest", max(seconds), "{:.2f} s")
            if not quick:
                slowest = khrest.position_text(positions[seconds.index(max(seconds))])
                peak = peak_megabytes(
                    "khrest", "solve", slowest, "--optimal", f"--rule=aces={aces}"
                )
                yield Figure("  its peak memory, as a command", peak, "{:.0f} MB")


@slow_measurement
def optimal_twenty(quick):
    def prove(position):
        return khrest.solve(position, optimal=True, budget=Budget(seconds=60, memory_mb=3800))

    for number, position in enumerate(deals(20, 2 if quick else 10), 1):
        answer, seconds = timed(prove, position)
        note = f"({answer.length} moves, proved bound {answer.lower_bound})"
        yield Figure(f"--optimal, 20 cards, deal {number}", seconds, "{:.1f} s", note)


@measurement
def command(quick):
    _, seconds = yield from best_of(2 if quick else 5, podarki, "khrest", "solve", "--deal", 1)
    yield Figure("solve, the whole command", seconds, "{:.2f} s")


def verdict_figures(name, positions, **options):
    def solve(position):
        answer = khrest.solve(position, **options)
        return answer.verdict, answer.method

    found, seconds = yield from timed_each(solve, positions)
    verdicts = Counter(verdict for verdict, _ in found)
    note = f"({dict(verdicts)}; by {dict(Counter(method for _, method in found if method))})"
    yield Figure(f"{name}: unknown", verdicts["unknown"], note=note)
    yield Figure("  a position", 1000 * mean(seconds), "{:,.1f} ms")
    yield Figure("  the slowest", max(seconds), "{:.2f} s")


def given_up(size, count):
    """Where `casual:10` gives up on the even deals, and `tidy:10` on the odd ones."""
    games = (
        khrest.play_blind(deal, "tidy:10" if index % 2 == 0 else "casual:10", index=index)
        for index, deal in enumerate(deals(size, 2 * count))
    )
    return list(islice((game.end for game in games if game.verdict == "lost"), count))


@slow_measurement
def verdicts(quick):
    for size in 36, 52:
        positions = given_up(size, 50 if quick else 2000)
        yield from verdict_figures(f"given up, {size} cards", positions, effort="quick")
    for ranks, count in ("A6789TJQK", 1000), ("A23456789TJQK", 100):
        deck, rules = khrest.read_deck(f"{ranks}:HDC"), khrest.Rules(sides=3)
        numbers = range(1, 1 + (count // 20 if quick else count))
        positions = [
            khrest.Position.of(khrest.numbered_deal(n, deck), rules=rules) for n in numbers
        ]
        yield from verdict_figures(f"three sides, {len(deck)} cards", positions, effort="quick")


@slow_measurement
def luck(quick):
    """Swapping clubs and spades changes nothing but the solver's luck."""
    stocks = [khrest.numbered_deal(number) for number in range(1, 7 if quick else 25)]
    for effort in "quick", "normal":
        lengths = []
        for renaming in 0, 1:
            positions = [
                start([card ^ (renaming & card >> 1) for card in stock]) for stock in stocks
            ]
            answers, _ = yield from timed_each(khrest.solve, positions, effort=effort, jobs=1)
            lengths.append(mid_ranks([answer.length for answer in answers]))
        yield Figure(f"{effort}: rank correlation of twins", correlation(*lengths), "{:.2f}")


@slow_measurement
def compiling(quick):
    yield first_run("solve", "khrest", "solve", "--deal", 1)


if __name__ == "__main__":
    main("khrest")
