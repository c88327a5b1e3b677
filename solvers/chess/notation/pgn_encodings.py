"""The encodings of a PGN file, which may have been joined from files of several."""

import codecs
import re
from collections.abc import Iterator

from podarki.solvers.records import InvalidError
from podarki.solvers.typed_text import as_text, decoded, wide_encoding, without_controls

MAX_PGN_BYTES = 20_000_000

# Windows-1252 is Latin-1, the standard's encoding, with quotes and dashes for its control codes.
_LATIN, _CYRILLIC = "cp1252", "cp1251"
_LOOKS_LIKE_PGN = re.compile(r'\[(?:%dice|\w{1,99} +")|(?:^|\s)1\. ?\S{1,5}[1-8]')
_PARAGRAPH = re.compile(rb"(?<=\n)(?=\r?\n)|(?<=\r)(?=\r)|(?=\[Event )|(?=\xef\xbb\xbf)")
# A Russian word has no ASCII letter, but a Russian move has; a Western word has mostly those.
_RUSSIAN_MOVE = rb"(?:\xca\xf0|[\xca\xcb\xd1\xd4])[a-h1-8]?[:x]?[a-h][1-8]|[\xe0\xe5\xf1][1-8]"
_EVIDENCE = re.compile(
    rb"(?P<cyrillic>" + _RUSSIAN_MOVE + rb"|[\xc0-\xff]{3,}+|[\xc0-\xff]{2}(?![A-Za-z]))"
    rb"|[A-Za-z][\xc0-\xff]{1,2}+(?![\xc0-\xff1-8])|[\xc0-\xff]{1,2}[A-Za-z]|\xbd|[1-8]\xd7"
)


def looks_like_pgn(text: str) -> bool:
    return bool(_LOOKS_LIKE_PGN.search(text))


def pgn_text(source: str | bytes) -> str:
    """The text of the games. A stray control code spoils only its own game."""
    if len(source) > MAX_PGN_BYTES:
        raise InvalidError("input-too-large", limit=MAX_PGN_BYTES)
    text = source if isinstance(source, str) else decoded_pgn(source)
    if not looks_like_pgn(text):
        return as_text(source, MAX_PGN_BYTES)
    return without_controls(re.sub("[\u2028\u2029\x1a]", " ", text))


def decoded_pgn(data: bytes) -> str:
    return "".join(part.decode(encoding, "replace") for part, encoding in encoded_parts(data))


def encoded_parts(data: bytes) -> Iterator[tuple[bytes, str]]:
    """The file in pieces, each with its encoding."""
    if b"\0" not in data:
        yield from _narrow_parts(data)
        return
    # Windows PowerShell appends UTF-16 to any file.
    start, stop = max(0, data.find(b"\0") - 1), data.rfind(b"\0") + 1
    start -= 2 * data.endswith(codecs.BOM_UTF16_LE, 0, start)
    start = start if looks_like_pgn(data[:start].decode("latin-1")) else 0
    stop = stop if looks_like_pgn(data[stop:].decode("latin-1")) else len(data)
    wide = data[start:stop]
    encoding = wide_encoding(wide)
    if encoding is None or not wide.strip(b"\0")[1:]:
        yield from _narrow_parts(data)
        return
    yield from _narrow_parts(data[:start])
    yield wide, encoding
    yield from _narrow_parts(data[stop:])


def _narrow_parts(data: bytes) -> Iterator[tuple[bytes, str]]:
    if decoded(data, "utf-8") is not None:
        yield from [(data, "utf-8")] * bool(data)
        return
    paragraphs = _PARAGRAPH.split(data)
    leads = [None if decoded(each, "utf-8") else _cyrillic_lead(each) for each in paragraphs]
    usual = sum(filter(None, leads))
    for paragraph, lead in zip(paragraphs, leads, strict=True):
        yield paragraph, "utf-8" if lead is None else _LATIN if (lead or usual) < 0 else _CYRILLIC


def _cyrillic_lead(data: bytes) -> int:
    """How many more signs there are of Windows-1251 than of Latin-1."""
    return sum(1 if sign["cyrillic"] else -1 for sign in _EVIDENCE.finditer(data))


def appendix(data: bytes, text: str) -> bytes:
    """The bytes that add `text` to a file: with its line ends, and in its encoding if that can."""
    parts = [(part, encoding) for part, encoding in encoded_parts(data) if not part.isascii()]
    wide = wide_encoding(data[-64:]) and wide_encoding(data)
    encoding = wide or (parts[-1][1] if parts else "utf-8")
    if "\r\n" in decoded_pgn(data[:4096]):
        text = text.replace("\n", "\r\n")
    added = text.encode(encoding, "replace")
    return added if decoded_pgn(data + added).endswith(text) else text.encode(errors="replace")
