import pytest
from hypothesis import given
from hypothesis import strategies as st

from podarki.solvers.cards import card_names
from podarki.solvers.khrest import (
    Move,
    Position,
    Rules,
    numbered_deal,
    position_text,
    read_deck,
    read_moves,
    read_position,
    read_seen,
)
from podarki.solvers.khrest.notation import deck_for
from tests.refusals import reason

DEAL = card_names(numbered_deal(5))
MID_GAME = "N: KH AH\nE: -\nS: KC\nW: -\ncentre: KD AS\nstock: AD KS AC"


@pytest.mark.parametrize(
    "text",
    [
        MID_GAME,
        "n: kh ah; s: kc; center: kd as; stock: ad ks ac",
        "Вчерашняя игра\nЮг: Кк\nсевер: Кч Тч\nзапад: пусто\nЦентр: Кб Тп\nколода: Тб Кп\nТк",
        '{"N": ["KH", "AH"], "S": ["KC"], "centre": ["KD", "AS"], "stock": ["AD", "KS", "AC"]}',
        '{"verdict": "solvable", "position": "N: KH AH\\nS: KC\\nC: KD AS\\nstock: AD KS AC"}',
    ],
)
def test_forms_of_a_position(text):
    assert position_text(read_position(text)) == MID_GAME


@given(st.integers(1, 10**6), st.sampled_from([8, 20, 36, 52]), st.randoms(use_true_random=True))
def test_a_written_position_reads_back(number, size, random):
    position = Position.of(numbered_deal(number, size), rules=Rules(aces="wild"))
    for _move in range(random.randrange(40)):
        if moves := position.legal_moves():
            position = position.play(random.choice(moves))
    assert read_position(position_text(position), rules=position.rules) == position


def test_an_empty_centre_turns_the_first_card():
    assert card_names(read_position("N: KH; stock: AS KD KC KS AH AD AC").piles[4]) == ["AS"]


def test_an_unknown_stock_is_the_rest_of_36_cards():
    seen = read_seen("N: KH; centre: 7S; stock: 6D ?")
    assert (card_names(seen.stock), len(seen.unseen)) == (["6D"], 33)
    assert reason(seen.known_position) == {"code": "khrest-stock-unknown", "unseen": 33}


@pytest.mark.parametrize(
    ("cards", "missing", "doubled", "foreign"),
    [
        (DEAL[:-1], DEAL[-1:], [], []),
        ([*DEAL[:-1], DEAL[0]], DEAL[-1:], DEAL[:1], []),
        ([*DEAL, DEAL[3]], [], [DEAL[3]], []),
        ([*DEAL[:-1], "2H"], DEAL[-1:], [], ["2H"]),
    ],
)
def test_a_faulty_deal_is_not_taken_for_another(cards, missing, doubled, foreign):
    faults = {"missing": missing, "doubled": doubled, "foreign": foreign}
    assert reason(read_position, " ".join(cards)) == {"code": "wrong-cards", "size": 36, **faults}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", {"code": "no-cards"}),
        (MID_GAME.replace("KH AH", "AH KH"), {"code": "khrest-pile-misfit", "card": "KH"}),
        (MID_GAME.replace("N:", "С:"), {"code": "khrest-north-or-centre-label"}),
        (MID_GAME.replace("KC", "KX"), {"code": "unknown-card", "line": 3, "column": 4}),
        (MID_GAME.replace("KC", "?"), {"code": "unknown-card", "token": "?"}),
        (MID_GAME.replace("E:", "N:"), {"code": "label-twice", "line": 2}),
        ("KH ? KD", {"code": "khrest-card-after-unknown", "token": "KD"}),
    ],
)
def test_bad_positions(text, expected):
    assert expected.items() <= reason(read_position, text).items()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("8", "AH AD AC AS KH KD KC KS"),
        ("a23:h", "AH 2H 3H"),
        ("10,J:♥♦", "TH TD JH JD"),
        ("ТК:чб", "AH AD KH KD"),
    ],
)
def test_decks(text, expected):
    assert card_names(read_deck(text)) == expected.split()


@pytest.mark.parametrize("text", ["", "0", "37", "56", "-8", "A23", "A23:", ":H", "AA:H", "A2:X"])
def test_bad_decks(text):
    assert reason(read_deck, text)["code"] in ("deck-size", "khrest-deck-form")


@pytest.mark.parametrize(
    "text",
    [
        "9H-N TS-C QD-E",
        "9h n, 10s c, qd e",
        "9HN TSC QDE",
        "9♥️→N ♠10 -> centre; 🃍 east",
        "9ч-север 10п-ц Дб-в",
        "девятка червей на север, десятка пик в центр и дама бубей в восток",
        "nine of hearts to the north, ten of spades to the centre, queen of diamonds east",
        "1. 9H-N 2. TS-C\n3. QD-E  # the last",
        "number,move\r\n1,9H-N\r\n2,TS-C\r\n3,QD-E",
        '["9H-N", "TS-C", "QD-E"]',
        '{"verdict": "solvable", "moves": ["9H-N", "TS-C", "QD-E"]}',
    ],
)
def test_forms_of_moves(text):
    assert list(map(str, read_moves(text))) == ["9H-N", "TS-C", "QD-E"]


def test_every_move_reads_back():
    moves = [Move(card, place) for card in range(52) for place in range(5)]
    assert read_moves(" ".join(map(str, moves))) == moves
    assert read_moves(", ".join(map(str, moves)).lower()) == moves


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("9H-N 9ч-С", {"code": "khrest-north-or-centre", "column": 9}),
        ("9H-N 8H 7H-E", {"code": "khrest-place-missing", "token": "8H"}),
        ("9H-X\n8H-N", {"code": "khrest-place-missing", "token": "9H"}),
        ("9H-N\n9X-N", {"code": "khrest-not-a-move", "line": 2}),
        ("9X-N\n9H-N", {"code": "khrest-not-a-move", "line": 1}),
        ("X1-N", {"code": "khrest-not-a-move"}),
        ("1", {"code": "khrest-not-a-move"}),
        ("Tч-N", {"code": "ten-or-ace"}),
        ('{"verdict": "unsolvable", "moves": null}', {"code": "khrest-json-without-moves"}),
    ],
)
def test_bad_moves(text, expected):
    assert expected.items() <= reason(read_moves, text).items()


@pytest.mark.parametrize("sides", [3, 2])
def test_the_usual_deck_suits_the_sides(sides):
    assert len(deck_for(None, Rules(sides=sides))) == 9 * sides
    assert deck_for(2 * sides, Rules(sides=sides)) == tuple(
        sorted(read_deck("AK:" + "HDC"[:sides]))
    )
