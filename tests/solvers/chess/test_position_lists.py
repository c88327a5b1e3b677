import pytest

from podarki.solvers.chess.pgn import MOST_POSITIONS, PgnFile
from podarki.solvers.records import IllegalError, InvalidError
from tests.solvers.chess.positions import v2

FEN = "4k3/8/8/8/8/8/8/3QK3 b - -"


def read_positions(source, default):
    return PgnFile(source, default).positions()


@pytest.mark.parametrize(
    ("line", "banks"),
    [
        (FEN, (7, 8)),
        (f"{FEN} 0 1 banks 4,1", (4, 1)),
        (f"{FEN}, Banks: 4, 1  # not banks 9,9", (4, 1)),
        (f'{FEN} bm Kf7; banks 4,1; id "x";', (4, 1)),
        (f'{FEN} id "no banks 4,1 #2";', (7, 8)),
    ],
)
def test_a_line(line, banks):
    assert read_positions(f"# x\r\n\r\n {line}\r\n", v2(banks=(7, 8))) == (v2(FEN, banks),)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("# x\n", "chess-no-positions"),
        (f"{FEN} banks 4", "chess-position-list"),
        (f"{FEN}\n" * (MOST_POSITIONS + 1), "chess-too-many-positions"),
    ],
    ids=["empty", "one bank", "too many"],
)
def test_a_fault_is_named(text, code):
    with pytest.raises(InvalidError) as caught:
        read_positions(text, v2())
    assert caught.value.reason.code == code


@pytest.mark.parametrize(
    "note",
    ["; v=-35", ";v=120", " v=-35", "; ферзевый гамбит", " Ферзевый гамбит, 2", '; c0 "1. e4"'],
)
@pytest.mark.parametrize("encoding", ["utf-8", "cp1251", "utf-16"])
def test_a_note_after_the_counters(note, encoding):
    fen = "4k3/8/8/8/8/8/4P3/4K3 w - - 0 12"
    assert read_positions(f"{fen}{note}\r\n{fen}".encode(encoding), v2()) == (v2(fen),) * 2


def test_a_pgn_is_a_book_of_its_games_last_positions():
    book = '[Event "A"]\n\n1. e4 e5 2. Nf3 *\n\n1. d4 {[%dice 1,6]} *\n'
    first, second = read_positions(book, v2(banks=(1, 1)))
    assert first == v2("rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq", (1, 1))
    assert (second.side, second.banks) == (1, (5, 1))
    with pytest.raises(IllegalError, match="chess-no-such-move"):
        read_positions("1. e4 e4 *", v2())
