from hypothesis import given

from podarki.solvers.khrest.beam.search import beam_search
from podarki.solvers.khrest.board import board_of
from tests.solvers.khrest.positions import (
    NO_STOP,
    whole_deals,
    wins,
)


@given(whole_deals())
def test_the_beam_wins_small_decks(position):
    plan = beam_search(board_of(position), 200, 2000, NO_STOP)
    assert wins(position, plan)
    assert beam_search(board_of(position), 200, len(position.cards) - 1, NO_STOP) is None
