"""`solve`: the portfolio's plan, shortened and checked."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

import numpy as np

from podarki.solvers import khrest
from podarki.solvers.budget import Budget, thread_count
from podarki.solvers.khrest.board import Board, steps_of
from podarki.solvers.khrest.exact.towers import LONG
from podarki.solvers.khrest.heuristics import (
    BEAM_REACH,
    EFFORTS,
    NORMAL,
    QUICK,
    Found,
    Heuristics,
)
from podarki.solvers.khrest.portfolio import Portfolio
from podarki.solvers.khrest.rules import (
    LIFT,
    Move,
    MutablePosition,
    Plan,
    Position,
    moves_of,
    play_step,
)
from podarki.solvers.khrest.split import halves_of
from podarki.solvers.records import Record, json_fields, record

Verdict = Literal["solvable", "unsolvable", "unknown"]
EffortName = Literal["quick", "normal"]

DEFAULT_SECONDS = 60
LONGEST_LISTED = 500_000
"""A longer solution is not kept as a list of moves; `Answer.all_moves` gives them one by one."""

_WIDTHS = 250, 500, 1000  # for a long answer
_LAST_TOWERS = 3
_WIDENING = 1.3
_POLISH = 1000  # states for each move of the plan, between two beams


@dataclass(frozen=True)
class Answer:
    position: Position
    verdict: Verdict
    moves: tuple[Move, ...] | None = None
    """The solution, replayed on the plain rules. None without one, or past `LONGEST_LISTED`."""
    length: int | None = None
    lower_bound: int | None = None
    """For a solvable position: it is proved that no solution is shorter than this."""
    method: str | None = None
    """What found the solution: `beam`, `planner`, `split`, `symbolic`, `breadth-first`, `ida*`,
    `blind` or `none`."""
    proof: Record | None = None
    """For `unsolvable`: `stuck` (positions, projected, card, group) or `exhausted` (these and
    turned). For a solution too long to list: `split`."""
    reason: Record | None = None
    """For `unknown`, what ran out: `interrupted`, `time-limit` (seconds), `node-limit` (nodes)
    or `memory-limit` (megabytes). A solution has one of the first two if they ended the search for
    a shorter one."""
    long: Record | None = None
    """`long-deck` (moves, turns, cards), if it is proved that the first cards take many moves."""
    _plan: Plan = b""

    def __repr__(self) -> str:
        if why := self.length is None and (self.proof or self.reason):
            return f"<Answer {self.verdict}: {why.as_json()}>"
        bound = "optimal" if self.optimal else f"at least {self.lower_bound} needed"
        return f"<Answer {self.verdict} in {self.length} moves, {bound}>"

    @property
    def optimal(self) -> bool:
        """Whether it is proved that no solution is shorter."""
        return self.length is not None and self.length == self.lower_bound

    def all_moves(self) -> Iterator[Move]:
        """The solution's moves, however many, each checked on the plain rules as it is given."""
        return moves_of(self.position, self._plan)

    def as_json(self) -> dict[str, Any]:
        return {
            **json_fields(self, "verdict", "moves", "length", "optimal", "lower_bound"),
            **json_fields(self, "method", "proof", "reason", "long"),
            "rules": self.position.rules.as_json(),
        }


def _solved(position: Position, plan: Plan, method: str, lower_bound: int) -> Answer:
    """The answer for a plan that is meant to win. One that does not is a fault, and raises."""
    moves = proof = None
    if len(plan) > LONGEST_LISTED and method == "split":
        proof = record("split")
    else:
        table = MutablePosition(position)
        moves = tuple(play_step(table, step) for step in plan)
        if not table.position().won:
            raise AssertionError(f"the {method} solution does not win")
    return Answer(position, "solvable", moves, len(plan), lower_bound, method, proof, _plan=plan)


def _usual(cards: int) -> int:
    """The moves that a well shuffled deck seldom needs: about 500 for 36 cards."""
    return 2 * cards**2 // 5


def _restarts(plan: Plan) -> list[int]:
    """The start, and the ends of the last few long turns."""
    laid = np.maximum.accumulate(np.cumsum(np.where(steps_of(plan) < LIFT, 1, -1)))
    ends = 1 + np.flatnonzero(np.diff(laid, prepend=0) > 0)[:-1]
    return [0, *ends[np.diff(ends, prepend=0) >= LONG][-_LAST_TOWERS:].tolist()]


def _by_beams(portfolio: Portfolio, found: Found) -> Found:
    for at in _restarts(found.plan)[::-1]:
        opening, longest = found.plan[:at], len(found.plan) - 1
        if plan := portfolio.heuristics.beam(portfolio.board, _WIDTHS, longest, opening):
            found = Found(plan, "beam")
    return found


def _by_planner(portfolio: Portfolio, found: Found) -> Found:
    """From the start, since the shortest way past one tower may build the next."""
    heuristics, board = portfolio.heuristics, portfolio.board
    if planned := heuristics.by_planner(board, QUICK):
        planned = heuristics.improve(board, planned, NORMAL)
    return planned if planned and len(planned.plan) < len(found.plan) else found


def _shorten_long_answer(portfolio: Portfolio) -> None:
    """For a split position that is solved. Moves that are proved to be needed earn no work.

    A long plan has a few long turns, each moving a tower. A wider beam may find a way that builds
    no tower, or a short way on from one. The blind player, who keeps them low, may do better too.
    """
    found, usual = portfolio.found, _usual(portfolio.board.cards)
    if found is None or len(found.plan) <= usual:
        return
    portfolio.prove_towers()
    enough = usual + portfolio.towers.moves
    if len(found.plan) > enough + portfolio.towers.moves // 4:
        portfolio.found = found = _by_planner(portfolio, found)
    if len(found.plan) > enough:
        portfolio.found = found = _by_beams(portfolio, found)
    if len(found.plan) > enough:
        # Through the package, so that the usual deal never loads the blind player.
        game = khrest.play_blind(portfolio.position, budget=portfolio.budget)
        if game.verdict == "won" and len(game.plan) < len(found.plan):
            portfolio.found = _by_beams(portfolio, Found(game.plan, "blind"))


class _Shortening:
    """Each core takes turns at a beam, ever wider, and at replanning stretches of the best plan."""

    def __init__(self, board: Board, found: Found, lower_bound: int) -> None:
        self.board, self.best, self.lower_bound = board, found, lower_bound
        self._lock = threading.Lock()

    def _offer(self, found: Found) -> None:
        with self._lock:
            if len(found.plan) <= len(self.best.plan):
                self.best = found

    def _by_beam(self, heuristics: Heuristics, width: int) -> Found:
        plan, method = self.best
        if heuristics.rng.random() < 0.5:
            # A fresh plan that is a little longer may still be shorter once it is polished.
            fresh = heuristics.beam(self.board, [width], len(plan) * 21 // 20)
            return Found(fresh, "beam") if fresh else Found(plan, method)
        tail = int(heuristics.rng.uniform(0.3, 1) * min(len(plan), BEAM_REACH))
        return Found(heuristics.finish_anew(self.board, plan, tail, width), method)

    def _work(self, heuristics: Heuristics) -> None:
        width = float(NORMAL.widths(self.board).improving[0])
        while not heuristics.budget.stopped and len(self.best.plan) > self.lower_bound:
            width = min(width * _WIDENING, 1e6)
            plan, method = self._by_beam(heuristics, int(width))
            self._offer(Found(heuristics.polish(self.board, plan, _POLISH * len(plan)), method))

    def run(self, seconds: float, jobs: int, budget: Budget) -> Found:
        timed = budget.child(seconds=seconds, memory_mb=budget.memory_mb // jobs)
        work = [partial(self._work, Heuristics(timed, seed=1 + job)) for job in range(jobs)]
        timed.watch(work, lambda: budget.report(record("shortening", length=len(self.best.plan))))
        return self.best


def solve(
    position: Position,
    *,
    effort: EffortName = "normal",
    optimal: bool = False,
    shorten: float = 0,
    jobs: int | None = None,
    budget: Budget | None = None,
) -> Answer:
    """Decide whether the position can be won, knowing the stock's order, and find a short way.

    `optimal` goes on to look for a shortest solution. `shorten` improves the solution for that
    many seconds. Without it, the answer is the same on any number of `jobs` (default: all the
    cores). The default budget is a minute and 1 GB.
    Progress records are `searching` (positions), `searching-sets` (turned, edges), `towers`
    (lower_bound), `proving` (length, lower_bound) and `shortening` (length).
    """
    if effort not in EFFORTS:
        raise ValueError(f"effort must be one of {list(EFFORTS)}, not {effort!r}")
    if position.won:
        return _solved(position, b"", "none", 0)
    limits = budget or Budget(seconds=DEFAULT_SECONDS + shorten)
    portfolio = Portfolio(position, limits, thread_count(jobs))
    limits.run(lambda: portfolio.decide(EFFORTS[effort]), portfolio.progress)
    if portfolio.disproof:
        return Answer(position, "unsolvable", proof=portfolio.disproof)
    if portfolio.found is None:
        return Answer(position, "unknown", reason=portfolio.why_undecided())
    if effort == "normal" and halves_of(position):
        limits.run(lambda: _shorten_long_answer(portfolio), portfolio.progress)
    if shorten > 0 and not limits.spent():
        shortening = _Shortening(portfolio.board, portfolio.found, portfolio.lower_bound)
        portfolio.found = shortening.run(shorten, thread_count(jobs), limits)
    if optimal:
        limits.run(portfolio.prove_shortest, portfolio.progress)
    answer = _solved(position, *portfolio.found, portfolio.lower_bound)
    reason = None if answer.optimal else limits.reason
    return replace(answer, reason=reason, long=portfolio.towers.as_record())
