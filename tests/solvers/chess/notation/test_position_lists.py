import pytest

from podarki.solvers.chess.notation.position_lists import MOST_POSITIONS, read_positions
from podarki.solvers.records import InvalidError
from tests.solvers.chess.positions import v2

FEN = "4k3/8/8/8/8/8/8/3QK3 b - -"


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
