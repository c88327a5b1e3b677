"""The deals of a batch, whoever then plays them."""

import base64
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from podarki.analysis.experiment import Json
from podarki.solvers.cards import Card, card_named, card_names, deck_of
from podarki.solvers.khrest.notation import LAST_DEAL, numbered_deal
from podarki.solvers.khrest.shuffles import Shuffle
from podarki.solvers.records import InvalidError


@dataclass(frozen=True)
class Series:
    """Numbered deals, or a list of deals of one deck. Make one with `numbered` or `listed`."""

    deck: tuple[Card, ...]
    first: int
    """The number of the deal at index 0; for a list, the index of the first one in `cards`."""
    cards: bytes | None = field(default=None, repr=False)
    """The listed deals, end to end."""
    shuffle: Shuffle | None = None
    """Of the numbered deals, if it is not a perfect one."""

    @classmethod
    def numbered(
        cls, deck: int | Collection[Card] = 36, first: int = 1, shuffle: Shuffle | None = None
    ) -> Self:
        cards = deck_of(deck) if isinstance(deck, int) else tuple(sorted(deck))
        numbered_deal(first, cards)
        return cls(cards, first, shuffle=shuffle)

    @classmethod
    def listed(cls, deals: Iterable[Sequence[Card]]) -> Self:
        deck: list[Card] = []
        cards = bytearray()
        for index, deal in enumerate(deals):
            deck = deck or sorted(deal)
            if sorted(deal) != deck:
                raise InvalidError("khrest-mixed-decks", index=index)
            cards.extend(deal)
        if not cards:
            raise InvalidError("khrest-no-deals")
        return cls(tuple(deck), 0, bytes(cards))

    @property
    def size(self) -> int:
        """How many deals there are."""
        if self.cards is None:
            return LAST_DEAL - self.first + 1
        return self.first + len(self.cards) // len(self.deck)

    def number(self, index: int) -> int:
        """What people call this deal: its number, or its place in the list, from 1."""
        return index + (self.first if self.cards is None else 1)

    def deal(self, index: int) -> tuple[Card, ...]:
        if self.shuffle is not None:
            return self.shuffle.deal(self.deck, self.first + index)
        if self.cards is None:
            return numbered_deal(self.first + index, self.deck)
        if index >= self.size:
            raise InvalidError("khrest-too-few-deals", count=self.size)
        return tuple(self.cards[self._span(range(index, index + 1))])

    def narrowed(self, indices: range) -> Self:
        """The same at these indices, without the rest of a list."""
        if self.cards is None:
            return self
        return replace(self, first=indices.start, cards=self.cards[self._span(indices)])

    def _span(self, indices: range) -> slice:
        size = len(self.deck)
        return slice((indices.start - self.first) * size, (indices.stop - self.first) * size)

    def as_json(self) -> Json:
        listed = None if self.cards is None else base64.b64encode(self.cards).decode()
        return {
            "deck": card_names(self.deck),
            "first": self.first,
            "listed": listed,
            "shuffle": self.shuffle and self.shuffle._asdict(),
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        cards = None if stored["listed"] is None else base64.b64decode(stored["listed"])
        shuffle = stored["shuffle"] and Shuffle(**stored["shuffle"])
        return cls(tuple(map(card_named, stored["deck"])), stored["first"], cards, shuffle)
