"""What the three games have in common: their names, and how their players are named."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from podarki.solvers.records import InvalidError

GAMES = ("khrest", "khrendiki", "chess")
"""Each is the name of a package in every layer."""

_MOST_DIGITS = 9
_LONGEST_SHOWN = 40


class PlayerName(NamedTuple):
    """`greedy`, or `mc:100`. As a string it is the one spelling that is stored."""

    kind: str
    number: int | None = None

    def __str__(self) -> str:
        return self.kind if self.number is None else f"{self.kind}:{self.number}"


class Numbered(NamedTuple):
    """The number that a kind of player takes, from 1 to `most`."""

    most: int
    default: int | None = None


@dataclass(frozen=True)
class Roster:
    """A game's computer players."""

    plain: Sequence[str]
    numbered: Mapping[str, Numbered]
    refusal: Callable[[str, str], InvalidError]
    """The error for a name as it was typed, and for the kind that it begins with."""

    def parse(self, name: str) -> PlayerName:
        kind, colon, digits = name.strip().lower().partition(":")
        if kind in self.plain and not digits:
            return PlayerName(kind)
        if kind in self.numbered:
            most, number = self.numbered[kind]
            if colon:
                number = int(digits) if digits.isdecimal() and len(digits) <= _MOST_DIGITS else None
            if number and number <= most:
                return PlayerName(kind, number)
        raise self.refusal(name[:_LONGEST_SHOWN], kind)
