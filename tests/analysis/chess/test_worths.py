import chess
import numpy as np
import pytest

from podarki.analysis.chess.sampling import LEADS, Worths
from podarki.solvers.budget import Budget
from podarki.solvers.chess import Match, Pairing
from tests.solvers.chess.positions import v2

WORTHS = Worths(Pairing(v2(), ("greedy", "checker")), seed=5)


def plain_row(position, score):
    board, us = chess.Board(position.fen), position.side == 0
    men = [len(board.pieces(piece, us)) - len(board.pieces(piece, not us)) for piece in range(1, 6)]
    ours, theirs = (min(50, position.banks[side]) for side in (position.side, 1 - position.side))
    return [*men, ours - theirs, 2 * (score if us else 1 - score)]


def test_each_row_is_a_position_of_its_own_game():
    games, match = range(10), Match(WORTHS.pairing, 5)
    for record in WORTHS.records(games, WORTHS.play(games, Budget())):
        game = match.game(record.pop("index"))
        score = 0.5 if game.score is None else game.score
        assert [*record.values()] in [plain_row(at, score) for at in game.positions[:-1]]


def test_the_fit_finds_the_worths_that_made_the_results():
    rng, games, true = np.random.default_rng(1), range(20_000), [20, 60, 50, 70, 120, -4]
    leads = rng.integers(-2, 3, (len(LEADS), len(games))) * [[1], [1], [1], [1], [1], [25]]
    chances = 1 / (1 + 10 ** (-(true @ leads + 30) / 400))
    rows = dict(zip(LEADS, leads, strict=True)) | {"halves": 2 * rng.binomial(1, chances)}
    for found, worth in zip(WORTHS.worths(WORTHS.tally(games, rows)).values(), true, strict=True):
        low, high = found.interval
        assert found.value == pytest.approx(worth, abs=high - low)
        assert high - low < 12
