"""Cards and decks. A card is an int: four times its rank, plus its suit."""

from collections.abc import Iterable

from podarki.solvers.records import InvalidError

Card = int

RANKS = "A23456789TJQK"
SUITS = "HDCS"
ACE, JACK, QUEEN, KING = 0, 10, 11, 12
HEARTS, DIAMONDS, CLUBS, SPADES = range(4)
JOKERS = (52, 53)
DECK_SIZES = range(8, 53, 4)

_NAMES = (*(rank + suit for rank in RANKS for suit in SUITS), "X1", "X2")
_BY_NAME = {name: card for card, name in enumerate(_NAMES)}


def rank_of(card: Card) -> int:
    return card >> 2


def suit_of(card: Card) -> int:
    return card & 3


def card_name(card: Card) -> str:
    """The name that JSON uses: `KH`, `TD`, `X1`."""
    return _NAMES[card]


def card_names(cards: Iterable[Card]) -> list[str]:
    return [_NAMES[card] for card in cards]


def card_named(name: str) -> Card:
    """The inverse of `card_name`. What people type goes through `card_reader` instead."""
    if name not in _BY_NAME:
        raise InvalidError("unknown-card-name", name=name)
    return _BY_NAME[name]


def deck_of(size: int) -> tuple[Card, ...]:
    """The aces and the highest ranks, in rising order."""
    if size not in DECK_SIZES:
        raise InvalidError("deck-size", size=size)
    return (*range(4), *range(56 - size, 52))
