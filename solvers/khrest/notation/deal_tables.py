"""A spreadsheet's table of deals: the columns that its header names, and its rows as CSV."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product

from podarki.solvers.card_reader import is_title
from podarki.solvers.records import InvalidError, Record, record

DELIMITERS = ",;\t"

_CARD_HEADING = re.compile(r"(?:card|карта)\W{0,2}_?(\d{1,3})")
_DEAL_HEADING = re.compile("(?:deal|cards|расклад|карты)()")
_ANY_HEADING = re.compile('deal|card|расклад|карт|"', re.IGNORECASE)

Line = tuple[int, str]
Row = tuple[int, str, list[str]]
"""Its first line's number, its text, and its cells."""


def bad_line(number: int, cause: Record) -> InvalidError:
    return InvalidError("khrest-bad-line", line=number, cause=cause.as_json())


@dataclass(frozen=True)
class Table:
    delimiter: str
    width: int
    columns: list[int]
    """Those of the cards, in the deal's order."""

    def rows(self, lines: Iterator[Line], is_row: Callable[[Line], bool]) -> Iterator[Row]:
        """The rows below the header, which `lines` open with."""
        next(_rows(lines, self.delimiter, lambda _line: True))
        return _rows(lines, self.delimiter, is_row)

    def opens_with_name(self, line: str) -> bool:
        """Whether a leading `#` is part of a cell, as in `#1` or `"#tag"`, and no comment."""
        hashed = re.match(r'[\s,;"]*#[^\s#]|[\s,;]*"#', line) is not None
        return hashed and 0 not in self.columns and line.count(self.delimiter) >= self.width - 1

    def deal_of(self, cells: Sequence[str]) -> str:
        """Indented, so that an error's column stays true."""
        before = sum(len(cell) + 1 for cell in cells[: self.columns[0]])
        cards = " ".join(cells[column] for column in self.columns if column < len(cells))
        return " " * before + cards.replace("\n", " ")

    def rows_in_notes(self, cells: Sequence[str]) -> Iterator[str]:
        """The lines of the other cells that may be rows, swallowed by a quote left open."""
        for column, cell in enumerate(cells):
            if column not in self.columns:
                lines = cell.split("\n")
                others = lines[:-1] if column < self.columns[0] else lines[1:]
                yield from (line for line in others if self.delimiter in line)

    def flaw_of(self, cells: Sequence[str]) -> Record | None:
        if len(cells) <= self.width or not any(cells[self.width :]):
            return None
        return record("row-length", cells=len(cells), headings=self.width, delimiter=self.delimiter)


def table_of(lines: Sequence[Line]) -> Table | None:
    """The table whose header these lines open with, if it names the columns of the cards."""
    header = lines[0][1]
    if not (_ANY_HEADING.search(header) and is_title(header)):
        return None
    for pattern, delimiter in product((_CARD_HEADING, _DEAL_HEADING), DELIMITERS):
        rows = _rows(iter(lines), delimiter, lambda _line: True)
        try:
            headings = [cell.strip(' "\n').lower() for cell in next(rows)[2]]
            matches = enumerate(map(pattern.fullmatch, headings))
            numbers = {column: int(match[1] or 0) for column, match in matches if match}
            if not numbers or len(headings) < 2:
                continue
            # `# name, deal` may be a mere comment.
            widths = (len(cells) for _number, _text, cells in islice(rows, 1))
            if not header.lstrip().startswith("#") or len(headings) in widths:
                return Table(delimiter, len(headings), sorted(numbers, key=numbers.__getitem__))
        except InvalidError:
            continue
    return None


def _rows(lines: Iterator[Line], delimiter: str, is_row: Callable[[Line], bool]) -> Iterator[Row]:
    taken: list[Line] = []

    def feed() -> Iterator[str]:
        for line in lines:
            if taken or is_row(line):
                taken.append(line)
                yield f"{line[1]}\n"

    reader = csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            if len(taken) > 1:
                raise bad_line(taken[0][0], record("quote-not-closed")) from None
            # A loose quote, as in `"best" so far`, harms no other row.
            cells = next(csv.reader([taken[0][1]], delimiter=delimiter, skipinitialspace=True))
        yield taken[0][0], "\n".join(text for _number, text in taken), cells
        taken.clear()
