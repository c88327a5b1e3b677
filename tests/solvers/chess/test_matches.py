from collections import Counter

import numpy as np
import pytest

from podarki.solvers.budget import Budget
from podarki.solvers.chess import Action, Ending, Match, Pairing, Referee, Roll, Seat, read_move
from podarki.solvers.records import InvalidError
from tests.oracles.stochastic_chess import Oracle
from tests.solvers.chess.positions import KIWIPETE, v1, v2


def first_scores(pairing, games):
    outcomes = Match(pairing).play(range(games))
    as_black = (np.arange(games) % 2 == 1) & pairing.swaps
    return np.where(as_black, 1 - outcomes["score"], outcomes["score"]), outcomes


@pytest.mark.parametrize(
    "pairing",
    [
        Pairing(v1(), ("random", "greedy")),
        Pairing(v1(KIWIPETE, bank="castling-only", pass_="free"), ("engine:2", "random")),
        Pairing(v2(KIWIPETE), ("greedy", "checker")),
        Pairing(v2(pass_="free"), ("engine:1", "blocker"), player_banks=(10, 200)),
        Pairing(v2(KIWIPETE, (15, 15)), ("engine:2", "engine:1")),
        Pairing(v2(KIWIPETE, (9, 9), doubles="off", price=25), ("engine:2", "guide")),
        Pairing(v2(KIWIPETE, (60, 90), price=250), ("level:2", "beginner")),
    ],
)
def test_games_follow_the_oracle(pairing):
    match = Match(pairing)
    for index in range(4):
        game, oracle = match.game(index), Oracle.of(pairing.start_of(index))
        for roll in game.rolls:
            oracle.play(**roll.as_json())
        (outcome,) = match.play(range(index, index + 1))
        last = game.start.held_in(outcome["board"], game.start.rules)
        assert (last.fen.removesuffix(" 0 1"), last.banks) == oracle.state()
        assert (game.result, outcome["score"]) == (oracle.result, game.score)


@pytest.mark.parametrize(
    ("pairing", "games", "score", "rolls"),
    [
        (Pairing(v1(), ("random", "random"), False), 20_000, (0.5010, 0.0008), (125.43, 0.14)),
        (Pairing(v1(), ("greedy", "random")), 20_000, (0.9648, 0.0004), (42.62, 0.04)),
        (Pairing(v1(), ("greedy", "greedy"), False), 20_000, (0.4993, 0.0011), (45.40, 0.06)),
        (Pairing(v2(), ("greedy", "random")), 2000, (0.857, 0.011), (439, 16)),
    ],
)
def test_the_reference_players_match_independent_figures(pairing, games, score, rolls):
    scores, outcomes = first_scores(pairing, games)
    for sample, (mean, error) in ((scores, score), (outcomes["rolls"], rolls)):
        assert abs(sample.mean() - mean) < 3 * np.hypot(error, sample.std() / games**0.5)


def test_random_is_uniform_over_promotions_and_moves_that_need_the_bank():
    position = v1("1n5k/P7/8/8/8/8/6P1/2R4K w", (2, 0))
    seat = Seat("random", position)
    counts = Counter(seat.announce((1, 4), index=index).move for index in range(1900))
    assert set(counts) == set(position.dice_moves((1, 4)))
    expected = 1900 / len(counts)
    assert sum((count - expected) ** 2 / expected for count in counts.values()) < 2.5 * len(counts)


@pytest.mark.parametrize(
    ("player", "fen", "bank", "actions"),
    [
        ("greedy", "4k3/8/8/1B6/8/8/8/K3R3 w", 20, {"buy b5e8"}),
        ("greedy", "k7/8/8/8/8/2q1r3/3P4/7K w", 20, {"d2c3"}),
        ("random", "4k3/8/8/8/8/8/3N1PPP/r5K1 w", 5, {"buy d2b1", "buy d2f1"}),
        ("checker", "4k3/8/8/8/8/8/P7/K2R4 w", 20, {"buy d1e1"}),
        ("beginner", "6k1/5ppp/8/8/8/8/8/K2R1Q2 w", 20, {"buy d1d8"}),
        ("checker", "4k3/5p2/8/8/8/1B6/P7/K7 w", 20, {"buy b3a4"}),
        ("checker", "6k1/5p2/8/3B4/8/8/P7/K7 w", 20, {"buy d5f7"}),
        ("beginner", "6k1/5p2/8/3B4/8/8/P7/K7 w", 20, {"a2a3", "a2a4"}),
        ("checker", "4k3/8/8/8/8/8/P7/K2R4 w", 4, {"a2a3", "a2a4"}),
    ],
)
def test_what_simple_players_like(player, fen, bank, actions):
    seat = Seat(player, v2(fen, (bank, 0)))
    assert {str(seat.announce((1, 1), index=index)) for index in range(20)} == actions


@pytest.mark.parametrize(
    ("version", "player", "games", "least"),
    [
        (v1, "engine:1", 600, 0.75),
        (v1, "engine:2", 600, 0.88),
        (v1, "engine:3", 600, 0.92),
        (v2, "engine:2", 300, 0.95),
    ],
)
def test_the_engine_beats_greedy(version, player, games, least):
    scores, outcomes = first_scores(Pairing(version(), (player, "greedy")), games)
    assert scores.mean() >= least
    assert np.mean(outcomes["ending"] == Ending.GOES_ON) < 0.03


def test_the_engine_finishes_a_won_game():
    pairing = Pairing(v2("8/8/8/4k3/8/8/8/3QK3 w"), ("engine:2", "engine:2"), swaps=False)
    scores, outcomes = first_scores(pairing, 100)
    assert scores.mean() > 0.9
    assert Ending.GOES_ON not in outcomes["ending"]


@pytest.mark.parametrize("start", [v1(), v2(banks=(9, 9))])
def test_a_game_depends_on_its_seed_and_index_alone(start):
    pairing = Pairing(start, ("engine:3", "engine:1"))
    whole = Match(pairing, 7).play(range(6))
    assert whole[4:].tobytes() == Match(pairing, 7).play(range(4, 6)).tobytes()
    assert (
        whole["rolls"].tolist() == Match(pairing, 7, luck_depth=0).play(range(6))["rolls"].tolist()
    )
    assert whole.tobytes() != Match(pairing, 8).play(range(6)).tobytes()


def test_a_seat_decides_as_the_batch_does():
    game = Match(Pairing(v2(banks=(20, 20)), ("engine:2", "engine:2"))).game(0)
    referee = Referee(game.start)
    for roll in game.rolls:
        seat = Seat("engine:2", referee.position)
        referee.roll(roll.dice)
        referee.announce(seat.announce(roll.dice))
        while referee.phase == "auction":
            bid = seat.bid(referee.current, referee.standing)
            referee.bid(bid) if bid else referee.give_way()
    assert tuple(referee.rolls) == game.rolls
    assert any(roll.bids for roll in game.rolls)


def test_a_seat_that_runs_out_of_time_answers_by_a_shallower_search():
    position = v2(KIWIPETE, (40, 40))
    taking = Roll((2, 3), Action(read_move(position, "Bxa6")))
    hurried, shallow = Seat("engine:6", position, Budget(nodes=0)), Seat("engine:2", position)
    assert hurried.announce((2, 3)) == shallow.announce((2, 3))
    assert hurried.offer(taking) == shallow.offer(taking)
    assert Seat("engine:6", position, seconds=0).announce((2, 3)) in position.actions((2, 3))


def test_a_stopped_budget_yields_no_half_game():
    budget = Budget()
    budget.stop()
    assert len(Match(Pairing(v1(), ("engine:6", "random")), budget=budget).play(range(5))) == 0


@pytest.mark.parametrize("name", ["engine", "engine:0", "engine:7", "gredy", ""])
def test_unknown_players(name):
    with pytest.raises(InvalidError, match="chess-player") as raised:
        Pairing(v1(), (f" {name.upper()}", "random"))
    assert raised.value.reason.fields["name"].strip() == name.upper()


def test_a_match_keeps_its_budget():
    pairing = Pairing(v1(), ("engine:5", "engine:5"))
    assert len(Match(pairing, budget=Budget(seconds=0.05)).play(range(1000))) < 1000
    assert len(Match(pairing, budget=Budget(nodes=1000)).play(range(1000))) == 0


@pytest.mark.parametrize("swaps", [True, False])
def test_each_start_of_a_list_gives_the_games_that_it_would_alone(swaps):
    starts = v2(), v2("R5k1/5ppp/8/8/8/8/8/6K1 b"), v2("4k3/8/8/8/8/8/8/3QK3 w", (9, 0))
    pairing = Pairing(starts[0], ("greedy", "random"), swaps, other_starts=starts[1:])
    for index, outcome in enumerate(Match(pairing).play(range(3, 10)), 3):
        alone = Pairing(starts[(index >> swaps) % 3], pairing.players, swaps)
        assert outcome.tobytes() == Match(alone).play(range(index, index + 1)).tobytes()
