"""A game one decision at a time: an action for the dice, a bid, an offer, or its answer.

A packed action is a move and `BUYS`; in the other phases it is a sum, and 0 declines.
"""

from podarki.solvers.chess.core.board import PASS, BoardState, in_check, price_of
from podarki.solvers.chess.core.dice import (
    GOES_ON,
    ROLL_NUMBER,
    bank_after,
    end_roll,
    for_sale,
    passing_rolls,
    rolls_allowing,
)
from podarki.solvers.chess.core.movegen import (
    ALL_PIECES,
    MAX_MOVES,
    MoveSet,
    generate_moves,
    list_moves,
)
from podarki.solvers.interface import Box
from podarki.solvers.kernels.bits import random_below, stream_for
from podarki.solvers.kernels.jit import inline, inner, jit
from podarki.solvers.kernels.structs import Ints, Struct, array

ACTION, AUCTION, OFFER, ANSWER, OVER = range(5)
BUYS = 1 << 24
DECLINE, ACCEPT = 0, 1
_LEAST_PRICE = 2


class GameInPlay(Struct):
    board: BoardState  # before the roll in hand is settled
    rng: int  # of the dice alone
    dice: Ints = array(2)
    phase: int
    move: int  # the one announced
    standing: int  # the price, or the last bid or offer
    bids: int  # so far; an accepted offer is one
    rolls_left: int
    ending: int


class Scratch(Struct):
    move_set: MoveSet
    moves: Ints = array(MAX_MOVES)
    actions: Ints = array(2 * MAX_MOVES + 1)
    start: GameInPlay  # of a batch's games


@inline
def decider(game: GameInPlay) -> int:
    opponent_speaks = game.phase == OFFER or (game.phase == AUCTION and game.bids & 1 == 0)
    return game.board.side ^ opponent_speaks


@inline
def roll(game: GameInPlay) -> None:
    """Begin the next roll, if the game goes on."""
    game.move = game.standing = game.bids = game.dice[0] = game.dice[1] = 0
    game.phase = ACTION if game.ending == GOES_ON and game.rolls_left else OVER
    if game.phase == ACTION:
        thrown = random_below(game, 36)
        game.dice[0], game.dice[1] = thrown // 6 + 1, thrown % 6 + 1


@inline
def begin(game: GameInPlay, seed: int, index: int) -> None:
    """The dice are those of this pair of a duplicate batch."""
    game.rng = stream_for(stream_for(seed, index), 0)
    roll(game)


@inner
def list_actions(game: GameInPlay, scratch: Scratch, pieces: int) -> int:
    """List these pieces' packed actions, and with `ALL_PIECES` the pass too."""
    board, first, second = game.board, game.dice[0], game.dice[1]
    thrown, count = ROLL_NUMBER[first, second], 0
    buying = board.v2 and board.banks[board.side] >= _LEAST_PRICE
    generate_moves(board, pieces & (-1 if buying else 1 << first | 1 << second), scratch.move_set)
    moves, actions = scratch.moves, scratch.actions
    legal = list_moves(board, scratch.move_set, moves)
    for index in range(legal):
        actions[count] = moves[index]
        count += rolls_allowing(board, moves[index]) >> thrown & 1
    if pieces == ALL_PIECES:
        actions[count] = PASS
        count += passing_rolls(board, scratch.move_set.checkers != 0, moves, legal) >> thrown & 1
    for index in range(legal if buying else 0):
        actions[count] = moves[index] | BUYS
        count += for_sale(board, moves[index])
    return count


@inner
def _settle(game: GameInPlay, scratch: Scratch) -> None:
    board, us, move = game.board, game.board.side, game.move
    if game.bids:
        gain = game.standing if game.bids & 1 else -game.standing
        board.banks[us] += gain
        board.banks[us ^ 1] -= gain
        move = PASS if game.bids & 1 else move
    elif game.phase == AUCTION:
        board.banks[us] -= game.standing
    elif move != PASS:
        board.banks[us] = bank_after(board, move, game.dice[0], game.dice[1])
    game.ending = end_roll(board, move, game.dice[0] == game.dice[1], scratch.move_set)
    game.rolls_left -= 1
    roll(game)


@inner
def advance(game: GameInPlay, scratch: Scratch, action: int) -> None:
    """Play a legal action. Nobody is asked to bid or to offer whose bank does not allow it."""
    board, goes_on = game.board, action != DECLINE
    if game.phase == ACTION:
        game.move = action & ~BUYS
        if action & BUYS:
            game.phase, game.standing = AUCTION, price_of(game.move)
        else:
            game.phase = OFFER
            goes_on = goes_on and board.v2 != 0 and not in_check(board, board.side)
    elif game.phase == ANSWER:
        game.bids, goes_on = action, False
    elif game.phase == OFFER:
        game.phase, game.standing = ANSWER, action
    elif goes_on:
        game.standing = action
        game.bids += 1
    if not goes_on or (game.phase != ANSWER and board.banks[decider(game)] <= game.standing):
        _settle(game, scratch)


@jit
def begin_game(game: Box[GameInPlay], seed: int, index: int) -> None:
    begin(game[0], seed, index)


@jit
def legal_actions(game: Box[GameInPlay], scratch: Box[Scratch]) -> int:
    return list_actions(game[0], scratch[0], ALL_PIECES)


@jit
def play_packed(game: Box[GameInPlay], scratch: Box[Scratch], action: int) -> None:
    advance(game[0], scratch[0], action)


@jit
def deciding_side(game: Box[GameInPlay]) -> int:
    return decider(game[0])
