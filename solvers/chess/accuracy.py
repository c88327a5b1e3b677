"""How far the engine's win chance typically is from what its own games bring."""

import math

from podarki.solvers.chess.network.forward import ENDGAME_MEN
from podarki.solvers.chess.position import Position

LARGE_BANK = 100

# The root mean square at depths 1, 2 and 3, over chances of 10 to 90%, from the benchmark
# `accuracy`. Deeper searches have not been measured, and are given the last figure.
_ERRORS = {
    ("v1", "usual"): (0.028, 0.024, 0.02),
    ("v1", "endgame"): (0.031, 0.027, 0.024),
    ("v1", "rich"): (0.025, 0.021, 0.019),
    ("v2", "usual"): (0.032, 0.03, 0.026),
    ("v2", "endgame"): (0.065, 0.061, 0.05),
    ("v2", "rich"): (0.056, 0.053, 0.048),
}
# A game's standard deviation, over those chances.
_MEASURED_SPREAD = 0.45


def kind_of(position: Position) -> str:
    if sum(position.board.sides).bit_count() <= ENDGAME_MEN:
        return "endgame"
    return "rich" if max(position.banks) > LARGE_BANK else "usual"


def typical_error(position: Position, depth: int, win: float) -> float:
    """It shrinks with the doubt about the game, to 0 for a win that is proved."""
    errors = _ERRORS[position.variant, kind_of(position)]
    spread = math.sqrt(max(0.0, win * (1 - win)))
    return errors[min(depth, len(errors)) - 1] * spread / _MEASURED_SPREAD
