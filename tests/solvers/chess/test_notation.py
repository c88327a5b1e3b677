import io

import chess
import chess.pgn
import pytest
from hypothesis import given

from podarki.solvers.chess import Match, Pairing, Pgn, read_move, read_pgn, write_pgn
from podarki.solvers.chess.notation import read_banks, read_dice, write_san
from podarki.solvers.chess.rules import RUSSIAN_LETTERS
from podarki.solvers.records import IllegalError, InvalidError
from tests.solvers.chess.positions import KIWIPETE, positions, v1, v2

OPENING = "1. e4 {[%dice 6,1]} -- {[%dice 2,2]} 2. Qh5 {[%dice 5,3]} *"
TRADING = """[Stochastic "v2"]
[Banks "20,20"]

1. -- {[%dice 2,2] [%buy e4] [%bids 4] [%overbid 21]} -- {[%skip]}
2. e4 {[%dice 3,4] [%buy] [%bids 4,5]} -- {[%dice 1,2] [%sold e5] [%bids 3] [%banks 6,24]} 0-1
"""


@given(positions())
def test_every_move_is_read_back(position):
    for move in position.legal_moves():
        san = write_san(position, move)
        for text in (
            san,
            move.uci,
            move.uci.upper(),
            san.translate(str.maketrans(RUSSIAN_LETTERS)),
        ):
            assert read_move(position, text) == move, text


@given(positions(variant="v2"))
def test_san_is_the_usual_one_where_chess_has_one(position):
    board = chess.Board(position.fen)
    for move in position.legal_moves() if not board.was_into_check() else []:
        assert write_san(position, move) == board.san(chess.Move.from_uci(move.uci))


@pytest.mark.parametrize(
    ("uci", "spellings"),
    [
        ("e1g1", "O-O 0-0 о-о oo e1g1"),
        ("e1c1", "O-O-O 0–0–0"),
        ("e5f7", "Nxf7 nf7 Ne5xf7 К:f7 ♘f7 Nxf7!? e5-f7"),
        ("e1d1", "Kd1 Крd1 kd1 крd1"),
        ("e2a6", "Bxa6 С:а6 сa6 ba6"),
        ("a2a4", "a4 а4 A4 а2-а4"),
        ("b2b3", "b3 B3 B2B3"),
        ("d5e6", "dxe6 de6 d:е6"),
    ],
)
def test_moves_as_people_type_them(uci, spellings):
    assert {read_move(v1(KIWIPETE), text).uci for text in spellings.split()} == {uci}


def test_a_pawn_and_a_bishop_are_told_apart():
    position = v1("4k3/8/8/8/8/2p5/1P1B4/4K3 w")
    assert [read_move(position, text).uci for text in ("bxc3", "Bxc3")] == ["b2c3", "d2c3"]
    with pytest.raises(IllegalError):
        read_move(v1("4k3/8/8/8/8/2p5/1P6/4K3 w"), "Bxc3")


def test_the_dice_settle_an_ambiguous_move():
    rooks = v1("4k3/8/8/8/8/8/4K3/R6R w")
    assert read_move(rooks, "Rb1", (4, 1)).uci == "a1b1"
    with pytest.raises(InvalidError, match="ambiguous"):
        read_move(rooks, "Rb1", (4, 6))


def test_dice_and_banks():
    assert {read_dice(text) for text in ("6,1", "6:1", " 6 1 ", "61", "6-1", "⚅⚀")} == {(6, 1)}
    assert {read_banks(text) for text in ("12, 0", "012,000", "12:000", "12, 000")} == {(12, 0)}
    for read, texts in (
        (read_dice, "7,1 0,1 6 6,1,1 a,b"),
        (read_banks, "-1,0 5 1.5,2 9999999,0 1,000"),
    ):
        for text in texts.split():
            with pytest.raises(InvalidError):
                read(text)


@pytest.mark.parametrize(
    "pairing",
    [
        Pairing(v1(), ("greedy", "random")),
        Pairing(v1(KIWIPETE.replace(" w ", " b "), (3, 4), pass_="free"), ("random", "greedy")),
        Pairing(v2(), ("blocker", "engine:1"), player_banks=(90, 20)),
    ],
)
def test_games_are_read_back(pairing):
    games = [Match(pairing).game(index) for index in range(6)]
    assert list(Pgn("\n".join(map(write_pgn, games)))) == games


def test_other_programs_can_follow_version_2():
    game = Match(Pairing(v2(), ("engine:1", "greedy"))).game(1)
    cut = type(game)(game.start, game.rolls[:-1])
    theirs = chess.pgn.read_game(io.StringIO(write_pgn(cut)))
    assert "[%skip]" in write_pgn(cut)
    assert theirs.errors == []
    assert theirs.end().board().board_fen() == cut.positions[-1].fen.split()[0]


def test_bids_offers_fines_and_a_resignation():
    game = read_pgn(TRADING)
    assert [position.banks for position in game.positions] == [(20, 20), (14, 16), (9, 21), (6, 24)]
    assert game.result == "0-1"
    assert read_pgn(write_pgn(game)) == game


@pytest.mark.parametrize(
    "text",
    [
        OPENING.encode("utf-16"),
        f'[White "Иван"]\r\n\r\n{OPENING}'.encode("cp1251"),
        "1.e2e4{[%dice 6:1]}1...Z0{no move}{[%dice 2 2]}2.Фh5!? $1 {[%clk 0:01] [%dice 5,3]}",
        "% note\n1. e4 {[%dice 6,1]} (1. d4 (1. c4) d5) pass ; [%dice 2,2]\n2. Qh5 {[%dice\n5,3]}",
    ],
)
def test_pgn_as_people_write_it(text):
    assert read_pgn(text).rolls == read_pgn(OPENING).rolls


def test_names_stay_text():
    game = read_pgn(OPENING)
    named = type(game)(game.start, game.rolls, 'A "B" \\ ]', "{Я}")
    assert read_pgn(write_pgn(named)) == named


@pytest.mark.parametrize(
    ("text", "kind", "code", "place"),
    [
        ("1. e4 {[%dice 6,1]}\n  e5 {[%dice 2,3]}", IllegalError, "chess-wrong-die", (2, 3, 2)),
        ("1. e5 {[%dice 6,1]}", IllegalError, "chess-no-such-move", (1, 4, 1)),
        ("1. e4 e5", InvalidError, "pgn-no-dice", (1, 4, 1)),
        ("1. e4 {[%dice 7,1]}", InvalidError, "chess-dice", (1, 4, 1)),
        ("1. e4 {[%dice 6,1] [%banks 5,0]}", InvalidError, "pgn-banks", (1, 4, 1)),
        ("1. e4 {[%dice 6,1] [%bids 5]}", InvalidError, "pgn-bids", (1, 4, 1)),
        ("1. e4 {[%dice 6,1]", InvalidError, "pgn-bracket", (1, 7, None)),
        ('\n[FEN "8/8 w"]', InvalidError, "fen-ranks", (2, 1, None)),
        ('[PodarkiFormat "3"]', InvalidError, "pgn-format", (1, 1, None)),
        (
            '[FEN "8/8/8/8/8/8/8/Kk6 w"]\nKxb1 {[%dice 6,1]} 0-1',
            InvalidError,
            "pgn-result",
            (2, 20, None),
        ),
    ],
)
def test_faults_name_the_reason_and_the_place(text, kind, code, place):
    with pytest.raises(kind) as raised:
        read_pgn(text)
    fields = raised.value.reason.fields
    assert fields["reason"]["code"] == code
    assert (fields["line"], fields["column"], fields["roll"]) == place


def test_an_endless_game_is_refused_before_it_is_played():
    with pytest.raises(InvalidError, match="pgn-too-long"):
        read_pgn("-- " * 20_001)


def test_prices_and_doubles_are_read_back_and_named_only_if_changed():
    start = v2(banks=(9, 9), doubles="off", price=40)
    game = Match(Pairing(start, ("engine:1", "blocker"))).game(0)
    assert 'fine=10 doubles=off price=40"]' in write_pgn(game)
    assert read_pgn(write_pgn(game)) == game
    assert 'fine=10"]' in write_pgn(Match(Pairing(v2(), ("greedy", "greedy"))).game(0))
