"""Brings what earlier versions stored to today's form: a run's settings, a row, a part's data.

A file is upgraded as it is read and never rewritten, so that the version that began a run can
still finish it.
"""

from collections.abc import Callable, Iterator
from typing import Any

_Json = dict[str, Any]

RUN_FORMAT = 2
"""Of the JSON that a store keeps for a run. The first had no `format`."""

# By the game or the kind: the value that a run had for each setting before there was a choice.
_IMPLIED_SETTINGS: dict[str, _Json] = {
    "khrest": {"shuffle": None},
    "khrest.solved": {"with_bounds": False},
    "khrendiki": {"duplicate": False},
    "chess": {"duplicate": False},
}


def _with_crosstable(rung: _Json) -> Iterator[_Json]:
    """In the first ladders, a player met only the one below him."""
    yield rung | {f"against {rung['opponent']}": rung["score"]}


def _with_method(row: _Json) -> Iterator[_Json]:
    """The first worths were White's score at odds, and not fitted."""
    yield row | {"at_odds": True} if "white" in row else row


def _as_profiles(row: _Json) -> Iterator[_Json]:
    """The first rows of house rules held several samples each, and other names for the figures."""
    if "settings" in row:
        yield row
        return
    settings = {key: row[key] for key in ("variant", "rule") if key in row}

    def profile(unit: str, games: str, weaker: str = row["player"], **keys: str) -> _Json:
        played = {"players": [row["player"], weaker], "games": row[games], "unit": unit}
        return {"settings": settings, **played, **{name: row[key] for name, key in keys.items()}}

    if "white" in row:
        yield profile("rolls", "games", first_to_act="white", length="rolls", draws="undecided")
        yield profile("rolls", "unequal_games", row["weaker"], skill="against_weaker")
        return
    if "first_wins" in row:
        yield profile(
            "actions", "games", first_to_act="first_wins", points="points", outright="outright"
        )
    yield profile("deals", "matches", length="length")
    for key in (key for key in row if key.startswith("beats ")):
        yield profile("actions", "unequal_games", key.removeprefix("beats "), skill=key)


# By the part: what makes rows of today from any earlier one.
_RESULT_STEPS: dict[str, Callable[[_Json], Iterator[_Json]]] = {
    **dict.fromkeys(("khrendiki-ladder", "chess-ladder"), _with_crosstable),
    **dict.fromkeys(("khrendiki-rules", "chess-rules"), _as_profiles),
    "chess-worth": _with_method,
}


def upgraded_run(kind: str, stored: _Json) -> _Json:
    """`format`, the `experiment`'s settings, and the two hypotheses of any `sprt`."""
    if "format" in stored:
        return stored
    settings = {name: value for name, value in stored.items() if name != "sprt"}
    experiment = upgraded_settings(kind, settings)
    return {"format": RUN_FORMAT, "experiment": experiment, "sprt": stored.get("sprt")}


def upgraded_settings(kind: str, settings: _Json) -> _Json:
    """Those of an experiment, or of each cell of a sweep or a tournament."""
    if "cells" in settings:
        cells = [upgraded_settings(settings["cell_kind"], cell) for cell in settings["cells"]]
        return settings | {"cells": cells}
    game = kind.partition(".")[0]
    return _IMPLIED_SETTINGS.get(game, {}) | _IMPLIED_SETTINGS.get(kind, {}) | settings


def upgraded_row(row: _Json) -> _Json:
    """The first exports did not name their house rules."""
    return row if "rules" in row else row | {"rules": {}}


def upgraded_results(part: str, rows: list[_Json]) -> list[_Json]:
    step = _RESULT_STEPS.get(part)
    return [new for row in rows for new in step(row)] if step else rows
