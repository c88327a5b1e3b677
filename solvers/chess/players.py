"""The computer players, by name."""

from dataclasses import dataclass
from typing import Self

from podarki.solvers.chess.play.policies import BLOCKER, CHECKER, GREEDY, RANDOM
from podarki.solvers.games import Numbered, Roster
from podarki.solvers.own_players.player import OwnPlayer
from podarki.solvers.records import InvalidError

DEEPEST_PLAYER = 6
"""In a middle game, one move at this depth already takes many minutes."""
PLAYER_TABLE_MB = 32

_SIMPLE = {"random": RANDOM, "greedy": GREEDY, "checker": CHECKER, "blocker": BLOCKER}


def _unknown_player(name: str, _kind: str) -> InvalidError:
    names = [*_SIMPLE, f"engine:1..engine:{DEEPEST_PLAYER}"]
    return InvalidError("chess-player", name=name, names=names)


ROSTER = Roster(tuple(_SIMPLE), {"engine": Numbered(DEEPEST_PLAYER)}, _unknown_player)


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
        parsed = ROSTER.parse(name.strip().lower())
        return cls(str(parsed), parsed.number or _SIMPLE[parsed.kind])

    @classmethod
    def of(cls, name: str) -> Self:
        """As `named`. A player of one's own needs as little of the kernels as `random` does."""
        return cls(name, RANDOM) if isinstance(name, OwnPlayer) else cls.named(name)

    @property
    def depth(self) -> int:
        """0 for a player who does not search."""
        return max(0, self.code)
