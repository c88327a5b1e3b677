"""A player of one's own in one seat of one game."""

from collections.abc import Callable
from itertools import islice
from typing import Any, TypeVar

import numpy as np

from podarki.solvers.interface import View
from podarki.solvers.own_players.player import OwnPlayer
from podarki.solvers.own_players.sources import fault_fields
from podarki.solvers.records import IllegalError, PodarkiError

T = TypeVar("T")

_MOST_LISTED = 8


class Seated:
    """`index` is the game's in a batch. A single decision has none."""

    def __init__(self, player: OwnPlayer, seed: int, index: int | None, seat: int) -> None:
        self._player, self._function, self._index = player, player.load(), index
        # Not `[seed, index, seat]`: for seat 0 that is the very stream that shuffles a stock.
        key = np.random.SeedSequence(seed % 2**64, spawn_key=(index or 0, seat))
        self._rng = np.random.Generator(np.random.PCG64(key))

    def act(self, view: View[Any], play: Callable[[Any], T]) -> T:
        """Ask the player, and hand its answer to `play`, which refuses with `IllegalError`."""
        try:
            action = self._function(view, self._rng)
        except (Exception, SystemExit) as error:
            fault = fault_fields(error, self._player.file)
            raise self._failure("player-raised", **fault) from error
        try:
            return play(action)
        except IllegalError as error:
            actions = view.legal_actions()
            legal = [*map(str, islice(actions, _MOST_LISTED))]
            legal += ["…"] * (len(actions) > _MOST_LISTED)
            raise self._failure("player-illegal", **error.reason.fields, legal=legal) from None

    def _failure(self, code: str, **fields: Any) -> PodarkiError:
        return PodarkiError(code, player=str(self._player), game=self._index, **fields)
