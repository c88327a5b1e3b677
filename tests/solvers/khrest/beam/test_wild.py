"""The wild beam's score, which is kept up move by move in shared piles, and its training."""

import numpy as np
from hypothesis import given, settings

from podarki.solvers.kernels.jit import jit
from podarki.solvers.khrest.beam.layers import trace_win
from podarki.solvers.khrest.beam.training import train_wild
from podarki.solvers.khrest.beam.wild import (
    MOST_ROWS,
    advance,
    begin,
    list_rows,
    new_beam,
    score_of,
    trained_weights,
)
from podarki.solvers.khrest.board import board_of
from tests.solvers.khrest.positions import deal, whole_deals


@jit
def search_and_score(beam, board, layers, rows):
    begin(beam, board)
    while beam.search.layers < layers and advance(beam):
        pass
    score = score_of(beam.pool, beam.piles, beam.kept[0])
    return score, list_rows(beam.pool, beam.piles, beam.kept[0], rows)


def searched(position, weights, width, layers):
    board, rows = board_of(position), np.zeros(MOST_ROWS + 1, np.uint16)
    beam = new_beam(board, weights, width, 2000)
    score, count = search_and_score(beam, board, layers, rows)
    return score, rows[:count], len(trace_win(beam) or b"")


@settings(max_examples=30)
@given(whole_deals(sizes=(24, 36, 52)))
def test_the_score_is_the_network_on_the_listed_rows(position):
    weights = trained_weights()
    for layers in 0, 5, 20, 150:
        score, rows, _ = searched(position, weights, 40, layers)
        hidden = np.maximum(weights[rows].sum(axis=0, dtype=np.int64), 0)
        assert score == hidden[0::2].sum() - hidden[1::2].sum()


def test_training_makes_the_beam_win():
    first, *_, last = (weights for weights, _ in train_wild(steps=40))

    def wins(weights):
        return sum(searched(deal(n, 20, "wild"), weights, 30, 200)[2] > 0 for n in range(1, 9))

    assert wins(first) < 4 < wins(last)
