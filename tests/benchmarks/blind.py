"""Blind Khrest: the safe player, hints where `casual` gave up, and the simple players."""

from collections import Counter
from itertools import cycle, islice
from statistics import median

import numpy as np

from podarki.solvers import khrest
from podarki.solvers.budget import Budget
from tests.benchmarks.harness import main
from tests.benchmarks.khrest import deals, length_figures, sorted_decks, start
from tests.benchmarks.measuring import (
    Figure,
    measurement,
    share_figure,
    slow_measurement,
    timed,
    timed_each,
)
from tests.oracles.khrest_by_hand import Hand


def safe_length(position):
    game = khrest.play_blind(position, budget=Budget())
    return len(game.moves) if game.verdict == "won" else None


def given_up(size=36, players=("casual:10",)):
    """The players take the numbered deals in turn."""
    for number, player in enumerate(cycle(players), 1):
        position = start(khrest.numbered_deal(number, size))
        game = khrest.play_blind(position, player, index=number - 1)
        if game.verdict == "lost" and game.end.stock:
            yield game.end


def warm_up():
    for position in deals(36, 2) + deals(44, 1):
        safe_length(position)
    for position in islice(given_up(), 5):
        khrest.hint(position)


@measurement
def safe(quick):
    for aces, size, few, many in (
        ("strict", 36, 6, 2000),
        ("strict", 52, 1, 30),
        ("wild", 36, 6, 60),
        ("wild", 52, 2, 20),
    ):
        positions = deals(size, few if quick else many, aces)
        lengths, seconds = yield from timed_each(safe_length, positions)
        yield from length_figures(f"safe, {aces}, {size} cards", lengths, seconds)


@slow_measurement
def sorted_deals(quick):
    for name, stock in sorted_decks(36).items():
        length, seconds = timed(safe_length, start(stock))
        yield Figure(f"safe, {name}: moves", length, note=f"in {seconds:.1f} s")


@measurement
def hints(quick):
    for size in 36, 52:
        positions = islice(given_up(size, ("casual:10", "tidy:10")), 5 if quick else 2000)
        found, seconds = yield from timed_each(khrest.hint, positions)
        verdicts = Counter("safe" if advice.safe else advice.verdict for advice in found)
        others = ", ".join(f"{verdicts[each]} {each}" for each in ("safe", "go-on", "stuck"))
        name = f"hints where a player gave up, {size} cards: unknown"
        yield Figure(name, verdicts["unknown"], note=f"({others})")
        for name, share in ("the median", 0.5), ("95% within", 0.95), ("the slowest", 1):
            yield Figure(
                f"  {size} cards, {name}", 1000 * np.quantile(seconds, share), "{:,.1f} ms"
            )


@slow_measurement
def players(quick):
    for size in 24, 36:
        for aces in "strict", "wild":
            unseen = khrest.read_seen("?", size, khrest.Rules(aces))
            for player in "casual:10", "tidy:10":
                games = 20 if quick else 200
                win = khrest.odds(unseen, player, games=games, jobs=1, budget=Budget()).win
                yield share_figure(f"{player}, {aces}, {size} cards: won", win)


@slow_measurement
def by_hand(quick):
    for size in 8, 12, 16, 20, 24:
        positions = deals(size, 5 if quick else 60)
        hands = [Hand(position) for position in positions]
        moves = median(hand.moves for hand in hands if hand.win().won)
        yield Figure(f"by hand, {size} cards: median moves", moves)
        yield Figure(f"safe, {size} cards: median moves", median(map(safe_length, positions)))


if __name__ == "__main__":
    main("blind")
