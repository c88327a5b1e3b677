"""Many deals in one text, one a line, as people and spreadsheets save them."""

import json
import re
from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple

from podarki.solvers.card_reader import is_title, read_cards, title_notice
from podarki.solvers.card_words import SUIT_WORDS, folded
from podarki.solvers.cards import Card
from podarki.solvers.khrest.notation.deal_tables import DELIMITERS, Line, Table, bad_line, table_of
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


class _Item(NamedTuple):
    """The text of one deal."""

    number: int
    text: str
    flaw: Record | None = None
    """The true cause, if the text turns out to be no deal."""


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
            raise bad_line(error.lineno, record("json-broken", column=error.colno)) from None
    except (ValueError, RecursionError):
        pass
    return None


def _cards_of(item: object) -> str:
    cards = item.get("deal", "") if isinstance(item, dict) else item
    return " ".join(map(str, cards)) if isinstance(cards, list) else str(cards)


def _lines(text: str) -> Iterator[Line]:
    number, counted = 1, 0
    for match in _LINE.finditer(text):
        number, counted = number + text.count("\n", counted, match.start()), match.start()
        if len(match[0]) > MAX_BYTES:
            raise bad_line(number, record("input-too-large", limit=MAX_BYTES))
        yield number, match[0]


def _deal_lines(text: str, notices: list[Record]) -> Iterator[_Item]:
    """The lines below the title and the table's header, each without what is not its deal."""
    lines, may_be_title = _lines(text), True
    ahead = deque(islice(lines, _HEADER_LINES))
    while ahead:
        number, words = line = ahead.popleft()
        ahead += islice(lines, 1)
        # Excel may open a file with a note of its delimiter.
        if words.startswith("sep="):
            continue
        if table := table_of([line, *ahead]):
            yield from _table_items(table, chain([line], ahead, lines), notices)
            return
        elif not _is_remark(line, notices):
            is_header = any(words.count(delimiter) > 1 for delimiter in DELIMITERS)
            if (may_be_title or is_header) and is_title(_without_comment(words)):
                notices.append(title_notice(words, number))
                may_be_title = False
            else:
                yield from _plain_items(chain([line], ahead, lines), notices)
                return


def _plain_items(lines: Iterator[Line], notices: list[Record]) -> Iterator[_Item]:
    for line in lines:
        if not (_is_remark(line, notices) or _is_totals(*line, notices)):
            yield _Item(line[0], _without_name(line[1]))


def _table_items(table: Table, lines: Iterator[Line], notices: list[Record]) -> Iterator[_Item]:
    def is_row(line: Line) -> bool:
        if table.opens_with_name(line[1]) and _holds_deal(line[1]):
            _tell_once(notices, record("hash-in-name", line=line[0]))
            return True
        return not _is_remark(line, notices)

    for number, row, cells in table.rows(lines, is_row):
        if "\n" in row and any(map(_holds_deal, table.rows_in_notes(cells))):
            raise bad_line(number, record("quote-not-closed"))
        if not _is_totals(number, row, notices):
            deal = table.deal_of(cells)
            # The column `deal` may hold just the deal's number, before a column for each card.
            text = _without_name(row if deal.strip().isdecimal() else deal)
            yield _Item(number, text, table.flaw_of(cells))


def _is_remark(line: Line, notices: list[Record]) -> bool:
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
    if isinstance(printed := as_json(line), dict):
        return _cards_of(printed)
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
