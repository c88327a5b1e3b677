"""Hands in which `?` counts the unseen cards. Any other mark for them is refused, never dropped."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from podarki.solvers.card_reader import CardReader, Passage, Token
from podarki.solvers.card_words import CARD_BACK, INVISIBLE, WORD
from podarki.solvers.records import record

_RUN_OF_UNSEEN = re.compile("[?？]+")
_ITEM = re.compile(rf"{WORD}|[?？{CARD_BACK}]")
_EMPTY_PAIR = r"""\[ ?\]|\( ?\)|< ?>|\{ ?\}|""|''"""
_SIGNS = re.compile(rf"""{_EMPTY_PAIR}|[^\s,;:/|│№"'“”„«»‘’`\[\](){{}}<>*{INVISIBLE}]+""")
_JOINING_SIGNS = set("-‐‑‒–—−+&.·•\\=→⇒")
_NONE = ("[]", "{}", '""', "''")
_BARE_X = re.compile(r"(?<![^\W_])[xх]++(?![^\W_])", re.IGNORECASE)
_TIMES = re.compile(r"[?？](?:[XХ]|\s*[xх])\d")


def refuse_bare_x(passage: Passage) -> None:
    """An X with no number may be a joker, or a card that is face down."""
    for down, line in enumerate(passage.text.split("\n")):
        if mark := _BARE_X.search(line):
            raise _token(passage, down, mark).error("unknown-mark")


def counted_tokens(reader: CardReader, hand: Passage, marks: str = "") -> list[Token]:
    """The hand's cards, `marks`, and a `?` for each unseen card."""
    for doubtful in _doubtful_marks(reader, hand):
        raise doubtful.error("unknown-mark")
    refuse_bare_x(hand)
    tokens = reader.tokens(hand, f"?{marks}")
    runs = _RUN_OF_UNSEEN.findall(hand.text)
    if len(runs) == 1 and len(runs[0]) > 1:
        reader.notices.append(record("marks-counted", token=runs[0][:24], count=len(runs[0])))
    return tokens


def _token(passage: Passage, down: int, mark: re.Match[str]) -> Token:
    return Token(mark[0], passage.line + down, mark.start() + (1 if down else passage.column))


def _doubtful_marks(reader: CardReader, hand: Passage) -> Iterator[Token]:
    several_runs = len(_RUN_OF_UNSEEN.findall(hand.text)) > 1
    for down, line in enumerate(hand.text.split("\n")):
        found = [*_TIMES.finditer(line)]
        # Beside another, `??` may be one card as well as two.
        found += (run for run in _RUN_OF_UNSEEN.finditer(line) if several_runs and run[0][1:])
        if not down or _ITEM.search(line):  # Any other line is a rule, or the next one's bullet.
            found += _stray_signs(line)
        yield from (_token(hand, down, mark) for mark in found)
    typed = reader.commented_text.split("\n")[hand.line - 1]
    hashes = typed.partition("#")[2]
    hand_ends_line = not typed[hand.column - 1 :].removeprefix(hand.text).partition("#")[0].strip()
    if "#" in typed and hand_ends_line and not hashes.strip("# \t,"):
        yield Token(f"#{hashes}".split()[0], hand.line, typed.index("#") + 1)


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
