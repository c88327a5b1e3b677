"""Gymnasium's environments: blind Khrest, and the other games against an opponent."""

from dataclasses import replace
from typing import Any

import numpy as np

from podarki.analysis.environments.batches import (
    RENDER_MODES,
    Batched,
    checked_mode,
    refuse_options,
)
from podarki.analysis.installation import needs_extra
from podarki.solvers.interface import Mask, Observation, Player, checked_number, illegal_action
from podarki.solvers.kernels.batched import BEGIN, PLAY, WAIT, Timestep, reward_of
from podarki.solvers.plugins import OwnPlayer, has_own_form
from podarki.solvers.records import IllegalError, InvalidError

with needs_extra("rl"):
    import gymnasium
    from gymnasium import spaces
    from gymnasium.vector import AutoresetMode, VectorEnv
    from gymnasium.vector.utils import batch_space

Info = dict[str, Any]

_METADATA = {"render_modes": RENDER_MODES, "render_fps": 4}
_MOST_FALSE_STARTS = 1000


class GamesEnv(VectorEnv[Observation, Any, Any]):
    """A game's last step shows its end, and the step after that begins the next game.

    Many agents know no masks. So a masked action uses up a move of Khrest, and loses another game.
    """

    def __init__(
        self,
        game: str,
        num_envs: int = 1,
        opponent: str | Player | None = None,
        seat: int | None = None,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        **table: Any,
    ) -> None:
        self._batch = batch = Batched(game, num_envs, **table)
        if seat not in (None, *range(batch.seats)) or (opponent is not None and batch.seats == 1):
            raise InvalidError("no-such-seat", seat=1 if seat is None else seat, seats=batch.seats)
        self._opponent, self._seat = opponent or "random", seat
        if isinstance(opponent, str) and has_own_form(opponent):
            self._opponent = OwnPlayer(opponent)
        self._seats, self._steps = np.zeros((2, num_envs), np.int64)
        self._most_steps = max_episode_steps or np.inf
        if isinstance(opponent, str) and not has_own_form(opponent):
            self._let_ours_play(opponent, games=0)  # So that a wrong name is refused now.
        self._masks = np.zeros((num_envs, batch.action_count), np.bool_)
        self._ended = np.ones(num_envs, np.bool_)
        # Stable-Baselines3 asks every environment for pictures, whether it will draw them or not.
        self.render_mode = checked_mode(None if render_mode == "rgb_array" else render_mode)
        self.num_envs = num_envs
        self.metadata = {**_METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}
        self.single_observation_space = spaces.Box(0, 1, (batch.observation_size,), np.float32)
        self.single_action_space = spaces.Discrete(batch.action_count)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        refuse_options(options, "reset_mask")
        super().reset(seed=seed)
        chosen = (options or {}).get("reset_mask", True) | self._ended
        if seed is not None or not self._batch.is_seeded:
            self._batch.seed(int(self.np_random.integers(2**63)) if seed is None else seed)
        step = self._carry_out(np.where(chosen, BEGIN, WAIT))
        self._ended[:] = False
        return step.observations, self._info()

    def step(self, actions: Any) -> tuple[Observation, Any, Mask, Mask, Info]:
        batch, rows = self._batch, np.arange(self.num_envs)
        numbers = batch.checked(actions)
        if (wrong := (numbers < 0) | (numbers >= batch.action_count)).any():
            raise illegal_action(int(numbers[wrong][0]))
        is_masked = ~self._masks[rows, numbers] & ~self._ended
        if batch.seats == 1:
            batch.structs["moves_left"] -= is_masked
        orders = np.where(self._ended, BEGIN, np.where(is_masked, WAIT, PLAY))
        step = self._carry_out(orders, numbers)
        forfeited = is_masked & (batch.seats > 1)
        rewards = step.rewards[rows, self._seats] + forfeited * reward_of(0, batch.seats)
        self._steps += ~self._ended
        terminated = step.terminated | forfeited
        truncated = step.truncated | (self._steps >= self._most_steps)
        self._ended = terminated | truncated
        return step.observations, rewards, terminated, truncated, self._info()

    def action_masks(self) -> Mask:
        """A game that has ended takes any action, and ignores it."""
        return self._masks | self._ended[:, None]

    def render(self) -> Any:
        return self.render_mode and tuple(map(self._batch.text, range(self.num_envs)))

    def _info(self) -> Info:
        """By Gymnasium's convention, `_KEY` says which games have `KEY`."""
        info = {"action_mask": self.action_masks().view(np.int8), "seat": self._seats.copy()}
        return info | {f"_{key}": np.ones(self.num_envs, np.bool_) for key in info}

    def _carry_out(self, orders: Any, actions: Any = 0) -> Timestep:
        """On to the agent's next decision. A game that ends before his first one is skipped."""
        batch, begun = self._batch, orders == BEGIN
        drawn = self.np_random.integers(batch.seats, size=begun.sum())
        self._seats[begun], self._steps[begun] = drawn if self._seat is None else self._seat, 0
        for _ in range(_MOST_FALSE_STARTS):
            step = batch.carry_out(orders, actions, self._seats)
            if batch.seats > 1:
                self._let_opponent_play()
                step = batch.carry_out(WAIT, viewers=self._seats)
            orders = np.where(begun & (step.terminated | step.truncated), BEGIN, WAIT)
            if BEGIN not in orders:
                self._masks = step.masks
                return step
        raise InvalidError("state-over")

    def _let_ours_play(self, player: str, games: int) -> None:
        assert self._batch.table.play_on is not None
        self._batch.table.play_on(player, self._batch.structs[:games], self._seats)

    def _let_opponent_play(self) -> None:
        if isinstance(self._opponent, str):
            self._let_ours_play(self._opponent, self.num_envs)
            return
        games, table = self._batch.structs, self._batch.table
        for row, seat in enumerate(self._seats):
            state: Any = table.state_of(games[row])
            while not state.over and state.seat != seat:
                state = state.play(self._opponent(state.view(), self.np_random))
            games[row] = np.frombuffer(state._frozen, games.dtype)[0]


class GameEnv(gymnasium.Env[Observation, Any]):
    """A `GamesEnv` of one game."""

    metadata = _METADATA

    def __init__(self, game: str, **arguments: Any) -> None:
        self._games = games = GamesEnv(game, 1, **arguments)
        self.render_mode = games.render_mode
        self.observation_space = games.single_observation_space
        self.action_space = games.single_action_space
        registered = gymnasium.spec(f"podarki/{game.title()}-v0")
        self.spec = replace(registered, kwargs={"game": game, **arguments})

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        refuse_options(options)
        super().reset(seed=seed)
        return self._games.reset(seed=seed)[0][0], self._info()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        if self._games._ended[0]:
            raise IllegalError("reset-first")
        number = checked_number(action, self._games._batch.action_count)
        observations, rewards, terminated, truncated, _info = self._games.step([number])
        ending = bool(terminated[0]), bool(truncated[0])
        return observations[0], float(rewards[0]), *ending, self._info()

    def action_masks(self) -> Mask:
        """By the name that MaskablePPO asks for."""
        return np.array(self._games._masks[0] & ~self._games._ended[0])

    def render(self) -> Any:
        return self.render_mode and self._games.render()[0]

    def _info(self) -> Info:
        return {"action_mask": self.action_masks().view(np.int8), "seat": self._games._seats.item()}


def khrest(**arguments: Any) -> GameEnv:
    return GameEnv("khrest", **arguments)
