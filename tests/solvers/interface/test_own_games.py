"""The loops that seat players of one's own, held to the kernels that seat ours."""

import numpy as np
import pytest

from podarki.solvers import chess, khrendiki, khrest
from podarki.solvers.budget import Budget
from podarki.solvers.records import PodarkiError
from tests.solvers.interface.tables import anything

THREE = khrendiki.Setup(3, 26)
MID_TURN = khrendiki.read_position(
    "field: 9H 9D 9C / ? ? ? / ? ? ?; me: KH; opponent: ?; opponent: QS; turn: flip 9C", 26
)


@pytest.mark.parametrize("match", [None, khrendiki.Match.at(THREE, (677, 677, 677))])
def test_a_hint_plays_each_action_and_then_asks_the_player(match):
    seen = []

    def watcher(view, rng):
        seen.append(view)
        return anything(view, rng)

    hint = khrendiki.hint(MID_TURN, match, players=(watcher, "greedy"), simulations=12, jobs=1)
    take, leave = sorted(hint.actions, key=lambda advice: str(advice.action), reverse=True)
    assert (str(take.action), hint.simulations) == ("take", 12)
    assert take.score >= 4 + 27
    assert take.score > leave.score
    assert (take.match is None) == (match is None)
    assert {view.seat for view in seen} == {0}
    assert seen[0].match == match


def first_action(view, rng):
    return view.legal_actions()[0]


def raises_by_one(view, rng):
    actions = view.legal_actions()
    return actions[1] if view.phase == "auction" else anything(view, rng)


@pytest.mark.parametrize("opponent", ["blocker", "engine:1", raises_by_one])
def test_games_of_chess_replay_on_the_plain_rules(opponent):
    start = chess.Position.from_fen("3qk3/3pp3/8/8/8/8/3PP3/3QK3 w", (130, 130), "v2")
    match = chess.Match(chess.Pairing(start, (raises_by_one, opponent)))
    outcomes, longest = match.play(range(2)), 0
    for index in range(2):
        game = match.game(index)
        assert (game.score, len(game.rolls)) == (outcomes[index].score, outcomes[index].rolls)
        assert game.positions[-1].banks == tuple(outcomes[index].board.banks)
        longest = max(longest, *(len(roll.bids) for roll in game.rolls))
    assert longest > 96 or isinstance(opponent, str)


def test_duplicate_dice_are_those_that_our_players_get():
    def dice(player, index):
        pairing = chess.Pairing(chess.Position.from_fen(), (player, "random"), duplicate=True)
        return [roll.dice for roll in chess.Match(pairing, 4).game(index).rolls[:8]]

    assert dice(anything, 2) == dice(anything, 3) == dice("random", 3) != dice(anything, 4)


def test_a_seat_asks_a_player_of_ones_own_every_question():
    start = chess.Position.from_fen(variant="v2", banks=(20, 9))
    seat = chess.Seat(lambda view, rng: view.legal_actions()[-1], start)
    bought = chess.Roll((6, 1), seat.announce((6, 1)))
    free = chess.Roll((6, 1), chess.Action(bought.action.move))
    assert bought.action.buys
    assert (seat.bid(bought, 5), seat.bid(bought, 9)) == (9, None)
    assert (seat.offer(free), seat.accepts(free, 3)) == (9, True)


def test_khrest_ends_in_a_win_or_at_a_limit():
    won = khrest.play_blind(khrest.read_position("AH KH", khrest.read_deck("AK:H")), anything)
    assert won.verdict == "won"
    assert khrest.verify(won.start, won.moves).won
    start = khrest.Position.of(khrest.numbered_deal(1, 8))
    looping = khrest.play_blind(start, first_action)
    assert (looping.verdict, len(looping.moves)) == ("lost", 1000)
    assert khrest.play_blind(start, first_action, budget=Budget(seconds=0)).verdict == "unknown"


def test_a_players_stream_is_not_the_one_that_shuffles_the_stock():
    seen, guesses = khrest.read_seen("N: QH; centre: KH; stock: ?", 12), []

    def guesser(view, rng):
        if len(view.position.unseen) == len(seen.unseen):
            guesses.append(rng.permutation(seen.unseen).tolist())
        return anything(view, rng)

    odds = khrest.odds(seen, guesser, games=1, jobs=1)
    assert (odds.games, odds.complete) == (1, True)
    assert guesses[0] != np.random.default_rng([1, 0]).permutation(seen.unseen).tolist()


@pytest.mark.parametrize(
    ("player", "code", "detail"),
    [
        (lambda view, rng: 1 / 0, "player-raised", "ZeroDivisionError"),
        (lambda view, rng: exit(3), "player-raised", "SystemExit"),
        (lambda view, rng: view.sample(rng).play(None), "player-raised", "illegal-action"),
        (lambda view, rng: "resign", "player-illegal", "'resign'"),
    ],
)
def test_a_players_fault_names_it(player, code, detail):
    for play in (
        lambda: khrest.play_blind(khrest.new_game().position, player),
        lambda: khrendiki.decide(MID_TURN, player),
        lambda: chess.Match(chess.Pairing(chess.Position.from_fen(), (player, "random"))).game(0),
    ):
        with pytest.raises(PodarkiError, match=f"{code}: player='<lambda>#.*{detail}"):
            play()
