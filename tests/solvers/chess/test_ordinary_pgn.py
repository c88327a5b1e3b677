"""PGN, moves and FEN as chess sites, score sheets and editors write them."""

import io

import chess.pgn
import pytest

from podarki.solvers.chess import (
    Game,
    Match,
    Pairing,
    Pgn,
    Position,
    read_move,
    read_pgn,
    write_pgn,
)
from podarki.solvers.chess.pgn import PgnFile
from podarki.solvers.records import IllegalError, InvalidError, PodarkiError
from tests.refusals import reason
from tests.solvers.chess.positions import v1, v2

A, B, C = "{[%dice 1,6]}", "{[%dice 1,5]}", "{[%dice 1,4]}"
MOVES = f"1. d4 {A} e5 {B} 2. dxe5 {C}"
PROMOTING = '[FEN "7k/2P5/8/8/8/8/8/K7 w - - 0 1"]\n'


def ucis(text):
    return [roll.played.uci for roll in read_pgn(text).rolls]


def game_of(white, rest=f"{MOVES} *"):
    return f'[Event "?"]\n[White "{white}"]\n\n{rest}\n\n'


@pytest.mark.parametrize(
    "text",
    [
        f"1 d4 {A} e5 {B} 2 dxe5 {C}",
        f"1d4 {A} 1…e5 {B} 2de5 {C}",
        f"1) d4 {A}, e5 {B} 2) d:e {C}",
        f"1. d4 ± {A} 1. ... e5?! ∓ {B} 2. de +- {C} +/-",
        f"1. d4= {A} e5∞ {B} (=) 2. dxe5!± N {C}",
        f"1. d2 – d4 {A} е7—е5 {B} 2. d4 : e5+– {C} <later>",
        f'Day 1. Club (room\n\n[Round 1]\n[Site “Here”]\n[Event "A "B" C"]\n{MOVES} * End',
    ],
)
def test_move_text(text):
    assert ucis(text) == ["d2d4", "e7e5", "d4e5"]


@pytest.mark.parametrize(
    ("score", "results"),
    [
        (1.0, ["1:0", "1 - 0", "1−0", "1-0.", "(1-0)", "+:-", "1-0{time}"]),
        (0.0, ["0:1", "0 : 1", "-:+"]),
        (0.5, ["½:½", "1/2", "½", "0.5-0.5", "0,5:0,5", "1/2 - 1/2"]),
    ],
)
def test_results(score, results):
    for result in results:
        assert [game.score for game in Pgn(f"{MOVES} {result}")] == [score], result
    assert read_pgn(f'[Result "{results[0]}"] {MOVES}').score == score


@pytest.mark.parametrize(
    "move",
    [
        "c8(N)",
        "c8 (N)",
        "c8=(N)",
        "c8(=N)",
        "c8[N]",
        "c8 ( ♘ )",
        "C7 - C8+ (N)",
        "c8! = ♘",
        "c8 N",
        "c8 =N",
        "с8(К)",
        "c7-c8(n)!",
        "c8(конь)",
    ],
)
def test_a_promotion_keeps_its_piece(move):
    assert ucis(f"{PROMOTING}1. {move} {A} *") == ["c7c8n"]


@pytest.mark.parametrize("move", ["c8(Z)", "c8 (horse)", "c8♞♞", "c8 Z", "c8 (Springer)"])
def test_an_unknown_promotion_is_no_queen(move):
    assert reason(read_pgn, f"{PROMOTING}1. {move} {A} *")["reason"]["code"] == "chess-not-a-move"


@pytest.mark.parametrize("move", ["Rh8×", "Лh8x", "Л h8Х", "Rh8++", "Rh8‡", "Rh8 #", "Лh8 мат"])
def test_signs_of_mate(move):
    start = '[Stochastic "v2"] [FEN "k7/pp6/8/8/8/8/8/K6R w"] [Banks "9,0"]'
    assert read_pgn(f"{start} 1. {move} {{[%dice 4,6]}}").result == "1-0"


def test_look_alike_letters_never_change_a_move():
    position = v1("4k3/8/8/8/8/3p4/2P5/4KB2 w")
    for text in ("Cc4", "cc4", "сс4", "Сс4", "Вc4"):
        assert read_move(v1("4k3/8/8/8/8/8/2P5/4KB2 w"), text).uci == "f1c4"
        with pytest.raises(IllegalError):
            read_move(position, text)
    assert reason(read_move, position, "Cxd3")["code"] == "chess-ambiguous"
    assert [read_move(position, "Cxd3", (die, 6)).uci for die in (1, 3)] == ["c2d3", "f1d3"]
    assert read_move(v1("4k3/8/8/8/8/8/1P6/4B2K w"), "bb4").uci == "e1b4"


def test_a_pieces_letter_may_stand_apart():
    assert ucis("1. N f3 {[%dice 3,2]} К f6 N {[%dice 3,2]}") == ["g1f3", "g8f6"]
    assert ucis(f'[FEN "1r5k/2P5/8/8/8/8/8/K7 w"] cb (R) {A}') == ["c7b8r"]


def test_a_latin_k_among_russian_letters():
    start = '[FEN "k7/8/8/8/8/8/8/4K1N1 b"] 1... Крb8 {[%dice 6,6]} 2. Ke2'
    assert [ucis(f"{start} {{[%dice {die},5]}}")[1] for die in (2, 6)] == ["g1e2", "e1e2"]
    assert reason(read_pgn, f"{start} {{[%dice 2,6]}}")["reason"]["code"] == "chess-ambiguous"


@pytest.mark.parametrize(
    ("text", "code", "column"),
    [
        (f"1. d4 ☺ {A}", "chess-not-a-move", 7),
        (f"1. d4 {A} 5755 {B}", "pgn-dice-twice", 26),
        (f"1. d4 {A[:-1]} e5 {B}", "pgn-bracket", 7),
        (f'[White "Anna\n{MOVES}', "pgn-tag", 1),
        (f'[Rules "fine=1 fine=2"] {MOVES}', "rule-twice", 1),
    ],
)
def test_a_fault_is_named_by_its_true_cause(text, code, column):
    fault = reason(read_pgn, text)
    assert (fault["reason"]["code"], fault["column"]) == (code, column)


@pytest.mark.parametrize("name", ['Cup "Spring" 2', "C:\\games\\", "a\\b"])
def test_loose_quotes_in_a_tag(name):
    assert read_pgn(game_of(name)).white == name


@pytest.mark.parametrize(
    "parts",
    [
        [("René Größe", "latin-1")],
        [("Åsa", "latin-1"), ("Ян", "cp1251"), ("Øystein", "cp1252"), ("Фёдор", "utf-8")],
        [("Фёдор", "utf-8-sig"), ("Пётр I", "cp1251"), ("Noël", "utf-8-sig")],
        [("Фёдор", "utf-8"), ("Пётр", "utf-16")],
        [("Фёдор", "utf-16"), ("Пётр", "utf-16"), ("Noël", "utf-8")],
        [("Фёдор", "utf-16-be")],
    ],
)
def test_encodings_and_joined_files(parts):
    data = b"".join(game_of(name).encode(encoding) for name, encoding in parts)
    assert [game.white for game in Pgn(data)] == [name for name, _encoding in parts]


def test_the_moves_alone_may_tell_the_encoding():
    assert ucis("1. Кf3 {[%dice 2,3]}".encode("cp1251")) == ["g1f3"]
    assert read_pgn(f"{MOVES} ½-½".encode("latin-1")).score == 0.5


@pytest.mark.parametrize(
    "damaged",
    ["1. d4 {[%dice 1,", f"1. d4 {A} (1. e4 *", f"1. d4 {A} ) }} *", "1. d5 \0\0\x02 *", "1. [Ev"],
)
def test_a_damaged_game_does_not_block_the_others(damaged):
    games = PgnFile((game_of("A") + game_of("B", damaged) + game_of("C")).encode())
    assert (games.written(1).game.white, games.written(3).game.white) == ("A", "C")
    remaining = iter(games)
    next(remaining)
    with pytest.raises(PodarkiError):
        next(remaining)
    assert [game.white for game in remaining] == ["C"]


def test_control_codes_in_a_name():
    game = read_pgn(MOVES)
    text = write_pgn(Game(game.start, game.rolls, "A\u2028B", "\x1b[31mC\x07\udcff"))
    assert (read_pgn(text.encode()).white, read_pgn(text).black) == ("A B", "C")
    assert read_pgn(game_of("A\x1bB\u2028C")).white == "A\ufffdB C"


def test_the_export_format():
    game = Match(Pairing(v2(), ("engine:1", "greedy"))).game(1)
    cut = Game(game.start, game.rolls[:-1])
    text = write_pgn(cut, notes=["a long note " * 20])
    assert max(map(len, text.splitlines())) < 80
    theirs = chess.pgn.read_game(io.StringIO(text))
    numbers = [word for word in text.split("\n\n")[1].split() if word.endswith(".")]
    assert (numbers[:4], theirs.errors) == (["1.", "1...", "2.", "2..."], [])
    assert len(numbers) == len(list(theirs.mainline()))
    assert read_pgn(text) == cut


BOARD = "r3k2r/8/8/8/8/8/8/R3K2R"


@pytest.mark.parametrize(
    "text",
    [
        f'{BOARD} b Kq - bm O-O-O; id "a; b";',
        f"{BOARD} b Kq - bm Kd8",
        f"{BOARD} b Kq - 0 1 ;D1 26 ;D2 568",
        f"# a study\n{BOARD} b Kq -;\n",
        f'[SetUp "1"]\n[FEN "{BOARD} b Kq - 3 20"]',
        f"FEN: {BOARD} b Ha - 0 1",
        f"{BOARD}_b_Kq_-_0_1",
        f"https://example.org/analysis/standard/{BOARD}_b_Kq_-_0_1?color=black",
        f"https://example.org/editor/{BOARD}_b_Kq",
        f"https://example.org/board?fen={BOARD.replace('/', '%2F')}+b%20Kq+-+0+1&flip=1",
    ],
)
def test_a_fen_as_it_is_pasted(text):
    assert Position.from_fen(text).fen == f"{BOARD} b Kq - 0 1"


@pytest.mark.parametrize(
    "text", [f"{BOARD} b - - 0 1 moves e8d8", f"{BOARD} b - - bm Kd8;\n" * 2, f"{BOARD} b Gb"]
)
def test_a_fen_that_says_more_is_refused(text):
    with pytest.raises(InvalidError):
        Position.from_fen(text)


@pytest.mark.parametrize("move", ["c8 [N]", "c8{N}", "c8 {=N}", "c8 <N>", "c8 { К }"])
def test_a_promotions_piece_in_any_brackets(move):
    assert ucis(f"{PROMOTING}1. {move} {A}") == ["c7c8n"]


@pytest.mark.parametrize(
    ("result", "score"),
    [
        ("Чёрные сдались.", 1.0),
        ("Черные сдались. 1:0", 1.0),
        ("White resigns\n0-1", 0.0),
        ("Ничья (½:½)", 0.5),
        ("[1‑0]", 1.0),
        ("1-0 1-0", 1.0),
    ],
)
def test_a_result_in_words_or_twice_ends_one_game(result, score):
    assert [game.score for game in Pgn(f"{MOVES} {result}")] == [score]


@pytest.mark.parametrize("between", ["* * *", "-----", "```", "*\nVera - Gleb 1-0", "*\nПартия 2"])
@pytest.mark.parametrize("tags", ["", '[White "Vera"]\n'])
def test_titles_and_rules_are_no_games(between, tags):
    text = f"Партия 1\n{tags}{MOVES} *\n{between}\n{tags}{MOVES}\n{between}\n"
    assert [len(game.rolls) for game in Pgn(text)] == [3, 3]


@pytest.mark.parametrize("moves", ["e1e2 e8e7", "Ke2 Ke7", "c4 e5;", "e4 2. d4"])
def test_moves_after_a_fen_are_never_dropped(moves):
    assert reason(Position.from_fen, f"{BOARD} w - - 0 1 {moves}")["code"] == "fen-fields"


def test_a_fen_among_other_tags():
    tags = f'[Link "https://a.example/b/c/d/e/f"]\n[Now "{BOARD} w"]\n[FEN "{BOARD} b"]'
    assert Position.from_fen(tags) == Position.from_fen(f"{BOARD} b")


@pytest.mark.parametrize("rest", ["", '[White "Vera"]\n'])
def test_a_broken_tag_is_no_title(rest):
    assert reason(read_pgn, f'[FEN "{BOARD}\nw"]\n{rest}{MOVES}')["reason"]["code"] == "pgn-tag"


def test_house_rules_in_two_tags():
    tags = '[Rules "fine=5"]\n[Rules "{}"]\n'
    assert read_pgn(tags.format("pass=restricted") + MOVES).start.rules.fine == 5
    assert reason(read_pgn, tags.format("fine=7") + MOVES)["reason"]["code"] == "rule-twice"


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *((name, "cp1251") for name in ("Ян", "Юля", "Ёж", "А. Петров", "Tal (Рига)")),
        *((name, "cp1252") for name in ("Åsa", "Zoë", "Réti", "Ståhlberg", "Ólafsson")),
        *((name, "utf-8") for name in ("Я", "é", "♘", "±", "½", "—", "«»", "№", "李", "Ёж", "🙂")),
    ],
)
def test_one_short_name_among_many_moves(name, encoding):
    text = game_of(name, f"{MOVES} {{{'and so on, ' * 200}}} *")
    assert read_pgn(text.encode(encoding)).white == name


@pytest.mark.parametrize(
    ("tag", "ending", "score", "notice"),
    [
        ("1-0", "*", 1.0, False),
        ("*", "0-1", 0.0, False),
        ("1-0", "1:0", 1.0, False),
        ("1-0", "0-1", 0.0, True),
    ],
)
def test_the_result_tag_against_the_movetext(tag, ending, score, notice):
    written = PgnFile(f'[Result "{tag}"]\n\n{MOVES} {ending}').written()
    assert (written.game.score, written.notice is not None) == (score, notice)
