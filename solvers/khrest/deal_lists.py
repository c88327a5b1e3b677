"""Many deals in one text, as people and spreadsheets save them.

list     array | preamble lines | preamble header rows
array    one JSON array of deals: each a string, an array of cards, or an object with `deal`
line     such an object; or a deal, perhaps after its number or name (`7.`, `Monday:`)
header   CSV, with a column `deal`, or with columns `card 1`, `card 2` and so on
preamble a title, Excel's `sep=;`, and headings that name no column of cards

Blank lines, `#` comments and a row of totals may stand anywhere. Any other skipped line gets a
notice. A single deal's own forms are those of `notation`.
"""

import csv
import json
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice, product
from typing import Any, NamedTuple

from podarki.solvers.card_reader import is_title, read_cards, title_notice
from podarki.solvers.card_words import SUIT_WORDS, folded
from podarki.solvers.cards import Card
from podarki.solvers.khrest.notation import Deck, read_seen
from podarki.solvers.khrest.rules import STANDARD, Pile, Rules
from podarki.solvers.records import InvalidError, Record, record
from podarki.solvers.typed_text import MAX_BYTES, as_json, as_text

MAX_LIST_BYTES = 128_000_000
"""Room for a million deals of 36 cards."""

_LINE = re.compile(".+")
_FILLED = re.compile(r"[^\s,;|\"'`\[\]=_-]")
_WORD = re.compile(r"[^\s,;|\"'\[\]]+")
_NUMBER = re.compile(r"[\s,;|\"'(№]*\d+(?P<dot>[.):])?[\s,;|\"']+(?P<next>\w+|\S)")
_ASIDE = r"[ \t]*+(?:```|//|#).*"
_OPENS_ARRAY = re.compile(rf"(?:{_ASIDE}|\s)*+\[")
_NOT_JSON = re.compile(rf"^{_ASIDE}|,(?=\s*+[\]}}])", re.MULTILINE)
_NAME_WITH_HASH = re.compile(r"[^#:]*[^#:\s][^#:]*#\S[^#:]*(?=:)")
_TOTALS = re.compile(
    r"[\W\d]*(?:(?:grand |sub)?totals?|sum|count|average|avg|mean|overall|[Σ∑](?!\w)"
    r"|(?:общий |промежуточный )?итог[ои]?|всего|сумма|среднее|в среднем)(?!\w)"
    r"|[,;\t]++[^\w]*+\d[\W\d]*+$",  # Sums alone, with no label.
    re.IGNORECASE,
)
# Fewer cards than this in a comment are a remark, not a deal.
_DEAL_IN_COMMENT = 8
# Enough for a header whose cells have several lines, and the row below it.
_HEADER_LINES = 20


_CARD_HEADING = re.compile(r"(?:card|карта)\W{0,2}_?(\d{1,3})")
_DEAL_HEADING = re.compile("(?:deal|cards|расклад|карты)()")
_ANY_HEADING = re.compile('deal|card|расклад|карт|"', re.IGNORECASE)
_HASHED_CELL = re.compile(r'[\s,;"]*#[^\s#]|[\s,;]*"#')  # As in `#1` or `"#tag"`.
_DELIMITERS = ",;\t"

_Line = tuple[int, str]


class _Item(NamedTuple):
    """The text of one deal."""

    number: int
    text: str
    flaw: Record | None = None
    """The true cause, if the text turns out to be no deal."""


class _Table(NamedTuple):
    delimiter: str
    width: int
    columns: list[int]
    """Those of the cards, in the deal's order."""


def read_deals(
    source: str | bytes,
    deck: Deck | None = None,
    rules: Rules = STANDARD,
    notices: list[Record] | None = None,
) -> Iterator[Pile]:
    """Each deal in turn. Without `deck`, the first deal says which it is.

    A bad line raises `khrest-bad-line`, with its number and its `cause`.
    """
    text = as_text(source, MAX_LIST_BYTES)
    items = _json_items(text)
    lines = items or _line_items(text, [] if notices is None else notices)
    cards: list[Card] = []
    for number, line, flaw in lines:
        deal = _word_by_word(line)
        if not cards or sorted(deal) != cards:
            try:
                deal = _carefully(line, cards or deck, rules)
            except InvalidError as error:
                cause = (flaw or error.reason).as_json()
                if items:
                    raise InvalidError("khrest-bad-item", item=number, cause=cause) from None
                raise InvalidError("khrest-bad-line", line=number, cause=cause) from None
            cards = sorted(deal)
        yield deal
    if not cards:
        raise InvalidError("khrest-no-deals")


def _json_items(text: str) -> list[_Item]:
    whole = _json_array(text) if _OPENS_ARRAY.match(text) else None
    # An array of single cards is one deal, on one line or many.
    if not whole or all(isinstance(item, str) and len(item) <= 3 for item in whole):
        return []
    return [_Item(number, _cards_of(item)) for number, item in enumerate(whole, 1)]


def _json_array(text: str) -> Any:
    """Comment lines, Markdown's fences and a last comma are forgiven."""
    try:
        return as_json(text) or json.loads(bare := _NOT_JSON.sub("", text))
    except json.JSONDecodeError as error:
        # Anything else may be a deal on each line.
        if re.match(r"\s*\[\s*[\[{]", bare):
            raise _bad_line(error.lineno, record("json-broken", column=error.colno)) from None
    except (ValueError, RecursionError):
        pass
    return None


def _cards_of(item: object) -> str:
    cards = item.get("deal", "") if isinstance(item, dict) else item
    return " ".join(map(str, cards)) if isinstance(cards, list) else str(cards)


def _bad_line(number: int, cause: Record) -> InvalidError:
    return InvalidError("khrest-bad-line", line=number, cause=cause.as_json())


def _lines(text: str) -> Iterator[_Line]:
    number, counted = 1, 0
    for match in _LINE.finditer(text):
        number, counted = number + text.count("\n", counted, match.start()), match.start()
        # An exported row may hold a long solution beside its deal.
        line = _cards_of(row) if isinstance(row := as_json(match[0]), dict) else match[0]
        if len(line) > MAX_BYTES:
            raise _bad_line(number, record("input-too-large", limit=MAX_BYTES))
        if not line:
            raise _bad_line(number, record("no-cards"))
        yield number, line


def _line_items(text: str, notices: list[Record]) -> Iterator[_Item]:
    lines, may_be_title = _lines(text), True
    ahead = deque(islice(lines, _HEADER_LINES))
    while ahead:
        number, words = ahead[0]
        if table := _table_of(ahead):
            yield from _table_items(table, chain(ahead, lines), notices)
            return
        if not (words.startswith("sep=") or _is_remark(ahead[0], notices)):
            is_header = any(words.count(delimiter) > 1 for delimiter in _DELIMITERS)
            if not ((may_be_title or is_header) and is_title(_without_comment(words))):
                break
            notices.append(title_notice(words, number))
            may_be_title = False
        ahead.popleft()
        ahead += islice(lines, 1)
    for line in chain(ahead, lines):
        if not (_is_remark(line, notices) or _is_totals(*line, notices)):
            yield _Item(line[0], _without_name(line[1]))


def _rows(
    lines: Iterable[_Line], delimiter: str, is_row: Callable[[_Line], bool] = bool
) -> Iterator[tuple[int, str, list[str]]]:
    """Each one's first line's number, its text, and its cells."""
    taken: list[_Line] = []

    def feed() -> Iterator[str]:
        for line in lines:
            if taken or is_row(line):
                taken.append(line)
                yield f"{line[1]}\n"

    try:
        for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True):
            yield taken[0][0], "\n".join(text for _number, text in taken), cells
            taken.clear()
    except csv.Error:  # No single line is as long as the longest cell that it takes.
        raise _bad_line(taken[0][0], record("quote-not-closed")) from None


def _table_of(lines: Sequence[_Line]) -> _Table | None:
    """The table whose header these lines open with, if it names the columns of the cards."""
    header = lines[0][1]
    if not (_ANY_HEADING.search(header) and is_title(header)):
        return None
    for pattern, delimiter in product((_CARD_HEADING, _DEAL_HEADING), _DELIMITERS):
        rows = (cells for _number, _text, cells in _rows(lines, delimiter))
        headings = [pattern.fullmatch(cell.strip(' "\n').lower()) for cell in next(rows)]
        numbers = {column: int(match[1] or 0) for column, match in enumerate(headings) if match}
        if not numbers or len(headings) < 2:
            continue
        # `# name, deal` may be a mere comment.
        if not header.lstrip().startswith("#") or len(next(rows, [])) == len(headings):
            return _Table(delimiter, len(headings), sorted(numbers, key=numbers.__getitem__))
    return None


def _table_items(table: _Table, lines: Iterator[_Line], notices: list[Record]) -> Iterator[_Item]:
    delimiter, width, columns = table

    def is_row(line: _Line) -> bool:
        number, text = line
        has_name = 0 not in columns and text.count(delimiter) >= width - 1
        if has_name and _HASHED_CELL.match(text) and _holds_deal(text):
            _tell_once(notices, record("hash-in-name", line=number))
            return True
        return not _is_remark(line, notices)

    next(_rows(lines, delimiter))
    for number, row, cells in _rows(lines, delimiter, is_row):
        if "\n" in row and _swallows_a_row(table, cells):
            raise _bad_line(number, record("quote-not-closed"))
        if _is_totals(number, row, notices):
            continue
        deal = " ".join(cells[column] for column in columns if column < len(cells))
        # Indented, so that an error's column stays true.
        deal = " " * sum(len(cell) + 1 for cell in cells[: columns[0]]) + deal.replace("\n", " ")
        flaw = None
        if "\n" in row and row.count('"') % 2:
            flaw = record("quote-not-closed")
        elif any(cells[width:]):
            flaw = record("row-length", cells=len(cells), headings=width, delimiter=delimiter)
        # The column `deal` may hold just the deal's number, before a column for each card.
        yield _Item(number, _without_name(row if deal.strip().isdecimal() else deal), flaw)


def _swallows_a_row(table: _Table, cells: Sequence[str]) -> bool:
    """Whether a note runs on into another deal's row, as it does after a quote left open."""
    for column, cell in enumerate(cells):
        lines = [] if column in table.columns else cell.split("\n")
        others = lines[:-1] if column < table.columns[0] else lines[1:]
        if any(table.delimiter in line and _holds_deal(line) for line in others):
            return True
    return False


def _is_remark(line: _Line, notices: list[Record]) -> bool:
    before, _, comment = line[1].partition("#")
    if _FILLED.search(before):
        return False
    # `#3 JD 9H …`, or a spreadsheet's `#N/A`, may not be meant as a comment.
    if _holds_deal(comment):
        _tell_once(notices, record("khrest-deal-in-comment", line=line[0]))
    return True


def _is_totals(number: int, row: str, notices: list[Record]) -> bool:
    if not (_TOTALS.match(row) and is_title(row)):
        return False
    _tell_once(notices, record("totals-skipped", line=number))
    return True


def _holds_deal(text: str) -> bool:
    return sum(map(len, _words_cards(text))) >= _DEAL_IN_COMMENT


def _tell_once(notices: list[Record], notice: Record) -> None:
    if all(told.code != notice.code for told in notices):
        notices.append(notice)


def _without_comment(line: str) -> str:
    """A `#` in a name, as in `Game #3:`, opens none."""
    name = _NAME_WITH_HASH.match(line, 0, 200) if "#" in line else None
    kept = name[0] if name and is_title(name[0]) and _holds_deal(line[name.end() + 1 :]) else ""
    return kept + line[len(kept) :].partition("#")[0]


def _without_name(line: str) -> str:
    """Spaces take the name's place, so that an error's column stays true."""
    line, cut = _without_comment(line), 0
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
