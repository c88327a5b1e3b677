"""Many deals in one text, one a line, as people and spreadsheets save them."""

import csv
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from podarki.solvers.card_reader import is_title, read_cards, title_notice
from podarki.solvers.card_words import SUIT_WORDS, folded
from podarki.solvers.cards import Card
from podarki.solvers.khrest.notation import Deck, read_seen
from podarki.solvers.khrest.rules import STANDARD, Pile, Rules
from podarki.solvers.records import InvalidError, Record
from podarki.solvers.typed_text import as_json, as_text

MAX_LIST_BYTES = 128_000_000
"""Room for a million deals of 36 cards."""

_FILLED_LINE = re.compile(r"^[^\n#]*?[^\s#,;|\"'\[\]=_-].*", re.MULTILINE)
_WORD = re.compile(r"[^\s,;|\"'\[\]]+")
_NUMBER = re.compile(r"\W*\d+(?P<dot>[.):])?[\s,;|\"']+(?P<next>\w+|\S)")
_NAME = re.compile(r"[^:{]*:")
_DELIMITERS = ",;\t"
_DEAL_HEADINGS = ("deal", "расклад")

Line = tuple[int, str]


def read_deals(
    source: str | bytes,
    deck: Deck | None = None,
    rules: Rules = STANDARD,
    notices: list[Record] | None = None,
) -> Iterator[Pile]:
    """Each deal in turn. Without `deck`, the first deal says which it is.

    A line may open with its number or its name (`7.`, `Monday:`). What `runs export` writes as
    JSONL or CSV is read too, and so is one JSON array of deals. A bad line raises
    `khrest-bad-line`, with its number and its `cause`.
    """
    text = as_text(source, MAX_LIST_BYTES)
    items = _json_items(text)
    lines = items or _deal_lines(text, [] if notices is None else notices)
    cards: list[Card] = []
    for number, line in lines:
        deal = _word_by_word(line)
        if not cards or sorted(deal) != cards:
            try:
                deal = _carefully(line, cards or deck, rules)
            except InvalidError as error:
                cause = error.reason.as_json()
                if items:
                    raise InvalidError("khrest-bad-item", item=number, cause=cause) from None
                raise InvalidError("khrest-bad-line", line=number, cause=cause) from None
            cards = sorted(deal)
        yield deal
    if not cards:
        raise InvalidError("khrest-no-deals")


def _json_items(text: str) -> list[Line]:
    whole = as_json(text) if re.match(r"\s*\[", text) else None
    # An array of single cards is one deal, on one line or many.
    if not whole or all(isinstance(item, str) and len(item) <= 3 for item in whole):
        return []
    return [(number, _cards_of(item)) for number, item in enumerate(whole, 1)]


def _cards_of(item: object) -> str:
    cards = item.get("deal", "") if isinstance(item, dict) else item
    return " ".join(map(str, cards)) if isinstance(cards, list) else str(cards)


def _filled_lines(text: str) -> Iterator[Line]:
    number, counted = 1, 0
    for match in _FILLED_LINE.finditer(text):
        number, counted = number + text.count("\n", counted, match.start()), match.start()
        # Excel's own note of the delimiter.
        if not match[0].startswith("sep="):
            yield number, match[0]


def _deal_lines(text: str, notices: list[Record]) -> Iterator[Line]:
    """The lines below the title and the table's header, each without what is not its deal."""
    lines, titled = _filled_lines(text), False
    for number, line in lines:
        if column := _deal_column(line):
            yield from ((number, _cell(row, *column)) for number, row in lines)
        elif not titled and is_title(line.partition("#")[0]):
            notices.append(title_notice(line, number))
            titled = True
        else:
            rest = chain([(number, line)], lines)
            yield from ((number, _without_name(row)) for number, row in rest)


def _deal_column(header: str) -> tuple[str, int] | None:
    """The delimiter and the column, if this is a header in which one column holds whole deals."""
    for delimiter in _DELIMITERS:
        headings = [cell.strip(' "').lower() for cell in header.split(delimiter)]
        column = next((at for at, name in enumerate(headings) if name in _DEAL_HEADINGS), None)
        if column is not None and len(headings) > 1 and is_title(header):
            return delimiter, column
    return None


def _cell(row: str, delimiter: str, column: int) -> str:
    try:
        cells = next(csv.reader([row], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return _without_name(row)
    # One word is not a deal: it is the deal's number, before a column for each card.
    if column >= len(cells) or len(cells[column].strip()) <= 3:
        return _without_name(row)
    return " " * max(0, row.find(cells[column])) + cells[column]


def _without_name(line: str) -> str:
    """Spaces take the name's place, so that an error's column stays true."""
    if isinstance(printed := as_json(line), dict):
        return _cards_of(printed)
    line, cut = line.partition("#")[0], 0
    if number := _NUMBER.match(line):
        # In `6 ♥ 7 ♠` the 6 is a rank; in `6 ♥7 ♠8` it is not.
        is_rank = not number["dot"] and folded(number["next"]) in SUIT_WORDS
        cut = 0 if is_rank and _reads(line) else number.start("next")
    elif line.count(":") == 1 and (name := _NAME.match(line)) and is_title(name[0]):
        cut = name.end()
    return " " * cut + line[cut:]


def _reads(text: str) -> Pile:
    try:
        return tuple(read_cards(text))
    except InvalidError:
        return ()


_word_cards = lru_cache(maxsize=1024)(_reads)


def _word_by_word(line: str) -> Pile:
    """The cards if every word alone is one, or nothing. The reader takes 50 times as long."""
    words = list(map(_word_cards, _WORD.findall(line)))
    return tuple(chain.from_iterable(words)) if all(words) else ()


def _carefully(line: str, deck: Deck | None, rules: Rules) -> Pile:
    seen = read_seen(line, deck, rules)
    if any(seen.piles) or seen.unseen:
        raise InvalidError("khrest-not-a-whole-deal")
    return seen.stock
