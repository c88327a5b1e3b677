"""The length that rates a deal, and the sample of numbered deals that it is compared with.

The usual decks' samples come with the package. Any other is measured once, and kept in the cache.
"""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from podarki.solvers.budget import Budget
from podarki.solvers.cards import RANKS, SUITS, Card, rank_of, suit_of
from podarki.solvers.kernels.cache import cache_root, read_entry, write_entry
from podarki.solvers.khrest.answer import Answer
from podarki.solvers.khrest.deals import numbered_deal, twins
from podarki.solvers.khrest.rules import Position, Rules
from podarki.solvers.khrest.solver import solve
from podarki.solvers.parallel import map_in_order
from podarki.solvers.records import record

SAMPLES_FILE = Path(__file__).with_name("samples.json")
SAMPLE_DEALS = 100
UNSOLVABLE, UNDECIDED = 0, -1
"""What stands in a sample for a deal with no length."""

_REVISION = 3  # of the cached samples: raise it when the solver's lengths change
_STEADY_CARDS = 40  # past this, with strict aces, the solver's luck is too large for one try
_RENAMINGS_TRIED = 3
_NODES = {"strict": 50_000_000, "wild": 1_000_000}  # only fewer sides need any


def rated_answer(deal: Sequence[Card], rules: Rules, budget: Budget) -> Answer:
    """By normal effort; for a large deck, the best of a few renamings of its suits."""
    unsteady = rules.aces == "strict" and len(deal) > _STEADY_CARDS
    answers = [
        solve(Position.of(twin, rules=rules), jobs=1, budget=budget.child(nodes=_NODES[rules.aces]))
        for twin in (twins(deal)[:_RENAMINGS_TRIED] if unsteady else [deal])
    ]
    return min(answers, key=lambda answer: answer.length or 0)


def rated_length(number: int, deck: Sequence[Card], rules: Rules, budget: Budget) -> int | None:
    """Of a numbered deal. None if the budget ended first."""
    answer = rated_answer(numbered_deal(number, deck), rules, budget)
    if budget.spent():
        return None
    return UNDECIDED if answer.verdict == "unknown" else answer.length or UNSOLVABLE


def sample_name(deck: Sequence[Card], rules: Rules) -> str:
    ranks = "".join(RANKS[rank] for rank in sorted(set(map(rank_of, deck))))
    suits = "".join(SUITS[suit] for suit in sorted(set(map(suit_of, deck))))
    return f"{ranks}-{suits}-{rules.aces}-{rules.sides}"


@cache
def shipped_samples() -> dict[str, list[int]]:
    return dict(json.loads(SAMPLES_FILE.read_text(encoding="ascii")))


def sample_of(deck: Sequence[Card], rules: Rules, jobs: int, budget: Budget) -> list[int]:
    """The lengths of deals 1, 2 and so on: fewer than usual, if the budget ends first."""
    name = sample_name(deck, rules)
    if name in shipped_samples():
        return shipped_samples()[name]
    path = cache_root() / "ratings" / f"{name}-{_REVISION}.entry"
    known: list[int] = json.loads(read_entry(path) or "[]")
    more = map_in_order(
        lambda limits, number: rated_length(number, deck, rules, limits),
        range(len(known) + 1, SAMPLE_DEALS + 1),
        [budget] * jobs,
        budget,
        lambda done: record("sampling-deals", done=len(known) + done, deals=SAMPLE_DEALS),
    )
    if more:
        write_entry(path, json.dumps(known + more).encode())
    return known + more
