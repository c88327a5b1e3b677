"""Khrest, the patience. The names below are the library; the modules behind them are not."""

from typing import TYPE_CHECKING

from podarki.solvers.lazy_names import lazy_names

if TYPE_CHECKING:
    from podarki.solvers.khrest.answer import Answer
    from podarki.solvers.khrest.blind.answers import Better, Game, Odds, Review
    from podarki.solvers.khrest.blind.api import hint, odds, play_blind, review
    from podarki.solvers.khrest.blind.hints import Hint
    from podarki.solvers.khrest.deals import numbered_deal
    from podarki.solvers.khrest.difficulty.ratings import Rating, find_deal, rate
    from podarki.solvers.khrest.interface.states import State, View, new_game
    from podarki.solvers.khrest.notation.moves import read_moves
    from podarki.solvers.khrest.notation.positions import (
        Seen,
        position_text,
        read_deck,
        read_position,
        read_seen,
    )
    from podarki.solvers.khrest.rules import (
        CENTRE,
        EAST,
        NORTH,
        SOUTH,
        WEST,
        Move,
        Position,
        Rules,
        Verification,
        verify,
    )
    from podarki.solvers.khrest.solver import solve
else:
    __getattr__, __dir__ = lazy_names(
        __name__,
        {
            ".answer": "Answer",
            ".blind.answers": "Better Game Odds Review",
            ".blind.api": "hint odds play_blind review",
            ".blind.hints": "Hint",
            ".deals": "numbered_deal",
            ".difficulty.ratings": "Rating find_deal rate",
            ".interface.states": "State View new_game",
            ".notation.moves": "read_moves",
            ".notation.positions": "Seen position_text read_deck read_position read_seen",
            ".rules": "CENTRE EAST NORTH SOUTH WEST Move Position Rules Verification verify",
            ".solver": "solve",
        },
    )

__all__ = [
    "CENTRE",
    "EAST",
    "NORTH",
    "SOUTH",
    "WEST",
    "Answer",
    "Better",
    "Game",
    "Hint",
    "Move",
    "Odds",
    "Position",
    "Rating",
    "Review",
    "Rules",
    "Seen",
    "State",
    "Verification",
    "View",
    "find_deal",
    "hint",
    "new_game",
    "numbered_deal",
    "odds",
    "play_blind",
    "position_text",
    "rate",
    "read_deck",
    "read_moves",
    "read_position",
    "read_seen",
    "review",
    "solve",
    "verify",
]
