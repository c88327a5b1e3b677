"""A blind game one move at a time. An action's number is its step, as in `plans`."""

from podarki.solvers.interface import Box
from podarki.solvers.kernels.bits import random_below
from podarki.solvers.kernels.jit import inline, inner, jit
from podarki.solvers.kernels.structs import Struct
from podarki.solvers.khrest.board import Board, may_step, source_of, take_step
from podarki.solvers.khrest.rules import CENTRE

STEPS = 8


class GameInPlay(Struct):
    board: Board
    rng: int
    moves_left: int


@inner
def is_won(board: Board) -> bool:
    if board.height[CENTRE]:
        return False
    for side in range(CENTRE):
        for place in range(board.height[side]):
            if board.pile[side, place] != 4 * (board.ranks - 1 - place) + side:
                return False
    return True


@inner
def steps_allowed(board: Board) -> int:
    """A bit for each legal step; none in a game that is won."""
    allowed = 0
    for step in range(STEPS):
        allowed |= may_step(board, step) << step
    return 0 if is_won(board) else allowed


@inline
def advance(board: Board, step: int) -> None:
    take_step(board, step)
    # Equal positions must have equal bytes.
    board.pile[source_of(step), board.height[source_of(step)]] = 0


@inner
def deal_stock(game: GameInPlay, cards: int) -> None:
    """Shuffle this set of cards into the bottom of the centre's pile."""
    pile, place = game.board.pile, 0
    for card in range(4 * game.board.ranks):
        if cards >> card & 1:
            other = random_below(game, place + 1)
            pile[CENTRE, place] = pile[CENTRE, other]
            pile[CENTRE, other] = card
            place += 1


@jit
def legal_steps(board: Box[Board]) -> int:
    return steps_allowed(board[0])


@jit
def has_won(board: Box[Board]) -> bool:
    return is_won(board[0])


@jit
def play_step(board: Box[Board], step: int) -> None:
    advance(board[0], step)
