"""Blind Khrest as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec

from podarki.analysis.environments.episodes import RENDER_MODES, Episodes
from podarki.analysis.environments.tables import khrest_table
from podarki.solvers.interface import Mask, Observation, checked_number

Info = dict[str, Any]


class PatienceEnv(gymnasium.Env[Observation, Any]):
    """A masked action uses up a move and changes nothing, since many agents know no masks."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 4}  # noqa: RUF012

    def __init__(self, render_mode: str | None = None, **arguments: Any) -> None:
        table = khrest_table(**arguments)
        self._episodes = Episodes(table, render_mode)
        self._max_moves, self._moves = table.max_moves, 0
        self.render_mode = render_mode
        self.observation_space = self._episodes.observation_space()
        self.action_space = self._episodes.action_space()
        arguments["render_mode"] = render_mode
        self.spec = EnvSpec("podarki/Khrest-v0", f"{__name__}:PatienceEnv", kwargs=arguments)

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        self._episodes.begin(int(self.np_random.integers(2**63)))
        self._moves = 0
        return self._episodes.state.observation(0), self._info()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        episodes, mask = self._episodes, self._episodes.mask(0)
        reward = 0.0
        if mask[checked_number(action, len(mask))]:
            episodes.play(action)
            reward = episodes.rewards()[0]
        self._moves += 1
        state = episodes.state
        terminated = state.over and not state.unfinished
        truncated = not terminated and self._moves >= self._max_moves
        return state.observation(0), reward, terminated, truncated, self._info()

    def action_masks(self) -> Mask:
        """By the name that MaskablePPO asks for."""
        return self._episodes.mask(0).astype(np.bool_)

    def render(self) -> Any:
        return self._episodes.render()

    def _info(self) -> Info:
        return {"action_mask": self._episodes.mask(0)}
