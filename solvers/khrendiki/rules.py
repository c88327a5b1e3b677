"""The table, the house rules, the actions, and what a hand scores. This loads without numba.

The words of the game:

field     nine cells, 3x3, numbered 1 to 9 for people and 0 to 8 in kernels
open      said of a field with no card face down
line      three face-up cards in a row, column or diagonal that share a rank or a suit
secret    a card that was drawn and never shown
outright  a win of the deal and the match at once, by two jokers or four sevens
mountain  the last points of a match, to be scored in one deal, starting from its foot
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Self

from podarki.solvers.cards import (
    JACK,
    JOKERS,
    KING,
    QUEEN,
    Card,
    card_name,
    card_names,
    deck_of,
    rank_of,
)
from podarki.solvers.house_rules import HouseRules, added_rule, house_rule
from podarki.solvers.records import InvalidError, json_fields

CELLS = 9
MOST_SEATS = 8
MOST_TRIES = 9
MOST_DEALS = 200
"""A simulated match is unfinished after so many."""

SEATS = range(2, MOST_SEATS + 1)
DECKS = range(24, 55, 2)
USUAL_DECK = 36

VERBS = ("flip", "take", "beat", "pair", "draw", "pass")
FLIP, TAKE, BEAT, PAIR, DRAW, PASS = range(6)

# A packed action is verb | cell | card | the cells that it vacates. The first three name it.
VERB_MASK = 7
CELL_SHIFT = 3
CARD_SHIFT = 7
VACATED_SHIFT = 13
NAME_MASK = (1 << VACATED_SHIFT) - 1

PAIR_BONUS = 100
COURTS = {JACK: "khrendiki", QUEEN: "mumuliki", KING: "nachainiki"}
SET_KINDS = {3: "triad", 4: "four"}
SETS = tuple(f"{court}-{kind}" for court in COURTS.values() for kind in SET_KINDS.values())

_PIPS = (11, 2, 3, 4, 5, 6, 7, 8, 9, 10, 2, 3, 4, 1)


@dataclass(frozen=True)
class Rules(HouseRules):
    """The house rules."""

    jokers: int = house_rule(0, 2)
    draw: str = house_rule("open-field", "any-time")
    ending: str = house_rule("play-on", "literal")
    four_sevens: str = house_rule("off", "on", "field")
    mountain: int | str = house_rule(100, "auto", range(1, 5000))
    leap: str = house_rule("off", "on")
    target: int = added_rule(777, range(100, 10_000))
    tries: int = added_rule(3, range(1, MOST_TRIES + 1))
    triad: int = added_rule(5, range(1, 21))
    four: int = added_rule(10, range(1, 21))

    def multiplier(self, count: int) -> int:
        """Of so many jacks, queens or kings."""
        return {3: self.triad, 4: self.four}.get(count, 1)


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
        if self.mountain > (most := rules.target // 2):
            raise InvalidError(
                "khrendiki-mountain", mountain=self.mountain, target=rules.target, most=most
            )

    @classmethod
    def parse(cls, seats: int, deck: int, settings: Iterable[str], *, jokers: bool = False) -> Self:
        """From `NAME=VALUE` settings. `jokers` is the default for a deck that has none."""
        default = f"jokers={2 if jokers or deck % 4 else 0}"
        return cls(seats, deck, Rules.parse([default, *settings]))

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        return cls(values["seats"], values["deck"], Rules.from_json(values["rules"]))

    def as_json(self) -> dict[str, Any]:
        return json_fields(self, "seats", "deck", "rules")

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
        return self.rules.mountain if isinstance(self.rules.mountain, int) else self.auto_mountain

    @property
    def auto_mountain(self) -> int:
        return (2 * sum(map(pips, self.cards)) + self.seats) // (2 * self.seats)

    @property
    def foot(self) -> int:
        return self.rules.target - self.mountain

    @property
    def most_points(self) -> int:
        """No deal gives more, even to all the players together."""
        # Under some rules a triad is worth more than a four.
        times_added = max(count * (self.rules.multiplier(count) - 1) for count in SET_KINDS)
        premiums = times_added * sum(_PIPS[court] for court in COURTS)
        return sum(map(pips, self.cards)) + premiums + (PAIR_BONUS if self.rules.jokers else 0)


@dataclass(frozen=True)
class Action:
    """`str` gives the name that JSON uses: `flip 5`, `take`, `beat 5 QH`."""

    verb: str
    cell: int | None = None
    """From 1 to 9, for a flip, a beat or a pair."""
    card: Card | None = None
    """The card that beats."""

    @classmethod
    def unpacked(cls, packed: int) -> Self:
        verb = packed & VERB_MASK
        cell = (packed >> CELL_SHIFT & 15) + 1 if verb in (FLIP, BEAT, PAIR) else None
        return cls(VERBS[verb], cell, packed >> CARD_SHIFT & 63 if verb == BEAT else None)

    def __repr__(self) -> str:
        return f"<Action {self}>"

    def __str__(self) -> str:
        card = None if self.card is None else card_name(self.card)
        return " ".join(str(part) for part in (self.verb, self.cell, card) if part is not None)


def pips(card: Card) -> int:
    """What the card counts outside a set."""
    return _PIPS[rank_of(card)]


@dataclass(frozen=True)
class ScoreItem:
    """The cards of one rank in a hand."""

    cards: tuple[Card, ...]
    multiplier: int

    def __repr__(self) -> str:
        return f"<ScoreItem {' '.join(card_names(self.cards))}: {self.points}>"

    @property
    def points(self) -> int:
        return self.multiplier * sum(map(pips, self.cards))

    @property
    def set(self) -> str | None:
        """One of `SETS`, such as `mumuliki-triad`, or None."""
        if rank_of(self.cards[0]) not in COURTS or len(self.cards) not in SET_KINDS:
            return None
        return f"{COURTS[rank_of(self.cards[0])]}-{SET_KINDS[len(self.cards)]}"

    def as_json(self) -> dict[str, Any]:
        return {"cards": card_names(self.cards), **json_fields(self, "set", "multiplier", "points")}


@dataclass(frozen=True)
class Score:
    items: tuple[ScoreItem, ...]
    """The sets first, then the other ranks; the dearest first within each."""

    @property
    def points(self) -> int:
        return sum(item.points for item in self.items)

    def as_json(self) -> dict[str, Any]:
        return json_fields(self, "points", "items")


def score(cards: Iterable[Card], rules: Rules | None = None) -> Score:
    """The points of a hand, rank by rank."""
    hand, rules = sorted(cards), rules or Rules()
    if hand and not 0 <= hand[0] <= hand[-1] < 54:
        raise InvalidError("unknown-card-name", name=str(hand[0] if hand[0] < 0 else hand[-1]))
    if doubled := [card_name(card) for card, count in Counter(hand).items() if count > 1]:
        raise InvalidError("wrong-cards", size=54, missing=[], doubled=doubled, foreign=[])
    by_rank = {rank: tuple(same) for rank, same in groupby(hand, rank_of)}
    items = [
        ScoreItem(same, rules.multiplier(len(same)) if rank in COURTS else 1)
        for rank, same in by_rank.items()
    ]
    return Score(tuple(sorted(items, key=lambda item: (item.set is None, -item.points))))
