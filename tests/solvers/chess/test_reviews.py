import pytest

from podarki.solvers.budget import Budget
from podarki.solvers.chess import Game, Match, Pairing, Roll, analyse, read_pgn, review
from tests.oracles.stochastic_chess import DICE
from tests.solvers.chess.positions import v1, v2


def test_a_missed_king_is_a_blunder_on_a_lucky_roll():
    game = read_pgn("Ra2 {[%dice 4,6]}", v1("r3k3/8/8/8/8/8/8/R2KR3 w", (1, 9)))
    (roll,) = review(game).rolls
    assert (str(roll.best), roll.loss.mark, roll.loss.side) == ("e1e8", "??", 0)
    assert roll.luck > 0.05


def test_the_luck_of_all_the_rolls_adds_up_to_nothing():
    start = v2(banks=(6, 6))
    games = [Game(start, (Roll(dice, start.actions(dice)[0]),)) for dice in DICE]
    lucks = [review(game, 2).luck(0) for game in games]
    assert sum(lucks) == pytest.approx(0, abs=1e-9)
    assert max(lucks) > 0.001


def test_the_engine_finds_no_fault_with_its_own_moves():
    found = review(Match(Pairing(v1(), ("engine:3", "random"))).game(0), 3, jobs=2)
    assert found.lost(0) == 0 < found.lost(1)
    assert found.adjusted_score == pytest.approx(found.game.score - found.luck(0) + found.luck(1))
    assert found.chances[-1] == found.game.score


def test_letting_a_mate_go_is_the_opponents_blunder():
    start = v2("6k1/5ppp/8/7q/8/8/5PPP/3R2K1 w", (11, 40))
    found = review(read_pgn("Rd8# {[%dice 2,3] [%buy]}", start))
    assert (found.rolls[0].bidding_loss.side, found.rolls[0].bidding_loss.mark) == (1, "??")
    assert found.decided_by == "skill"


def test_a_spent_budget_leaves_the_review_incomplete():
    found = review(Match(Pairing(v1(), ("greedy", "random"))).game(0), budget=Budget(nodes=20_000))
    assert 0 < len(found.rolls) < len(found.game.rolls)
    assert (found.complete, found.adjusted_score) == (False, None)


def test_a_mark_is_checked_one_roll_deeper():
    game = Match(Pairing(v1(), ("greedy", "random"))).game(0)
    checked = 0
    for position, roll in zip(game.positions, review(game, 2).rolls, strict=False):
        shallow, deep = (
            {one.action: one.win for one in analyse(position, roll.roll.dice, depth=depth).choices}
            for depth in (2, 3)
        )
        best = max(shallow, key=shallow.get)
        marked = shallow[best] - shallow[roll.roll.action] >= 0.04
        wins, checked = deep if marked else shallow, checked + marked
        assert roll.loss.amount == pytest.approx(
            max(0, wins[best] - wins[roll.roll.action]), abs=1e-9
        )
    assert checked
