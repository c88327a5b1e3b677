"""Positions and actions as people write them, in English or in Russian.

Only `?` counts an unseen card. Any other mark for one is refused, never dropped.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace

from podarki.solvers.card_reader import CardReader, Passage, Token
from podarki.solvers.card_words import CARD_BACK, INVISIBLE, WORD, folded
from podarki.solvers.cards import JOKERS, Card
from podarki.solvers.khrendiki.position import Cell, Position, Step
from podarki.solvers.khrendiki.rules import USUAL_DECK, Action, Rules, Setup
from podarki.solvers.records import InvalidError, Record, record

VERB_SPELLINGS = {
    "flip": ("flip f turn flipped", "открыть о открываю открыл открыла перевернуть"),
    "take": ("take t took", "взять беру взял взяла забрать"),
    "beat": ("beat b", "бить бью бил била побить"),
    "pair": ("pair", "пара"),
    "draw": ("draw d drew", "тянуть тяну вытянул вытянула колода"),
    "pass": ("pass p passed", "пас пасую пропустить"),
}
"""Each verb's English and Russian words, the usual one first."""

_VERBS = {word: verb for verb, words in VERB_SPELLINGS.items() for word in " ".join(words).split()}
# One letter could be part of a card, so a `turn:` line needs whole words.
_STEP = re.compile(rf"\b({'|'.join(word for word in _VERBS if len(word) > 1)})\b", re.IGNORECASE)
_ACTION = re.compile(r"\s*([^\W\d_]+)[\s,:]*(?:([1-9])(?:[\s,:-]+|$))?(.*)", re.DOTALL)
LABELS = {
    "field": ("table", "поле", "стол"),
    "me": ("hand", "my hand", "я", "рука", "моя рука", "у меня"),
    "opponent": ("opp", "соперник", "противник", "оппонент", "партнер", "партнёр"),
    "turn": ("ход",),
    "passes": ("пасы", "пасов"),
    "bonus": ("бонус", "премия"),
}

_RUN_OF_UNSEEN = re.compile("[?？]+")
_ITEM = re.compile(rf"{WORD}|[?？{CARD_BACK}]")
_EMPTY_PAIR = r"""\[ ?\]|\( ?\)|< ?>|\{ ?\}|""|''"""
_SIGNS = re.compile(rf"""{_EMPTY_PAIR}|[^\s,;:/|│№"'“”„«»‘’`\[\](){{}}<>*{INVISIBLE}]+""")
_JOINING_SIGNS = set("-‐‑‒–—−+&.·•\\=→⇒")
_NONE = ("[]", "{}", '""', "''")
_BARE_X = re.compile(r"(?<![^\W_])[xх]++(?![^\W_])", re.IGNORECASE)
_TIMES = re.compile(r"[?？](?:[XХ]|\s*[xх])\d")
_HASH_MARKS = re.compile(
    r"(?:[^#]*[^#\s]\s*+(?=##|#[\s,]*+(?:[#?;/]|$))|\s*+(?=#++[\s,]++#[#\s,]*+$))(#+)"
)
"""What would be a comment, but looks like cards: `JC ## ##`, `JC #; me: QS`, or `## ##` alone."""


class UnknownVerbError(InvalidError):
    """The text does not even begin as an action does."""


def read_action(text: str) -> Action:
    """`flip 5`, `take`, `beat 5 QH`, `бить 5 Дч` and so on. A bare cell is a flip."""
    match = _ACTION.fullmatch(f"flip {text}" if text.strip().isdecimal() else text)
    verb = _VERBS.get(folded(match[1])) if match else None
    if match is None or verb is None:
        raise UnknownVerbError("khrendiki-action", text=text.strip()[:40])
    cell, rest = int(match[2]) if match[2] else None, match[3].strip()
    cards = []
    if verb == "beat" and cell and rest:
        reader = CardReader(text, jokers=True)
        cards = reader.cards(Passage(rest, column=match.start(3) + 1))
    wants_cell = verb in ("flip", "beat", "pair")
    if wants_cell != bool(cell) or (len(cards) != 1 if verb == "beat" else rest):
        raise InvalidError("khrendiki-action-form", verb=verb)
    return Action(verb, cell, cards[0] if cards else None)


def read_position(
    source: str | bytes,
    deck: int = USUAL_DECK,
    rules: Rules | Iterable[str] = (),
    notices: list[Record] | None = None,
) -> Position:
    """The lines `field`, `me` and `opponent`, and optionally `turn`, `passes` and `bonus`.

    `rules` may be `NAME=VALUE` settings. Unless they say otherwise, naming a joker then adds both
    to the deck. A title that is skipped is noted in `notices`.
    """
    reader = CardReader(source, jokers=True, notices=notices)
    refuse_hash_marks(reader.commented_text)
    passages = reader.labelled(LABELS, repeatable=["opponent"])
    lines = {passage.label: passage for passage in passages}
    for label in ("field", "me", "opponent"):
        if label not in lines:
            raise InvalidError("khrendiki-line-missing", label=label)
    _refuse_bare_x(lines["field"])
    field = tuple(map(_cell, reader.tokens(lines["field"], marks="?-")))
    mine, secret = _my_hand(reader.tokens(lines["me"], marks="*"))
    theirs = [_their_hand(reader, line) for line in passages if line.label == "opponent"]
    hands = (mine, *(known for known, _hidden in theirs))
    if isinstance(rules, Rules):
        setup = Setup(len(hands), deck, rules)
    else:
        named = not set(JOKERS).isdisjoint(set(field).union(*hands))
        setup = Setup.parse(len(hands), deck, rules, jokers=named)
    turn = tuple(_steps(lines["turn"], field, mine)) if "turn" in lines else ()
    if turn and turn[-1].verb == "draw":
        secret |= {card for card in mine if card == turn[-1].card}
    return Position(
        setup,
        field,
        hands,
        hidden=(0, *(hidden for _known, hidden in theirs)),
        secret=tuple(secret),
        turn=turn,
        passes=_number(lines["passes"]) if "passes" in lines else 0,
        bonus=_seat(lines["bonus"]) if "bonus" in lines else None,
    )


def _cell(token: Token) -> Cell:
    if token.card is not None:
        return token.card
    return "?" if token.mark == "?" else "-"


def _my_hand(tokens: Iterable[Token]) -> tuple[tuple[Card, ...], set[Card]]:
    hand: list[Card] = []
    secret: set[Card] = set()
    for token in tokens:
        if token.card is not None:
            hand.append(token.card)
        elif not hand:
            raise token.error("khrendiki-star")
        else:
            secret.add(hand[-1])
    return tuple(sorted(hand)), secret


def _their_hand(reader: CardReader, hand: Passage) -> tuple[tuple[Card, ...], int]:
    """Its cards, and how many more are unseen."""
    for doubtful in _doubtful_marks(hand):
        raise doubtful.error("unknown-mark")
    _refuse_bare_x(hand)
    tokens = reader.tokens(hand, marks="?*")
    runs = _RUN_OF_UNSEEN.findall(hand.text)
    if len(runs) == 1 and len(runs[0]) > 1:
        reader.notices.append(record("marks-counted", token=runs[0][:24], count=len(runs[0])))
    for token in tokens:
        if token.mark == "*":
            raise token.error("khrendiki-their-star")
    known = tuple(token.card for token in tokens if token.card is not None)
    return known, len(tokens) - len(known)


def _steps(line: Passage, field: tuple[Cell, ...], hand: tuple[Card, ...]) -> Iterator[Step]:
    """A flip names its card or its cell, and a draw its card; the rest need only their verb."""
    preamble, *parts = _STEP.split(line.text)
    column = line.column + len(preamble)
    if re.search(r"\w", preamble) or any(word.lower() not in _VERBS for word in parts[::2]):
        raise _whole(line).error("khrendiki-turn-form")
    for word, text in zip(parts[::2], parts[1::2], strict=True):
        verb, named = _VERBS[word.lower()], replace(line, text=text, column=column + len(word))
        column += len(word) + len(text)
        if verb in ("flip", "draw"):
            cards = _cards_meant(named, field if verb == "flip" else hand, by_cell=verb == "flip")
            if len(cards) != 1:
                raise _whole(line).error("khrendiki-turn-form")
            yield Step(verb, cards[0])
        else:
            yield Step(verb)


def _cards_meant(named: Passage, place: tuple[Cell, ...], *, by_cell: bool) -> list[Card]:
    """A joker with no number is the one that lies in this place."""
    word = _whole(named).text
    if by_cell and re.fullmatch("[1-9]", word):
        return [cell for cell in place[int(word) - 1 : int(word)] if not isinstance(cell, str)]
    cards = CardReader(named.text, jokers=True).cards(named)
    if cards == [JOKERS[0]] and "1" not in word and JOKERS[0] not in place:
        return [JOKERS[1]]
    return cards


def _whole(line: Passage) -> Token:
    return Token(line.text.strip(" \t\n,;\"'"), line.line, line.column)


def _number(line: Passage) -> int:
    token = _whole(line)
    if not re.fullmatch("[0-9]{1,3}", token.text):
        raise token.error("khrendiki-not-a-number")
    return int(token.text)


def _seat(line: Passage) -> int:
    """`me`, or an opponent's number; `opponent` alone is the first."""
    word, *rest = folded(_whole(line).text).split(maxsplit=1) or [""]
    if word in ("me", *LABELS["me"]) and not rest:
        return 0
    if word in ("opponent", *LABELS["opponent"]):
        return _number(replace(line, text=rest[0])) if rest else 1
    return _number(line)


def refuse_hash_marks(text: str) -> None:
    """Call it before the comments are dropped, or hidden cards would be dropped with them."""
    for number, line in enumerate(text.split("\n"), 1):
        if marks := _HASH_MARKS.match(line):
            raise Token(marks[1], number, marks.start(1) + 1).error("unknown-mark")


def _refuse_bare_x(passage: Passage) -> None:
    """An X with no number may be a joker, or a card that is face down."""
    for down, line in enumerate(passage.text.split("\n")):
        if mark := _BARE_X.search(line):
            raise _token(passage, down, mark).error("unknown-mark")


def _token(passage: Passage, down: int, mark: re.Match[str]) -> Token:
    return Token(mark[0], passage.line + down, mark.start() + (1 if down else passage.column))


def _doubtful_marks(hand: Passage) -> Iterator[Token]:
    several_runs = len(_RUN_OF_UNSEEN.findall(hand.text)) > 1
    for down, line in enumerate(hand.text.split("\n")):
        found = [*_TIMES.finditer(line)]
        # Beside another, `??` may be one card as well as two.
        found += (run for run in _RUN_OF_UNSEEN.finditer(line) if several_runs and run[0][1:])
        if not down or _ITEM.search(line):  # Any other line is a rule, or the next one's bullet.
            found += _stray_signs(line)
        yield from (_token(hand, down, mark) for mark in found)


def _stray_signs(line: str) -> Iterator[re.Match[str]]:
    """The signs that neither join two cards, nor open or close the list, nor stand for nothing."""
    items = [item.span() for item in _ITEM.finditer(line)]
    blanked = _ITEM.sub(lambda item: ":" * len(item[0]), line)
    starts = [start for start, _stop in items]
    seen_gaps = set()
    for sign in _SIGNS.finditer(blanked):
        gap = bisect_left(starts, sign.start())
        glued = blanked[sign.start() - 1 : sign.end() + 1] == f":{sign[0]}:"
        if gap < len(items) or not items:
            harmless = glued or sign[0] in _JOINING_SIGNS or (not items and sign[0] in _NONE)
        else:
            harmless = sign[0] in ".!" and blanked[sign.start() - 1] != " "
        if not harmless or gap in seen_gaps:
            yield sign
        seen_gaps.add(gap)
