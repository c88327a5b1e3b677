import pytest

from podarki.solvers.khrendiki import read_position
from tests.refusals import reason

TABLE = "field: 6D 8D AD / 7C 9S 7H / 8C 6S KH\nme: QS\nopponent: "


@pytest.mark.parametrize(
    "mark", ["??", "???", "_", "__", "x", "XX", "хх", "##", "#", "-", "..", "…", "[]", "( )", "•"]
)
def test_no_other_mark_counts_as_a_card_or_as_none(mark):
    fault = reason(read_position, f"{TABLE}JC {mark} {mark}")
    assert (fault["code"], fault["token"], fault["column"]) == ("unknown-mark", mark, 14)


@pytest.mark.parametrize(
    "hand", ["JC _ JD", "JC ? x2", "_", "JC ...", "JC ? ??", '"JC", ""', "JC <>"]
)
def test_one_doubtful_mark_is_enough(hand):
    assert reason(read_position, TABLE + hand)["code"] == "unknown-mark"


def test_a_bare_x_on_the_field_is_no_joker():
    assert reason(read_position, TABLE.replace("9S", "x") + "?")["token"] == "x"


@pytest.mark.parametrize(
    ("hand", "hidden"),
    [
        ("JC - JD + ? + ?.", 2),
        ('["JC", "?", "?"]}', 2),
        ("JC_JD 🂠🂠 # two\n-----\n- passes: 0", 2),
        ("\n- JC\n- ?", 1),
        ("1. JC 2. JD", 0),
        ("-", 0),
        ('""', 0),
        ("<JC> -> <JD> => ? → ?", 2),
    ],
)
def test_punctuation_still_only_separates(hand, hidden):
    assert read_position(TABLE + hand).hidden == (0, hidden)


def test_one_run_of_marks_is_counted_aloud():
    notices = []
    assert read_position(f"{TABLE}JC ??", notices=notices).hidden == (0, 2)
    assert [notice.as_json() for notice in notices] == [
        {"code": "marks-counted", "token": "??", "count": 2}
    ]
