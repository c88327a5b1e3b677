"""Stochastic chess: the rules of both versions, notation, the engine, and games between players."""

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
