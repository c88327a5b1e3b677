"""What a hand scores."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from podarki.solvers.cards import JACK, KING, QUEEN, Card, card_name, card_names, rank_of
from podarki.solvers.records import InvalidError

PAIR_BONUS = 100
COURTS = {JACK: "khrendiki", QUEEN: "mumuliki", KING: "nachainiki"}
SET_KINDS = {3: "triad", 4: "four"}
SETS = tuple(f"{court}-{kind}" for court in COURTS.values() for kind in SET_KINDS.values())

_PIPS = (11, 2, 3, 4, 5, 6, 7, 8, 9, 10, 2, 3, 4, 1)
_MULTIPLIERS = {3: 5, 4: 10}


def pips(card: Card) -> int:
    """What the card counts outside a set."""
    return _PIPS[rank_of(card)]


@dataclass(frozen=True)
class ScoreItem:
    """The cards of one rank in a hand."""

    cards: tuple[Card, ...]

    def __repr__(self) -> str:
        return f"<ScoreItem {' '.join(card_names(self.cards))}: {self.points}>"

    @property
    def multiplier(self) -> int:
        return _MULTIPLIERS.get(len(self.cards), 1) if rank_of(self.cards[0]) in COURTS else 1

    @property
    def points(self) -> int:
        return self.multiplier * sum(map(pips, self.cards))

    @property
    def set(self) -> str | None:
        """One of `SETS`, such as `mumuliki-triad`, or None."""
        if self.multiplier == 1:
            return None
        return f"{COURTS[rank_of(self.cards[0])]}-{SET_KINDS[len(self.cards)]}"

    def as_json(self) -> dict[str, Any]:
        return {
            "cards": card_names(self.cards),
            "set": self.set,
            "multiplier": self.multiplier,
            "points": self.points,
        }


@dataclass(frozen=True)
class Score:
    items: tuple[ScoreItem, ...]
    """The sets first, then the other ranks; the dearest first within each."""

    @property
    def points(self) -> int:
        return sum(item.points for item in self.items)

    def as_json(self) -> dict[str, Any]:
        return {"points": self.points, "items": [item.as_json() for item in self.items]}


def score(cards: Iterable[Card]) -> Score:
    """The points of a hand, rank by rank."""
    hand = sorted(cards)
    if hand and not 0 <= hand[0] <= hand[-1] < 54:
        raise InvalidError("unknown-card-name", name=str(hand[0] if hand[0] < 0 else hand[-1]))
    if doubled := [card_name(card) for card, count in Counter(hand).items() if count > 1]:
        raise InvalidError("wrong-cards", size=54, missing=[], doubled=doubled, foreign=[])
    items = [ScoreItem(tuple(same)) for _, same in groupby(hand, rank_of)]
    return Score(tuple(sorted(items, key=lambda item: (item.set is None, -item.points))))
