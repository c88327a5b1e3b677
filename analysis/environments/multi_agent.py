"""Khrendiki and chess as AEC environments of PettingZoo."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from podarki.analysis.environments.episodes import RENDER_MODES, Episodes
from podarki.analysis.environments.tables import Table


class TurnsEnv(AECEnv):  # type: ignore[misc]
    """`player_N` has seat N. A masked action raises `IllegalError`, and changes nothing."""

    def __init__(self, table: Table, render_mode: str | None) -> None:
        super().__init__()
        self._episodes = episodes = Episodes(table, render_mode)
        self.render_mode = render_mode
        name = f"podarki_{table.name}_v0"
        self.metadata = {"name": name, "render_modes": RENDER_MODES, "is_parallelizable": False}
        self.possible_agents = [f"player_{seat}" for seat in range(table.batch.seats)]
        self.action_spaces = {agent: episodes.action_space() for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=episodes.observation_space(),
                action_mask=spaces.Box(0, 1, (table.batch.action_count,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._episodes.begin(seed)
        self.agents = list(self.possible_agents)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._skip_agent_selection = None
        self._follow_state()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        seat = self.possible_agents.index(agent)
        observation = self._episodes.state.observation(seat)
        return {"observation": observation, "action_mask": self._episodes.mask(seat)}

    def step(self, action: Any) -> None:
        if self._episodes.state.over:
            self._was_dead_step(action)
            return
        self._episodes.play(action)
        self._follow_state()
        self._accumulate_rewards()

    def render(self) -> str | None:
        return self._episodes.render()

    def close(self) -> None:
        """There is nothing to release."""

    def _follow_state(self) -> None:
        state = self._episodes.state
        self.agent_selection = self.agents[state.seat]
        self.rewards = dict(zip(self.agents, self._episodes.rewards(), strict=True))
        self.terminations = dict.fromkeys(self.agents, state.over and not state.unfinished)
        self.truncations = dict.fromkeys(self.agents, state.unfinished)
