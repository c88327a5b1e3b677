"""What the Gymnasium and the PettingZoo environments share: games in turn, and their spaces."""

import secrets
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from podarki.analysis.environments.tables import Table
from podarki.solvers.interface import State
from podarki.solvers.kernels.batched import reward_of
from podarki.solvers.records import IllegalError, InvalidError

RENDER_MODES = ["ansi"]


class Episodes:
    """After a seed come the games 0, 1, 2… of that seed."""

    def __init__(self, table: Table, render_mode: str | None) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise InvalidError("render-mode", mode=render_mode, modes=RENDER_MODES)
        self._table, self._render_mode = table, render_mode
        self._seed, self._index = secrets.randbits(63), 0
        self._state: State[Any] | None = None

    @property
    def state(self) -> State[Any]:
        if self._state is None:
            raise IllegalError("reset-first")
        return self._state

    def begin(self, seed: int | None) -> None:
        if seed is not None:
            self._seed, self._index = int(seed), 0
        self._state = self._table.new_game(self._seed, self._index)
        self._index += 1

    def play(self, number: int) -> None:
        self._state = self.state.play(self.state.view().action(number))

    def mask(self, seat: int) -> NDArray[np.int8]:
        if self.state.over or self.state.seat != seat:
            return np.zeros(self._table.batch.action_count, np.int8)
        return self.state.view().action_mask().astype(np.int8)

    def rewards(self) -> list[float]:
        state = self.state
        if not state.over:
            return [0.0] * state.seats
        return [reward_of(share, state.seats) for share in state.result()]

    def render(self) -> str | None:
        state = self.state
        return self._render_mode and repr(state if state.over else state.view())

    def observation_space(self) -> spaces.Space[Any]:
        return spaces.Box(0, 1, (self._table.batch.observation_size,), np.float32)

    def action_space(self) -> spaces.Space[Any]:
        return spaces.Discrete(self._table.batch.action_count)
