"""Khrendiki and chess as AEC environments of PettingZoo."""

import secrets
from typing import Any

import numpy as np

from podarki.analysis.environments.batches import (
    RENDER_MODES,
    Batched,
    checked_mode,
    refuse_options,
)
from podarki.analysis.environments.single_agent import GameEnv
from podarki.analysis.installation import needs_extra
from podarki.solvers.interface import checked_number
from podarki.solvers.kernels.batched import BEGIN, PLAY, WAIT, Timestep

with needs_extra("rl"):
    from gymnasium import spaces
    from pettingzoo import AECEnv


class TurnsEnv(AECEnv):  # type: ignore[misc]
    """`player_N` has seat N. A masked action raises `IllegalError`, and changes nothing."""

    def __init__(self, game: str, render_mode: str | None = None, **table: Any) -> None:
        self._batch = batch = Batched(game, 1, **table)
        self.render_mode, name = checked_mode(render_mode), f"podarki_{game}_v0"
        self.metadata = {"name": name, "render_modes": RENDER_MODES, "is_parallelizable": False}
        self.possible_agents = agents = [f"player_{seat}" for seat in range(batch.seats)]
        self.action_spaces = {agent: spaces.Discrete(batch.action_count) for agent in agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (batch.observation_size,), np.float32),
                action_mask=spaces.Box(0, 1, (batch.action_count,), np.int8),
            )
            for agent in agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        refuse_options(options, "options")  # PettingZoo's own test passes that one.
        if seed is not None or not self._batch.is_seeded:
            self._batch.seed(secrets.randbits(63) if seed is None else seed)
        self.agents = list(self.possible_agents)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._skip_agent_selection = None
        self._follow(self._batch.carry_out(BEGIN))

    def observe(self, agent: str) -> dict[str, Any]:
        step = self._batch.carry_out(WAIT, viewers=self.possible_agents.index(agent))
        return {"observation": step.observations[0], "action_mask": step.masks[0].view(np.int8)}

    def step(self, action: Any) -> None:
        if self._batch.is_seeded and self._over:
            self._was_dead_step(action)
            return
        number = checked_number(action, self._batch.action_count)
        self._follow(self._batch.carry_out(PLAY, [number], viewers=0))
        self._accumulate_rewards()

    def render(self) -> str | None:
        return self.render_mode and self._batch.text(0)

    def close(self) -> None:
        """There is nothing to release."""

    def _follow(self, step: Timestep) -> None:
        self.agent_selection = self.agents[step.seats[0]]
        self.rewards = dict(zip(self.agents, step.rewards[0].tolist(), strict=True))
        self.terminations = dict.fromkeys(self.agents, bool(step.terminated[0]))
        self.truncations = dict.fromkeys(self.agents, bool(step.truncated[0]))
        self._over: bool = step.terminated[0] or step.truncated[0]


def khrendiki(**arguments: Any) -> TurnsEnv | GameEnv:
    """With an `opponent` it is Gymnasium's, as is `chess`."""
    return (GameEnv if "opponent" in arguments else TurnsEnv)("khrendiki", **arguments)


def chess(**arguments: Any) -> TurnsEnv | GameEnv:
    return (GameEnv if "opponent" in arguments else TurnsEnv)("chess", **arguments)
