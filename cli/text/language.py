"""English and Russian. The source is in English; `locale/ru/<area>.po` holds the Russian.

    say(_("{name} wins.").format(name=name))
    say(ngettext("{n} move", "{n} moves", n).format(n=n))
    HELP = N_("Solve a deal.")          # marked now, translated by `_(HELP)` when shown
    pgettext("chess", "Move")           # where one English text needs two translations

Placeholders are named, in braces. `python -m tests.cli.text.catalogues` prints the entries that the
catalogues lack, ready to paste.
"""

import locale
import os
from functools import cache
from typing import TYPE_CHECKING

from podarki.cli.text.page_text import current_page

if TYPE_CHECKING:
    from gettext import GNUTranslations

LANGUAGES = ("en", "ru")

_language = "en"


def current_language() -> str:
    page = current_page.get()
    return _language if page is None else page.language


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


@cache
def _catalogue(language: str) -> "GNUTranslations":
    from podarki.cli.text.catalogues import load_catalogue

    return load_catalogue(language)
