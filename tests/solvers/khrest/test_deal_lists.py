import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from podarki.solvers.cards import card_names
from podarki.solvers.khrest import Rules, numbered_deal, read_deck
from podarki.solvers.khrest.deal_lists import read_deals
from podarki.solvers.records import InvalidError
from tests.refusals import reason

DEALS = [numbered_deal(number, 36) for number in range(1, 31)]
NAMES = [card_names(deal) for deal in DEALS]
SIGNS = dict(zip("HDCS", "♥♦♣♠", strict=True))
SUITS = dict(zip("HDCS", ("hearts", "diamonds", "clubs", "spades"), strict=True))
RUSSIAN = str.maketrans({"T": "10", **dict(zip("AJQKHDCS", "ТВДКчбкп", strict=True))})
RANKS = {"T": "10", "J": "jack", "Q": "queen", "K": "king", "A": "ace"}

SPELLINGS = {
    "plain": " ".join,
    "commas": lambda deal: ",".join(deal).lower(),
    "cells": lambda deal: ";".join(f'"{card}"' for card in deal),
    "run together": "".join,
    "json": json.dumps,
    "russian": lambda deal: " ".join(deal).translate(RUSSIAN),
    "suit first": lambda deal: " ".join(SIGNS[suit] + rank for rank, suit in deal),
    "spaced": lambda deal: " ".join(f"{rank} {SIGNS[suit]}" for rank, suit in deal),
    "words": lambda deal: ", ".join(f"{RANKS.get(r, r)} of {SUITS[s]}" for r, s in deal),
}
HEADER = ",".join(f"card {number}" for number in range(1, 37))


def lines(template, spell=" ".join):
    return "\n".join(template.format(n=n, deal=spell(deal)) for n, deal in enumerate(NAMES, 1))


def fault(text, *more):
    with pytest.raises(InvalidError) as caught:
        list(read_deals(text, *more))
    return caught.value.reason.as_json()


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("name", ["", "{n}. ", "{n} ", "{n},", "Game {n}: "])
def test_every_spelling_with_every_kind_of_name(spelling, name):
    assert list(read_deals(lines(name + "{deal}", SPELLINGS[spelling]))) == DEALS


@pytest.mark.parametrize(
    "text",
    [
        lines("{deal}  # the {n}th\n\n;;;"),
        "sep=;\nindex;deal;verdict\n" + lines("{n};{deal};solvable"),
        f"My deals\n\n{HEADER},note\n" + lines("{deal},as usual", ",".join),
        "My deals\ndeal,first,second,third\n" + lines("{n},{deal}", ",".join),
        ",".join(HEADER.split(",")[::-1]) + "\n" + lines("{deal}", lambda d: ",".join(d[::-1])),
        "```text\n" + lines("{deal}") + "\n```",
        lines('{{"index": {n}, "deal": {deal}, "moves": ["KH-N"]}}', json.dumps),
        json.dumps(NAMES),
        f"```json\n// mine\n{json.dumps(NAMES)[:-1]},]\n```",
        json.dumps([{"deal": deal} for deal in NAMES], indent=2),
        ("Расклады\r\n" + lines("{deal}\r", SPELLINGS["russian"])).encode("cp1251"),
        lines("{deal}\r").encode("utf-16"),
    ],
    ids=range(12),
)
def test_files_as_they_are_saved(text):
    assert list(read_deals(text)) == DEALS


@given(st.integers(0, 29), st.integers(0, 35), st.sampled_from(["", "KX", "2H", "?", "7"]))
def test_one_wrong_card_names_its_line(line, place, instead):
    deals = [list(deal) for deal in NAMES]
    deals[line][place] = instead
    text = "Title\n\n" + "\n".join(" ".join(deal) for deal in deals)
    assert fault(text)["line"] == line + 3


def test_the_cause_is_that_of_a_single_deal():
    good = " ".join(NAMES[0])
    assert fault(f"{good}\n{good[:-3]}")["cause"]["missing"] == ["6H"]
    assert fault(f"{good}\n2. JD 9X")["cause"]["column"] == 7
    assert fault(f"Title\nnonsense\n{good}")["line"] == 2
    assert fault(f"{good}\nKH KD KC KS AH AD AC AS")["line"] == 2
    assert fault(good, 52)["cause"]["size"] == 52
    assert fault("N: KH; stock: KD KC KS AH AD AC AS")["cause"]["code"] == "khrest-not-a-whole-deal"
    assert fault(json.dumps([NAMES[0], NAMES[1][1:]]))["item"] == 2
    assert fault(f"{good}\n{good * 1000}")["cause"]["code"] == "input-too-large"
    assert fault('[{"deal": "KH"}\n {}]')["cause"] == {"code": "json-broken", "column": 2}
    assert fault("# nothing\n\n")["code"] == "khrest-no-deals"


def test_whatever_is_skipped_is_told():
    notices, good = [], " ".join(NAMES[0])
    assert list(read_deals(f"Mine\n# KH first\n#N/A,{good}\n{good}", notices=notices)) == DEALS[:1]
    told = [(notice.code, notice.fields["line"]) for notice in notices]
    assert told == [("title-skipped", 1), ("khrest-deal-in-comment", 3)]


def test_a_deck_of_fewer_suits():
    deals = read_deals("AH 2H AD 2D\n2D AD 2H AH", read_deck("A2:HD"), Rules(sides=2))
    assert [card_names(deal)[0] for deal in deals] == ["AH", "2D"]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("#;who;deal\n" + lines("{n};Vera #{n};{deal}"), []),
        ("# who,deal\n" + lines("Vera,{deal}"), []),
        ("# who, deal\n" + lines("{deal}"), []),
        ("tag,deal\n" + lines("#tag{n},{deal}"), ["hash-in-name"]),
        ("deal,note\n" + lines('{deal},"one\n\n# ""two"", three"') + '\n# "a remark', []),
        ('"who,\nand when",deal\n' + lines('Vera,"{deal}"', ",\n".join), []),
        ("who,deal\n" + lines('"best" yet,{deal}'), []),
        ("deal\tmoves\n" + lines("{deal}\t{n}") + "\nTotal\t465", ["totals-skipped"]),
        ("deal,moves\n" + lines("{deal},{n}") + "\n,465", ["totals-skipped"]),
        ("deal,moves\n" + lines("{deal},{n}") + "\nОбщий итог,465", ["totals-skipped"]),
        ("deal,note\n" + lines('{deal},"played as\n{deal}"'), []),
        (lines("Game #{n}: {deal} # fine") + "\nИтого: 30 раскладов", ["totals-skipped"]),
    ],
    ids=range(12),
)
def test_tables_with_quotes_hashes_and_totals(text, told):
    notices = []
    assert list(read_deals(text, notices=notices)) == DEALS
    assert [notice.code for notice in notices] == told


@pytest.mark.parametrize(
    ("rows", "code"),
    [
        ('{0},"open\n{0},shut', "quote-not-closed"),
        ('{0},"open\n{0},5"\n{0},', "quote-not-closed"),
        ("{1},easy", "row-length"),
        ("Total KH,", "unknown-card"),
    ],
)
def test_a_tables_fault_is_named_by_its_true_cause(rows, code):
    found = fault("deal,note\n" + rows.format(" ".join(NAMES[0]), ",".join(NAMES[0])))
    assert (found["line"], found["cause"]["code"]) == (2, code)


def test_a_quote_left_open_before_the_deal_loses_no_row():
    found = fault('who,deal\n"Vera,{0}\nGleb",{0}'.format(" ".join(NAMES[0])))
    assert (found["line"], found["cause"]["code"]) == (2, "quote-not-closed")


def test_a_comma_in_a_deck_joins_no_digits():
    assert {reason(read_deck, text)["code"] for text in ("1,2", "1 2")} == {"khrest-deck-form"}
    assert read_deck("36,") == read_deck("36")
    assert read_deck(" A, 10 : H, D ") == read_deck("AT:HD")


def test_an_exported_row_may_hold_a_long_solution():
    row = json.dumps({"deal": NAMES[0], "moves": ["KH-N"] * 50_000})
    assert list(read_deals(row)) == DEALS[:1]
