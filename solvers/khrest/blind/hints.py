"""What a blind player is told to do next."""

from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal

from podarki.solvers.cards import Card, card_names
from podarki.solvers.khrest.plans import Plan, moves_of
from podarki.solvers.khrest.rules import Move, Position
from podarki.solvers.records import Record

_MOST_SHOWN = 12


def blinded(position: Position) -> Position:
    """The position with its stock in rising order: all that a blind player knows of it."""
    return Position(position.piles, tuple(sorted(position.stock)), position.rules)


@dataclass(frozen=True)
class Hint:
    position: Position
    """Blinded."""
    verdict: Literal["go-on", "stuck", "unknown"]
    plan: Plan = b""
    safe: bool = False
    """Whether it is proved that following the hints wins, whatever the order of the stock."""
    purpose: Record | None = None
    """For `go-on`: `won`, `finish`, or with the turned card and its side `keep-split` (halves),
    `restore-split` (halves), `every-card-answered` or `best-chance` (unseen, answered)."""
    fatal: tuple[Card, ...] = ()
    """The cards that, if turned next, are proved to leave the player stuck."""
    proof: Record | None = None
    """For `stuck`: `stuck`, as in `Answer`."""
    reason: Record | None = None
    """For `unknown`, what ran out, as in `Answer`."""

    def __repr__(self) -> str:
        if why := self.proof or self.reason:
            return f"<Hint {self.verdict}: {why.as_json()}>"
        shown = [str(move) for move in islice(moves_of(self.position, self.plan), _MOST_SHOWN)]
        more = [f"and {len(self.plan) - len(shown)} more"] * (len(self.plan) > len(shown))
        return f"<Hint {' '.join(['safe:' if self.safe else 'risky:', *shown, *more])}>"

    @property
    def moves(self) -> tuple[Move, ...]:
        """Up to the one that turns a card, or to the win; each is checked on the plain rules."""
        return tuple(moves_of(self.position, self.plan))

    def as_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "moves": [str(move) for move in self.moves],
            "safe": self.safe,
            "purpose": self.purpose and self.purpose.as_json(),
            "fatal": card_names(self.fatal),
            "proof": self.proof and self.proof.as_json(),
            "reason": self.reason and self.reason.as_json(),
            "rules": self.position.rules.as_json(),
        }
