"""A policy over observations, entered as a player."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from podarki.solvers.interface import Mask, Observation, Player, View


def policy_player(policy: Callable[[Observation, Mask, np.random.Generator], Any]) -> Player:
    """The player that plays the number which `policy(observation, mask, rng)` returns."""

    @functools.wraps(policy, updated=())
    def player(view: View[Any], rng: np.random.Generator) -> Any:
        return view.action(policy(view.observation(), view.action_mask(), rng))

    return player
