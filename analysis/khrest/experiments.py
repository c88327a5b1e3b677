"""The batches of Khrest."""

from dataclasses import dataclass

from podarki.analysis.experiment import Json
from podarki.analysis.khrest.outcomes import DealExperiment, Outcome
from podarki.solvers.budget import Budget
from podarki.solvers.khrest.rules import Position
from podarki.solvers.khrest.solver import Effort, solve


@dataclass(frozen=True)
class SolvedDeals(DealExperiment):
    """Each deal goes to the solver, which knows the order of the stock."""

    kind = "khrest.solved"
    revision = 1
    verdicts = ("solvable", "unsolvable", "unknown")

    effort: Effort = "quick"
    optimal: bool = False

    def settings(self) -> Json:
        return {**super().settings(), "effort": self.effort, "optimal": self.optimal}

    def outcome(self, position: Position, index: int, budget: Budget) -> Outcome:
        answer = solve(position, effort=self.effort, optimal=self.optimal, jobs=1, budget=budget)
        return Outcome(answer.verdict, answer.length, answer.moves, answer.lower_bound)
