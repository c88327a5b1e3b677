import random

import chess
import pytest

from podarki.solvers.chess import Match, Pairing, analyse
from podarki.solvers.chess.evaluation import known_value
from tests.solvers.chess.positions import v1, v2

WALL = "4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w"


def is_dead(position):
    return known_value(position.as_struct()) == 0.5


def can_be_attacked(start):
    """Whether any sequence of moves and passes attacks a king: by trying them all."""
    seen, waiting = {start.board}, [start]
    while waiting:
        position = waiting.pop()
        if position.in_check(0) or position.in_check(1):
            return True
        for after in map(position.moved, [None, *position.legal_moves()]):
            if after.board not in seen and not after.ending:
                seen.add(after.board)
                waiting.append(after)
    return False


@pytest.mark.parametrize(
    ("fen", "dead"),
    [
        (WALL, True),
        ("4k3/8/8/1p1p1p1p/1P1P1P1P/8/8/3BK3 w", False),  # the bishop can take on b5
        ("2b1k3/8/1p1p1p2/pPpPpPp1/P1P1P1P1/8/8/4K3 w", False),
        ("3bk3/8/8/p1p1p1p1/P1P1P1P1/8/8/3BK3 w", True),
        ("4k3/8/8/p1p1p3/P1P1P3/8/8/4K3 w", False),  # the kings can walk round
        ("4k3/8/8/p1p1p1p1/P1P1P1P1/8/7P/4K3 w", False),
        ("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/1N2K3 w", False),
        ("8/8/4K3/p1p1p1p1/P1P1P1P1/8/8/4k3 w", False),
        ("4k3/8/8/8/8/8/8/2B1K3 w", False),
    ],
)
def test_dead_positions(fen, dead):
    assert is_dead(v2(fen)) == dead
    assert not is_dead(v1(fen))


def test_no_king_can_be_attacked_in_a_position_that_is_called_dead():
    rng, dead = random.Random(1), []
    for _ in range(300):
        board = chess.Board(None)
        for file in rng.choice([(0, 2, 4, 6), (1, 3, 5, 7), (0, 3, 6), (1, 4, 7), (0, 2, 5, 7)]):
            square = chess.square(file, rng.choice([2, 3, 3, 3, 3, 4]))
            board.set_piece_at(square, chess.Piece.from_symbol("P"))
            board.set_piece_at(square + 8, chess.Piece.from_symbol("p"))
        board.set_piece_at(rng.randrange(16), chess.Piece.from_symbol("K"))
        board.set_piece_at(rng.randrange(48, 64), chess.Piece.from_symbol("k"))
        dead += filter(is_dead, [v2(board.fen())])
    assert 20 < len(dead) < 280
    assert not any(map(can_be_attacked, dead[:4]))


@pytest.mark.parametrize("depth", [1, 3, None])
def test_a_dead_draw_is_worth_a_half_whatever_the_banks(depth):
    found = analyse(v2(WALL, (1000, 0)), depth=depth)
    assert (found.win, found.error) == (pytest.approx(0.5), 0)


@pytest.mark.parametrize("luck_depth", [0, 2])
def test_a_dead_draw_has_no_luck(luck_depth):
    pairing = Pairing(v2(WALL, (1000, 0)), ("engine:1", "engine:1"))
    (outcome,) = Match(pairing, luck_depth=luck_depth).play(range(1))
    assert (outcome.score, outcome.luck) == (0.5, pytest.approx(0, abs=1e-9))
