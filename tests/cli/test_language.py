"""No text for people is left untranslated, and no record is left without words."""

import ast
import re
from pathlib import Path

import pytest
from babel.core import Locale

from podarki.cli import language
from podarki.cli.messages import tables, words
from podarki.solvers.records import record
from tests.cli import catalogues

ROOT = Path(__file__).parents[2]
PRINTERS = {
    "say",
    "say_wrapped",
    "Headline",
    "Prose",
    "CutShort",
    "warn",
    "print",
    "UsageError",
    "BadParameter",
}
RECORD_MAKERS = {"record", "Record", "InvalidError", "IllegalError", "PodarkiError", "error"}


@pytest.fixture(scope="module")
def messages():
    return catalogues.source_messages()


@pytest.fixture(scope="module")
def entries():
    return list(catalogues.catalogue_entries())


@pytest.fixture
def russian():
    language.set_language("ru")
    yield
    language.set_language("en")


def first_arguments(layers, functions):
    """The place and the first argument of each call of one of these functions."""
    for path in sorted(path for layer in layers for path in (ROOT / layer).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            called = isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2]
            if called in functions and node.args:
                yield f"{path.relative_to(ROOT)}:{node.lineno}", node.args[0]


def literals(node):
    """The strings that an expression is put together from, but for those given to a function."""
    match node:
        case ast.Constant(str(text)):
            return [text]
        case ast.JoinedStr(parts):
            return [text for part in parts for text in literals(part)]
        case ast.BinOp(first, _, second) | ast.IfExp(_, first, second):
            return literals(first) + literals(second)
    return []


def test_every_message_is_translated(messages, entries):
    missing = catalogues.missing(messages, entries)
    assert {message.singular: files for message, files in missing.items()} == {}


def test_the_catalogues_are_sound(messages, entries):
    assert list(catalogues.faults(messages, entries)) == []


def test_the_checks_notice_faults(tmp_path):
    (tmp_path / "new.py").write_text('_("{n} lost")\nngettext("{n} cat", "{n} cats", n)\n')
    lost, cats = found = catalogues.source_messages(tmp_path)
    entries = [("new.po", cats, ["{m} кот", "{n} кота"])]
    assert list(catalogues.missing(found, entries)) == [lost]
    assert len(list(catalogues.faults(found, entries))) == 2


def test_no_sentence_goes_round_the_catalogues():
    bare = [
        (place, text)
        for place, argument in first_arguments(["cli"], PRINTERS)
        for text in literals(argument)
        if re.search(r"[A-Za-z]{2,} [a-z]{2,}|^[A-Z][a-z]+", text) and "podarki " not in text
    ]
    assert bare == []


def test_every_entry_is_shown_as_it_is_written(entries, russian):
    for _name, message, forms in entries:
        if message.plural:
            shown = [language.ngettext(message.singular, message.plural, n) for n in (1, 2, 5)]
        elif message.context:
            shown = [language.pgettext(message.context, message.singular)]
        else:
            shown = [language._(message.singular)]
        assert shown == forms
    assert language._("") == ""


def test_plurals_agree_with_babel(russian):
    forms = {"one": "{n:number} позиция", "few": "{n:number} позиции", "many": "{n:number} позиций"}
    for n in range(1200):
        chosen = language.ngettext("{n:number} position", "{n:number} positions", n)
        assert chosen == forms[Locale("ru").plural_form(n)]


def test_every_record_has_words_in_one_table():
    worded = [code for table in tables() for code in table]
    assert len(worded) == len(set(worded))
    wordless = [
        (place, code)
        for place, argument in first_arguments(["solvers", "analysis", "cli"], RECORD_MAKERS)
        if not isinstance(argument, ast.JoinedStr | ast.BinOp)
        for code in literals(argument)
        if code not in worded
    ]
    assert wordless == []


def test_a_record_without_words_is_still_shown():
    assert words(record("brand-new", count=3)) == "brand-new count=3"


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"LANG": "ru_RU.UTF-8"}, "ru"),
        ({"LANG": "ru_RU.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "en_GB.UTF-8", "LC_MESSAGES": "ru_RU"}, "ru"),
        ({"LANGUAGE": "uk:ru:en", "LANG": "uk_UA"}, "ru"),
        ({"LANG": "de_DE.UTF-8"}, "en"),
    ],
)
def test_the_language_comes_from_the_locale(monkeypatch, variables, expected):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert language.language_of_locale() == expected
