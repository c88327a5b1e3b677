"""Moves as people write them, and as `khrest solve` prints them. `str(move)` writes one."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, pairwise

from podarki.solvers import card_words
from podarki.solvers.card_reader import Token, is_title, title_notice
from podarki.solvers.card_words import RANK_WORDS, SUIT_WORDS, Misread, folded
from podarki.solvers.cards import Card
from podarki.solvers.khrest.rules import CENTRE, Move, Place
from podarki.solvers.records import InvalidError, Record
from podarki.solvers.typed_text import as_json, as_text

# The longest solutions, of some ten million moves, take five bytes a move.
MAX_MOVES_BYTES = 200_000_000

PLACE_SPELLINGS = (
    ("n", "north", "север", "сев"),
    ("e", "east", "восток", "вост", "в", "е"),
    ("s", "south", "юг", "ю"),
    ("w", "west", "запад", "зап", "з"),
    ("c", "centre", "center", "центр", "ц"),
)
NORTH_OR_CENTRE = "с"
"""The Cyrillic letter: it begins «север», and looks like the centre's C."""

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


def read_moves(source: str | bytes, notices: list[Record] | None = None) -> list[Move]:
    """Moves such as `9H-N`, `9♥ centre` or `дама пик на юг`, or all that `khrest solve` printed."""
    text = _out_of_json(as_text(source, MAX_MOVES_BYTES))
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


def _out_of_json(text: str) -> str:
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
    for token, following in _with_next_word(tokens):
        word = _folded(token.text)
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


def _with_next_word(tokens: Iterable[Token]) -> Iterator[tuple[Token, str]]:
    for token, following in pairwise(chain(tokens, [Token("", 0, 0)])):
        yield token, _folded(following.text)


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
