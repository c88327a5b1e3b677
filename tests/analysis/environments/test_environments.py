import sys

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from podarki.analysis import environments
from podarki.analysis.environments.tables import TABLES
from podarki.solvers import khrest
from podarki.solvers.kernels.batched import reward_of
from podarki.solvers.records import IllegalError, InvalidError, PodarkiError
from tests.solvers.interface.tables import PROMOTIONS, rng_of

BY_TURNS = [
    ("khrendiki", {}),
    ("khrendiki", {"seats": 5, "deck": 54, "rules": {"draw": "any-time"}}),
    ("chess", {}),
    ("chess", {"variant": "v2", "fen": PROMOTIONS, "banks": (200, 100)}),
]


def any_legal(masks, rng):
    return (rng.random(masks.shape) + masks).argmax(axis=-1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("table", [{}, {"deck": "A23:HD", "rules": {"sides": 3}, "max_moves": 9}])
def test_gymnasium_accepts_khrest(table):
    check_env(environments.khrest(**table))


@pytest.mark.filterwarnings("ignore::UserWarning")  # of any masked observation, which is a dict
@pytest.mark.parametrize(("game", "table"), BY_TURNS)
def test_pettingzoo_accepts_the_others(game, table):
    make = getattr(environments, game)
    api_test(make(**table), num_cycles=200)
    seed_test(lambda: make(**table), num_cycles=100)


def test_following_the_hints_earns_the_reward():
    env = environments.khrest(deck=12, render_mode="ansi")
    env.reset(seed=1)
    terminated, rewards = False, []
    while not terminated:
        seen = khrest.read_seen(
            env.render().strip("<View>").partition("unseen")[0] + "; stock: ?", 12
        )
        for step in khrest.hint(seen).plan:
            _, reward, terminated, truncated, _ = env.step(step)
            rewards.append(reward)
    assert (rewards[-1], sum(rewards), truncated) == (1, 1, False)


def test_a_masked_move_of_khrest_only_uses_up_time():
    env = environments.khrest(max_moves=2)
    before, info = env.reset(seed=1)
    assert info["action_mask"].tolist() == env.action_masks().tolist() == [1] * 4 + [0] * 4
    assert env.step(7)[1:4] == (0, False, False)
    after, *ending, _ = env.step(7)
    assert (ending, after.tolist()) == ([0, False, True], before.tolist())


@pytest.mark.parametrize(("game", "table"), BY_TURNS)
def test_a_batch_plays_as_single_environments_do(game, table):
    """Row 1 of three, through two games and the restart between them."""
    batch, rng = environments.batched(game, 3, **table), rng_of(1)
    step = batch.reset(seed=7)
    for index in 1, 4:
        env = getattr(environments, game)(**table)
        env.reset(seed=7)
        for _ in range(index):
            env.reset()
        while not env.last()[2]:
            seen = env.last()[0]
            assert env.agent_selection == f"player_{step.seats[1]}"
            assert np.array_equal(seen["observation"], step.observations[1])
            assert np.array_equal(seen["action_mask"], step.masks[1])
            actions = any_legal(step.masks, rng)
            env.step(actions[1])
            step = batch.step(actions)
            assert step.rewards[1].tolist() == pytest.approx(list(env.rewards.values()))
            assert (step.terminated[1], step.truncated[1]) == env.last()[2:4]
        assert sum(env.rewards.values()) == pytest.approx(0)


def test_a_batch_of_khrest_plays_by_the_rules():
    table, rng, endings = {"deck": "A23:HD", "max_moves": 40}, rng_of(2), set()
    batch = environments.batched("khrest", 1, **table)
    step = batch.reset()
    for _ in range(40):
        stock = batch._states["board"]["pile"][0, khrest.CENTRE, 5::-1].tolist()
        state = khrest.new_game(khrest.Position.of(stock), 40)
        while not state.over:
            assert np.array_equal(step.observations[0], state.view().observation())
            assert np.array_equal(step.masks[0], state.view().action_mask())
            actions = any_legal(step.masks, rng)
            state, step = state.play(state.view().action(actions[0])), batch.step(actions)
        assert step.rewards[0, 0] == reward_of(state.result()[0], 1)
        assert (step.terminated[0], step.truncated[0]) == (not state.unfinished, state.unfinished)
        endings.add(tuple(stock))
    assert len(endings) > 35


def test_a_batch_rewards_a_win_of_khrest():
    batch = environments.batched("khrest", 2, deck="A:H")
    batch.reset()
    step = batch.step([0, 1])
    assert (step.rewards.tolist(), step.terminated.tolist()) == ([[1], [0]], [True, False])


@pytest.mark.parametrize("game", TABLES)
def test_a_refused_step_moves_no_game(game):
    batch, twin = environments.batched(game, 4), environments.batched(game, 4)
    with pytest.raises(IllegalError, match="reset-first"):
        batch.step([0] * 4)
    twin.reset()
    masks = batch.reset().masks
    actions = masks.argmax(axis=1)
    for wrong in masks[3].argmin(), -1, batch.action_count, 2**62:
        with pytest.raises(IllegalError, match="row=3"):
            batch.step([*actions[:3], wrong])
    for wrong in actions[:3], actions / 1, None:
        with pytest.raises(InvalidError, match="batch-actions"):
            batch.step(wrong)
    assert all(map(np.array_equal, batch.step(actions), twin.step(actions)))


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda: environments.batched("go"), "no-such-game"),
        (lambda: environments.batched("chess", 10**9), "batch-size"),
        (lambda: environments.khrest(max_moves=0), "max-moves"),
        (lambda: environments.khrest(rules={"ace": "wild"}), "rule-name"),
        (lambda: environments.khrendiki(rules="jokers=2"), "rule-form"),
        (lambda: environments.khrendiki(seats=9), "khrendiki-seats"),
        (lambda: environments.chess(render_mode="human"), "render-mode"),
        (lambda: environments.chess(variant="v2", fen="k7/8/8/8/8/8/8/K7 w"), "state-over"),
    ],
)
def test_wrong_arguments_are_named(make, code):
    with pytest.raises(InvalidError, match=code):
        make()


def test_without_the_extra_only_the_single_environments_are_missing(monkeypatch):
    for module in "episodes", "single_agent", "multi_agent":
        monkeypatch.delitem(sys.modules, f"podarki.analysis.environments.{module}", raising=False)
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    for make in environments.khrest, environments.chess:
        with pytest.raises(PodarkiError, match="extra='rl'"):
            make()
    assert environments.batched("khrendiki", 2).reset().masks.any()
