import pytest
from hypothesis import given, settings

from podarki.solvers.khrendiki import position_text, read_action, read_position
from podarki.solvers.khrendiki.encoding import play_checked
from podarki.solvers.khrendiki.lookups import members_of
from podarki.solvers.khrendiki.rules import VACATED_SHIFT
from podarki.solvers.records import InvalidError
from tests.refusals import reason
from tests.solvers.khrendiki.tables import ENDGAME, MIDDLE, random_walk, seeds, setups

LINE = "field: 6D 8D AD / ? 9S 7H / 8C ? KH; me: QS; opponent: JC ?"
PAIR = "field: ? 7S X1 / ? 9D 6C / JC ? AH; me: X2* 9H; opponent: ?"
NO_BEAT = "field: 7H 8H KS / 9D 9C JD / 6S QD TC; me: AH; opponent: -"


def legal(text, deck=36, rules=()):
    return ", ".join(sorted(map(str, read_position(text, deck, rules).legal_actions())))


@pytest.mark.parametrize(
    ("text", "actions"),
    [
        (LINE, "flip 4, flip 8, take"),
        (LINE + "; turn: flip 8D", "pass, take"),
        (LINE + "; ход: открыть 2", "pass, take"),
        (PAIR, "flip 1, flip 4, flip 8, pair 2, pair 5, pair 6"),
        (PAIR.replace("*", ""), "flip 1, flip 4, flip 8"),
        (PAIR + "; turn: flip joker", "flip 1, flip 4, flip 8, pair 2, pair 5, pair 6"),
        (NO_BEAT, "beat 3 AH, draw"),
        (NO_BEAT + "; turn: draw AH", "beat 3 AH, pass"),
    ],
)
def test_legal_actions(text, actions):
    assert legal(text) == actions


def test_an_empty_cell_is_in_no_line_and_cannot_be_beaten():
    text = "field: 9H - KH / TS JD - / QS - AC; me: AH AS TH QD KC 9D; opponent:" + " ?" * 12
    assert legal(text, 24) == "beat 1 AS, pass"


@pytest.mark.parametrize(
    ("text", "actions", "taken"),
    [
        ("7H 9H KH / ? 9D 6H / 8S 9C AH", "flip 4, take", [1, 2, 3, 5, 6, 8, 9]),
        ("7H X1 KH / 9D 8S ? / ? JS 6C", "flip 6, flip 7, take", [1, 2, 3, 5, 8]),
    ],
)
def test_a_take_clears_every_line_each_taken_alone(text, actions, taken):
    text = f"field: {text}; me: QS; opponent: ?"
    take = play_checked(read_position(text).as_struct(), read_action("take"))
    assert (legal(text), [cell + 1 for cell in members_of(take >> VACATED_SHIFT)]) == (
        actions,
        taken,
    )


def test_a_pair_in_the_corner():
    text = "field: X2 8S ? / 9D 6C ? / JC ? AH; me: X1* 9H; opponent: ?"
    assert legal(text, 38) == "flip 3, flip 6, flip 8, pair 2, pair 4, pair 5"


def test_house_rules_reach_a_position():
    assert legal(LINE, rules=["draw=any-time"]) == "draw, flip 4, flip 8, take"


@settings(max_examples=40)
@given(setups, seeds)
def test_a_position_keeps_all_that_bears_on_the_deal(setup, seed):
    for deal in random_walk(setup, seed):
        if deal.over:
            break
        position = read_position(position_text(deal.position()), setup.deck, setup.rules)
        assert position == deal.position()
        rebuilt = position.as_struct()[0].deal
        for name in (
            "up",
            "down",
            "top",
            "standing",
            "passes",
            "sevens",
            "drawn",
            "line_offered",
            "joker_flipped",
            "mid_turn",
        ):
            assert rebuilt[name].tolist() == deal._state[name].tolist(), name
        assert position.legal_actions() == deal.legal_actions()


@pytest.mark.parametrize(
    "text",
    [
        "Вчерашний кон\nполе: 7ч 6б Кп\n 9б 9к Тч\n 8п Дч 6п\n"
        "я: дама пик, Дб 8ч\nсоперник: Вк Вб 10ч ? ?",
        "OPPONENT 1: J♣ J♦ 10♥ ??\r\nme: qs qd 8h # mine\r\nfield: 7h,6d,ks,9d,9c,ah,8s,qh,6s",
    ],
)
def test_positions_as_people_type_them(text):
    for encoding in ("utf-8-sig", "utf-16"):
        assert read_position(text.encode(encoding)) == read_position(MIDDLE)


@pytest.mark.parametrize(
    ("text", "rules", "code"),
    [
        (LINE.replace("QS", "8D"), [], "wrong-cards"),
        (LINE.replace("QS", "2S"), [], "wrong-cards"),
        (PAIR, ["jokers=0"], "wrong-cards"),
        (LINE + " ?" * 25, [], "khrendiki-too-many-cards"),
        (LINE.replace("/ ?", "/ -"), [], "khrendiki-empty-cell"),
        (LINE.replace("/ ?", "/"), [], "khrendiki-field-size"),
        (LINE.replace("me: QS;", ""), [], "khrendiki-line-missing"),
        (LINE + "; opponent: -" * 7, [], "khrendiki-seats"),
        (LINE.replace("QS", "* QS"), [], "khrendiki-star"),
        (LINE.replace("QS", "QS ?"), [], "unknown-card"),
        (LINE + " X1*", [], "khrendiki-their-star"),
        (LINE + "; passes: 1", [], "khrendiki-passes"),
        (ENDGAME + "; passes: 2", [], "khrendiki-passes"),
        (ENDGAME + "; passes: many", [], "khrendiki-not-a-number"),
        (ENDGAME, ["ending=literal"], "khrendiki-position-over"),
        (PAIR + "; bonus: me", [], "khrendiki-bonus"),
        (LINE + "; turn: flip AS", [], "khrendiki-turn"),
        (LINE + "; turn: pass", [], "khrendiki-turn"),
        (LINE + "; turn: flip 7H, flip 8D", [], "khrendiki-turn"),
        (NO_BEAT + "; turn: flip 7H", [], "khrendiki-turn"),
        (MIDDLE + "; turn: draw QD", [], "khrendiki-turn"),
        (LINE + "; turn: 7H", [], "khrendiki-turn-form"),
    ],
)
def test_impossible_positions_are_refused(text, rules, code):
    with pytest.raises(InvalidError) as refusal:
        read_position(text, rules=rules)
    assert refusal.value.reason.code == code


@pytest.mark.parametrize(
    ("typed", "action"),
    [
        ("5", "flip 5"),
        ("FLIP5", "flip 5"),
        ("бить 5 дама червей", "beat 5 QH"),
        ("b 1 10♠", "beat 1 TS"),
        ("beat 7 7h", "beat 7 7H"),
        ("beat 2 X2", "beat 2 X2"),
        ("Пас", "pass"),
        ("пара 4", "pair 4"),
    ],
)
def test_actions_as_people_type_them(typed, action):
    assert str(read_action(typed)) == action


@pytest.mark.parametrize(
    "typed", ["", "flip", "flip 0", "flip 10", "take 1", "beat 5", "beat QH", "beat 5 QH KH", "hop"]
)
def test_what_is_no_action_is_refused(typed):
    with pytest.raises(InvalidError):
        read_action(typed)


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


@pytest.mark.parametrize(
    "hand", ["JC ## ##; passes: 0", "JC ## JD", "JC # ?", "JC #; passes: 0", "JC\n## ##", "##"]
)
def test_hidden_cards_are_not_lost_as_a_comment(hand):
    assert reason(read_position, TABLE + hand)["code"] == "unknown-mark"


def test_a_comment_is_still_a_comment():
    text = f"## Deal 2\n########\n{TABLE}JC ? # he drew; why?"
    assert read_position(text) == read_position(TABLE + "JC ?")
