"""`rate` and `find_deal`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from podarki.solvers.budget import Budget, thread_count
from podarki.solvers.cards import Card
from podarki.solvers.estimates import Estimate, share
from podarki.solvers.khrest.answer import Verdict
from podarki.solvers.khrest.deals import LAST_DEAL, numbered_deal
from podarki.solvers.khrest.difficulty.lengths import (
    UNDECIDED,
    rated_answer,
    rated_length,
    sample_of,
)
from podarki.solvers.khrest.rules import CENTRE, STANDARD, Position, Rules
from podarki.solvers.parallel import run_in_order
from podarki.solvers.records import InvalidError, Record, record

Difficulty = Literal["easy", "hard"]

DEFAULT_SECONDS = 120
_FEWEST_SOLVED = 10
_EDGE = 8  # in percent: a little inside the tenth, since a percentile is only an estimate
_MOST_TRIED = 10_000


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
    """Why a deal that may be solvable has no percentile: as in `Answer`, or `few-solvable`."""

    def as_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "length": self.length,
            "percentile": self.percentile and self.percentile.value,
            "interval": self.percentile and list(self.percentile.interval),
            "deals": self.deals,
            "proof": self.proof and self.proof.as_json(),
            "reason": self.reason and self.reason.as_json(),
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
    return Rating(answer.verdict, answer.length, percentile, len(_solved(sample)))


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
    deck: int | Collection[Card] = 36,
    rules: Rules = STANDARD,
    *,
    first: int = 1,
    jobs: int | None = None,
    budget: Budget | None = None,
) -> int:
    """The first numbered deal, from `first` on, in the easiest or hardest tenth of the solvable.

    The default budget is two minutes; if it ends first, `InvalidError` says so. Progress records
    are `sampling-deals` (done, deals) and `trying-deals` (done).
    """
    if difficulty not in ("easy", "hard"):
        raise ValueError(f"difficulty must be 'easy' or 'hard', not {difficulty!r}")
    cards = Position.of(numbered_deal(first, deck), rules=rules).cards
    limits, threads = budget or Budget(seconds=DEFAULT_SECONDS), thread_count(jobs)
    sampling = limits.child(seconds=limits.seconds and limits.seconds / 2)
    sampling.progress = limits.progress
    sample = sample_of(cards, rules, threads, sampling)
    if reason := _too_small(sample, sampling):
        raise InvalidError("khrest-no-such-deal", reason=(limits.reason or reason).as_json())
    found: list[int] = []

    def measure(search: Budget, number: int) -> tuple[int, int] | None:
        known = number <= len(sample)
        length = sample[number - 1] if known else rated_length(number, cards, rules, search)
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
