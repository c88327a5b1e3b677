"""What the tutor asks of a game: its decisions, what each lost, and the facts that say why.

A game with levels has a module `tutor` that is a `Tutor`. Every chance is the deciding seat's.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from podarki.solvers.budget import Budget
from podarki.solvers.interface import View
from podarki.solvers.records import Record

# GNU Backgammon's thresholds, halved: its equity runs from -1 to 1.
MARKS = {"??": 0.08, "?": 0.04, "?!": 0.02}
LEVELS = range(1, 9)
OBVIOUS = 0.005
"""A decision is not a real one if no action would have lost this much."""

_MOST_MOMENTS = 3


def mark_of(loss: float) -> str:
    return next((mark for mark, least in MARKS.items() if loss >= least), "")


@dataclass(frozen=True)
class Decision:
    index: int
    """Its place among the rolls or actions of its review, from 0."""
    view: View[Any]
    played: Any
    best: Any
    loss: float
    real: bool
    """Whether there was anything to get wrong."""
    why: tuple[Record, ...] = ()
    """Only a marked mistake has any."""

    def as_json(self) -> dict[str, Any]:
        actions = {"action": str(self.played), "best": str(self.best)}
        why = [fact.as_json() for fact in self.why]
        return {"index": self.index, "loss": self.loss, **actions, "why": why}


def moments(decisions: Iterable[Decision]) -> list[Decision]:
    """The mistakes that decided a game, the costliest first."""
    marked = (decision for decision in decisions if mark_of(decision.loss))
    return sorted(marked, key=lambda decision: -decision.loss)[:_MOST_MOMENTS]


class Tutor(Protocol):
    def action_values(
        self, view: Any, effort: int = 1, budget: Budget | None = None
    ) -> Mapping[Any, float]:
        """The win chance after each legal action, as a review judges it, with `effort` times its
        work."""

    def why(self, view: Any, better: Any, worse: Any) -> tuple[Record, ...]:
        """One or two true facts that favour `better`; or, if none does, `no-simple-reason`."""

    def decisions(self, review: Any) -> Sequence[Decision]: ...
