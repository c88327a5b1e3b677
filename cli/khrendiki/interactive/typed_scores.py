"""Hands and scores as people tell them to the sheet."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from podarki.cli.table.talk import in_digits, seat_named, sum_in_digits
from podarki.solvers.card_reader import read_cards
from podarki.solvers.card_words import RANK_WORDS, folded
from podarki.solvers.cards import JOKERS, SUITS, Card, rank_of
from podarki.solvers.khrendiki import Setup, score
from podarki.solvers.khrendiki.rules import PAIR_BONUS
from podarki.solvers.records import IllegalError, InvalidError

NUMBERS = re.compile(r"-?[0-9]{1,9}(?:[ ,;]+-?[0-9]{1,9})*")
_BONUS = re.compile(rf"\s*\+\s*{PAIR_BONUS}$")
_SUM = re.compile(r"-?[0-9]{1,9}(?: ?\+ ?[0-9]{1,9})*")
_UNIT = re.compile(r" (?:очк\w+|points?)$")
_LONGEST_TALK = 400

_RANK_STEMS = (
    *("туз|aces?", "двое?й?к|twos", "трое?й?к|threes", "четвер|fours", "пятер|fives"),
    *("шестер|sixes", "семер|sevens", "восьмер|eights", "девят[ок]|nines", "десят[ок]|tens"),
    *("валет|вальт|хрендик|jacks?", "дам|мумулик|queens?", "корол|начайник|kings?"),
)
_COUNTS = {
    **dict.fromkeys(("пара", "пару", "pair"), "2"),
    **dict.fromkeys(("триада", "триаду", "triad"), "3"),
    "каре": "4",
}
_GROUP = re.compile(
    rf"(?<!\w)(\w+) (?:of )?(?:{'|'.join(f'({stem})' for stem in _RANK_STEMS)})[а-я]*\b"
)


class Hand(NamedTuple):
    points: int
    cards: Sequence[Card] = ()
    """Only if every one of them was named."""


def by_player(line: str, names: Sequence[str]) -> list[tuple[int, str]]:
    """The seats and hands of `Anna 84` or `Anna: 90, Boris: 30`; none if it opens with no name."""
    label, colon, hand = (part.strip() for part in line.rpartition(":"))
    if colon and ":" not in label:
        parts = _named_parts(line, names)
        return parts if len(parts) > 1 else [(seat_named(label, names), hand)]
    return _named_parts(line, names)


def _named_parts(line: str, names: Sequence[str]) -> list[tuple[int, str]]:
    line = folded(line[:_LONGEST_TALK])
    whole = "|".join(re.escape(folded(name)) for name in sorted(names, key=len, reverse=True))
    labels = []
    for word in re.finditer(rf"(?<!\w)({whole}|[^\W\d_]{{2,}}|\w+(?= ?:))(?!\w)( ?:)?", line):
        starts = [name for name in names if folded(name).startswith(word[1])]
        if word[2] or re.fullmatch(whole, word[1]) or (starts and not _is_card_talk(word[1])):
            labels.append((seat_named(word[1], names), *word.span()))
    if not labels or labels[0][1]:
        return []
    ends = [start for _seat, start, _end in labels[1:]] + [len(line)]
    return [
        (seat, re.sub(r"^[\s=—–]+|^- |(?: и| and|[\s,;])+$", "", line[start:end].strip()))
        for (seat, _label, start), end in zip(labels, ends, strict=True)
    ]


def _is_card_talk(word: str) -> bool:
    try:
        return word in RANK_WORDS or word in _COUNTS or bool(read_cards(word, jokers=True))
    except InvalidError:
        return False


def read_hand(typed: str, setup: Setup) -> Hand:
    """`84`, `20+11+9`, `JH JD JC 10S`, `три дамы и туз`; after cards, `+100` is a pair's bonus."""
    text = sum_in_digits(_UNIT.sub("", folded(typed[:_LONGEST_TALK])))
    if _SUM.fullmatch(text):
        return Hand(sum(map(int, text.split("+"))))
    hand = _BONUS.sub("", typed)
    try:
        cards = read_cards(hand, jokers=True)
    except InvalidError:
        if (points := _points_in_words(text, setup)) is None:
            raise
        return Hand(points)
    if hand != typed and not setup.rules.jokers:
        raise IllegalError("khrendiki-no-jokers")
    if hand != typed and not set(JOKERS) <= set(cards):
        raise InvalidError("khrendiki-bonus")
    return Hand(score(cards).points + PAIR_BONUS * (hand != typed), cards)


def _points_in_words(text: str, setup: Setup) -> int | None:
    """Groups of a rank, single cards and plain points, in any order."""
    ranks: Counter[int] = Counter()

    def count_group(group: re.Match[str]) -> str:
        count = _COUNTS.get(group[1], in_digits(group[1]))
        if count not in ("1", "2", "3", "4"):
            return group[0]
        ranks[next(rank for rank, stem in enumerate(group.groups()[1:]) if stem)] += int(count)
        return ","

    points, jokers = 0, set[Card]()
    rest = _GROUP.sub(count_group, text)
    for part in filter(None, map(str.strip, re.split(r"[+,;]|\b(?:и|плюс|and|plus)\b", rest))):
        if re.fullmatch("[0-9]{1,9}", part):
            points += int(part)
        elif all(word in RANK_WORDS and len(word) > 2 for word in part.split()):
            ranks.update(RANK_WORDS[word] for word in part.split())
        else:
            try:
                cards = read_cards(part, jokers=True)
            except InvalidError:
                return None
            jokers.update(card for card in cards if card in JOKERS)
            ranks.update(rank_of(card) for card in cards if card not in JOKERS)
    cards = [4 * rank + suit for rank, count in ranks.items() for suit in range(count)]
    if not cards:
        return None
    if max(ranks.values()) > len(SUITS) or not jokers.union(cards) <= set(setup.cards):
        raise InvalidError("khrendiki-no-such-hand", deck=setup.deck)
    return points + score([*cards, *jokers]).points
