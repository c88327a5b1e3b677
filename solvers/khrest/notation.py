"""Decks, numbered deals, positions and moves, as people write them and as `solve` prints them."""

import random
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, pairwise

from podarki.solvers import card_words
from podarki.solvers.card_reader import (
    CardReader,
    Passage,
    Token,
    check_deck,
    is_title,
    title_notice,
)
from podarki.solvers.card_words import RANK_WORDS, SUIT_WORDS, Misread, folded
from podarki.solvers.cards import (
    CLUBS,
    DECK_SIZES,
    DIAMONDS,
    HEARTS,
    RANKS,
    SPADES,
    SUITS,
    Card,
    card_names,
    deck_of,
    rank_of,
    suit_of,
)
from podarki.solvers.khrest.rules import (
    CENTRE,
    STANDARD,
    Move,
    Pile,
    Place,
    Position,
    Rules,
    check_suits,
    layout_line,
)
from podarki.solvers.records import InvalidError, Record
from podarki.solvers.typed_text import as_json, as_text

Deck = int | Collection[Card]
"""A size, or the cards themselves."""

USUAL_RANKS = 9

PLACE_SPELLINGS = (
    ("n", "north", "север", "сев"),
    ("e", "east", "восток", "вост", "в", "е"),
    ("s", "south", "юг", "ю"),
    ("w", "west", "запад", "зап", "з"),
    ("c", "centre", "center", "центр", "ц"),
)
NORTH_OR_CENTRE = "с"
"""The Cyrillic letter: it begins «север», and looks like the centre's C."""

_PILE_LABELS = ("N", "E", "S", "W", "centre")
_LABELS = {
    **dict(zip(_PILE_LABELS, PLACE_SPELLINGS, strict=True)),
    "stock": ("deck", "deal", "cards", "колода", "запас", "прикуп", "сток", "расклад", "карты"),
}
_NOTHING = Passage("")
_NORTH_OR_CENTRE_LABEL = re.compile(rf"(?<!\w){NORTH_OR_CENTRE}\s*:", re.IGNORECASE)

# The longest solutions, of some ten million moves, take five bytes a move.
MAX_MOVES_BYTES = 200_000_000

_PLACES = {word: place for place, words in enumerate(PLACE_SPELLINGS) for word in words}
_LINKS = {"of", "to", "на", *card_words.FILLERS}
_PLACES_AFTER_INTO = {"север", "восток", "юг", "запад", "центр", "ц"}  # Elsewhere «в» is the east.
_PLAIN_MOVES = {
    str(move): move for move in (Move(card, to) for card in range(52) for to in range(CENTRE + 1))
}
_WORD = re.compile(rf"{card_words.WORD}|\?")
_NUMBERING = re.compile(r"(?<![\w-])\d+[.):]")
_HAS_MOVE = re.compile(rf"[\w♥♦♣♠][-→](?:{'|'.join(_PLACES)}|{NORTH_OR_CENTRE})\b", re.IGNORECASE)
# A printed solution has rows `TURNED NUMBER | moves`, among prose and drawings of the table.
_ROW_START = re.compile(r" {0,9}(?:\S{2,3} {1,12})?\d{1,9} \|")
_PRINTED = re.compile(rf"^(?:{_ROW_START.pattern}| {{0,40}}(?:┌─|\+-) )", re.MULTILINE)

_folded = lru_cache(maxsize=4096)(folded)

LAST_DEAL = 10**20 - 1
_LAST_MICROSOFT_DEAL = 32_000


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


def deck_for(deck: Deck | None, rules: Rules) -> tuple[Card, ...]:
    """The cards, in rising order. A size has a suit for each side; by default, of nine ranks."""
    if deck is not None and not isinstance(deck, int):
        return tuple(sorted(deck))
    size = USUAL_RANKS * rules.sides if deck is None else deck
    if rules.sides == len(SUITS):
        return deck_of(size)
    sizes = _deck_sizes(rules)
    if size not in sizes:
        ends = {"least": sizes[0], "most": sizes[-1]}
        raise InvalidError("khrest-deck-size", size=size, sides=rules.sides, **ends)
    four_suits = deck_of(size // rules.sides * len(SUITS))
    return tuple(card for card in four_suits if suit_of(card) < rules.sides)


def _deck_sizes(rules: Rules) -> list[int]:
    return [size // len(SUITS) * rules.sides for size in DECK_SIZES]


def read_deck(text: str, rules: Rules = STANDARD) -> tuple[Card, ...]:
    """The cards, in rising order, of a size (`36`) or of ranks and suits (`A2345:HD`)."""
    plain = folded(text).replace(",", " ").strip()
    if plain.isdecimal() and len(plain) < 10:
        return deck_for(int(plain), rules)
    rank_part, _colon, suit_part = plain.partition(":")
    ranks = [RANK_WORDS.get(sign, -1) for sign in re.findall(r"10|\S", rank_part)]
    suits = [SUIT_WORDS.get(sign, -1) for sign in re.findall(r"\S", suit_part)]
    if any(not part or -1 in part or len(set(part)) < len(part) for part in (ranks, suits)):
        raise InvalidError("khrest-deck-form", text=text[:40])
    return tuple(sorted(4 * rank + suit for rank in ranks for suit in suits))


def deck_text(cards: Collection[Card]) -> str:
    """As `read_deck` reads it."""
    ranks = "".join(RANKS[rank] for rank in sorted(set(map(rank_of, cards))))
    return ranks + ":" + "".join(SUITS[suit] for suit in sorted(set(map(suit_of, cards))))


def _microsoft_order(number: int) -> list[Card]:
    cards = [4 * rank + suit for rank in range(13) for suit in (CLUBS, DIAMONDS, HEARTS, SPADES)]
    state = number
    for last in range(51, 0, -1):
        state = (state * 214_013 + 2_531_011) % 2**31
        chosen = (state >> 16) % (last + 1)
        cards[last], cards[chosen] = cards[chosen], cards[last]
    return cards[::-1]


def _twister_order(number: int) -> list[Card]:
    cards = [4 * rank + suit for suit in (CLUBS, SPADES, HEARTS, DIAMONDS) for rank in range(13)]
    twister = random.Random(number)
    for last in range(51, 0, -1):
        chosen = int(twister.random() * (last + 1))
        cards[last], cards[chosen] = cards[chosen], cards[last]
    return cards[::-1]


def numbered_deal(number: int, deck: Deck = 36) -> tuple[Card, ...]:
    """The cards in the order that they are turned. `deck` is a size, or the deck's cards."""
    if not 1 <= number <= LAST_DEAL:
        raise InvalidError("khrest-deal-number", number=number, last=LAST_DEAL)
    kept = set(deck_of(deck) if isinstance(deck, int) else deck)
    order = _microsoft_order if number <= _LAST_MICROSOFT_DEAL else _twister_order
    return tuple(card for card in order(number) if card in kept)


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
    """As `read_position`, but the stock or deal may end in `?`; the usual deck is then meant."""
    reader = CardReader(_cards_in_json(as_text(source)), notices=notices)
    passages = _passages(reader)
    piles = tuple(tuple(reader.cards(passages.get(label, _NOTHING))) for label in _PILE_LABELS)
    stock, open_ended = _stock(reader, passages.get("stock", _NOTHING))
    cards = sum(piles, stock)
    if not cards and not open_ended:
        raise InvalidError("no-cards")
    check_suits(cards, rules)
    if deck is None and not open_ended:
        deck = _nearest_deck(cards, rules)
    whole_deck = deck_for(deck, rules)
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


def position_line(position: Position, *, hide_stock: bool = False) -> str:
    """As `position_text`, on one line."""
    return position_text(position, hide_stock=hide_stock).replace("\n", "; ")


def _cards_in_json(text: str) -> str:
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


def _stock(reader: CardReader, passage: Passage) -> tuple[Pile, bool]:
    cards, open_ended = [], False
    for token in reader.tokens(passage, marks="?"):
        if token.card is None:
            open_ended = True
        elif open_ended:
            raise token.error("khrest-card-after-unknown")
        else:
            cards.append(token.card)
    return tuple(cards), open_ended


def _nearest_deck(cards: Collection[Card], rules: Rules) -> tuple[Card, ...]:
    """The deck that was most likely meant, so that an error names the fewest cards."""
    decks = (deck_for(size, rules) for size in (None, *_deck_sizes(rules)))
    return min(decks, key=lambda deck: len(set(cards) ^ set(deck)))


def read_moves(source: str | bytes, notices: list[Record] | None = None) -> list[Move]:
    """Moves such as `9H-N`, `9♥ centre` or `дама пик на юг`, or all that `khrest solve` printed."""
    text = _moves_in_json(as_text(source, MAX_MOVES_BYTES))
    printed = _PRINTED.search(text) is not None
    among_russian = card_words.CYRILLIC.search(text) is not None
    lines = [line.partition("#")[0] for line in text.split("\n")]
    first_and_second = (number for number, line in enumerate(lines) if line.strip(" \t,;\"'"))
    first, second = next(first_and_second, 0), next(first_and_second, None)
    if not printed and second is not None and _is_title(lines[first]):
        if notices is not None:
            notices.append(title_notice(lines[first], first + 1))
        lines[first] = ""
    moves: list[Move] = []
    for number, line in enumerate(lines, 1):
        if printed and (start := _ROW_START.match(line)):
            line = " " * start.end() + line[start.end() :]
        elif printed and not _HAS_MOVE.search(line):
            continue
        try:
            moves += [_PLAIN_MOVES[word] for word in line.split()]
        except KeyError:
            moves += _moves_of_line(line, number, among_russian, len(moves))
    return moves


def read_place(token: Token) -> Place | None:
    """The place that a word names, if any."""
    word = _folded(token.text)
    if word == NORTH_OR_CENTRE:
        raise token.error("khrest-north-or-centre")
    return _PLACES.get(word)


def _moves_in_json(text: str) -> str:
    printed = as_json(text)
    if printed is None:
        return text
    moves = printed.get("moves") if isinstance(printed, dict) else printed
    if not isinstance(moves, list):
        raise InvalidError("khrest-json-without-moves")
    return " ".join(map(str, moves))


def _is_title(line: str) -> bool:
    line = line[:200]
    glued = any(_card([word[:-1]], True) is not None for word in _folded(line).split())
    return is_title(line) and not glued and not _HAS_MOVE.search(line)


def _moves_of_line(line: str, number: int, among_russian: bool, before: int) -> Iterator[Move]:
    unnumbered = _NUMBERING.sub(lambda match: " " * len(match[0]), line)
    tokens = (Token(word[0], number, word.start() + 1) for word in _WORD.finditer(unnumbered))
    spelt: list[Token] = []
    card = None
    for token, next_token in pairwise(chain(tokens, [Token("", 0, 0)])):
        word, following = _folded(token.text), _folded(next_token.text)
        if word in _LINKS or (word == "в" and following in _PLACES_AFTER_INTO):
            continue
        if not spelt and word == str(before + 1) and following not in (*SUIT_WORDS, word, ""):
            continue
        if card is None:
            spelt.append(token)
            words = [_folded(part.text) for part in spelt]
            card = _card(words, among_russian)
            if card is not None or (len(spelt) == 1 and (word in RANK_WORDS or word in SUIT_WORDS)):
                continue
            card = _card([*words[:-1], word[:-1]], among_russian)  # As in `9HN`.
            if card is None or word[-1:] not in (*_PLACES, NORTH_OR_CENTRE):
                raise _unreadable(spelt, among_russian)
            token = Token(word[-1], number, token.column + len(token.text) - 1)
        place = read_place(token)
        if place is None:
            raise spelt[0].error("khrest-place-missing")
        yield Move(card, place)
        before, spelt, card = before + 1, [], None
    if spelt:
        raise spelt[0].error("khrest-not-a-move" if card is None else "khrest-place-missing")


def _reading(words: list[str], among_russian: bool) -> Card | Misread:
    if len(words) == 2:
        return card_words.card_of_pair(words[0], words[1], among_russian)
    cards = card_words.cards_in(words[0], among_russian)
    if isinstance(cards, Misread):
        return cards
    return cards[0] if len(cards) == 1 and 0 <= cards[0] < 52 else Misread("unknown-card")


def _card(words: list[str], among_russian: bool) -> Card | None:
    card = _reading(words, among_russian)
    return None if isinstance(card, Misread) else card


def _unreadable(spelt: list[Token], among_russian: bool) -> InvalidError:
    reading = _reading([_folded(token.text) for token in spelt], among_russian)
    mixed = isinstance(reading, Misread) and reading.code == "ten-or-ace"
    whole = Token(" ".join(token.text for token in spelt), spelt[0].line, spelt[0].column)
    return whole.error("ten-or-ace" if mixed else "khrest-not-a-move")
