"""Many deals in one text, one a line, as people and spreadsheets save them."""

import csv
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, product

from podarki.solvers.card_reader import is_title, read_cards, title_notice
from podarki.solvers.card_words import SUIT_WORDS, folded
from podarki.solvers.cards import Card
from podarki.solvers.khrest.notation.positions import Deck, read_seen
from podarki.solvers.khrest.rules import STANDARD, Pile, Rules
from podarki.solvers.records import InvalidError, Record, record
from podarki.solvers.typed_text import MAX_BYTES, as_json, as_text

MAX_LIST_BYTES = 128_000_000
"""Room for a million deals of 36 cards."""

_LINE = re.compile(".+")
_FILLED = re.compile(r"[^\s,;|\"'`\[\]=_-]")
_WORD = re.compile(r"[^\s,;|\"'\[\]]+")
_NUMBER = re.compile(r"[\s,;|\"'(№]*\d+(?P<dot>[.):])?[\s,;|\"']+(?P<next>\w+|\S)")
_DELIMITERS = ",;\t"
_CARD_HEADING = re.compile(r"(?:card|карта)\W?_?(\d{1,3})")
_DEAL_HEADING = re.compile("(?:deal|cards|расклад|карты)()")
# Fewer cards than this in a comment are a remark, not a deal.
_DEAL_IN_COMMENT = 8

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


def _filled_lines(text: str, notices: list[Record]) -> Iterator[Line]:
    number, counted, noticed = 1, 0, False
    for match in _LINE.finditer(text):
        number, counted = number + text.count("\n", counted, match.start()), match.start()
        if len(line := match[0]) > MAX_BYTES:
            cause = record("input-too-large", limit=MAX_BYTES)
            raise InvalidError("khrest-bad-line", line=number, cause=cause.as_json())
        before, _, comment = line.partition("#")
        if _FILLED.search(before):
            # Excel may open a file with a note of its delimiter.
            if not line.startswith("sep="):
                yield number, line
        # `#3 JD 9H …`, or a spreadsheet's `#N/A`, may not be meant as a comment.
        elif not noticed and sum(map(bool, _words_cards(comment))) >= _DEAL_IN_COMMENT:
            notices.append(record("khrest-deal-in-comment", line=number))
            noticed = True


def _deal_lines(text: str, notices: list[Record]) -> Iterator[Line]:
    """The lines below the title and the table's header, each without what is not its deal."""
    lines = _filled_lines(text, notices)
    for place, (number, line) in enumerate(lines):
        is_header = any(line.count(delimiter) > 1 for delimiter in _DELIMITERS)
        if layout := _deal_columns(line):
            yield from ((number, _cells(row, *layout)) for number, row in lines)
        elif (place == 0 or is_header) and is_title(line.partition("#")[0]):
            notices.append(title_notice(line, number))
        else:
            rest = chain([(number, line)], lines)
            yield from ((number, _without_name(row)) for number, row in rest)


def _deal_columns(header: str) -> tuple[str, list[int]] | None:
    """The delimiter and the columns of the cards in order, if this is a header that names them."""
    for pattern, delimiter in product((_CARD_HEADING, _DEAL_HEADING), _DELIMITERS):
        headings = [cell.strip(' "').lower() for cell in header.split(delimiter)]
        matches = enumerate(map(pattern.fullmatch, headings))
        numbers = {column: int(match[1] or 0) for column, match in matches if match}
        if numbers and len(headings) > 1 and is_title(header):
            return delimiter, sorted(numbers, key=numbers.__getitem__)
    return None


def _cells(row: str, delimiter: str, columns: list[int]) -> str:
    """The cells of these columns, indented so that an error's column stays true."""
    cells = next(csv.reader([row], delimiter=delimiter, skipinitialspace=True))
    before = sum(len(cell) + 1 for cell in cells[: columns[0]])
    deal = " " * before + " ".join(cells[column] for column in columns if column < len(cells))
    # The column `deal` may hold just the deal's number, before a column for each card.
    return _without_name(row if deal.strip().isdecimal() else deal)


def _without_name(line: str) -> str:
    """Spaces take the name's place, so that an error's column stays true."""
    if isinstance(printed := as_json(line), dict):
        return _cards_of(printed)
    line, cut = line.partition("#")[0], 0
    name, colon, rest = line.partition(":")
    if number := _NUMBER.match(line):
        # In `6 ♥ 7 ♠` the 6 is a rank; in `6 ♥7 ♠8` it is not.
        follower = folded(number["next"])
        may_be_rank = not number["dot"] and (follower in SUIT_WORDS or follower == "of")
        cut = 0 if may_be_rank and _reads(line) else number.start("next")
    elif colon and ":" not in rest and is_title(name):
        cut = len(name + colon)
    return " " * cut + line[cut:]


def _reads(text: str) -> Pile:
    try:
        return tuple(read_cards(text))
    except InvalidError:
        return ()


_word_cards = lru_cache(maxsize=1024)(_reads)


def _words_cards(line: str) -> list[Pile]:
    return list(map(_word_cards, _WORD.findall(line)))


def _word_by_word(line: str) -> Pile:
    """The cards if every word alone is one, or nothing. Far quicker than the reader."""
    words = _words_cards(line)
    return tuple(chain.from_iterable(words)) if all(words) else ()


def _carefully(line: str, deck: Deck | None, rules: Rules) -> Pile:
    seen = read_seen(line, deck, rules)
    if any(seen.piles) or seen.unseen:
        raise InvalidError("khrest-not-a-whole-deal")
    return seen.stock
