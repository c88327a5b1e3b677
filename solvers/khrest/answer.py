"""What the solver says about a position."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from podarki.solvers.khrest.plans import Plan, moves_of, play_step
from podarki.solvers.khrest.rules import Move, MutablePosition, Position
from podarki.solvers.records import Record, record

Verdict = Literal["solvable", "unsolvable", "unknown"]

LONGEST_LISTED = 500_000
"""A longer solution is not kept as a list of moves; `Answer.all_moves` gives them one by one."""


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
    """What found the solution: `beam`, `planner`, `split`, `symbolic`, `breadth-first`, `ida*`
    or `none`."""
    proof: Record | None = None
    """For `unsolvable`: `stuck` (positions, projected, card, group) or `exhausted` (these and
    turned). For a solution too long to list: `split`."""
    reason: Record | None = None
    """For `unknown`, what ran out: `interrupted`, `time-limit` (seconds), `node-limit` (nodes)
    or `memory-limit` (megabytes)."""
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
            "verdict": self.verdict,
            "moves": None if self.moves is None else [str(move) for move in self.moves],
            "length": self.length,
            "optimal": self.optimal,
            "lower_bound": self.lower_bound,
            "method": self.method,
            "proof": self.proof and self.proof.as_json(),
            "reason": self.reason and self.reason.as_json(),
            "rules": self.position.rules.as_json(),
        }


def solved(position: Position, plan: Plan, method: str, lower_bound: int) -> Answer:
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
