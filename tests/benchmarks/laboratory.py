"""Players of one's own, the batched step, and the manual's trained agent."""

import json
import re
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import numpy as np

from podarki.analysis import runner
from podarki.analysis.khrendiki.experiments import Deals
from podarki.solvers import khrendiki
from tests.benchmarks.harness import main
from tests.benchmarks.measuring import (
    Figure,
    best_of,
    measurement,
    podarki,
    run_program,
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


def random_actions(env, steps):
    """The actions of random play from `env.reset()`, so that choosing them is off the clock."""
    step, rng, script = env.reset(), np.random.default_rng(1), []
    for _ in range(steps):
        rows, numbers = np.divmod(np.flatnonzero(step.masks), env.action_count)
        counts = np.bincount(rows)
        script.append(numbers[counts.cumsum() - 1 - rng.integers(counts)])
        step = env.step(script[-1])
    return script


def replay(env, script):
    env.reset()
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
