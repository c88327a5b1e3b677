import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from podarki.solvers.khrest import Position
from podarki.solvers.khrest.beam.layers import UNIT
from podarki.solvers.khrest.beam.wild import WILD_PACE, trained_weights
from podarki.solvers.khrest.blind import judges
from podarki.solvers.khrest.blind.exits import boards_after
from podarki.solvers.khrest.blind.judges import trained_judge
from podarki.solvers.khrest.board import board_of
from podarki.solvers.khrest.exact.bfs import ALL_EXITS, bfs
from podarki.solvers.khrest.rules import follow
from podarki.solvers.khrest.split import split_halves
from tests.oracles import khrest as oracle
from tests.oracles.khrest_blind import exits_of
from tests.solvers.khrest.beam.test_wild import searched
from tests.solvers.khrest.blind.test_hints import reordered, wandered
from tests.solvers.khrest.positions import NO_STOP, deal, small_positions, table

with_stock = (wandered((12, 36, 52)) | small_positions()).filter(lambda position: position.stock)


@given(with_stock)
def test_with_no_free_ranks_only_split_exits_get_an_estimate(position):
    search = bfs(board_of(position), 100, NO_STOP, ALL_EXITS)
    moves = trained_judge(search.start).estimate(search.boards(search.exits), 0).moves
    after = (follow(position, search.plan_to(number)) for number in search.exits)
    assert np.isfinite(moves).tolist() == [split_halves(each) is not None for each in after]


@settings(max_examples=40)
@given(with_stock, st.data())
def test_a_judge_knows_nothing_of_the_stocks_order(position, data):
    def judged(board):
        search, judge = bfs(board, 100, NO_STOP, ALL_EXITS), trained_judge(board)
        moves = judge.estimate(search.boards(search.exits), 3).moves
        return moves.tolist(), judge.turns(board, 3, 8, NO_STOP)

    other = reordered(position, data.draw(st.permutations(position.stock)))
    assert judged(board_of(position)) == judged(board_of(other))


@pytest.mark.parametrize("centre", ["6C", "7S", "7D"])
def test_a_beam_that_drops_nothing_finds_the_best_split_exit(centre):
    position = table(centre, "KH 8C 6H", "QD 9S 6S", "JC AH", "TS")
    board, fewest = board_of(position), exits_of(position, 8)
    judge, search = (
        trained_judge(board),
        bfs(board, 100_000, NO_STOP, ALL_EXITS._replace(most_moves=8)),
    )
    to_come = judge.estimate(search.boards(search.exits), 0).moves
    (turn,) = judge.turns(board, 0, 20_000, NO_STOP)
    assert len(turn.plan) == fewest[oracle.state_of(follow(position, turn.plan))]
    assert turn.to_come == pytest.approx(judge.estimate(boards_after(board, [turn.plan]), 0).moves)
    costs = to_come + judge.sure_move * search.links["moves"][search.exits]
    assert turn.to_come + judge.sure_move * len(turn.plan) == pytest.approx(costs.min())


def test_the_wild_estimate_is_the_beams_mean_score():
    position = follow(deal(1, 36, "wild"), bytes([0, 1, 2]))
    search = bfs(board_of(position), 3000, NO_STOP, ALL_EXITS)
    moves = trained_judge(search.start).estimate(search.boards(search.exits), 13).moves
    for each in 0, -1:
        after, scores = follow(position, search.plan_to(search.exits[each])), []
        for order in judges._ORDERS:
            # A board leaves out the ranks from the two to the five.
            stock = sorted(after.piles[4] + after.stock, key=lambda c: -order[c - 16 * (c > 3)])
            sampled = Position.of(stock, [*after.piles[:4], ()], after.rules)
            scores.append(searched(sampled, trained_weights(), 1, 0)[0])
        assert moves[each] == pytest.approx(np.mean(scores) / UNIT / WILD_PACE)
