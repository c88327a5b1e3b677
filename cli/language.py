"""English and Russian. The source is in English; `locale/ru/<area>.po` holds the Russian.

    _("{name} wins.").format(name=name)
    ngettext("{n} move", "{n} moves", n).format(n=n)
    HELP = N_("Solve a deal.")          # marked now, translated by `_(HELP)` when shown
    pgettext("chess", "Move")           # where one English text needs two translations

Placeholders are named, in braces. `python -m tests.cli.catalogues` updates the catalogues.
A terminal that lacks a character gets a stand-in for it.
"""

import codecs
import gettext
import io
import locale
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from anyascii import anyascii

LANGUAGES = ("en", "ru")

LOCALES = Path(__file__).parent / "locale"

# Where anyascii's would not be a name that we read, or would be wider than the sign.
_STAND_INS = {
    **dict(zip("♥♦♣♠♔♕♖♗♘♙♚♛♜♝♞♟", "HDCSKQRBNPkqrbnp", strict=True)),
    **{"«": '"', "»": '"', "→": "->", "·": ".", "░": ".", "ё": "yo", "Ё": "Yo"},
}

_language = "en"
_browser_language: ContextVar[str | None] = ContextVar("browser_language", default=None)


@cache
def _catalogue(language: str) -> gettext.GNUTranslations:
    return gettext.translation("podarki", LOCALES, [language])


def current_language() -> str:
    return _browser_language.get() or _language


def reader_has_browser() -> bool:
    return _browser_language.get() is not None


@contextmanager
def for_browser(language: str) -> Iterator[None]:
    """Word things for one request. It holds in this context alone, so each has its own language."""
    token = _browser_language.set(language)
    try:
        yield
    finally:
        _browser_language.reset(token)


def set_language(language: str) -> None:
    global _language
    _language = language


def language_of_locale() -> str:
    """The language that the environment asks for, by gettext's order of variables."""
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if value := os.environ.get(variable):
            wishes = (wish[:2].lower() for wish in value.split(":"))
            return next((wish for wish in wishes if wish in LANGUAGES), "en")
    # Only asked, not parsed: Python refuses the names of many locales.
    return "ru" if locale.setlocale(locale.LC_CTYPE).lower().startswith("ru") else "en"


def N_(message: str) -> str:
    """Mark a message for the catalogue, to be translated later."""
    return message


def _(message: str) -> str:
    language = current_language()
    # To gettext, the empty message is the catalogue's header.
    return message if language == "en" or not message else _catalogue(language).gettext(message)


def pgettext(context: str, message: str) -> str:
    language = current_language()
    return message if language == "en" else _catalogue(language).pgettext(context, message)


def ngettext(singular: str, plural: str, n: int) -> str:
    language = current_language()
    if language == "en":
        return singular if n == 1 else plural
    return _catalogue(language).ngettext(singular, plural, abs(int(n)))


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    lacking = error.object[error.start : error.end]
    return "".join(
        _STAND_INS.get(letter) or anyascii(letter) or "?" for letter in lacking
    ), error.end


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
    if reader_has_browser():
        return text
    encoding = sys.stdout.encoding or "utf-8"
    return text.encode(encoding, "podarki").decode(encoding)


def can_show(characters: str) -> bool:
    """Whether standard output has these characters."""
    return as_shown(characters) == characters
