"""Players of one's own, playouts, the batched step, and trained agents."""

import json
import re
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import numpy as np

from podarki.analysis import runner
from podarki.analysis.chess.experiments import Duel
from podarki.analysis.khrendiki.experiments import Deals
from podarki.solvers import chess, khrendiki
from podarki.solvers.budget import Budget
from tests.benchmarks.harness import main
from tests.benchmarks.measuring import (
    Figure,
    best_of,
    measurement,
    podarki,
    run_program,
    share_figure,
    timed,
)

MANUAL = Path(__file__).parents[2] / "docs" / "laboratory.md"
TABLES = {
    "Khrest": ("khrest", {}),
    "Khrendiki": ("khrendiki", {}),
    "chess, version 1": ("chess", {}),
    "chess, version 2": ("chess", {"variant": "v2"}),
}


def anything(view, rng):
    actions = view.legal_actions()
    return actions[rng.integers(len(actions))]


def by_hand(games):
    """The loop that a user of the library wrote before there were players of one's own."""
    setup, rng = khrendiki.Setup(), np.random.default_rng(1)
    for index in range(games):
        deal = khrendiki.Deal(setup, khrendiki.shuffled_deck(setup, 1, index), index % 2)
        while not deal.over:
            position = deal.position()
            ours = deal.seat and khrendiki.decide(position, "greedy", seed=len(deal.actions))
            deal = deal.play(ours or anything(position, rng))


@measurement
def own_player(quick):
    games, experiment = 300 if quick else 2000, Deals(khrendiki.Setup(), (anything, "greedy"))
    _, seconds = yield from best_of(3, runner.run, experiment, games, jobs=1)
    yield Figure("a random Python player against greedy, deals a second", games / seconds)


@measurement
def own_loop(quick):
    games = 5 if quick else 30
    _, seconds = yield from best_of(3, by_hand, games)
    yield Figure("the same by a loop over Deal and decide", games / seconds)


@measurement
def playouts(quick):
    start = chess.Position.from_fen()
    for game, player, games in (
        ("Khrendiki", "greedy", 50_000),
        ("Khrendiki", "shrewd", 5000),
        ("chess", "random", 20_000),
        ("chess", "engine:1", 200),
    ):
        if game == "chess":
            state, batch = chess.new_game(start), Duel(chess.Pairing(start, (player, player)))
        else:
            state, batch = khrendiki.new_game(), Deals(khrendiki.Setup(), (player, player))
        games //= 10 if quick else 1
        _, own = yield from best_of(3, batch.play, range(games), Budget())
        _, seconds = yield from best_of(3, state.playouts, games, player)
        part = f"({own / seconds:.0%} of a batch's kernel)"
        yield Figure(f"{game}, {player}: playouts a second", games / seconds, "{:,.0f}", part)


def policy_of(weights, observations, masks):
    hidden = np.maximum(observations @ weights[0], 0)
    logits = hidden @ weights[1]
    moves = np.where(masks, logits[:, :-1], -np.inf)
    chances = np.exp(moves - moves.max(axis=1, keepdims=True))
    return hidden, chances / chances.sum(axis=1, keepdims=True), logits[:, -1]


def drawn(chances, rng):
    sums = chances.cumsum(axis=1)
    return (sums > sums[:, -1:] * rng.random((len(sums), 1))).argmax(axis=1)


def actor_critic(env, updates, rng):
    """One hidden layer, trained by Adam on returns of eight steps."""
    shapes = (env.observation_size, 64), (64, env.action_count + 1)
    weights = [rng.normal(0, 0.1, shape).astype(np.float32) for shape in shapes]
    moments, squares = ([np.zeros_like(layer) for layer in weights] for _ in range(2))
    step = env.reset(seed=1)
    for _ in range(updates):
        history, gradients = [], [0, 0]
        for _ in range(8):
            hidden, chances, values = policy_of(weights, step.observations, step.masks)
            actions = drawn(chances, rng)
            before, step = step, env.step(actions)
            history.append((before.observations, hidden, chances, values, actions, step))
        returns = policy_of(weights, step.observations, step.masks)[2]
        for observations, hidden, chances, values, actions, after in reversed(history):
            returns = after.rewards[:, 0] + 0.97 * returns * ~(after.terminated | after.truncated)
            chances[np.arange(env.games), actions] -= 1
            errors = np.column_stack([chances, -np.ones_like(values)]) * (returns - values)[:, None]
            gradients[0] += observations.T @ (errors @ weights[1].T * (hidden > 0))
            gradients[1] += hidden.T @ errors
        for layer, moment, square, gradient in zip(
            weights, moments, squares, gradients, strict=True
        ):
            moment += 0.1 * (gradient - moment)
            square += 0.01 * (gradient**2 - square)
            layer -= 0.002 * moment / (np.sqrt(square) + 1e-6)
    return weights


@measurement
def shaped_reward(quick):
    from podarki.analysis import environments
    from podarki.solvers.estimates import share

    rng, table, games = np.random.default_rng(1), {"deck": 8, "max_moves": 100}, 2000
    for name, shaped, updates in ("untrained", False, 0), ("plain", False, 1), ("shaped", True, 1):
        env = environments.batched("khrest", 128, shaped=shaped, **table)
        weights, seconds = timed(actor_critic, env, updates * (150 if quick else 1500), rng)
        trial = environments.batched("khrest", games, **table)
        step, going, wins = trial.reset(seed=2), np.ones(games, bool), 0
        while going.any():
            step = trial.step(drawn(policy_of(weights, step.observations, step.masks)[1], rng))
            wins += step.rewards[going, 0].sum()
            going &= ~(step.terminated | step.truncated)
        won = share(float(wins), games)
        yield share_figure(f"8 cards won in 100 moves, {name}", won, f"after {seconds:.0f} s")


def random_actions(env, steps):
    """The actions of random play from `env.reset(1)`, so that choosing them is off the clock."""
    step, rng, script = env.reset(1), np.random.default_rng(1), []
    for _ in range(steps):
        rows, numbers = np.divmod(np.flatnonzero(step.masks), env.action_count)
        counts = np.bincount(rows)
        script.append(numbers[counts.cumsum() - 1 - rng.integers(counts)])
        step = env.step(script[-1])
    return script


def replay(env, script):
    env.reset(1)
    for actions in script:
        env.step(actions)


@measurement
def batched_step(quick):
    from podarki.analysis import environments  # late, since an earlier commit lacks it

    for name, (game, table) in TABLES.items():
        for games in 256, 4096:
            env = environments.batched(game, games, **table)
            script = random_actions(env, (50_000 if quick else 800_000) // games)
            _, seconds = yield from best_of(3, replay, env, script)
            yield Figure(f"{name}, {games:,} games: steps a second", games * len(script) / seconds)


@measurement
def trained_agent(quick):
    games = 400 if quick else 4000
    (source,) = re.findall(r"cat > agent.py <<'END'\n(.*?)^END", MANUAL.read_text(), re.S | re.M)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("agent.py").write_text(source)
        _, seconds = timed(run_program, sys.executable, "agent.py", OMP_NUM_THREADS="1")
        figures = [Figure("the manual's training, as a whole process", seconds, "{:.1f} s")]
        for rival in "random", "greedy":
            command = "khrendiki", "batch", "--players", f"agent.py:agent,{rival}", "--duplicate"
            text = podarki(*command, "-n", games, "--jobs=1", "--store=runs.sqlite", "--json")
            agent = json.loads(text)["players"][0]
            interval = "({:.1%}-{:.1%})".format(*agent["interval"])
            name = f"  its wins against {rival}, {games:,} deals"
            figures.append(Figure(name, agent["win_rate"], "{:.1%}", interval))
    yield from figures


if __name__ == "__main__":
    main("laboratory")
