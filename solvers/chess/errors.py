"""How far the search's chance is from what the games bring, by the kind of position."""

import json
import math
from dataclasses import replace
from functools import cache
from typing import Any

from podarki.solvers.chess.engine import WEIGHTS
from podarki.solvers.chess.network import ENDGAME_MEN
from podarki.solvers.chess.position import Position
from podarki.solvers.chess.rules import STANDARD

ERRORS = WEIGHTS.with_name("errors.json")
"""These weights' errors, as the benchmark wrote them."""

_LARGE_BANK, _LARGE_LEAD_IN_BANK, _LARGE_LEAD_IN_MEN = 100, 50, 3
_TRUSTED_ERROR = 0.035
# The network's guess is never so sure.
_PROVED = 1e-8


@cache
def _measured() -> Any:
    return json.loads(ERRORS.read_bytes())


def kind_of(position: Position) -> str:
    white, black = (men.bit_count() for men in position.board.sides)
    poorer, richer = sorted(position.banks)
    if white + black <= ENDGAME_MEN:
        return "endgame"
    if richer > _LARGE_BANK or richer - poorer > _LARGE_LEAD_IN_BANK:
        return "rich"
    return "odds" if abs(white - black) >= _LARGE_LEAD_IN_MEN else "usual"


def _has_house_rules(position: Position) -> bool:
    """Only those count that change the engine's games."""
    idle = ("fine",) if position.v2 else ("fine", "doubles", "price")
    return replace(position.rules, **{name: getattr(STANDARD, name) for name in idle}) != STANDARD


def is_proved(win: float) -> bool:
    return min(win, 1 - win) < _PROVED


def spread_of(win: float) -> float:
    """The standard deviation of one game with this chance."""
    return math.sqrt(max(0.0, win * (1 - win)))


def typical_error(position: Position, depth: int = 3, win: float = 0.5) -> float:
    """It shrinks with the doubt about the game, to 0 for a win that is proved."""

    def variance(kind: str) -> float:
        measured = _measured()[position.variant][kind]
        # A search deeper than those measured is given the last figure.
        return float(measured["errors"][:depth][-1] / measured["spread"]) ** 2

    # House rules add to any kind of position what they add to the usual ones.
    added = max(0, variance("house") - variance("usual")) if _has_house_rules(position) else 0
    return spread_of(win) * math.sqrt(variance(kind_of(position)) + added)


def is_trusted(position: Position) -> bool:
    """Whether the search will do. Elsewhere a position is played out."""
    return typical_error(position) <= _TRUSTED_ERROR
