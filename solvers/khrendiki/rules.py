"""What is agreed before play: the seats, the deck and the house rules.

The words of the game:

field     nine cells, 3x3, numbered 1 to 9 for people and 0 to 8 in kernels
open      said of a field with no card face down
line      three face-up cards in a row, column or diagonal that share a rank or a suit
secret    a card that was drawn and never shown
outright  a win of the deal and the match at once, by two jokers or four sevens
mountain  the last points of a match, to be scored in one deal, starting from its foot
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from podarki.solvers.cards import JOKERS, Card, deck_of
from podarki.solvers.house_rules import HouseRules, house_rule
from podarki.solvers.khrendiki.scoring import PAIR_BONUS, pips, score
from podarki.solvers.records import InvalidError

CELLS = 9
MOST_SEATS = 8
GOAL = 777
TRIES = 3
MOST_DEALS = 200
"""A simulated match is unfinished after so many."""

SEATS = range(2, MOST_SEATS + 1)
DECKS = range(24, 55, 2)
USUAL_DECK = 36


@dataclass(frozen=True)
class Rules(HouseRules):
    """The house rules."""

    jokers: int = house_rule(0, 2)
    draw: str = house_rule("open-field", "any-time")
    ending: str = house_rule("play-on", "literal")
    four_sevens: str = house_rule("off", "on")
    mountain: int | str = house_rule(100, "auto", range(1, 389))
    leap: str = house_rule("off", "on")


@dataclass(frozen=True, init=False)
class Setup:
    """A table. Jokers come with `Rules(jokers=2)`, or with a `deck` that counts them, like 38."""

    seats: int
    deck: int
    """The number of cards, jokers included."""
    rules: Rules

    def __init__(self, seats: int = 2, deck: int = USUAL_DECK, rules: Rules | None = None) -> None:
        if seats not in SEATS:
            raise InvalidError("khrendiki-seats", seats=seats)
        if deck not in DECKS:
            raise InvalidError("khrendiki-deck", deck=deck)
        jokers = deck % 4
        rules = rules or Rules(jokers=jokers)
        if jokers > rules.jokers:
            raise InvalidError("khrendiki-deck-has-jokers", deck=deck)
        object.__setattr__(self, "seats", seats)
        object.__setattr__(self, "deck", deck - jokers + rules.jokers)
        object.__setattr__(self, "rules", rules)

    @classmethod
    def parse(cls, seats: int, deck: int, settings: Iterable[str], *, jokers: bool = False) -> Self:
        """From `NAME=VALUE` settings. `jokers` is the default for a deck that has none."""
        default = f"jokers={2 if jokers or deck % 4 else 0}"
        return cls(seats, deck, Rules.parse([default, *settings]))

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        return cls(values["seats"], values["deck"], Rules.from_json(values["rules"]))

    def as_json(self) -> dict[str, Any]:
        return {"seats": self.seats, "deck": self.deck, "rules": self.rules.as_json()}

    def check_seat(self, seat: int) -> None:
        if seat not in range(self.seats):
            raise InvalidError("khrendiki-seat", seat=seat, last=self.seats - 1)

    def check_count(self, what: str, given: int) -> None:
        """Refuse a list that should have one entry for each seat, and has not."""
        if given != self.seats:
            raise InvalidError("khrendiki-count", what=what, given=given, seats=self.seats)

    @property
    def cards(self) -> tuple[Card, ...]:
        jokers = self.rules.jokers
        return (*deck_of(self.deck - jokers), *JOKERS[:jokers])

    @property
    def mountain(self) -> int:
        if isinstance(self.rules.mountain, int):
            return self.rules.mountain
        return (2 * sum(map(pips, self.cards)) + self.seats) // (2 * self.seats)

    @property
    def foot(self) -> int:
        return GOAL - self.mountain

    @property
    def most_points(self) -> int:
        """No deal gives more, even to all the players together."""
        return score(self.cards).points + (PAIR_BONUS if self.rules.jokers else 0)
