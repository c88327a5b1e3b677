import pickle
from collections import Counter

import numpy as np
import pytest

from podarki.solvers import chess, khrendiki, khrest
from podarki.solvers.interface import State, View
from podarki.solvers.records import IllegalError
from tests.solvers.interface.tables import ORACLES, anything, rng_of


def check_that_nothing_leaks(state, rng):
    """A state that differs in all that is hidden gives the same view, down to its last byte."""
    view, other = state.view(), state.view().sample(rng)
    assert pickle.dumps(other.view()) == pickle.dumps(view)
    assert np.array_equal(other.observation(view.seat), state.observation(view.seat))
    assert np.array_equal(other.observation(view.seat), view.observation())
    assert list(other.legal_actions()) == list(view.legal_actions())
    return other != state


def check_numbers(view):
    mask, legal = view.action_mask(), list(view.legal_actions())
    numbered = [view.action(number) for number in np.flatnonzero(mask)]
    assert len(set(numbered)) == len(numbered)
    assert set(numbered) <= set(legal)
    # Only a long range of sums is thinned, and never by its ends.
    assert len(numbered) == len(legal) or (len(numbered) > 63 and legal[-1] in numbered)
    for number in [*np.flatnonzero(~mask)[:: len(mask) // 8], len(mask), -1]:
        with pytest.raises(IllegalError):
            view.action(number)
    observation = view.observation()
    assert 0 <= observation.min() <= observation.max() <= 1


@pytest.mark.parametrize("table", ORACLES)
def test_random_play(table):
    oracle, games = ORACLES[table]
    rng, resampled = rng_of(1), 0
    for index in range(games):
        state = oracle.begin(index)
        while legal := oracle.legal_actions(state):
            assert isinstance(state, State)
            assert not state.over
            assert Counter(state.legal_actions()) == Counter(legal)
            assert len(set(map(str, legal))) == len(legal)
            resampled += check_that_nothing_leaks(state, rng)
            view = state.view()
            assert isinstance(view, View)
            oracle.check(view)
            check_numbers(view)
            action, before = anything(view, rng), pickle.loads(pickle.dumps(state))
            oracle.play(action)
            after = state.play(action)
            assert (state, hash(state), after) == (before, hash(before), before.play(action))
            state = after
        assert state.over
        assert not state.legal_actions()
        assert state.result() == oracle.result()
        assert state.observation(state.seats - 1).max() <= 1
        assert repr(state).startswith("<State")
        for refused in state.view, lambda: state.play(action):  # noqa: B023
            with pytest.raises(IllegalError):
                refused()
    assert resampled or table == "khrest, one suit"


@pytest.mark.parametrize("game", [khrest, khrendiki, chess])
@pytest.mark.parametrize("action", [None, "pass", 0, [1], np.zeros(2), chess.Trade("bid", 1)])
def test_what_is_no_legal_action_is_refused(game, action):
    state = game.new_game()
    with pytest.raises(IllegalError, match="illegal-action"):
        state.play(action)
    with pytest.raises(IllegalError, match="state-goes-on"):
        state.result()


def test_a_waiting_seat_does_not_observe_a_drawn_card():
    state, rng, observed = khrendiki.new_game(), rng_of(2), set()
    while khrendiki.Action("draw") not in state.legal_actions():
        state = state.play(anything(state.view(), rng))
    drawn = [state.view().sample(rng).play(khrendiki.Action("draw")) for _ in range(30)]
    for after in (after for after in drawn if after.seat != state.seat):
        observed.add((state.seat, after.observation(state.seat).tobytes()))
        observed.add((after.seat, after.observation(after.seat).tobytes()))
    looks = Counter(seat for seat, _ in observed)
    assert looks[1 - state.seat] == 1 < looks[state.seat]


def test_samples_are_uniform():
    rng, views = rng_of(3), [game.new_game().view() for game in (khrest, khrendiki, chess)]

    def next_card(view):
        return view.sample(rng).position.stock[0]

    def flipped(view):
        return view.sample(rng).play(view.legal_actions()[0]).view().position.face_up

    def next_dice(view):
        return view.sample(rng).play(view.legal_actions()[0]).dice

    for view, outcome, kinds in zip(
        views, (next_card, flipped, next_dice), (35, 36, 36), strict=True
    ):
        counts = np.array([*Counter(outcome(view) for _ in range(25 * kinds)).values()])
        assert len(counts) == kinds
        assert ((counts - 25) ** 2 / 25).sum() < 67  # chi-squared, at 0.1%


def test_a_great_bank_makes_no_long_list():
    start = chess.Position.from_fen(variant="v2", banks=(10**6, 10**6))
    state = chess.new_game(start).play(chess.Action(chess.read_move(start, "e4"), buys=True))
    bids = state.legal_actions()
    assert [*map(str, (*bids[:2], bids[-1]))] == ["yield", "bid 4", "bid 1000000"]
    assert state.play(bids[-1]).position.banks == (2 * 10**6, 0)
    for bid in chess.Trade("bid", 3), chess.Trade("offer", 9), chess.Trade("bid", "9"):
        assert bid not in bids


def test_a_game_of_chess_is_unfinished_after_1000_rolls():
    state = chess.new_game(chess.Position.from_fen(rules=chess.Rules(pass_="free")))
    for _ in range(1000):
        state = state.play(chess.PASS)
    assert (state.over, state.unfinished, state.result()) == (True, True, (0.5, 0.5))
