import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from podarki.solvers.card_reader import CardReader, check_deck, read_cards
from podarki.solvers.cards import card_name, card_names, deck_of, rank_of, suit_of
from podarki.solvers.records import InvalidError
from podarki.solvers.typed_text import MAX_BYTES
from tests.refusals import reason

PIPS = [str(pips) for pips in range(2, 11)]
LATIN = ["A", *PIPS, "J", "Q", "K"]
CYRILLIC = ["Т", *PIPS, "В", "Д", "К"]
ENGLISH = "ace two three four five six seven eight nine ten jack queen king"
RUSSIAN = (
    "туз двойка тройка четвёрка пятёрка шестёрка семёрка восьмёрка девятка десятка "
    "валет дама король"
)


def spelling(ranks, suits, form="{rank}{suit}"):
    return lambda card: form.format(rank=ranks[rank_of(card)], suit=suits[suit_of(card)])


def glyph(card):
    rank = rank_of(card)
    return chr((0x1F0B1, 0x1F0C1, 0x1F0D1, 0x1F0A1)[suit_of(card)] + rank + (rank > 10))


UNBROKEN = {
    "plain": card_name,
    "tens": spelling(LATIN, "HDCS"),
    "signs": spelling(LATIN, "♥♦♣♠"),
    "hollow signs": spelling(LATIN, "♡♢♧♤"),
    "emoji": spelling(LATIN, [sign + "\ufe0f" for sign in "♥♦♣♠"]),
    "sign first": spelling(LATIN, "♥♦♣♠", "{suit}{rank}"),
    "letter first": spelling(LATIN, "HDCS", "{suit}{rank}"),
    "glyphs": glyph,
    "Russian": spelling(CYRILLIC, "чбкп"),
    "Russian, kr": spelling(CYRILLIC, ["ч", "б", "кр", "п"]),
    "Russian, tr": spelling(CYRILLIC, ["ч", "б", "тр", "п"]),
    "Russian, t": spelling(CYRILLIC, "чбтп"),
    "Russian signs": spelling(CYRILLIC, "♥♦♣♠"),
}
SPELLINGS = {
    **UNBROKEN,
    "spaced": spelling(LATIN, "♥♦♣♠", "{rank} {suit}"),
    "spaced, sign first": spelling(LATIN, "♥♦♣♠", "{suit} {rank}"),
    "English words": spelling(
        ENGLISH.split(), ["hearts", "diamonds", "clubs", "spades"], "{rank} of {suit}"
    ),
    "Russian words": spelling(RUSSIAN.split(), ["червей", "бубён", "треф", "пик"], "{rank} {suit}"),
    "the essay's suits": spelling(CYRILLIC, ["черви", "буби", "крести", "пики"], "{rank} {suit}"),
}
LAYOUTS = {
    **{repr(gap): gap.join for gap in (" ", "\t", ",", "; ", ". ", " - ", "/", "\n", "\r\n", "\r")},
    "JSON": json.dumps,
    "JSON in lines": lambda cards: json.dumps(cards, ensure_ascii=False, indent=1),
    "quoted": lambda cards: ",".join(f'"{card}"' for card in cards),
    "numbered": lambda cards: "\n".join(f"{n}. {card}" for n, card in enumerate(cards, 1)),
    "numbered in a line": lambda cards: " ".join(f"{n}) {card}" for n, card in enumerate(cards, 1)),
    "indexed": lambda cards: "\n".join(f"{n},{card}" for n, card in enumerate(cards)),
    "commented": lambda cards: "# not the AS\n\n" + " # KH\n\n".join(cards),
    "titled": lambda cards: "Вечерняя игра\n\n" + " ".join(cards),
}
SHUFFLED = [17 * card % 52 for card in range(52)]
LABELS = {"field": ["поле"], "opponent": ["соперник"]}


def names(text, **how):
    return " ".join(card_names(read_cards(text, **how)))


@pytest.mark.parametrize("form", SPELLINGS)
def test_every_spelling_in_every_layout_and_case(form):
    for name, layout in LAYOUTS.items():
        for case in (str, str.lower, str.upper):
            text = layout([case(SPELLINGS[form](card)) for card in SHUFFLED])
            assert read_cards(text) == SHUFFLED, (name, case)


@pytest.mark.parametrize("form", UNBROKEN)
@given(cards=st.lists(st.integers(0, 51), min_size=3, max_size=52, unique=True))
def test_cards_run_together(form, cards):
    assert read_cards("".join(map(UNBROKEN[form], cards))) == cards


@given(st.lists(st.tuples(st.integers(0, 51), st.sampled_from(list(SPELLINGS))), min_size=1))
def test_spellings_may_be_mixed(typed):
    text = ", ".join(SPELLINGS[form](card) for card, form in typed)
    assert read_cards(text) == [card for card, _form in typed]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1251"]
)
def test_encodings(encoding):
    assert names("Тч, дама пик\r\n10б\r\n".encode(encoding)) == "AH QS TD"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("T♥ Т♥", "TH AH"),  # Latin, then Cyrillic.
        ("Kч Aп Bб", "KH AS JD"),  # Latin ranks.
        ("КН 7С", "KH 7C"),  # Cyrillic look-alikes.
        ("1OH ＫＨ Q\u200bS", "TH KH QS"),
        ("the queen of spades and the ace of clubs", "QS AC"),
        ("пиковая дама и туз треф", "QS AC"),
        ("1 2 H 2 3 H", "2H 3H"),
        ("Tuesday's game\n№;Номинал;Масть\n1;10;пики\n2;K;H", "TS KH"),
        ("\x1b[1;31mK♥\x1b[0m Q♠", "KH QS"),
        ('["KH\\nQS", "\\ud83c\\udca1"]', "KH QS AS"),
        ("джокер, X1", "X2 X1"),
        ("🃏 joker", "X1 X2"),
    ],
)
def test_rarer_forms(text, expected):
    assert names(text, jokers=True) == expected


@pytest.mark.parametrize(
    "title", ["card", "Deal 7", "Старый расклад", "Стол 2", "My deal as dealt", "Игра к 8 марта"]
)
def test_a_title_is_skipped_with_a_notice(title):
    notices = []
    assert names(f"\n{title}\nKH QS", notices=notices) == "KH QS"
    assert [notice.as_json() for notice in notices] == [
        {"code": "title-skipped", "title": title, "line": 2}
    ]


@pytest.mark.parametrize(
    ("text", "code", "token", "line", "column"),
    [
        ("KH QS\n9D  7X", "unknown-card", "7X", 2, 5),
        ("KH 1H", "unknown-card", "1H", 1, 4),
        ("KH 11H", "unknown-card", "11H", 1, 4),
        ("KH ? QS", "unknown-card", "?", 1, 4),
        ("KH 🂬", "unknown-card", "🂬", 1, 4),  # The knight of spades.
        ("KH дама пк", "suit-missing", "дама", 1, 4),
        ("KH queen of spandex", "unknown-card", "queen of spandex", 1, 4),
        ("KH 9 QS", "suit-missing", "9", 1, 4),
        ("KH ♠ QS", "rank-missing", "♠", 1, 4),
        ("Tч\nKH", "ten-or-ace", "Tч", 1, 1),
        ("KH ТH", "ten-or-ace", "ТH", 1, 4),
        ("KH joker", "joker-not-played", "joker", 1, 4),
        ("my hand is AS\nKH", "unknown-card", "my", 1, 1),
        ("Title\nSubtitle\nKH", "unknown-card", "Subtitle", 2, 1),
        ("KHQSJD9C8H7S6DAHADACASKD7Z9H", "unknown-card", "7Z9H", 1, 25),
    ],
)
def test_an_error_names_the_token_and_its_place(text, code, token, line, column):
    assert reason(read_cards, text) == {
        "code": code,
        "token": token,
        "line": line,
        "column": column,
    }


@pytest.mark.parametrize(
    ("source", "code"),
    [
        ("", "no-cards"),
        (b"KH QS\0 9D 8C", "not-text"),
        ("# only a comment\n", "no-cards"),
        (b"\x89PNG\r\n\x1a\n\x01\x02", "not-text"),
        pytest.param(b"KH " * MAX_BYTES, "input-too-large", id="large"),
        ("joker joker joker", "third-joker"),
    ],
)
def test_refusals(source, code):
    assert reason(read_cards, source, jokers=True)["code"] == code


@given(st.one_of(st.binary(), st.text(), st.text('10KQTHDSтчкп♥ xof:.,?#[]"\\u\n')))
def test_any_input_is_read_or_refused(source):
    try:
        cards = read_cards(source, jokers=True)
    except InvalidError:
        return
    assert cards
    assert set(cards) <= set(range(54))


def test_missing_doubled_and_foreign_cards_are_all_named():
    assert reason(check_deck, read_cards("KH KH KC KS AH AD AC 2S"), deck_of(8)) == {
        "code": "wrong-cards",
        "size": 8,
        "missing": ["AS", "KD"],
        "doubled": ["KH"],
        "foreign": ["2S"],
    }


def test_labelled_passages():
    reader = CardReader("Поле: 7H ? — / пусто\nopponent 1: KS; соперник 2:\n QS")
    passages = reader.labelled(LABELS, repeatable=["opponent"])
    assert [
        (passage.label, [token.mark or token.text for token in reader.tokens(passage, "?-")])
        for passage in passages
    ] == [("field", ["7H", "?", "-", "-"]), ("opponent", ["KS"]), ("opponent", ["QS"])]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("field: 7H\nfeld: KS", {"code": "unknown-label", "line": 2}),
        ("field: 7H; поле: KS", {"code": "label-twice", "column": 12}),
        ("KS field: 7H", {"code": "label-missing", "russian": ["поле", "соперник"]}),
    ],
)
def test_bad_labels(text, expected):
    assert expected.items() <= reason(CardReader(text).labelled, LABELS).items()
