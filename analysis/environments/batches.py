"""Many games that step together in one kernel. This needs no extra."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from podarki.analysis.environments.tables import TABLES
from podarki.solvers.kernels.batched import Batch, Timestep
from podarki.solvers.kernels.bits import signed
from podarki.solvers.kernels.structs import Ints
from podarki.solvers.records import IllegalError, InvalidError

MOST_GAMES = 1 << 16


class Batched:
    """Make one with `batched`. A game that ends gives its row to the next at once."""

    def __init__(self, batch: Batch, games: int) -> None:
        if not 1 <= games <= MOST_GAMES:
            raise InvalidError("batch-size", games=games, most=MOST_GAMES)
        self.games, self.seats = games, batch.seats
        self.observation_size, self.action_count = batch.observation_size, batch.action_count
        self._batch, self._seed = batch, 0
        self._states = np.frombuffer(bytearray(batch.game.tobytes() * games), batch.game.layout)
        self._indices: Ints | None = None

    def reset(self, seed: int = 1) -> Timestep:
        """Row `r` plays the games `r`, `r + games`, `r + 2 * games`… of this seed."""
        self._seed, self._indices = signed(int(seed)), np.arange(self.games)
        return self._step(np.empty(0, np.int64))

    def step(self, actions: ArrayLike) -> Timestep:
        """One action's number for each game. A masked one raises, and no game then moves."""
        numbers = np.asarray(actions)
        if numbers.shape != (self.games,) or numbers.dtype.kind not in "iu":
            shape, kind = list(numbers.shape), str(numbers.dtype)
            raise InvalidError("batch-actions", games=self.games, shape=shape, kind=kind)
        return self._step(numbers)

    def _step(self, numbers: Ints) -> Timestep:
        if self._indices is None:
            raise IllegalError("reset-first")
        games, batch = self.games, self._batch
        out = Timestep(
            np.empty((games, self.observation_size), np.float32),
            np.empty((games, self.action_count), np.bool_),
            np.zeros(games, np.int64),
            np.zeros((games, self.seats), np.float32),
            np.zeros(games, np.bool_),
            np.zeros(games, np.bool_),
        )
        actions = numbers.astype(np.int64, order="C")  # A copy, which the kernel overwrites.
        refused = batch.step(self._states, batch.scratch, self._seed, self._indices, actions, out)
        if refused >= 0:
            raise IllegalError("illegal-action", action=str(numbers[refused]), row=refused)
        return out


def batched(game: str, games: int = 256, **table: Any) -> Batched:
    """So many games of `khrest`, `khrendiki` or `chess`, with its environment's arguments."""
    if game not in TABLES:
        raise InvalidError("no-such-game", name=game, names=list(TABLES))
    return Batched(TABLES[game](**table).batch, games)
