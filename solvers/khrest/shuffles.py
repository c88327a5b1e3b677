"""Decks as people shuffle them. A deck is listed from its top, as a deal is."""

import re
from collections.abc import Callable, Collection
from random import Random
from typing import NamedTuple, Self

from podarki.solvers.cards import SUITS, Card, suit_of
from podarki.solvers.records import InvalidError

MOST_PASSES = 1000
_PACKET_END = 1 / 5

Chance = Callable[[], float]
"""Uniform from 0 to 1. Of `random`, only this is promised to be the same in every Python."""


def _riffled(cards: list[Card], chance: Chance) -> list[Card]:
    """Gilbert, Shannon and Reeds' model: each place takes the next card of either packet."""
    from_upper = [chance() < 0.5 for _ in cards]
    upper, lower = iter(cards), iter(cards[sum(from_upper) :])
    return [next(upper if is_upper else lower) for is_upper in from_upper]


def _overhand(cards: list[Card], chance: Chance) -> list[Card]:
    """Packets are slid off the top, each onto the one before."""
    shuffled: list[Card] = []
    packet: list[Card] = []
    for card in cards:
        packet.append(card)
        if chance() < _PACKET_END:
            shuffled, packet = packet + shuffled, []
    return packet + shuffled


_PASSES = {"riffle": _riffled, "overhand": _overhand}


class Shuffle(NamedTuple):
    kind: str
    passes: int
    seed: int = 1

    @classmethod
    def parse(cls, text: str, seed: int = 1) -> Self:
        typed = re.fullmatch(r"(\w+)(?::([0-9]{1,9}))?", "".join(text.lower().split()))
        if not typed or typed[1] not in _PASSES or int(typed[2] or 1) > MOST_PASSES:
            raise InvalidError("khrest-shuffle", text=text[:80], most=MOST_PASSES)
        return cls(typed[1], int(typed[2] or 1), seed)

    def __str__(self) -> str:
        return f"{self.kind}:{self.passes}"

    def deal(self, deck: Collection[Card], number: int) -> tuple[Card, ...]:
        """The deck starts with its suits in a random order, each from the ace up."""
        chance = Random(f"{self.seed} {number}").random
        place_of_suit = [chance() for _ in SUITS]
        cards = sorted(deck, key=lambda card: (place_of_suit[suit_of(card)], card))
        for _ in range(self.passes):
            cards = _PASSES[self.kind](cards, chance)
        return tuple(cards)
