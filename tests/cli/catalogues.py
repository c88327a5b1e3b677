"""Compares the messages of `cli/` with the Russian catalogues.

`python -m tests.cli.catalogues [AREA...]` writes those areas' `cli/locale/ru/AREA.po` again, with
just the messages that their source holds, and prints those whose Russian is still to be filled in.
"""

import json
import string
import sys
from dataclasses import dataclass
from pathlib import Path

from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_file
from babel.messages.pofile import read_po

from podarki.cli.language import LOCALES
from podarki.cli.locale import compile_catalogues
from podarki.cli.messages import AREAS
from podarki.cli.table.server.app import SCRIPTS_MESSAGE

SOURCE = LOCALES.parent
METHODS = {".py": "python", ".html": "jinja2.ext:babel_extract"}
CLICK_CATALOGUE = "click.po"
HEADER = r'''msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\n"'''


@dataclass(frozen=True)
class Message:
    context: str | None
    singular: str
    plural: str | None

    def as_entry(self, forms=None):
        fields = {"msgctxt": self.context, "msgid": self.singular, "msgid_plural": self.plural}
        lines = [
            f"{key} {json.dumps(text, ensure_ascii=False)}" for key, text in fields.items() if text
        ]
        keys = [f"msgstr[{form}]" for form in range(3)] if self.plural else ["msgstr"]
        for key, text in zip(keys, forms or [""] * len(keys), strict=True):
            lines.append(f"{key} {json.dumps(text, ensure_ascii=False)}")
        return "\n".join(lines)


def _message(context, texts):
    return Message(context, texts, None) if isinstance(texts, str) else Message(context, *texts[:2])


def source_messages(folder=SOURCE):
    """Each marked message, with the files that hold it."""
    found = {}
    for path in sorted(folder.rglob("*")):
        if path.suffix == ".js":  # Babel loses its way in nested template strings.
            for quoted in SCRIPTS_MESSAGE.findall(path.read_text("utf-8")):
                message = Message(None, json.loads(quoted), None)
                found.setdefault(message, []).append(str(path.relative_to(folder)))
        elif path.suffix in METHODS:
            extracted = extract_from_file(
                METHODS[path.suffix], path, DEFAULT_KEYWORDS, options={"silent": "false"}
            )
            for _line, texts, _comments, context in extracted:
                found.setdefault(_message(context, texts), []).append(str(path.relative_to(folder)))
    return found


def catalogue_entries():
    """Each entry as its file's name, its message and its translations."""
    for path in sorted((LOCALES / "ru").glob("*.po")):
        with path.open("rb") as file:
            for entry in read_po(file, locale="ru", abort_invalid=True):
                forms = [entry.string] if isinstance(entry.string, str) else list(entry.string)
                if entry.id:
                    yield path.name, _message(entry.context, entry.id), forms


def placeholders(text):
    return {(name, spec) for _, name, spec, _ in string.Formatter().parse(text) if name is not None}


def missing(messages, entries):
    translated = {message for _, message, forms in entries if all(forms)}
    return {message: files for message, files in messages.items() if message not in translated}


def faults(messages, entries):
    first_seen = {}
    for name, message, forms in entries:
        where = f"{name}: {message.singular!r}"
        wanted = placeholders(message.plural or message.singular)
        allowed = (wanted, placeholders(message.singular))
        if name == CLICK_CATALOGUE:  # Its Russian may leave out an untranslatable English word.
            fit = all(placeholders(form) <= allowed[0] | allowed[1] for form in forms)
        else:
            fit = all(placeholders(form) in allowed for form in forms if form)
        if not fit:
            yield f"{where} has other placeholders in Russian"
        if len(forms) != (3 if message.plural else 1):
            yield f"{where} has the wrong number of plural forms"
        other, other_forms = first_seen.setdefault(
            (message.context, message.singular), (name, forms)
        )
        if other_forms != forms:
            yield f"{where} is translated differently in {other}; agree, or use pgettext"
        if message not in messages and name != CLICK_CATALOGUE:
            yield f"{where} is no longer in the source"


def area_of(file):
    folder = Path(file).parts[0]
    return folder if folder in AREAS else "shared"


def main():
    messages = source_messages()
    known = {message: forms for _, message, forms in catalogue_entries() if all(forms)}
    for area in sys.argv[1:] or [*AREAS, "shared"]:
        own = [message for message, files in messages.items() if area in map(area_of, files)]
        entries = [HEADER, *(message.as_entry(known.get(message)) for message in own)]
        (LOCALES / "ru" / f"{area}.po").write_text("\n\n".join(entries) + "\n", "utf-8")
        for message in own:
            if message not in known:
                print(f"{area}.po: {message.singular!r}")
    compile_catalogues()


if __name__ == "__main__":
    main()
