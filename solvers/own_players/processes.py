from contextlib import nullcontext
from typing import Any

from podarki.solvers.plugins import on_all_cores, pickled

__all__ = ["on_all_cores", "pickled", "running_players"]


def running_players(players: Any) -> Any:
    for player in players:
        player.load()
    return nullcontext()
