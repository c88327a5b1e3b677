"""The spellings of ranks, suits and jokers, and how one unbroken word splits into cards."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from podarki.solvers.cards import JOKERS, Card

ANY_JOKER = -1
"""A joker typed without its number."""

_RANK_SPELLINGS = (
    "a ace т туз а",
    "2 two deuce двойка два",
    "3 three тройка три",
    "4 four четверка четыре",
    "5 five пятерка пять",
    "6 six шестерка шесть",
    "7 seven семерка семь",
    "8 eight восьмерка восемь",
    "9 nine девятка девять",
    "t 10 ten десятка десять 1o 1о",
    "j jack knave в валет хрендик b",
    "q queen д дама мумулик",
    "k king к король начайник",
)
_SUIT_SPELLINGS = (
    "h heart hearts ♥ ♡ ❤ ч черв черви червы червей черва червовый червовая червонный червонная н",
    "d diamond diamonds ♦ ♢ б буб буби бубны бубен бубей бубна бубновый бубновая",
    "c club clubs ♣ ♧ к кр крест крести крестей крестовый крестовая"
    " т тр треф трефы трефа трефовый трефовая с k kp кp kр tp тp tр",
    "s spade spades ♠ ♤ п пик пики пика пиковый пиковая вини виней",
)
RANK_WORDS = {word: rank for rank, words in enumerate(_RANK_SPELLINGS) for word in words.split()}
SUIT_WORDS = {word: suit for suit, words in enumerate(_SUIT_SPELLINGS) for word in words.split()}

FILLERS = {"the", "and", "и"}
"""Words that say nothing: «the queen of spades and the ace of clubs»."""
NOTHING_WORDS = {"empty", "none", "пусто", "нет"}
"""Words for the `-` of an empty pile or cell."""

# Latin letters that stand for the Russian ones they resemble, but only among Russian text.
_LATIN_FOR_RUSSIAN = {"b", "k", "kp", "tp"}
_CYRILLIC_FOR_LATIN = {"н", "с"}
_SUIT_SIGNS = "♥♡❤♦♢♣♧♠♤"
CARD_BACK = "\U0001f0a0"
_GLYPH_SUITS = (3, 0, 1, 2)  # Unicode's order is spades, hearts, diamonds, clubs.
_GLYPH_RANKS = {**{pips: pips - 1 for pips in range(1, 12)}, 13: 11, 14: 12}  # 12 is the knight.
_GLYPHS = {
    chr(ord(CARD_BACK) + 16 * row + column): 4 * rank + suit
    for row, suit in enumerate(_GLYPH_SUITS)
    for column, rank in _GLYPH_RANKS.items()
} | dict.fromkeys("\U0001f0bf\U0001f0cf\U0001f0df", ANY_JOKER)

INVISIBLE = "\u00ad\u200b-\u200f\u2060\ufe0e\ufe0f"
WORD = rf"(?:[^\W_]|[{_SUIT_SIGNS}\U0001f0a1-\U0001f0df\u0300-\u036f{INVISIBLE}])+"
"""A pattern for a run of the characters that cards are spelt with."""
CYRILLIC = re.compile("[а-яё]", re.IGNORECASE)


def _any_of(words: Iterable[str]) -> str:
    return "|".join(sorted(words, key=len, reverse=True))


_RANK = f"(?P<rank>{_any_of(RANK_WORDS)})"
_SUIT = f"(?P<suit>{_any_of(SUIT_WORDS)})"
_WHOLE = (
    f"(?P<glyph>[{''.join(_GLYPHS)}])"
    "|(?:joker|джокер|x|х)(?P<number>1(?!0)|2(?![hdcs](?![2-9]|10)))?"
)
# Rank first is tried first: «Тк» is the ace of clubs, though «т» is also a suit and «к» a rank.
_ORDERS = (re.compile(f"{_RANK}(?:of)?{_SUIT}|{_WHOLE}"), re.compile(f"{_SUIT}{_RANK}|{_WHOLE}"))
_INVISIBLE = re.compile(f"[{INVISIBLE}]")


@dataclass(frozen=True)
class Misread:
    """Why a word is no card, and from which of its letters on."""

    code: Literal["unknown-card", "ten-or-ace"]
    start: int = 0


def folded(word: str) -> str:
    """The form in which words are looked up."""
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", word)).lower().replace("ё", "е")


def typed_length(word: str, letters: int) -> int:
    """How much of a word as typed makes the first `letters` of its folded form."""
    return bisect_left(range(len(word)), letters + 1, key=lambda end: len(folded(word[: end + 1])))


def card_of(rank: str, suit: str, among_russian: bool) -> Card | Misread:
    """The card with these two folded words."""
    if rank not in RANK_WORDS or suit not in SUIT_WORDS:
        return Misread("unknown-card")
    if not among_russian and (rank == "b" or suit in _LATIN_FOR_RUSSIAN):
        return Misread("unknown-card")
    if rank in ("t", "т") and suit not in _SUIT_SIGNS:
        suit_is_russian = suit in _LATIN_FOR_RUSSIAN or (
            suit not in _CYRILLIC_FOR_LATIN and CYRILLIC.search(suit) is not None
        )
        if suit_is_russian != (rank == "т"):
            return Misread("ten-or-ace")
    return 4 * RANK_WORDS[rank] + SUIT_WORDS[suit]


def card_of_pair(first: str, second: str, among_russian: bool) -> Card | Misread:
    """The card of a rank and a suit, in either order."""
    if first in RANK_WORDS and second in SUIT_WORDS:
        return card_of(first, second, among_russian)
    return card_of(second, first, among_russian)


def cards_in(word: str, among_russian: bool) -> list[Card] | Misread:
    """The cards that a folded word spells, one after another."""
    misreads = []
    for order in _ORDERS:
        cards = _cards_in_order(word, order, among_russian)
        if not isinstance(cards, Misread) or cards.code == "ten-or-ace":
            return cards
        misreads.append(cards)
    return max(misreads, key=lambda misread: misread.start)


def _cards_in_order(word: str, order: re.Pattern[str], among_russian: bool) -> list[Card] | Misread:
    cards, start, mixed = [], 0, None
    while start < len(word):
        match = order.match(word, start)
        if match is None:
            return Misread("unknown-card", start)
        if match["rank"]:
            card = card_of(match["rank"], match["suit"], among_russian)
            if isinstance(card, Misread):
                if card.code != "ten-or-ace":
                    return Misread(card.code, start)
                # Only if the rest is cards too: «стол» merely begins like one.
                mixed, start = mixed or Misread(card.code, start), match.end()
                continue
        elif match["glyph"]:
            card = _GLYPHS[match["glyph"]]
        else:
            card = JOKERS[int(match["number"]) - 1] if match["number"] else ANY_JOKER
        cards.append(card)
        start = match.end()
    return mixed or cards
