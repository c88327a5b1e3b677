"""What `play_blind`, `odds` and `review` give. It loads without numba."""

from dataclasses import dataclass, fields
from typing import Any, Literal, NamedTuple

from podarki.solvers.cards import Card, card_names
from podarki.solvers.estimates import Estimate
from podarki.solvers.khrest.plans import Plan, moves_of
from podarki.solvers.khrest.rules import Move, Position
from podarki.solvers.records import Record

Verdict = Literal["won", "lost", "unknown"]


class Game(NamedTuple):
    start: Position
    verdict: Verdict
    """`lost` is stuck, or given up; `unknown`, that a search reached its limit."""
    plan: Plan
    end: Position

    @property
    def moves(self) -> tuple[Move, ...]:
        return tuple(moves_of(self.start, self.plan))

    def __repr__(self) -> str:
        return f"<Game {self.verdict} after {len(self.plan)} moves>"


@dataclass(frozen=True)
class Odds:
    player: str
    win: Estimate
    """Undecided games count as lost in the value, and against both ends of the interval."""
    won: int = 0
    lost: int = 0
    unknown: int = 0
    proof: Record | None = None
    """`hints-win` or `stuck` (positions), if the chance is exact and no game was played."""
    complete: bool = True
    """Whether all the games asked for were played."""

    @property
    def games(self) -> int:
        return self.won + self.lost + self.unknown

    def as_json(self) -> dict[str, Any]:
        return {
            "win": self.win.value if self.games or self.proof else None,
            "interval": list(self.win.interval),
            **{key: getattr(self, key) for key in ("player", "games", "won", "lost", "unknown")},
            "proof": self.proof and self.proof.as_json(),
            "complete": self.complete,
        }


class Better(NamedTuple):
    """What to play in place of a turn's moves."""

    first: int
    """The number of the first move that it replaces."""
    position: Position
    """The table before that move."""
    moves: tuple[Move, ...]
    safe: bool
    """Whether a blind player could be sure of it; otherwise it takes hindsight."""

    def as_json(self) -> dict[str, Any]:
        return {"from": self.first, "moves": list(map(str, self.moves)), "safe": self.safe}


@dataclass(frozen=True)
class Review:
    won: bool = False
    risk_at: int | None = None
    """The first move, from 1, after which no blind win could be proved."""
    fatal: tuple[Card, ...] = ()
    """The cards that are proved to leave the player stuck, if that move turns them."""
    safer: Better | None = None
    lost_at: int | None = None
    """The first move after which no order of the unseen cards could be won."""
    lost_from_start: bool = False
    rescue: Better | None = None
    proved: bool = True
    """Whether `lost_at` is exact. If not, a loss there is still proved, but it may be earlier."""
    reason: Record | None = None
    """What ran out, if it is not proved."""
    proof: Record | None = None
    """Of the loss, as in `Answer`; None if the orders of the unseen cards needed several."""

    def as_json(self) -> dict[str, Any]:
        plain = ("lost_at", "proved", "lost_from_start", "won", "risk_at")
        parts = {
            "safer": self.safer,
            "rescue": self.rescue,
            "reason": self.reason,
            "proof": self.proof,
        }
        return {
            **{name: getattr(self, name) for name in plain},
            "fatal": card_names(self.fatal),
            **{name: part and part.as_json() for name, part in parts.items()},
        }

    def __repr__(self) -> str:
        """Leaves out what is as usual, and names the cards."""
        names = [each.name for each in fields(self) if getattr(self, each.name) != each.default]
        values = {**vars(self), "fatal": card_names(self.fatal)}
        return f"Review({', '.join(f'{name}={values[name]!r}' for name in names)})"
