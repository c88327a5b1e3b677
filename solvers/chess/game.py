"""The record of one game."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Self

from podarki.solvers.chess.position import Position
from podarki.solvers.chess.rules import Roll

RESULTS: dict[float | None, str] = {1.0: "1-0", 0.0: "0-1", 0.5: "1/2-1/2", None: "*"}
"""By White's score, as PGN writes them."""


@dataclass(frozen=True)
class Game:
    start: Position
    rolls: tuple[Roll, ...] = ()
    white: str = "?"
    black: str = "?"
    agreed_score: float | None = None
    """White's score, if the players ended the game themselves: by resigning, or in a draw."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "rolls", tuple(self.rolls))

    def __repr__(self) -> str:
        # No result: it takes a replay, which an illegal roll would break.
        return f"<Game {self.white} - {self.black}, {len(self.rolls)} rolls from {self.start}>"

    def _with_positions(self, positions: Sequence[Position]) -> Self:
        """For a reader that has replayed the game already."""
        vars(self)["positions"] = tuple(positions)
        return self

    @cached_property
    def positions(self) -> tuple[Position, ...]:
        """The position before each roll, and the last one."""
        return tuple(accumulate(self.rolls, Position.after, initial=self.start))

    @property
    def score(self) -> float | None:
        """White's; None if the game is unfinished."""
        last = self.positions[-1]
        return last.score if last.ending else self.agreed_score

    @property
    def result(self) -> str:
        return RESULTS[self.score]
