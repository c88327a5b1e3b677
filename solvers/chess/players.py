"""The computer players, by name."""

import re
from dataclasses import dataclass
from typing import Self

from podarki.solvers.chess.play.policies import BLOCKER, CHECKER, GREEDY, RANDOM
from podarki.solvers.records import InvalidError

DEEPEST_PLAYER = 6
"""In a middle game, one move at this depth already takes many minutes."""
PLAYER_TABLE_MB = 32

_SIMPLE = {"random": RANDOM, "greedy": GREEDY, "checker": CHECKER, "blocker": BLOCKER}


@dataclass(frozen=True)
class Player:
    """`random`, `greedy`, `engine:D`, or one of two beginners.

    `checker` plays as `greedy`, but gives check whenever he can, by the dice or else by buying
    the cheapest one, for which he will raise up to his whole bank. `blocker` does the same, and
    also bids up to his whole bank against every escape from check.
    """

    name: str
    code: int
    """As kernels know him."""

    @classmethod
    def named(cls, name: str) -> Self:
        name = name.strip().lower()
        if name in _SIMPLE:
            return cls(name, _SIMPLE[name])
        if engine := re.fullmatch(f"engine:([1-{DEEPEST_PLAYER}])", name):
            return cls(name, int(engine[1]))
        names = [*_SIMPLE, f"engine:1..engine:{DEEPEST_PLAYER}"]
        raise InvalidError("chess-player", name=name[:40], names=names)

    @property
    def depth(self) -> int:
        """0 for a player who does not search."""
        return max(0, self.code)
