import multiprocessing
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers import vector as wrappers
from pettingzoo.test import api_test, seed_test

from podarki.analysis import environments, runner
from podarki.analysis.chess.experiments import Duel
from podarki.analysis.environments.batches import TABLES
from podarki.analysis.khrendiki.experiments import Deals
from podarki.solvers import chess, khrendiki, khrest
from podarki.solvers.kernels.batched import WAIT, reward_of
from podarki.solvers.records import IllegalError, InvalidError
from tests.solvers.interface.tables import PROMOTIONS, anything, rng_of

SINGLE = [
    ("Khrest", {}),
    ("Khrest", {"deck": "A23:HD", "rules": {"sides": 3}, "max_moves": 9, "shaped": True}),
    ("Khrendiki", {}),
    ("Khrendiki", {"seats": 3, "opponent": anything}),
    ("Chess", {"opponent": "greedy"}),
    ("Chess", {"variant": "v2", "fen": PROMOTIONS, "banks": (90, 40), "opponent": "blocker"}),
]
BY_TURNS = [
    ("khrendiki", {}),
    ("khrendiki", {"seats": 5, "deck": 54, "rules": {"draw": "any-time"}}),
    ("chess", {}),
    ("chess", {"variant": "v2", "fen": PROMOTIONS, "banks": (200, 100)}),
]


def any_legal(masks, rng):
    return (rng.random(masks.shape) + masks).argmax(axis=-1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("game", "table"), SINGLE)
def test_gymnasium_accepts_every_game(game, table):
    check_env(gymnasium.make(f"podarki.analysis.environments:podarki/{game}-v0", **table).unwrapped)
    check_env(getattr(environments, game.lower())(**{"opponent": None, **table}))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("game", "table"), SINGLE)
def test_gymnasiums_vector_wrappers_count_the_games(game, table):
    envs = gymnasium.make_vec(f"podarki/{game}-v0", 8, **table)
    # Apart, since an older Gymnasium cannot make a list of its own episode statistics.
    assert len(wrappers.DictInfoToList(envs).reset(seed=1)[1]) == 8
    envs = wrappers.NormalizeObservation(wrappers.RecordEpisodeStatistics(envs))
    envs = wrappers.NormalizeReward(wrappers.FlattenObservation(envs))
    rng, (_, infos), episodes = rng_of(1), envs.reset(seed=1), 0
    for _ in range(150):
        actions = any_legal(infos["action_mask"], rng)
        observations, _, terminated, truncated, infos = envs.step(actions)
        counted = infos.get("_episode", np.zeros(8, bool))
        assert counted.tolist() == (terminated | truncated).tolist()
        episodes += counted.sum()
    assert observations.shape == envs.observation_space.shape
    assert episodes or (game, table) == SINGLE[0]


@pytest.mark.parametrize("limit", ["max_moves", "max_episode_steps"])
def test_a_vector_shows_the_last_observation_and_then_a_new_game(limit):
    envs = gymnasium.make_vec("podarki/Khrest-v0", 2, **{limit: 1})
    twin = environments.batched("khrest", 2)
    first, _ = envs.reset(seed=5)
    assert np.array_equal(first, twin.reset(5).observations)
    last, _, terminated, truncated, _ = envs.step(np.array([0, 1]))
    assert np.array_equal(last, twin.step([0, 1]).observations)
    assert (terminated.any(), truncated.all()) == (False, True)
    fresh, rewards, _, truncated, _ = envs.step(np.array([7, 7]))
    assert np.array_equal(fresh, twin.reset().observations)
    assert (rewards.any(), truncated.any()) == (False, False)
    partly, _ = envs.reset(options={"reset_mask": np.array([False, True])})
    assert (partly == fresh).all(axis=1).tolist() == [True, False]


@pytest.mark.parametrize(
    ("game", "opponent"), [("Khrendiki", "greedy"), ("Khrendiki", anything), ("Chess", "greedy")]
)
def test_a_random_agent_scores_what_random_does(game, opponent):
    players = "random", "random" if callable(opponent) else opponent
    batch = Deals(khrendiki.Setup(), players)
    if game == "Chess":
        batch = Duel(chess.Pairing(chess.Position.from_fen(), players))
    score = batch.estimate(runner.run(batch, 10_000)).value
    envs, rng = gymnasium.make_vec(f"podarki/{game}-v0", 32, opponent=opponent), rng_of(4)
    (_, info), scores, seats = envs.reset(seed=1), [], set()
    while len(scores) < (100 if callable(opponent) else 400):
        _, rewards, terminated, _, info = envs.step(any_legal(info["action_mask"], rng))
        scores += ((rewards[terminated] + 1) / 2).tolist()
        assert not rewards[~terminated].any()
        seats.update(info["seat"].tolist())
    assert seats == {0, 1}
    assert abs(np.mean(scores) - score) < 3 * np.sqrt(score * (1 - score) / len(scores))


def test_a_masked_action_loses_and_a_game_lost_unplayed_is_skipped():
    env = environments.chess(opponent="greedy", fen="8/8/8/3kK3/8/8/8/8 w", seat=1)
    for seed in range(20):
        _, info = env.reset(seed=seed)
        assert (info["seat"], info["action_mask"].any()) == (1, True)
        assert env.step(info["action_mask"].argmin())[1:4] == (-1, True, False)


def test_an_unseeded_reset_goes_on_to_new_games():
    for env in environments.batched("khrest"), gymnasium.make_vec("podarki/Khrest-v0", 9):
        assert len({env.reset()[0].tobytes() for _ in range(5)}) == 5


@pytest.mark.parametrize(("game", "table"), [("khrest", {}), *BY_TURNS])
def test_a_reset_in_mid_game_leaves_no_trace(game, table):
    batch, rng = environments.batched(game, 32, **table), rng_of(5)
    step, script = batch.reset(1), []
    for _ in range(10):
        script.append(any_legal(step.masks, rng))
        step = batch.step(script[-1])
    batch.reset(1)
    assert all(map(np.array_equal, step, [batch.step(actions) for actions in script][-1]))


def first_legal(observation, mask, rng):
    return mask.argmax()


@environments.policy_player
def last_legal(observation, mask, rng):
    return np.flatnonzero(mask)[-1]


def go_on(everything):
    batch, single, vector, by_turns, players = everything
    masks = batch.carry_out(WAIT).masks
    by_turns.step(by_turns.last()[0]["action_mask"].argmax())
    seen = [
        batch.step(masks.argmax(axis=1)).observations,
        single.step(single.unwrapped.action_masks().argmax())[0],
        vector.step(vector.action_masks().argmax(axis=1))[0],
        by_turns.last()[0]["observation"],
    ]
    view = khrendiki.new_game().view()
    return [each.tobytes() for each in seen], [str(player(view, None)) for player in players]


def test_everything_goes_on_in_a_fresh_process():
    everything = [
        environments.batched("khrest", 3, deck=12),
        gymnasium.make("podarki/Khrendiki-v0", opponent=last_legal),
        gymnasium.make_vec("podarki/Chess-v0", 3, opponent="greedy"),
        environments.chess(variant="v2"),
    ]
    for each in everything:
        each.reset(seed=3)
    everything.append([last_legal, environments.policy_player(first_legal)])
    go_on(everything)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        elsewhere = pool.submit(go_on, pickle.loads(pickle.dumps(everything))).result()
    assert elsewhere == go_on(everything)


@pytest.mark.filterwarnings("ignore::UserWarning")  # of any masked observation, which is a dict
@pytest.mark.parametrize(("game", "table"), BY_TURNS)
def test_pettingzoo_accepts_the_others(game, table):
    make = getattr(environments, game)
    api_test(make(**table), num_cycles=200)
    seed_test(lambda: make(**table), num_cycles=100)


@pytest.mark.parametrize(("shaped", "total"), [(False, 1), (True, 2 - 1 / 24)])
def test_following_the_hints_earns_the_reward(shaped, total):
    env = environments.khrest(deck=12, shaped=shaped, render_mode="ansi")
    env.reset(seed=1)
    terminated, rewards = False, []
    while not terminated:
        seen = khrest.read_seen(
            env.render().strip("<View>").partition("unseen")[0] + "; stock: ?", 12
        )
        for step in khrest.hint(seen).plan:
            _, reward, terminated, truncated, _ = env.step(step)
            rewards.append(reward)
    assert (sum(rewards), truncated, any(rewards[:-1])) == (pytest.approx(total), False, shaped)


def test_a_masked_move_of_khrest_only_uses_up_time():
    env = environments.khrest(max_moves=2)
    before, info = env.reset(seed=1)
    assert info["action_mask"].tolist() == env.action_masks().tolist() == [1] * 4 + [0] * 4
    assert env.step(7)[1:4] == (0, False, False)
    after, *ending, _ = env.step(7)
    assert (ending, after.tolist()) == ([0, False, True], before.tolist())


@pytest.mark.parametrize(("game", "table"), BY_TURNS)
def test_a_batch_and_an_environment_play_as_states_do(game, table):
    """Row 1 of three, through two games and the restart between them."""
    batch, rng = environments.batched(game, 3, **table), rng_of(1)
    step = batch.reset(seed=7)
    for index in 1, 4:
        env = getattr(environments, game)(**table)
        env.reset(seed=7)
        for _ in range(index):
            env.reset()
        if game == "chess":
            state = chess.new_game(chess.Position.from_fen(**table), 7, index)
        else:
            state = khrendiki.new_game(batch.table.state_of(batch.structs[0]).setup, 7, index)
        while not state.over:
            seen, view = env.last()[0], state.view()
            assert env.agent_selection == f"player_{step.seats[1]}" == f"player_{state.seat}"
            assert np.array_equal(
                [seen["observation"], step.observations[1]], [view.observation()] * 2
            )
            assert np.array_equal([seen["action_mask"], step.masks[1]], [view.action_mask()] * 2)
            actions = any_legal(step.masks, rng)
            env.step(actions[1])
            step, state = batch.step(actions), state.play(view.action(actions[1]))
            assert step.rewards[1].tolist() == list(env.rewards.values())
            assert (step.terminated[1], step.truncated[1]) == env.last()[2:4]
        rewards = [reward_of(share, state.seats) for share in state.result()]
        assert list(env.rewards.values()) == pytest.approx(rewards)


def test_a_batch_of_khrest_plays_by_the_rules():
    table, rng, endings = {"deck": "A23:HD", "max_moves": 40}, rng_of(2), set()
    batch = environments.batched("khrest", 1, **table)
    step = batch.reset()
    for _ in range(40):
        stock = batch.structs["board"]["pile"][0, khrest.CENTRE, 5::-1].tolist()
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
        (lambda: environments.khrest(opponent="random"), "no-such-seat"),
        (lambda: environments.chess(opponent="random", seat=2), "no-such-seat"),
        (lambda: environments.chess(opponent="nobody"), "chess-player"),
        (lambda: environments.khrest().reset(options={"deal": 3}), "reset-options"),
        (lambda: environments.chess().reset(options={"fen": ""}), "reset-options"),
        (lambda: environments.chess(render_mode="human"), "render-mode"),
        (lambda: environments.chess(variant="v2", fen="k7/8/8/8/8/8/8/K7 w"), "state-over"),
    ],
)
def test_wrong_arguments_are_named(make, code):
    with pytest.raises(InvalidError, match=code):
        make()


def test_without_the_extra_only_the_single_environments_are_missing():
    program = """
import sys
sys.modules["gymnasium"] = None
from podarki.analysis import environments
print(environments.batched("khrendiki", 2).reset().masks.any())
environments.khrest()
"""
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (ran.stdout, ran.stderr.split()[-1]) == ("True\n", "extra='rl'")
