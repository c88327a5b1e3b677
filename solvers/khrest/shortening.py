"""Improves a solution for as long as it is given, on several cores."""

import threading
from functools import partial

from podarki.solvers.budget import Budget
from podarki.solvers.khrest.board import Board
from podarki.solvers.khrest.heuristics import BEAM_REACH, EFFORTS, Found, Heuristics
from podarki.solvers.records import record

_WIDENING = 1.3
_POLISH = 1000  # states for each move of the plan, between two beams


class Shortening:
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
            fresh = heuristics.beam(self.board, width, len(plan) * 21 // 20)
            return Found(fresh, "beam") if fresh else Found(plan, method)
        tail = int(heuristics.rng.uniform(0.3, 1) * min(len(plan), BEAM_REACH))
        return Found(heuristics.finish_anew(self.board, plan, tail, width), method)

    def _work(self, heuristics: Heuristics) -> None:
        width = float(EFFORTS["normal"].width(self.board))
        while not heuristics.budget.stopped and len(self.best.plan) > self.lower_bound:
            width = min(width * _WIDENING, 1e6)
            plan, method = self._by_beam(heuristics, int(width))
            self._offer(Found(heuristics.polish(self.board, plan, _POLISH * len(plan)), method))

    def run(self, seconds: float, jobs: int, budget: Budget) -> Found:
        timed = budget.child(seconds=seconds, memory_mb=budget.memory_mb // jobs)
        work = [partial(self._work, Heuristics(timed, seed=1 + job)) for job in range(jobs)]
        timed.watch(work, lambda: budget.report(record("shortening", length=len(self.best.plan))))
        return self.best
