"""Text as people save it: any usual encoding and line ends, within a size limit."""

import json
import re
from typing import Any

from podarki.solvers.records import InvalidError

# A deck in words, numbered and in UTF-16, takes 3 kB; the rest is room for comments.
MAX_BYTES = 100_000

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


def as_text(source: str | bytes, limit: int = MAX_BYTES) -> str:
    """The text, with `\\n` for every line end. Bytes are UTF-8, UTF-16 or Windows-1251."""
    if len(source) > limit:
        raise InvalidError("input-too-large", limit=limit)
    text = source if isinstance(source, str) else decoded(source)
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


def decoded(data: bytes) -> str:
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
