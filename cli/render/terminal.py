"""The terminal's renderer. Everything that is printed goes through here.

    show(present(answer))                 # text is never markup; red cards are coloured for you
    warn(text)                            # standard error
    emit_json({"verdict": "solvable"}, rules)

Colour is used only on a terminal, and never under `NO_COLOR`.
"""

import json
import os
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TextIO

from podarki.cli.document import (
    Block,
    Board,
    Chances,
    CutShort,
    Headline,
    Moment,
    Notation,
    Plot,
    Prose,
    Table,
    in_order,
)
from podarki.cli.language import as_shown, can_show
from podarki.cli.messages import words
from podarki.solvers.house_rules import HouseRules
from podarki.solvers.records import Record

STYLES = {"good": "bold green", "bad": "bold red", "unsure": "bold yellow", "heading": "bold"}
"""Names for `style`; any style of rich will do too."""

_RANK = "(?:10|[2-9AJQKТВДК])?"
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_LONGEST_SPARKLINE = 50
_WIDEST = 100  # Longer lines of prose are hard to read.


def harmless(text: str) -> str:
    """The text without the characters that would command a terminal."""
    return _CONTROL.sub("?", text)


def has_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def width() -> int:
    return min(shutil.get_terminal_size().columns, _WIDEST) if sys.stdout.isatty() else _WIDEST


def show(document: Iterable[Block]) -> None:
    after_table = None
    for block in in_order(document):
        if isinstance(block, Plot) or (isinstance(block, Table) and not block.rows):
            continue
        is_table = isinstance(block, Table)
        is_title = isinstance(block, Headline) and not block.tone
        if after_table or (after_table is not None and (is_table or is_title)):
            _say()
        _show_block(block)
        after_table = is_table


def _show_block(block: Block) -> None:
    match block:
        case Headline(text, tone):
            _say_folded(text, tone or "heading")
        case Prose(text, tone):
            _say_folded(text, tone)
        case CutShort(text):
            _say_folded(text, "unsure")
        case Notation(text):
            _say(text)
        case Board(drawing, _, colours) if drawing:
            _print(drawing, "", sys.stdout, colours)
        case Chances(title, names, steps):
            rows = [[name, _sparkline([s[at] for s in steps])] for at, name in enumerate(names)]
            _show_block(Table(title, [], rows))
        case Moment(title, _, document, tone, is_open):
            _say_folded(title, tone)
            show(document if is_open else [])
        case Table(title=title, note=note):
            _say_folded(title, "heading")
            _say_rows(block)
            _say_folded(note, "")


def _sparkline(chances: list[float]) -> str:
    bars = "▁▂▃▄▅▆▇█" if can_show("▁█") else "_.-=^"
    length, last = min(len(chances), _LONGEST_SPARKLINE), len(chances) - 1
    shown = (chances[round(at * last / max(1, length - 1))] for at in range(length))
    return "".join(bars[round(chance * (len(bars) - 1))] for chance in shown)


def _say_folded(text: str, style: str) -> None:
    """In a pipe a paragraph stays one line, which a script can search."""
    for line in text.splitlines():
        folder = textwrap.TextWrapper(
            width(),
            subsequent_indent="  " * line.startswith("- "),
            break_on_hyphens=False,
            break_long_words=False,
        )
        _say(folder.fill(line) if sys.stdout.isatty() else line, style)


def _say(text: str = "", style: str = "") -> None:
    _print(text, style, sys.stdout)


def _say_rows(table: Table) -> None:
    """Aligned columns. Cells are never cut."""
    from rich.cells import cell_len

    rows = [row for row in (table.header, *table.rows) if row]
    lines = [[as_shown(harmless(str(cell))) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for number, line in enumerate(lines):
        gaps = [" " * (room - cell_len(cell)) for cell, room in zip(line, widths, strict=True)]
        cells = [
            gap + cell if column in table.flush_right else cell + gap
            for column, (cell, gap) in enumerate(zip(line, gaps, strict=True))
        ]
        _say("  ".join(cells).rstrip(), "heading" if table.header and number == 0 else "")


def warn(text: str) -> None:
    sys.stdout.flush()
    _print(text, "", sys.stderr)


@contextmanager
def telling_notices() -> Iterator[list[Record]]:
    """A list for a reader's notices. They are told even if it fails, since they may say why."""
    notices: list[Record] = []
    try:
        yield notices
    finally:
        for notice in notices:
            warn(words(notice))


def emit_json(
    fields: Mapping[str, Any], rules: HouseRules | Mapping[str, Any] | None = None
) -> None:
    """Print the command's one JSON object. Records and numpy values may stand anywhere in it.

    It always has `rules`: these, or else its own, or else an empty object.
    """
    fields = {**fields, "rules": fields.get("rules", {}) if rules is None else rules}
    print(json.dumps(fields, default=_jsonable, allow_nan=False))


def _jsonable(value: Any) -> Any:
    if isinstance(value, Record | HouseRules):
        return value.as_json()
    return dict(value) if isinstance(value, Mapping) else value.tolist()


def _print(
    text: str, style: str, stream: TextIO, colours: Iterable[tuple[int, int, str]] = ()
) -> None:
    if not has_colour(stream):
        print(harmless(text), file=stream)
        return
    from rich.console import Console
    from rich.text import Text

    line = Text(harmless(text), STYLES.get(style, style))
    line.highlight_regex(f"{_RANK}[♥♦]", "red")
    line.highlight_regex(f"{_RANK}[♣♠]", "default")  # Even in a red line.
    for start, end, colour in colours:
        line.stylize(colour, start, end)
    Console(file=stream).print(line, soft_wrap=True)
