"""Keeps text readable on a terminal that lacks some of its characters."""

import codecs
import io
import sys

from podarki.cli.text.page_text import current_page

_LATIN_LETTERS = "a b v g d e yo zh z i y k l m n o p r s t u f kh ts ch sh shch ' y ' e yu ya"
_LATIN = dict(zip("абвгдеёжзийклмнопрстуфхцчшщъыьэюя", _LATIN_LETTERS.split(), strict=True))
_STAND_INS = {
    **_LATIN,
    **{letter.upper(): latin.capitalize() for letter, latin in _LATIN.items()},
    **dict(zip("♥♦♣♠♔♕♖♗♘♙♚♛♜♝♞♟", "HDCSKQRBNPkqrbnp", strict=True)),
    **dict.fromkeys("–—−─", "-"),
    **dict.fromkeys("«»“”", '"'),
    **dict.fromkeys("\u00a0\u202f", " "),
    **{"…": "...", "→": "->", "±": "+-", "×": "x", "·": ".", "≥": ">=", "≤": "<=", "≈": "~"},
    **{"№": "No.", "’": "'", "│": "|", "█": "#", "░": ".", "½": "1/2", "∞": "inf"},
}


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    lacking = error.object[error.start : error.end]
    return "".join(_STAND_INS.get(letter, "?") for letter in lacking), error.end


codecs.register_error("podarki", _stand_in)


def make_streams_forgiving() -> None:
    """From now on the streams transliterate what they cannot encode, and closed ones drop it."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="podarki")


def as_shown(text: str) -> str:
    """The text as standard output will have it, for measuring its width."""
    if current_page.get() is not None:
        return text
    encoding = sys.stdout.encoding or "utf-8"
    return text.encode(encoding, "podarki").decode(encoding)


def can_show(characters: str) -> bool:
    """Whether standard output has these characters."""
    return as_shown(characters) == characters
