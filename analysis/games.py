"""Finds a game's modules by their names, so that shared code imports no game.

| Module | Gives |
|---|---|
| `analysis/GAME/__init__.py` | `EXPERIMENTS`, the modules whose experiments a store may hold |
| `analysis/GAME/experiments.py` | the `decisions` of an exported row, with `DECISION_COLUMNS` |
| | `follow` and `UNITS`, for a balance, if the game has several seats |
| `analysis/GAME/results.py` | `CLAIMS`, and `TOPICS` in the order of the page |
| `cli/GAME/__init__.py` | `TITLE`, `SUMMARY`, and the `group` of its commands |
| `cli/GAME/messages.py` | `WORDS` |
| `cli/GAME/batch.py` | `exhibits` of a run, and `headlines` for its row in a sweep |
| `cli/GAME/replay.py` | `present_row`, which checks an exported row, and makes a document of it |
| `cli/GAME/results.py` | the words of `CLAIMS`, `PLAYERS` and `SECTIONS` |
| `cli/GAME/faces.py` | `TABLES`, as the terminal and the page show them |
| `cli/GAME/rules.py` | `SECTIONS`, which the page shows too |
"""

from importlib import import_module
from typing import Any


def part_of(layer: str, game: str, module: str = "") -> Any:
    return import_module(f"podarki.{layer}.{game}.{module}".rstrip("."))
