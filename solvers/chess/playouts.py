"""Our players and their network, for a `State`, a `View` and the environments."""

import threading
from functools import lru_cache

from podarki.solvers.budget import Budget
from podarki.solvers.chess import steps
from podarki.solvers.chess.engine import Searcher
from podarki.solvers.chess.evaluation import SearchState, guess_rolls
from podarki.solvers.chess.movegen import MoveSet
from podarki.solvers.chess.players import code_of, searcher_for
from podarki.solvers.chess.policies import Chooser, choice_of, choose_once
from podarki.solvers.chess.position import Position
from podarki.solvers.chess.steps import DECLINE, OFFER, OVER, ROLL, GameInPlay
from podarki.solvers.kernels.batched import NO_SEAT
from podarki.solvers.kernels.bits import stream_for
from podarki.solvers.kernels.jit import jit
from podarki.solvers.kernels.structs import Ints, Structs


@jit
def _play_on(
    games: Structs[GameInPlay], outsiders: Ints, player: int, chooser: Chooser, state: SearchState
) -> float:
    white = 0.0
    for row in range(len(games)):
        game = games[row]
        chooser.rng = stream_for(game.rng, game.rolls_left)
        chooser.knows_limits[0] = chooser.knows_limits[1] = False
        while game.phase != OVER and steps.decider(game) != outsiders[row]:
            # A player never accepts what his equal is glad to pay.
            is_futile = game.phase == OFFER and outsiders[row] == NO_SEAT
            action = DECLINE if is_futile else choice_of(game, chooser, state, player)
            steps.decide(game, chooser.move_set, action)
            steps.throw(game, game)
        white += steps.white_score(game)
    return white


@lru_cache(8)
def _seated(start: Position, player: str, _thread: int) -> tuple[int, Chooser, Searcher]:
    """Kept, since a searcher takes as long to make as many playouts. It serves these rules."""
    code = code_of(player)
    return code, Chooser.new(), searcher_for([code], start.variant, Budget())


def play_on(start: Position, player: str, games: Structs[GameInPlay], outsiders: Ints) -> float:
    """Play each game until its outsider must act. Gives White's points, if they all end."""
    code, chooser, searcher = _seated(start, player, threading.get_ident())
    return _play_on(games, outsiders, code, chooser, searcher.struct)


def value_of(start: Position, game: Structs[GameInPlay]) -> float:
    """The deciding side's: `engine:1` settles the roll in hand, and the network judges the rest."""
    seat, move_set = steps.deciding_side(game), MoveSet.zeros(1)
    code, _chooser, searcher = _seated(start, "engine:1", threading.get_ident())
    while game[0].phase not in (ROLL, OVER):
        steps.hear(game, move_set, choose_once(game[0], Chooser.new(), searcher.struct, code, 0, 0))
    position = start.reached_in(game[0])
    if game[0].phase == OVER:
        return 0.5 if position.score is None else abs(seat - position.score)
    searcher.set_root(position, 1)
    rollers = min(1.0, guess_rolls(searcher.struct))
    return rollers if position.side == seat else 1 - rollers
