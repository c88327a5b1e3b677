"""Keeps text readable on a terminal that lacks some of its characters."""

import codecs
import io
import sys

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


def make_streams_forgiving() -> None:
    """From now on, what the streams cannot encode is transliterated."""
    codecs.register_error("podarki", _stand_in)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="podarki")


def can_show(characters: str) -> bool:
    """Whether standard output has these characters."""
    try:
        characters.encode(sys.stdout.encoding or "utf-8")
    except UnicodeEncodeError:
        return False
    return True
