"""How far the search's chance is from what the games bring, by the kind of position."""

import json
import math
from functools import cache
from typing import Any

from podarki.solvers.chess.engine import WEIGHTS
from podarki.solvers.chess.network import ENDGAME_MEN
from podarki.solvers.chess.position import Position

ERRORS = WEIGHTS.with_name("errors.json")
"""These weights' errors, as the benchmark wrote them."""
LARGE_BANK = 100

_TRUSTED_ERROR = 0.03
# The network's guess is never so sure.
_PROVED = 1e-8


@cache
def _measured() -> Any:
    return json.loads(ERRORS.read_bytes())


def kind_of(position: Position) -> str:
    if sum(position.board.sides).bit_count() <= ENDGAME_MEN:
        return "endgame"
    return "rich" if max(position.banks) > LARGE_BANK else "usual"


def is_proved(win: float) -> bool:
    return min(win, 1 - win) < _PROVED


def spread_of(win: float) -> float:
    """The standard deviation of one game with this chance."""
    return math.sqrt(max(0.0, win * (1 - win)))


def typical_error(position: Position, depth: int = 3, win: float = 0.5) -> float:
    """It shrinks with the doubt about the game, to 0 for a win that is proved."""
    measured = _measured()[position.variant][kind_of(position)]
    errors = measured["errors"]
    # A search deeper than those measured is given the last figure.
    return float(errors[min(depth, len(errors)) - 1] * spread_of(win) / measured["spread"])


def is_trusted(position: Position) -> bool:
    """Whether the search will do. Elsewhere a position is played out."""
    return bool(_measured()[position.variant][kind_of(position)]["errors"][-1] <= _TRUSTED_ERROR)
