"""Khrendiki-Mumuliki. The names below are the library; the modules behind them are not."""

from typing import TYPE_CHECKING

from podarki.solvers.khrendiki.rules import Rules, Score, ScoreItem, Setup, score
from podarki.solvers.lazy_names import lazy_names
from podarki.solvers.records import Record

if TYPE_CHECKING:
    from podarki.solvers.budget import Budget
    from podarki.solvers.estimates import Estimate
    from podarki.solvers.khrendiki.advice import Advice, Chances, Hint, Odds, decide, hint, odds
    from podarki.solvers.khrendiki.deal import Deal, shuffled_deck
    from podarki.solvers.khrendiki.match import Match
    from podarki.solvers.khrendiki.notation import read_action, read_position
    from podarki.solvers.khrendiki.position import Cell, Position, Step, position_text
    from podarki.solvers.khrendiki.reviews import Review, ReviewedAction, review
    from podarki.solvers.khrendiki.rules import Action
    from podarki.solvers.khrendiki.state import State, View, new_game
else:
    __getattr__, __dir__ = lazy_names(
        __name__,
        {
            "..budget": "Budget",
            "..estimates": "Estimate",
            ".rules": "Action",
            ".advice": "Advice Chances Hint Odds decide hint odds",
            ".deal": "Deal shuffled_deck",
            ".state": "State View new_game",
            ".match": "Match",
            ".notation": "read_action read_position",
            ".position": "Cell Position Step position_text",
            ".reviews": "Review ReviewedAction review",
        },
    )

__all__ = [
    "Action",
    "Advice",
    "Budget",
    "Cell",
    "Chances",
    "Deal",
    "Estimate",
    "Hint",
    "Match",
    "Odds",
    "Position",
    "Record",
    "Review",
    "ReviewedAction",
    "Rules",
    "Score",
    "ScoreItem",
    "Setup",
    "State",
    "Step",
    "View",
    "decide",
    "hint",
    "new_game",
    "odds",
    "position_text",
    "read_action",
    "read_position",
    "review",
    "score",
    "shuffled_deck",
]
