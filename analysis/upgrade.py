"""Brings what earlier versions stored to today's form: a run's settings, a row, a part's data.

Nothing else knows an old form. A file is upgraded as it is read and never rewritten, so that the
version that began a run can still finish it.
"""

from collections.abc import Callable
from typing import Any

_Json = dict[str, Any]

RUN_FORMAT = 2
"""Of the JSON that a store keeps for a run. The first had no `format`."""

# By the game or the kind: the value that a run had for each setting before there was a choice.
_IMPLIED_SETTINGS: dict[str, _Json] = {
    "khrest.solved": {"with_bounds": False},
    "khrendiki": {"duplicate": False},
    "chess": {"duplicate": False},
}


def _with_crosstable(rung: _Json) -> _Json:
    """In the first ladders, a player met only the one below him."""
    return rung | {f"against {rung['opponent']}": rung["score"]}


# By the part: what makes a row of today from any earlier one.
_RESULT_STEPS: dict[str, Callable[[_Json], _Json]] = {
    "khrendiki-ladder": _with_crosstable,
    "chess-ladder": _with_crosstable,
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
    return list(map(_RESULT_STEPS.get(part, dict), rows))
