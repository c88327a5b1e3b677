"""The one reader of cards as people type them.

A plain list of cards:

>>> from podarki.solvers.cards import card_names
>>> card_names(read_cards("K♥, дама пик 10d"))
['KH', 'QS', 'TD']

A position is read in two steps: its labelled passages, then the tokens of each. One `CardReader`
serves the whole text, so that jokers are numbered across it and errors give the true place.

>>> reader = CardReader("Моя игра\\nполе: 7H ? - / 9D; я: джокер*", jokers=True)
>>> field, me = reader.labelled({"field": ["поле"], "me": ["я"]})
>>> field.label, [token.mark or token.card for token in reader.tokens(field, marks="?-/")]
('field', [24, '?', '-', '/', 33])
>>> [token.mark or token.card for token in reader.tokens(me, marks="*")]
[52, '*']
>>> [notice.code for notice in reader.notices]
['title-skipped']

`check_deck` names the missing, doubled and foreign cards.
"""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from podarki.solvers import card_words
from podarki.solvers.card_words import ANY_JOKER, RANK_WORDS, SUIT_WORDS, Misread, folded
from podarki.solvers.cards import JOKERS, Card, card_names
from podarki.solvers.records import InvalidError, Record, record
from podarki.solvers.typed_text import as_json, as_text

_PIECE = re.compile(rf"({card_words.WORD})|\S")
_COMMENT = re.compile("#.*")
_JSON_ESCAPES = re.compile(r"(?:\\u[0-9a-fA-F]{4}|\\[nrt])+")
_NUMBERED_JOKER = re.compile("(?:x|х|joker|джокер)([12])(?!0)", re.IGNORECASE)
_MARK_SPELLINGS = {
    **dict.fromkeys([*"‐‑‒–—−", *card_words.NOTHING_WORDS], "-"),
    **dict.fromkeys([card_words.CARD_BACK, "？"], "?"),
}
# In a sentence, these are not the ace of spades, a king, a jack or clubs.
_LITTLE_WORDS = {"as", "а", "в", "к", "с"}
# A spreadsheet may have these under its title.
_COLUMN_NAMES = re.compile(
    r"(?:[\s,;\"№]*(?:cards?|rank|suit|n|no|number|карт[аы]|номинал|масть|номер)\b)+[\s,;\"]*",
    re.IGNORECASE,
)
_SHOWN_LETTERS = 24


@dataclass(frozen=True)
class Token:
    """A card, or one of the marks asked for, with its place. Lines and columns count from 1."""

    text: str
    line: int
    column: int
    card: Card | None = None
    mark: str = ""

    def error(self, code: str, /, **fields: object) -> InvalidError:
        """An error with the fields `token`, `line` and `column`."""
        shown = self.text[:_SHOWN_LETTERS] + "…" * (len(self.text) > _SHOWN_LETTERS)
        return InvalidError(code, token=shown, line=self.line, column=self.column, **fields)


@dataclass(frozen=True)
class Passage:
    """A stretch of the text and where it starts. `label` is the English name of its label."""

    text: str
    line: int = 1
    column: int = 1
    label: str = ""


@dataclass(frozen=True)
class _Piece:
    """A word or a lone sign, not yet understood."""

    token: Token
    word: str
    opens_line: bool
    follower: str

    @property
    def sign(self) -> str:
        return _MARK_SPELLINGS.get(self.token.text.lower(), self.token.text)


class CardReader:
    """Reads one text. What it skipped is added to `notices`."""

    def __init__(
        self, source: str | bytes, *, jokers: bool = False, notices: list[Record] | None = None
    ) -> None:
        text = as_text(source)
        if as_json(text) is not None:
            text = _JSON_ESCAPES.sub(lambda escapes: json.loads(f'"{escapes[0]}"'), text)
        self.commented_text = text
        self.text = _COMMENT.sub("", text)
        self.notices = [] if notices is None else notices
        self._jokers_allowed = jokers
        numbered = {JOKERS[int(number) - 1] for number in _NUMBERED_JOKER.findall(self.text)}
        self._spare_jokers = [joker for joker in JOKERS if joker not in numbered]
        self._among_russian = card_words.CYRILLIC.search(self.text) is not None

    def body(self) -> Passage:
        """The text without its title, which is a first line with no card and something below."""
        lines = self.text.split("\n")
        filled = [number for number, line in enumerate(lines) if re.search(r"[^\s,;\"']", line)]
        if len(filled) < 2 or not is_title(lines[filled[0]]):
            return Passage(self.text)
        skipped = filled[: 2 if _COLUMN_NAMES.fullmatch(lines[filled[1]]) else 1]
        self.notices += [title_notice(lines[number], number + 1) for number in skipped]
        return Passage("\n".join(lines[skipped[-1] + 1 :]), skipped[-1] + 2)

    def has_label(self, labels: Mapping[str, Iterable[str]]) -> bool:
        """Whether one of these labels is in the text: is it a position, or just cards?"""
        names = _label_names(labels)
        first_line, _end, rest = self.text.strip().partition("\n")
        titled = rest and is_title(first_line) and not self._opens_with_label(names)
        matches = _label_pattern(names).finditer(rest if titled else self.text)
        return any(_label_key(match) in names for match in matches)

    def _opens_with_label(self, names: Collection[str]) -> bool:
        match = _label_pattern(names).match(self.text.lstrip("\n\t ,;\"'"))
        return match is not None and _label_key(match) in names

    def labelled(
        self, labels: Mapping[str, Iterable[str]], repeatable: Collection[str] = ()
    ) -> list[Passage]:
        """The passages `label: ...`, in order. Each runs to the next label, over `;` or lines.

        `labels` gives each English name its other spellings, in lower case. A number after a label
        (`opponent 2:`) is ignored. Only the `repeatable` ones may come twice.
        """
        names = _label_names(labels)
        pattern = _label_pattern(names)
        body = Passage(self.text) if self._opens_with_label(names) else self.body()
        matches = list(pattern.finditer(body.text))
        preamble = body.text[: matches[0].start()] if matches else body.text
        for piece in _pieces(replace(body, text=preamble)):
            if piece.word or piece.token.text == "?":
                raise piece.token.error("label-missing", **_offered(labels))
        passages: list[Passage] = []
        ends = [*(match.start() for match in matches[1:]), len(body.text)]
        for match, end in zip(matches, ends, strict=False):
            label = names.get(_label_key(match))
            if label is None or (
                label not in repeatable and any(label == passage.label for passage in passages)
            ):
                token = Token(match["label"], *_place(body, match.start()))
                if label is None:
                    raise token.error("unknown-label", **_offered(labels), spellings=list(names))
                raise token.error("label-twice")
            text = body.text[match.end() : end].rstrip("; \t\n")
            passages.append(Passage(text, *_place(body, match.end()), label))
        return passages

    def tokens(self, passage: Passage | None = None, marks: str = "") -> list[Token]:
        """The cards of a passage (by default the body), and each sign of `marks` among them.

        Other punctuation only separates, but for `?`, which would hide a card.
        """
        tokens = []
        for token in self._scan(passage or self.body(), marks):
            if token.card in (*JOKERS, ANY_JOKER) and not self._jokers_allowed:
                raise token.error("joker-not-played")
            if token.card == ANY_JOKER:
                if not self._spare_jokers:
                    raise token.error("third-joker")
                token = replace(token, card=self._spare_jokers.pop(0))
            tokens.append(token)
        return tokens

    def cards(self, passage: Passage | None = None) -> list[Card]:
        """The cards of a passage (by default the body)."""
        return [token.card for token in self.tokens(passage) if token.card is not None]

    def _scan(self, passage: Passage, marks: str) -> Iterator[Token]:
        pieces = [piece for piece in _pieces(passage) if _matters(piece, marks)]
        numbering = _Numbering()
        at = 0
        while at < len(pieces):
            piece = pieces[at]
            token = piece.token
            rest = [near for near in pieces[at + 1 : at + 3] if near.token.line == token.line]
            at += 1
            if not piece.word:
                if piece.sign not in marks:
                    raise token.error("unknown-card")
                yield replace(token, mark=piece.sign)
            elif numbering.counts(piece, bool(rest) and rest[0].word in SUIT_WORDS):
                continue
            elif piece.word in RANK_WORDS or piece.word in SUIT_WORDS:
                used = rest[: 2 if rest and rest[0].word == "of" else 1]
                yield self._two_word_card(piece, used)
                at += len(used)
            else:
                yield from self._one_word_cards(piece)

    def _two_word_card(self, first: _Piece, rest: Sequence[_Piece]) -> Token:
        second = rest[-1].word if rest else ""
        card = card_words.card_of_pair(first.word, second, self._among_russian)
        token = replace(first.token, text=" ".join(piece.token.text for piece in (first, *rest)))
        if not isinstance(card, Misread):
            return replace(token, card=card)
        if card.code == "ten-or-ace":
            raise token.error("ten-or-ace")
        if second.isalpha() and isinstance(card_words.cards_in(second, True), Misread):
            raise token.error("unknown-card")
        raise first.token.error("suit-missing" if first.word in RANK_WORDS else "rank-missing")

    def _one_word_cards(self, piece: _Piece) -> Iterator[Token]:
        token = piece.token
        cards = card_words.cards_in(piece.word, self._among_russian)
        if isinstance(cards, Misread):
            if len(piece.word) > _SHOWN_LETTERS:  # Point into a whole deal run together.
                skipped = card_words.typed_length(token.text, cards.start)
                token = Token(token.text[skipped:], token.line, token.column + skipped)
            raise token.error(cards.code)
        return (replace(token, card=card) for card in cards)


class _Numbering:
    """Tells the numbers of a numbered list from ranks. A list starts at 0 or 1; no rank does."""

    def __init__(self) -> None:
        self._expected: int | None = None

    def counts(self, piece: _Piece, before_suit: bool) -> bool:
        if not (piece.word.isdecimal() and len(piece.word) <= 3):
            return False
        number, dotted = int(piece.word), piece.follower in (".", ")", ":")
        started = self._expected is not None
        if number == self._expected or (not started and number <= 1):
            counts = dotted or piece.opens_line or not before_suit
        else:
            counts = dotted and not before_suit and (started or piece.opens_line)
        if counts:
            self._expected = number + 1
        return counts


def is_title(line: str) -> bool:
    """Whether the line has words, but no card, seen or unseen."""
    pieces = [piece for piece in _pieces(Passage(line)) if piece.word not in ("", "of")]
    russian = card_words.CYRILLIC.search(line) is not None
    if sum(_is_prose(piece.word) for piece in pieces) >= 2:
        pieces = [piece for piece in pieces if piece.token.text not in _LITTLE_WORDS]
    words = [piece.word for piece in pieces]
    readings = [
        *(card_words.cards_in(word, russian) for word in words),
        *(card_words.card_of_pair(*pair, russian) for pair in pairwise(words)),
    ]
    has_card = any(not isinstance(read, Misread) or read.code == "ten-or-ace" for read in readings)
    return bool(words) and not has_card and not line.rstrip().endswith(" ?")


def _is_prose(word: str) -> bool:
    if not word.isalpha() or word in RANK_WORDS or word in SUIT_WORDS:
        return False
    return isinstance(card_words.cards_in(word, True), Misread)


def title_notice(title: str, line: int) -> Record:
    return record("title-skipped", title=title.strip()[: 3 * _SHOWN_LETTERS], line=line)


def _pieces(passage: Passage) -> Iterator[_Piece]:
    for down, line in enumerate(passage.text.split("\n")):
        opens_line = True
        for match in _PIECE.finditer(line):
            word = folded(match[1]) if match[1] else ""
            if (match[1] and not word) or word in card_words.FILLERS:
                continue
            if word in card_words.NOTHING_WORDS:
                word = ""
            column = match.start() + (1 if down else passage.column)
            token = Token(match[0], passage.line + down, column)
            yield _Piece(token, word, opens_line, line[match.end() : match.end() + 1])
            opens_line = opens_line and not word


def _matters(piece: _Piece, marks: str) -> bool:
    """Whether this is more than a separator. A picture may be a card that we do not know."""
    if piece.word:
        return True
    sign = piece.sign
    is_picture = unicodedata.category(sign) in ("So", "Cn", "Co", "Cs") and sign not in "№│"
    return sign in marks or sign == "?" or is_picture


def _place(passage: Passage, offset: int) -> tuple[int, int]:
    before = passage.text[:offset]
    return passage.line + before.count("\n"), offset - before.rfind("\n")


def _label_names(labels: Mapping[str, Iterable[str]]) -> dict[str, str]:
    return {folded(word): name for name, words in labels.items() for word in (name, *words)}


def _offered(labels: Mapping[str, Iterable[str]]) -> dict[str, list[str]]:
    """The labels as an error lists them: by name, and by their first Russian spellings."""
    russian = [
        next(filter(card_words.CYRILLIC.search, words), name) for name, words in labels.items()
    ]
    return {"labels": list(labels), "russian": russian}


def _label_pattern(names: Iterable[str]) -> re.Pattern[str]:
    known = "|".join(re.escape(name) for name in sorted(names, key=len, reverse=True))
    return re.compile(
        rf"(?<!\w)(?P<label>{known}|[^\W\d_]{{1,40}})(?: ?\d{{1,2}})?[\"']?[ \t]*:", re.IGNORECASE
    )


def _label_key(match: re.Match[str]) -> str:
    return folded(match["label"])


def read_cards(
    source: str | bytes, *, jokers: bool = False, notices: list[Record] | None = None
) -> list[Card]:
    """The cards of a text, in order. A text with none is refused."""
    cards = CardReader(source, jokers=jokers, notices=notices).cards()
    if not cards:
        raise InvalidError("no-cards")
    return cards


def check_deck(cards: Sequence[Card], deck: Collection[Card], *, whole: bool = True) -> None:
    """Refuse doubled cards, cards that the deck lacks and, if `whole`, missing ones."""
    counts = Counter(cards)
    missing = [card for card in deck if card not in counts] if whole else []
    doubled = [card for card, count in counts.items() if count > 1]
    foreign = [card for card in counts if card not in deck]
    if missing or doubled or foreign:
        raise InvalidError(
            "wrong-cards",
            size=len(deck),
            missing=card_names(missing),
            doubled=card_names(doubled),
            foreign=card_names(foreign),
        )
