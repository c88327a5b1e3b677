"""Decks, deals and positions as people write them. Moves are in `moves`."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from podarki.solvers.card_reader import CardReader, Passage, check_deck
from podarki.solvers.card_words import RANK_WORDS, SUIT_WORDS, folded
from podarki.solvers.cards import DECK_SIZES, SUITS, Card, card_names, deck_of
from podarki.solvers.khrest.notation.moves import NORTH_OR_CENTRE, PLACE_SPELLINGS
from podarki.solvers.khrest.rules import CENTRE, STANDARD, Pile, Position, Rules, layout_line
from podarki.solvers.records import InvalidError, Record
from podarki.solvers.typed_text import as_json, as_text

Deck = int | Collection[Card]
"""A size, or the cards themselves."""

USUAL_DECK = 36

_PILE_LABELS = ("N", "E", "S", "W", "centre")
_LABELS = {
    **dict(zip(_PILE_LABELS, PLACE_SPELLINGS, strict=True)),
    "stock": ("deck", "deal", "cards", "колода", "запас", "прикуп", "сток", "расклад", "карты"),
}
_NORTH_OR_CENTRE_LABEL = re.compile(rf"(?<!\w){NORTH_OR_CENTRE}\s*:", re.IGNORECASE)


@dataclass(frozen=True)
class Seen:
    """What a player knows of a position: the stock may end in cards of unknown order."""

    piles: tuple[Pile, ...]
    stock: Pile
    """The cards whose order is known, next card first. An empty centre has not yet turned one."""
    unseen: Pile
    """The rest of the deck, in rising order."""
    rules: Rules = STANDARD

    def __repr__(self) -> str:
        return f"<Seen {layout_line(self.piles, self.stock, self.rules, self.unseen)}>"

    def position(self, unseen: Sequence[Card] | None = None) -> Position:
        """The position if the unseen cards lie in this order; by default, in rising order."""
        rest = self.unseen if unseen is None else unseen
        return Position.of((*self.stock, *rest), self.piles, self.rules)

    def known_position(self) -> Position:
        """The position, which is refused if more than one order is possible."""
        if len(self.unseen) > 1:
            raise InvalidError("khrest-stock-unknown", unseen=len(self.unseen))
        return self.position()


def read_deck(text: str) -> tuple[Card, ...]:
    """The cards, in rising order, of a size (`36`) or of ranks and suits (`A2345:HD`)."""
    plain = folded(text).replace(",", " ").strip()
    if plain.isdecimal() and len(plain) < 10:
        return deck_of(int(plain))
    rank_part, _colon, suit_part = plain.partition(":")
    ranks = [RANK_WORDS.get(sign, -1) for sign in re.findall(r"10|\S", rank_part)]
    suits = [SUIT_WORDS.get(sign, -1) for sign in re.findall(r"\S", suit_part)]
    if any(not part or -1 in part or len(set(part)) < len(part) for part in (ranks, suits)):
        raise InvalidError("khrest-deck-form", text=text[:40])
    return tuple(sorted(4 * rank + suit for rank in ranks for suit in suits))


def read_position(
    source: str | bytes,
    deck: Deck | None = None,
    rules: Rules = STANDARD,
    notices: list[Record] | None = None,
) -> Position:
    """A deal or a position, every card of it known.

    Without `deck`, the cards must make one whole deck of some size. A title that is skipped is
    noted in `notices`.
    """
    return read_seen(source, deck, rules, notices).known_position()


def read_seen(
    source: str | bytes,
    deck: Deck | None = None,
    rules: Rules = STANDARD,
    notices: list[Record] | None = None,
) -> Seen:
    """As `read_position`, but the stock or deal may end in `?`; the deck is then 36 by default."""
    reader = CardReader(_out_of_json(as_text(source)), notices=notices)
    passages = _passages(reader)
    piles = tuple(_pile(reader, passages.get(label)) for label in _PILE_LABELS)
    stock, open_ended = _stock(reader, passages.get("stock"))
    cards = sum(piles, stock)
    if not cards and not open_ended:
        raise InvalidError("no-cards")
    if deck is None and rules.sides < len(SUITS):
        homeless = list(SUITS[rules.sides :])
        raise InvalidError("khrest-suit-without-side", suits=homeless, sides=rules.sides)
    if deck is None:
        deck = USUAL_DECK if open_ended else _nearest_size(cards)
    whole_deck = deck_of(deck) if isinstance(deck, int) else sorted(deck)
    check_deck(cards, whole_deck, whole=not open_ended)
    seen = Seen(piles, stock, tuple(card for card in whole_deck if card not in cards), rules)
    seen.position()  # Refuses a pile whose cards do not fit.
    return seen


def position_text(position: Position, *, hide_stock: bool = False) -> str:
    """The position as `read_position` reads it; with `hide_stock`, as the player sees it."""
    lines = [
        f"{label}: {' '.join(card_names(pile)) or '-'}"
        for place, (label, pile) in enumerate(zip(_PILE_LABELS, position.piles, strict=True))
        if place < position.rules.sides or place == CENTRE
    ]
    stock = "?" if hide_stock and position.stock else " ".join(card_names(position.stock))
    return "\n".join([*lines, f"stock: {stock or '-'}"])


def _out_of_json(text: str) -> str:
    """What `khrest deal --json` or `khrest solve --json` printed stands for its cards."""
    printed = as_json(text)
    if not isinstance(printed, dict):
        return text
    cards = printed.get("position") or printed.get("deal") or text
    return " ".join(map(str, cards)) if isinstance(cards, list) else str(cards)


def _passages(reader: CardReader) -> dict[str, Passage]:
    if _NORTH_OR_CENTRE_LABEL.search(reader.text):
        raise InvalidError("khrest-north-or-centre-label")
    if reader.has_label(_LABELS):
        return {passage.label: passage for passage in reader.labelled(_LABELS)}
    return {"stock": reader.body()}


def _pile(reader: CardReader, passage: Passage | None) -> Pile:
    return tuple(reader.cards(passage)) if passage else ()


def _stock(reader: CardReader, passage: Passage | None) -> tuple[Pile, bool]:
    cards, open_ended = [], False
    for token in reader.tokens(passage, marks="?") if passage else ():
        if token.card is None:
            open_ended = True
        elif open_ended:
            raise token.error("khrest-card-after-unknown")
        else:
            cards.append(token.card)
    return tuple(cards), open_ended


def _nearest_size(cards: Collection[Card]) -> int:
    """The deck that was most likely meant, so that an error names the fewest cards."""
    return min(
        DECK_SIZES, key=lambda size: (len(set(cards) ^ set(deck_of(size))), size != USUAL_DECK)
    )
