"""Text as people save it: any usual encoding and line ends, within a size limit."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from podarki.solvers.records import InvalidError, Record, record

# A deck in words, numbered and in UTF-16, takes 3 kB; the rest is room for comments.
MAX_BYTES = 100_000

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_LINE_END = re.compile("\r+\n|[\r\x0b\x0c\x85\u2028\u2029]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f]")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # As in the log of a terminal.
_DOS_END_OF_FILE = "\x1a"
_HIGH_BYTES = b"\x00\x04\x26"  # Of Latin, Cyrillic and the suit signs, in UTF-16.


def as_text(source: str | bytes, limit: int = MAX_BYTES) -> str:
    """The text, with `\\n` for every line end. Bytes are UTF-8, UTF-16 or Windows-1251."""
    if len(source) > limit:
        raise InvalidError("input-too-large", limit=limit)
    text = source if isinstance(source, str) else _guessed(source)
    text = _COLOUR.sub("", text).rstrip(_DOS_END_OF_FILE)
    if _CONTROL.search(text):
        raise InvalidError("not-text")
    return without_controls(text)


def without_controls(text: str) -> str:
    """With `\\n` for every line end, no colours, and U+FFFD for any other control code."""
    return _LINE_END.sub("\n", _CONTROL.sub("\ufffd", _COLOUR.sub("", text.replace("\ufeff", ""))))


def as_json(text: str) -> Any:
    """The JSON array or object that the text is, or None if it is neither."""
    if not text.lstrip().startswith(("[", "{")):
        return None
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def contradictions(settings: Iterable[str]) -> Iterator[Record]:
    """A record for each house rule that `NAME=VALUE` settings give another value than before."""
    values: dict[str, str] = {}
    for setting in settings:
        name, _equals, value = (part.strip().lower() for part in setting.partition("="))
        if values.get(name, value) != value:
            yield record("rule-twice", name=name, first=values[name], last=value)
        values[name] = value


def decoded(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return None


def wide_encoding(data: bytes) -> str | None:
    """Which UTF-16 or UTF-32 the bytes are in, if any."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    if b"\0" in data:
        even, odd = (sum(map(data[start::2].count, _HIGH_BYTES)) for start in (0, 1))
        if max(even, odd) > len(data) // 4:
            return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _guessed(data: bytes) -> str:
    known = "utf-8" if data.startswith(codecs.BOM_UTF8) else wide_encoding(data)
    for encoding in (known,) if known else ("utf-8", "cp1251"):
        if (text := decoded(data, encoding)) is not None:
            return text
    raise InvalidError("not-text")
