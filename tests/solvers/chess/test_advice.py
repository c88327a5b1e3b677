"""Playing a position out, where the search cannot be trusted."""

import numpy as np
import pytest

from podarki.solvers.budget import Budget
from podarki.solvers.chess import Game, Match, Pairing, Roll, analyse, review
from podarki.solvers.chess.corrections import (
    corrected,
    is_trusted,
    kind_of,
    shifted,
    typical_error,
)
from podarki.solvers.chess.steps import CHANCES
from tests.solvers.chess.positions import v1, v2
from tests.solvers.chess.test_tutor import named

RACE = v2("8/8/7p/8/8/3p1pK1/3k3P/8 b", (124, 7))
NODES = 300_000


def fresh_score(position):
    """The mover's, with no luck taken out."""
    pairing = Pairing(position, ("engine:2", "engine:2"), swaps=False)
    return abs(position.side - Match(pairing, 7).play(range(600))["score"].mean())


def test_games_put_a_wrong_figure_right():
    found = corrected(RACE, [0.1], [RACE.in_play()], Budget(), NODES)
    assert found.wins[0] == pytest.approx(fresh_score(RACE), abs=0.07)
    assert 0 < found.error < typical_error(RACE)


def test_analyse_plays_out_only_an_unreliable_position_and_never_at_a_depth():
    found = analyse(RACE, budget=Budget(nodes=NODES))
    assert found.games > 50
    assert found.win == pytest.approx(CHANCES @ [choice.win for choice in found.choices])
    assert not analyse(RACE, depth=3).games
    assert not analyse(v1(), budget=Budget(nodes=NODES)).games


def test_the_close_actions_share_the_games_and_come_best_first():
    found = analyse(RACE, (1, 6), budget=Budget(nodes=3 * NODES))
    wins = [choice.win for choice in found.choices]
    assert wins == sorted(wins, reverse=True)
    assert found.win == wins[0]
    played = [choice.games for choice in found.choices if choice.games]
    assert len(played) > 1
    assert found.games == len(played) * played[0]
    assert found.line_start == RACE.after(found.choices[0].as_roll())


def test_one_action_played_twice_meets_the_same_dice():
    starts = [RACE.during(Roll((1, 6), named(RACE, (1, 6), "f3f2")))] * 2
    first, second = corrected(RACE, [0.5, 0.5], starts, Budget(), 2 * NODES, jobs=2).wins
    assert first == second != 0.5


def test_a_proved_win_is_left_alone():
    mate = v2("6k1/5ppp/8/8/8/8/8/R3K3 w", (30, 20))
    found = analyse(mate, (2, 3), budget=Budget(nodes=NODES))
    assert (found.games, found.win) == (0, pytest.approx(1))
    moved = shifted([1.0, 0.6, 0.2], np.ones(3), 0.7)
    assert (moved[0], moved.mean()) == (1, pytest.approx(0.7))
    assert moved[1] > moved[2]


def test_a_mark_in_an_endgame_is_the_games_verdict():
    position, dice = v2("8/1P6/8/8/8/k7/8/7K w", (0, 0)), (1, 6)
    wins = {str(one.action): one.win for one in analyse(position, dice, depth=3).choices}
    (roll,) = review(Game(position, (Roll(dice, named(position, dice, "b7b8b")),))).rolls
    assert roll.loss.mark
    assert roll.loss.amount != pytest.approx(wins[str(roll.best)] - wins["b7b8b"], abs=1e-6)


@pytest.mark.parametrize(
    ("fen", "banks", "played"),
    [
        ("n5n1/8/k7/7P/3ppp1P/4P3/1K2PN2/8 w", (17, 39), 0.20),
        ("4k3/8/p1p1p1p1/P1P1P1P1/8/8/7P/4K3 w", (10, 60), 0.28),
    ],
)
def test_an_ending_of_over_ten_men_is_played_out(fen, banks, played):
    """`played` is from 1,000 games of `odds`. The search alone is 18 points or more off."""
    position = v2(fen, banks)
    assert kind_of(position) != "endgame"
    assert analyse(position, budget=Budget(nodes=2_000_000)).win == pytest.approx(played, abs=0.05)


def test_the_error_follows_the_kind_of_position_and_the_rules():
    assert [*map(kind_of, (v2(), v2(banks=(70, 5)), RACE))] == ["usual", "rich", "endgame"]
    odds = v2("rnbqkbnr/pppppppp/8/8/8/8/PPPPP3/RNBQKBNR w")
    pawns_at_home = v2("4k3/pppppp2/8/8/8/8/PPPPPP2/4K3 w")
    assert typical_error(v2()) < typical_error(odds) < typical_error(pawns_at_home) / 2
    assert is_trusted(v1())
    assert not is_trusted(RACE)
    assert typical_error(v2(doubles="off")) > typical_error(v2()) == typical_error(v2(fine=3))
    assert typical_error(v1(doubles="off")) == typical_error(v1())
    assert typical_error(RACE, win=0.99) < typical_error(RACE) / 4
