import random
from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from podarki.solvers.budget import Budget
from podarki.solvers.khrest import Position, Rules, odds, play_blind, read_seen
from podarki.solvers.khrest.blind.exits import boards_after
from podarki.solvers.khrest.blind.players import PLAYERS, tidiness
from podarki.solvers.khrest.board import board_of, in_order
from podarki.solvers.khrest.exact.bfs import ALL_EXITS, NEAREST_EXITS, bfs
from podarki.solvers.khrest.rules import follow
from podarki.solvers.khrest.split import free_floors, place_plainly, split_halves, win_plainly
from podarki.solvers.records import InvalidError
from tests.benchmarks.khrest import sorted_decks
from tests.oracles import khrest as oracle
from tests.oracles.khrest_blind import exits_of
from tests.solvers.khrest.positions import NO_STOP, deal, deck, small_positions, table, whole_deals


@given(whole_deals())
def test_safe_wins_every_deal(position):
    game = play_blind(position)
    assert game.verdict == "won"
    assert oracle.wins(position, game.moves)


@pytest.mark.parametrize(
    ("size", "aces", "most"), [(36, "strict", 800), (36, "wild", 320), (52, "wild", 900)]
)
def test_safe_wins_full_decks_in_few_moves(size, aces, most):
    games = [play_blind(deal(number, size, aces)) for number in range(1, 8)]
    assert all(oracle.wins(game.start, game.moves) for game in games)
    assert np.median([len(game.plan) for game in games]) <= most


def test_wild_aces_are_dug_out_from_under_a_tall_tower():
    piles = (
        "N: KH KC; E: 7D AD QD JD TD AS KS QS 8S 6D;"
        "W: KD JS TS 9D 9S 8D 7S 6S 5D 5S 4S 4D 3S 3D 2D 2S;"
        "S: AC 2H AH QH QC JH JC TC TH 9H 9C 8H 8C 7C 7H 6H 6C 5C 5H 4C 4H 3H 3C 2C"
    )
    position = read_seen(piles, 52, Rules("wild")).position()
    assert len(free_floors(position, split_halves(position))) > 100_000
    assert len(play_blind(position).plan) < 3000


@pytest.mark.parametrize("name", sorted_decks(36))
def test_safe_wins_the_sorted_decks(name):
    position = Position.of(sorted_decks(36)[name])
    assert oracle.wins(position, play_blind(position).moves)


@given(whole_deals(sizes=(12, 16, 20)), st.sampled_from(["safe", "casual", "tidy:6"]), st.data())
def test_no_move_depends_on_a_card_not_yet_turned(position, player, data):
    kept = data.draw(st.integers(0, len(position.stock) - 2))
    stock = position.stock[:kept] + tuple(data.draw(st.permutations(position.stock[kept:])))

    def opening(start):
        for move in play_blind(start, player).moves:
            if len(start.stock) < len(stock) - kept:
                return
            start = start.play(move)
            yield move

    assert list(opening(position)) == list(opening(Position(position.piles, stock, position.rules)))


@given(whole_deals(sizes=(12, 16, 20), aces=("wild",)), st.randoms(use_true_random=True))
def test_the_plain_way_wins_over_floors(position, rng):
    halves = split_halves(position)
    while position.stock:
        (card,) = position.piles[4]
        moves = [move for move in position.legal_moves() if move.card == card]
        moves = [move for move in moves if move.to % 2 == card % 2]
        if moves and rng.random() < 0.9:
            position = position.play(rng.choice(moves))
        else:
            position = follow(position, place_plainly(position, halves))
    position = follow(position, free_floors(position, halves))
    assert in_order(board_of(position))
    assert follow(position, win_plainly(position, halves)).won


@given(small_positions().filter(lambda position: position.stock), st.integers(1, 8), st.booleans())
def test_exits_agree_with_the_oracle(position, most, nearest):
    scope = (NEAREST_EXITS if nearest else ALL_EXITS)._replace(most_moves=most)
    search = bfs(board_of(position), 100_000, NO_STOP, scope)
    plans = [search.plan_to(number) for number in search.exits]
    found = {oracle.state_of(follow(position, plan)): len(plan) for plan in plans}
    assert search.exhausted
    assert (found, len(plans)) == (exits_of(position, most, nearest), len(found))
    heights = [list(map(len, state)) for state in found]
    assert search.boards(search.exits)["height"].tolist() == heights


@pytest.mark.parametrize("number", range(1, 9))
def test_casual_takes_shortest_turns_until_there_is_none(number):
    game, length = play_blind(deal(number, 24), "casual:7", index=number), 0
    position = start = game.start
    for move in game.moves:
        position, length = position.play(move), length + 1
        if position.stock != start.stock:
            assert exits_of(start, 7, nearest=True)[oracle.state_of(position)] == length
            start, length = position, 0
    if game.end.stock:
        assert (game.verdict, exits_of(game.end, 7, nearest=True)) == ("lost", {})


def test_casual_chooses_uniformly():
    position = Position.of(deal(1, 8).cards)
    firsts = Counter(play_blind(position, "casual:1", seed=seed).plan[0] for seed in range(200))
    assert sorted(firsts) == [0, 1, 2, 3]
    assert all(30 <= times <= 70 for times in firsts.values())


def test_tidy_follows_the_essays_advice():
    position = table("9C", "9H", "KD", "QH", "")
    assert {str(play_blind(position, "tidy:1", seed=seed).moves[0]) for seed in range(9)} == {
        "9C-N"
    }
    assert tidiness(boards_after(board_of(table("9C", "9H 9S 7H 7C 7D", "KD", "", "")), [b""])) == [
        4
    ]
    assert tidiness(boards_after(board_of(table("9C", "9H", "KD", "KH", "KS")), [b""])) == [0]


def test_a_spent_budget_is_no_loss():
    assert play_blind(deal(1), "casual", budget=Budget(nodes=3)).verdict == "unknown"
    assert play_blind(deal(1), budget=Budget(seconds=0)).verdict == "unknown"


@pytest.mark.parametrize("name", ["", "best", "safe:3", "casual:0", "casual:", "tidy:1001"])
def test_unknown_players_are_refused(name):
    with pytest.raises(InvalidError, match="khrest-player"):
        PLAYERS.parse(name)


def test_odds_are_exact_only_where_proved():
    assert odds(deal(1)).win.interval == (1, 1)
    assert odds(table("6D", "6H", "7H", "8H", "9H"), "casual").win.interval == (0, 0)
    estimated = odds(deal(1, 20), "casual", games=40)
    assert (estimated.games, estimated.proof) == (40, None)
    assert estimated.win.interval[0] < estimated.win.value < estimated.win.interval[1]


def test_odds_match_a_count_over_all_orders():
    seen = read_seen("?", deck("A2:HD"), Rules(sides=2))
    games = [play_blind(seen.position(order)) for order in permutations(seen.unseen)]
    low, high = odds(seen, games=300).win.interval
    assert 0 < low < np.mean([game.verdict == "won" for game in games]) < high < 1


def test_odds_depend_on_neither_the_order_nor_the_cores():
    position = deal(3, 20)
    stock = tuple(random.Random(1).sample(position.stock, len(position.stock)))
    other = Position(position.piles, stock)
    assert odds(position, "casual", games=30, jobs=1) == odds(other, "casual", games=30, jobs=2)
