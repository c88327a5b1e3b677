"""Moved to `steps`."""

from podarki.solvers.chess.steps import CHANCES, ROLLS

__all__ = ["CHANCES", "ROLLS"]
