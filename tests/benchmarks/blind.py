"""Blind Khrest: the safe player beside the yardstick, hints where `casual` gave up, and players."""

import time
from collections import Counter
from itertools import count, islice

import numpy as np

from podarki.solvers.budget import Budget
from podarki.solvers.cards import card_names
from podarki.solvers.khrest import Position, Rules, hint, numbered_deal, odds, play_blind, read_seen
from tests.benchmarks import yardsticks
from tests.benchmarks.khrest import deals, sorted_decks, summary
from tests.oracles.khrest_by_hand import Hand


def games(positions):
    """The lengths of the safe player's games, with None for one not won, and the CPU seconds."""
    began = time.process_time()
    played = (play_blind(position, budget=Budget()) for position in positions)
    lengths = [len(game.plan) if game.verdict == "won" else None for game in played]
    return lengths, time.process_time() - began


def beside(options):
    positions = deals(36, 12 if options.quick else 60)
    print(f"safe, strict:   {summary(*games(positions))}", flush=True)
    if program := yardsticks.build(options.yardsticks, "khrest_planner"):
        lines = (" ".join(card_names(each.piles[-1] + each.stock)) for each in positions)
        keys = "print=1", "blind=1", "beam=20"
        printed, seconds = yardsticks.timed(program, *keys, text="\n".join(lines) + "\n")
        print(f"the yardstick:  {summary([int(word) for word in printed.split()], seconds)}")
    print(f"safe, wild:     {summary(*games(deals(36, len(positions), 'wild')))}")


def many(options):
    for aces, size, most in ("strict", 36, 2000), ("strict", 52, 100), ("wild", 52, 20):
        lengths, seconds = games(deals(size, max(3, most // 20) if options.quick else most, aces))
        longest = max(filter(None, lengths))
        print(f"safe, {aces} {size}: {summary(lengths, seconds)}, longest {longest}", flush=True)


def sorted_ones(options):
    for name, stock in sorted_decks(36).items():
        (length,), seconds = games([Position.of(stock)])
        print(f"safe, {name}: {length} moves, {seconds:.1f} s", flush=True)


def given_up():
    for number in count(1):
        game = play_blind(Position.of(numbered_deal(number)), "casual", index=number - 1)
        if game.verdict == "lost" and game.end.stock:
            yield game.end


def hints(options):
    verdicts, times = Counter(), []
    for position in islice(given_up(), 100 if options.quick else 1000):
        began = time.process_time()
        advice = hint(position)
        times.append(time.process_time() - began)
        verdicts["safe" if advice.safe else advice.verdict] += 1
    middle, high = np.quantile(times, [0.5, 0.95])
    print(
        f"hints where casual gave up: {dict(verdicts)}; median {middle:.3f} s,"
        f" 95% within {high:.2f} s, slowest {max(times):.1f} s"
    )


def players(options):
    for size in 24, 36:
        for aces in "strict", "wild":
            line, deal = f"{size} cards, {aces:6}:", read_seen("?", size, Rules(aces))
            for player in "casual:10", "tidy:10":
                total = 50 if options.quick else 200
                win = odds(deal, player, games=total, jobs=1, budget=Budget()).win
                line += f"  {player} {win.value:.1%} ({win.interval[0]:.1%}-{win.interval[1]:.1%})"
            print(line, flush=True)


def by_hand(_options):
    for size in 8, 12, 16, 20, 24:
        hands = [Hand(position) for position in deals(size, 60)]
        middle = np.median([hand.moves for hand in hands if hand.win().won])
        print(f"{size} cards: by hand {middle:.0f}, safe {summary(*games(deals(size, 60)))}")


PARTS = {
    "beside": beside,
    "many": many,
    "sorted": sorted_ones,
    "hints": hints,
    "players": players,
    "by-hand": by_hand,
}

if __name__ == "__main__":
    parser = yardsticks.options(__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    chosen = parser.parse_args()
    games(deals(36, 2) + deals(44, 1))  # These load or compile every kernel.
    for position in islice(given_up(), 5):
        hint(position)
    for part in chosen.only:
        PARTS[part](chosen)
