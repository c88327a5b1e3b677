"""Stochastic chess: the rules of both versions, notation, the engine, and games between players."""

from typing import TYPE_CHECKING

from podarki.solvers.lazy_names import lazy_names

if TYPE_CHECKING:
    from podarki.solvers.chess.blockades import Blockade, blockade
    from podarki.solvers.chess.counting import perft
    from podarki.solvers.chess.engine import Analysis, Choice, analyse
    from podarki.solvers.chess.game import Game
    from podarki.solvers.chess.interface.states import State, View, new_game
    from podarki.solvers.chess.interface.trades import Trade
    from podarki.solvers.chess.matches import Match, Pairing
    from podarki.solvers.chess.notation.fen import Board
    from podarki.solvers.chess.notation.pgn_reader import Pgn, read_pgn
    from podarki.solvers.chess.notation.pgn_writer import write_pgn
    from podarki.solvers.chess.notation.san import read_move, write_san
    from podarki.solvers.chess.position import Ending, Position
    from podarki.solvers.chess.referee import Referee
    from podarki.solvers.chess.reviews import Loss, Review, ReviewedRoll, review
    from podarki.solvers.chess.rules import PASS, Action, Move, Roll, Rules
    from podarki.solvers.chess.seat import Seat
else:
    __getattr__, __dir__ = lazy_names(
        __name__,
        {
            ".blockades": "Blockade blockade",
            ".counting": "perft",
            ".engine": "Analysis Choice analyse",
            ".game": "Game",
            ".interface.states": "State View new_game",
            ".interface.trades": "Trade",
            ".matches": "Match Pairing",
            ".notation.fen": "Board",
            ".notation.pgn_reader": "Pgn read_pgn",
            ".notation.pgn_writer": "write_pgn",
            ".notation.san": "read_move write_san",
            ".position": "Ending Position",
            ".referee": "Referee",
            ".reviews": "Loss Review ReviewedRoll review",
            ".rules": "PASS Action Move Roll Rules",
            ".seat": "Seat",
        },
    )

__all__ = [
    "PASS",
    "Action",
    "Analysis",
    "Blockade",
    "Board",
    "Choice",
    "Ending",
    "Game",
    "Loss",
    "Match",
    "Move",
    "Pairing",
    "Pgn",
    "Position",
    "Referee",
    "Review",
    "ReviewedRoll",
    "Roll",
    "Rules",
    "Seat",
    "State",
    "Trade",
    "View",
    "analyse",
    "blockade",
    "new_game",
    "perft",
    "read_move",
    "read_pgn",
    "review",
    "write_pgn",
    "write_san",
]
