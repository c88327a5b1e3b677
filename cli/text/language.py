"""English and Russian. The source is in English; `locale/ru/<area>.po` holds the Russian.

    say(_("{name} wins.").format(name=name))
    say(ngettext("{n} move", "{n} moves", n).format(n=n))
    HELP = N_("Solve a deal.")          # marked now, translated by `_(HELP)` when shown
    pgettext("chess", "Move")           # where one English text needs two translations

Placeholders are named, in braces. `python -m tests.cli.text.catalogues` prints the entries that the
catalogues lack, ready to paste.
"""

import json
import locale
import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "ru")
CATALOGUES = Path(__file__).parent / "locale"

_CONTEXT_END = "\x04"  # As gettext joins a context to its message.
_language = "en"


def current_language() -> str:
    return _language


def set_language(language: str) -> None:
    global _language
    _language = language


def language_of_locale() -> str:
    """The language that the environment asks for, by gettext's order of variables."""
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if value := os.environ.get(variable):
            wishes = (wish[:2].lower() for wish in value.split(":"))
            return next((wish for wish in wishes if wish in LANGUAGES), "en")
    return "ru" if (locale.getlocale()[0] or "").lower().startswith("ru") else "en"


def N_(message: str) -> str:
    """Mark a message for the catalogue, to be translated later."""
    return message


def _(message: str) -> str:
    return translations(_language).get(message, [message])[0]


def pgettext(context: str, message: str) -> str:
    return translations(_language).get(context + _CONTEXT_END + message, [message])[0]


def ngettext(singular: str, plural: str, n: int) -> str:
    forms = translations(_language).get(singular)
    if forms is None:
        return singular if n == 1 else plural
    return forms[min(_russian_form(abs(n)), len(forms) - 1)]


def _russian_form(n: int) -> int:
    """1 ход, 2 хода, 5 ходов."""
    if 11 <= n % 100 <= 14:
        return 2
    return 0 if n % 10 == 1 else 1 if 2 <= n % 10 <= 4 else 2


@cache
def translations(language: str) -> dict[str, list[str]]:
    """All the areas' catalogues as one. Babel would take longer to import than `--help` may run."""
    merged = {}
    for path in sorted((CATALOGUES / language).glob("*.po")):
        for entry in _entries(path.read_text(encoding="utf-8")):
            forms = [text for keyword, text in entry.items() if keyword.startswith("msgstr")]
            context = entry["msgctxt"] + _CONTEXT_END if "msgctxt" in entry else ""
            if entry.get("msgid") and forms and all(forms):
                merged[context + entry["msgid"]] = forms
    return merged


def _entries(catalogue: str) -> Iterator[dict[str, str]]:
    entry: dict[str, str] = {}
    keyword = ""
    for line in map(str.strip, catalogue.split("\n")):
        if line.startswith("msg"):
            was_translation = keyword.startswith("msgstr")
            keyword, line = line.split(maxsplit=1)
            if was_translation and not keyword.startswith("msgstr"):
                yield entry
                entry = {}
        if line.startswith('"'):
            entry[keyword] = entry.get(keyword, "") + json.loads(line, strict=False)
    yield entry
