"""How hard a deal is: the length of its solution, among those of a sample of numbered deals.

The usual decks' samples come with the package. Any other length is measured once, and cached.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import permutations
from pathlib import Path
from typing import Any, Literal

from podarki.solvers.budget import Budget, thread_count
from podarki.solvers.cards import Card, card_names, rank_of, suit_of
from podarki.solvers.estimates import Estimate, share
from podarki.solvers.kernels.cache import cache_root, read_entry, write_entry
from podarki.solvers.khrest.notation import LAST_DEAL, Deck, deck_for, deck_text, numbered_deal
from podarki.solvers.khrest.rules import CENTRE, STANDARD, Position, Rules, clash
from podarki.solvers.khrest.solver import Answer, Verdict, solve
from podarki.solvers.parallel import map_in_order, run_in_order
from podarki.solvers.records import InvalidError, Record, json_fields, record

SAMPLES_FILE = Path(__file__).with_name("rating_samples.json")
SAMPLE_DEALS = 100
UNSOLVABLE, UNDECIDED = 0, -1
"""What stands in a sample for a deal with no length."""

_REVISION = 5  # of the cached lengths: raise it when the solver's lengths change
_STEADY_CARDS = 40  # past this, with strict aces, the solver's luck is too large for one try
_RENAMINGS_TRIED = 3
_NODES = {"strict": 50_000_000, "wild": 1_000_000}  # only fewer sides need any


RENAMINGS = [suits for suits in permutations(range(4)) if clash(suits[0], suits[1])]
"""Each gives the new suit for each old one. Suits that clash still do, so the game is the same."""

Difficulty = Literal["easy", "hard"]

DEFAULT_SECONDS = 120
_FEWEST_SOLVED = 10
_EDGE = 8  # in percent: a little inside the tenth, since a percentile is only an estimate
_MOST_TRIED = 10_000


def twins(deal: Sequence[Card]) -> list[tuple[Card, ...]]:
    """The deal under each renaming. For a deck of four suits, all eight are different."""
    return [tuple(4 * rank_of(card) + suits[suit_of(card)] for card in deal) for suits in RENAMINGS]


def rated_answer(deal: Sequence[Card], rules: Rules, budget: Budget) -> Answer:
    """By normal effort; for a large deck, the best of a few renamings of its suits."""
    unsteady, answers = rules.aces == "strict" and len(deal) > _STEADY_CARDS, []
    for twin in twins(deal)[:_RENAMINGS_TRIED] if unsteady else [deal]:
        limits = budget.child(nodes=_NODES[rules.aces])
        answers.append(solve(Position.of(twin, rules=rules), jobs=1, budget=limits))
        if answers[-1].long:  # Its towers outweigh any luck.
            break
    return min(answers, key=lambda answer: answer.length or 0)


def rated_length(deal: Sequence[Card], rules: Rules, budget: Budget) -> int | None:
    """As a sample holds it. None if the budget ended first."""
    name = f"{''.join(card_names(deal))}-{rules.aces}-{rules.sides}-{_REVISION}.entry"
    path = cache_root() / "ratings" / name
    if known := read_entry(path):
        return int(known)
    answer = rated_answer(deal, rules, budget)
    if budget.spent():
        return None
    length = UNDECIDED if answer.verdict == "unknown" else answer.length or UNSOLVABLE
    write_entry(path, str(length).encode())
    return length


def numbered_length(number: int, deck: Sequence[Card], rules: Rules, budget: Budget) -> int | None:
    shipped = shipped_samples().get(sample_name(deck, rules), [])
    if number <= len(shipped):
        return shipped[number - 1]
    return rated_length(numbered_deal(number, deck), rules, budget)


def sample_name(deck: Sequence[Card], rules: Rules) -> str:
    return f"{deck_text(deck).replace(':', '-')}-{rules.aces}-{rules.sides}"


@cache
def shipped_samples() -> dict[str, list[int]]:
    return dict(json.loads(SAMPLES_FILE.read_text(encoding="ascii")))


def sample_of(deck: Sequence[Card], rules: Rules, jobs: int, budget: Budget) -> list[int]:
    """The lengths of deals 1, 2 and so on: fewer than usual, if the budget ends first."""
    return shipped_samples().get(sample_name(deck, rules)) or map_in_order(
        lambda limits, number: numbered_length(number, deck, rules, limits),
        range(1, SAMPLE_DEALS + 1),
        [budget] * jobs,
        budget,
        lambda done: record("sampling-deals", done=done, deals=SAMPLE_DEALS),
    )


@dataclass(frozen=True)
class Rating:
    verdict: Verdict
    length: int | None = None
    percentile: Estimate | None = None
    """From 0 to 100: the share of solvable deals that are shorter, with half of the equal ones."""
    deals: int = 0
    """How many it was compared with."""
    proof: Record | None = None
    reason: Record | None = None
    """Why a deal that may be solvable has no percentile: as in `Answer`, or `few-solvable`.
    Beside a percentile, what cut its sample short."""

    def as_json(self) -> dict[str, Any]:
        return {
            **json_fields(self, "verdict", "length"),
            "percentile": self.percentile and self.percentile.value,
            "interval": self.percentile and list(self.percentile.interval),
            **json_fields(self, "deals", "proof", "reason"),
        }


def _solved(sample: Sequence[int]) -> list[int]:
    return [length for length in sample if length > 0]


def _percentile(length: int, sample: Sequence[int]) -> Estimate:
    solved, undecided = _solved(sample), sample.count(UNDECIDED)
    shorter = sum(other < length for other in solved) + solved.count(length) / 2
    low, high = share(shorter, len(solved) + undecided, undecided).interval
    return Estimate(100 * shorter / len(solved), (100 * low, 100 * high))


def _too_small(sample: Sequence[int], budget: Budget) -> Record | None:
    if len(_solved(sample)) >= _FEWEST_SOLVED:
        return None
    return budget.reason or record("few-solvable", solvable=len(_solved(sample)), deals=len(sample))


def rate(deal: Position, *, jobs: int | None = None, budget: Budget | None = None) -> Rating:
    """How hard a whole deal is, by the length of its solution among those of other deals.

    The default budget is two minutes. Progress records are `sampling-deals` (done, deals).
    """
    if any(deal.piles[:CENTRE]) or len(deal.piles[CENTRE]) != 1:
        raise InvalidError("khrest-rate-position")
    limits = budget or Budget(seconds=DEFAULT_SECONDS)
    answer = rated_answer(deal.piles[CENTRE] + deal.stock, deal.rules, limits)
    if answer.length is None:
        return Rating(answer.verdict, proof=answer.proof, reason=answer.reason)
    if limits.spent():  # A solution in haste is longer than those of the sample.
        return Rating(answer.verdict, reason=limits.reason)
    sample = sample_of(deal.cards, deal.rules, thread_count(jobs), limits)
    if reason := _too_small(sample, limits):
        return Rating(answer.verdict, answer.length, reason=reason)
    percentile = _percentile(answer.length, sample)
    reason = limits.reason if len(sample) < SAMPLE_DEALS else None
    return Rating(answer.verdict, answer.length, percentile, len(_solved(sample)), reason=reason)


def _is_of(difficulty: Difficulty, length: int, sample: Sequence[int]) -> bool:
    """In a tiny deck the very shortest deals may be more than a tenth; they count all the same."""
    if length <= 0:
        return False
    percentile = _percentile(length, sample).value
    if difficulty == "easy":
        return percentile <= _EDGE or length <= min(_solved(sample))
    return percentile >= 100 - _EDGE or length >= max(_solved(sample))


def find_deal(
    difficulty: Difficulty,
    deck: Deck | None = None,
    rules: Rules = STANDARD,
    *,
    first: int = 1,
    jobs: int | None = None,
    budget: Budget | None = None,
    notices: list[Record] | None = None,
) -> int:
    """The first numbered deal, from `first` on, in the easiest or hardest tenth of the solvable.

    The default budget is two minutes; if it ends first, `InvalidError` says so. Progress records
    are `sampling-deals` (done, deals) and `trying-deals` (done). The sample gets half of the time;
    if that cuts it short, `notices` gets `small-sample` (deals).
    """
    if difficulty not in ("easy", "hard"):
        raise ValueError(f"difficulty must be 'easy' or 'hard', not {difficulty!r}")
    cards = Position.of(numbered_deal(first, deck_for(deck, rules)), rules=rules).cards
    limits, threads = budget or Budget(seconds=DEFAULT_SECONDS), thread_count(jobs)
    sampling = limits.child(seconds=limits.seconds and limits.seconds / 2)
    sampling.progress = limits.progress
    sample = sample_of(cards, rules, threads, sampling)
    if reason := _too_small(sample, sampling):
        raise InvalidError("khrest-no-such-deal", reason=(limits.reason or reason).as_json())
    if notices is not None and len(sample) < SAMPLE_DEALS:
        notices.append(record("small-sample", deals=len(sample)))
    found: list[int] = []

    def measure(search: Budget, number: int) -> tuple[int, int] | None:
        length = numbered_length(number, cards, rules, search)
        return None if length is None else (number, length)

    def collect(rated: tuple[int, int]) -> bool:
        if _is_of(difficulty, rated[1], sample):
            found.append(rated[0])
            trying.stop()
        return bool(found)

    trying = limits.child()
    numbers = [1 + (first - 1 + step) % LAST_DEAL for step in range(_MOST_TRIED)]
    run_in_order(
        measure,
        numbers,
        [trying] * threads,
        collect,
        limits,
        lambda done: record("trying-deals", done=done),
    )
    if not found:
        reason = limits.reason or record("few-solvable", solvable=0, deals=_MOST_TRIED)
        raise InvalidError("khrest-no-such-deal", reason=reason.as_json())
    return found[0]
