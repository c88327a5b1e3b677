from hypothesis import assume, given

from podarki.solvers.khrest.board import board_of
from podarki.solvers.khrest.exact.bfs import bfs
from tests.oracles import khrest as oracle
from tests.solvers.khrest.positions import (
    NO_STOP,
    small_positions,
)


@given(small_positions())
def test_breadth_first_search_agrees_with_the_oracle(position):
    assume(not position.won)
    search, fewest = bfs(board_of(position), 10**6, NO_STOP), oracle.fewest_moves(position)
    assert (search.found, search.exhausted) == (fewest is not None, fewest is None)
    assert fewest is None or len(search.plan_to(search.positions - 1)) == fewest
