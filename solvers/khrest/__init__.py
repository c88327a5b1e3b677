"""Khrest, the patience. The names below are the library; the modules behind them are not."""

from podarki.solvers.khrest.answer import Answer
from podarki.solvers.khrest.deals import numbered_deal
from podarki.solvers.khrest.rules import Move, Position, Rules, Verification, verify
from podarki.solvers.khrest.solver import solve

__all__ = [
    "Answer",
    "Move",
    "Position",
    "Rules",
    "Verification",
    "numbered_deal",
    "solve",
    "verify",
]
