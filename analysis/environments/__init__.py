"""The games for reinforcement learning. Gymnasium's and PettingZoo's need the extra `rl`."""

from contextlib import suppress

import lazy_loader

from podarki.solvers.games import GAMES

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

with suppress(ImportError):
    import gymnasium

    for _game in GAMES:
        gymnasium.register(
            f"podarki/{_game.title()}-v0",
            f"{__name__}.single_agent:GameEnv",
            vector_entry_point=f"{__name__}.single_agent:GamesEnv",
            kwargs={"game": _game},
        )
