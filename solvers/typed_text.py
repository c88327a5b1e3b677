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
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "cp1251"),
    *(f"utf-{bits}{order}" for bits in (16, 32) for order in ("", "-le", "-be")),
)
_ESCAPES_AS_SPACES = bytes.maketrans(b"\x1a\x1b", b"  ")
_TELLING_BYTES = 32
_LINE_END = re.compile("\r+\n|[\r\x0b\x0c\x85\u2028\u2029]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f]")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # As in the log of a terminal.
_DOS_END_OF_FILE = "\x1a"
_HIGH_BYTES = b"\x00\x04\x26"  # Of Latin, Cyrillic and the suit signs, in UTF-16.


def as_text(source: str | bytes, limit: int = MAX_BYTES) -> str:
    """The text, with `\\n` for every line end. Bytes are UTF-8, UTF-16 or Windows-1251."""
    if len(source) > limit:
        raise InvalidError("input-too-large", limit=limit)
    text = source if isinstance(source, str) else _decoded(source)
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


def _decoded(data: bytes) -> str:
    import chardet

    # chardet takes a colour or DOS's end of file for binary data, and a few letters for anything.
    sample = data.translate(_ESCAPES_AS_SPACES) * (1 + _TELLING_BYTES // (len(data) + 1))
    encoding = chardet.detect(
        sample, max_bytes=len(sample) + 1, include_encodings=_ENCODINGS, no_match_encoding="cp1251"
    )["encoding"]
    try:
        return data.decode(encoding or "")
    except (UnicodeDecodeError, LookupError):
        raise InvalidError("not-text") from None
