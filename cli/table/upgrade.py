"""A saved game of an earlier release, as it would be saved today. Only this knows an old form."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from podarki.cli.table.saves import SavedGame
from podarki.solvers.records import MISSHAPEN, PodarkiError

Open = Callable[[SavedGame], Any]
"""Gives a game's `Sitting`."""


def upgrade(game: SavedGame, opened: Open) -> SavedGame:
    """Each event keeps its place. A damaged one stays, for the sitting to name its line."""
    players = game.settings.get("players")
    is_chess = game.table in ("chess play", "chess referee")
    has_levels = is_chess or game.table == "khrendiki play"
    if has_levels and "levels" not in game.settings and isinstance(players, list):
        game = game._replace(settings={**game.settings, "levels": [None] * len(players)})
    return _with_chess_corrections(game, opened) if is_chess else game


def _with_chess_corrections(game: SavedGame, opened: Open) -> SavedGame:
    """`correct` as `set`.

    A bank had been off from the start, if the rolls allowed that. If not, the record began anew
    there, and later corrections counted their rolls from it.
    """

    def after(events: list[str]) -> Any:
        return opened(SavedGame(game.table, game.settings, [events]))

    steps = [list(step) for step in (*game.steps, *game.undone)]
    events, forgotten = list[str](), 0
    with suppress(*MISSHAPEN):
        for step in steps:
            match step[0].split() if step else []:
                case ["correct", "roll", number, *roll]:
                    step[0] = f"set roll {forgotten + int(number)} {' '.join(roll)}"
                case ["correct", "bank", name, amount]:
                    sitting, side = after(events), ("white", "black").index(name)
                    events, referee = sitting.events, sitting.session.referee
                    gained = referee.position.banks[side] - referee.positions[forgotten].banks[side]
                    from_start = f"set bank {name} {int(amount) - gained} before {forgotten + 1}"
                    reached = None
                    with suppress(PodarkiError):
                        reached = after([*events, from_start]).session.referee.position.banks[side]
                    if reached == int(amount):
                        step[0] = from_start
                    else:
                        forgotten = len(referee.rolls)
                        step[0] = f"set bank {name} {amount} before {forgotten + 1}"
            events += step
    return game._replace(steps=steps[: len(game.steps)], undone=steps[len(game.steps) :])
