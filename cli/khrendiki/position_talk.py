"""Positions as people dictate them: labels without colons, names, and counts of cards."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from podarki.cli.table.talk import in_digits
from podarki.solvers.card_reader import read_cards
from podarki.solvers.card_words import NOTHING_WORDS, RANK_WORDS, SUIT_WORDS, folded
from podarki.solvers.khrendiki import Position, read_position
from podarki.solvers.khrendiki.notation import LABELS
from podarki.solvers.records import InvalidError, Record

_STOCK = "в колоде|колода|прикуп|stock|deck"
_KNOWN = "|".join(word for label, words in LABELS.items() for word in (label, *words))
_LABEL = re.compile(
    rf"(?<!\w)(?P<label>(?:{_KNOWN}|у соперника|{_STOCK})(?: \d(?= ?:))?)(?!\w) ?:?"
    r"|(?<![^\n;,])(?P<name> *[^\W\d_][\w .-]{0,23}):"
    r"|(?<=[\n;])(?P<bare> *[^\W\d_]{2,24})(?= )",
    re.IGNORECASE,
)
_COUNT = re.compile(
    r"(?:(?:и|ещ[её]|and) |\+ ?)*(?<!\w)(\w+) "
    r"(?:(?:закрыт|неизвестн|скрыт|unseen|hidden|more)\w* )?(?:карт[аыу]?|cards?)\b",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"\W*([0-9]{1,2})(?: (?:карт[аыу]?|cards?))?\W*", re.IGNORECASE)


@dataclass
class _Line:
    label: str
    text: str


def dictated_position(
    text: str, deck: int, rules: Iterable[str], notices: list[Record]
) -> Position:
    """The written form is tried first, and its fault is told unless this one is plainly meant."""
    try:
        return read_position(text, deck, rules, notices)
    except InvalidError:
        lines = _lines(text)
        if not {"field", "me", "opponent"} <= {line.label for line in lines}:
            raise
        stocks = [line.text for line in lines if line.label == "stock"]
        written = "\n".join(f"{line.label}: {line.text}" for line in lines if line.label != "stock")
        try:
            position = read_position(written, deck, rules)
        except InvalidError as error:
            if "line" not in error.reason.fields:  # A place would be that of the rewritten text.
                raise
            position = None
        if position is None:
            raise
    for stock in stocks:
        count = _NUMBER.fullmatch(in_digits(stock).replace("пусто", "0").replace("empty", "0"))
        if stock.strip() != "?" and (count is None or int(count[1]) != position.stock):
            raise InvalidError(
                "khrendiki-stock-count", given=stock.strip()[:40], stock=position.stock
            )
    return position


def _lines(text: str) -> list[_Line]:
    text = re.sub("#.*", "", text)
    starts = [found for found in _LABEL.finditer(text) if not _is_card(found["bare"])]
    lines = []
    for found, end in zip(
        starts, [*(each.start() for each in starts[1:]), len(text)], strict=False
    ):
        label, body = (
            _meaning(found["label"] or found["name"] or found["bare"]),
            text[found.end() : end],
        )
        body = _COUNT.sub(_unseen_cards, body) if label == "opponent" else body
        lines.append(_Line(label, body.strip(" \n;,")))
    return (
        lines
        if starts and not re.search(r"\w", text[: starts[0].start()].rpartition("\n")[2])
        else []
    )


def _meaning(label: str) -> str:
    """Any name but a label's is an opponent's."""
    word = folded(label).strip(" 0123456789")
    if re.fullmatch(_STOCK, word):
        return "stock"
    known = (name for name, words in LABELS.items() if word in (name, *map(folded, words)))
    return next(known, "opponent")


def _is_card(word: str | None) -> bool:
    if word is None:
        return False
    try:
        plain = folded(word).strip()
        return plain in (*RANK_WORDS, *SUIT_WORDS, *NOTHING_WORDS) or bool(
            read_cards(word, jokers=True)
        )
    except InvalidError:
        return False


def _unseen_cards(count: re.Match[str]) -> str:
    number = in_digits(count[1])
    return " ?" * int(number) if number.isdecimal() and len(number) < 3 else count[0]
