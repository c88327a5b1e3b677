"""A game as arrays for learning, alone or in a batch. Black sees the ranks upside down."""

from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.chess.board import (
    ALL_PIECES,
    BETWEEN,
    KING_ATTACKS,
    KNIGHT,
    KNIGHT_ATTACKS,
    PASS,
    PAWN,
    QUEEN,
    in_check,
    occupied_on,
    origin_of,
    piece_on,
    promotion_of,
    target_of,
)
from podarki.solvers.chess.rules import BUYS
from podarki.solvers.chess.steps import (
    ACCEPT,
    ACTION,
    ANSWER,
    DECLINE,
    GOES_ON,
    OVER,
    ROLL,
    GameInPlay,
    Scratch,
    advance,
    begin,
    decider,
    list_actions,
    white_score,
)
from podarki.solvers.kernels.batched import (
    ILLEGAL,
    RUNNING,
    TERMINATED,
    TRUNCATED,
    Batch,
    Request,
    Timestep,
    batched_step,
    squashed,
)
from podarki.solvers.kernels.bits import lowest_bit, set_bits
from podarki.solvers.kernels.jit import inline, inner, jit
from podarki.solvers.kernels.structs import Structs
from podarki.solvers.learning import Floats

_leaps = (KING_ATTACKS | KNIGHT_ATTACKS)[:, None] >> np.arange(64) & 1
_is_route = (_leaps | BETWEEN) != 0
_ROUTE_NUMBERS = (np.cumsum(_is_route) - 1).reshape(64, 64).astype(np.int16)
"""By origin and target, for the 1,792 pairs that a queen or a knight joins."""
_UNDERPROMOTIONS = int(_is_route.sum())
_ORIGINS = np.append(_is_route.nonzero()[0], np.arange(48, 56).repeat(9)).astype(np.int8)
"""By a move's number. After the routes, each file has three directions of three pieces."""
_MOVES = len(_ORIGINS)
_RAISES = 62
_PASS, _FIRST_BUY, _DECLINE, _ACCEPT, _FIRST_RAISE, _THEIR_BANK, _MY_BANK, _V2_ACTIONS = accumulate(
    (_MOVES, 1, _MOVES, 1, 1, _RAISES, 1, 1)
)

# Where each feature starts.
_MEN, _PASSANT, _CASTLING, _DICE, _PHASE, _ANNOUNCED, _PROMOTION, _BANKS = accumulate(
    (0, 12 * 64, 8, 4, 2 * 6, OVER + 1, 4 * 8, 4)
)
_STANDING, _IS_MOVER, _IN_CHECK, OBSERVATION_SIZE = range(_BANKS + 2, _BANKS + 6)
_TYPICAL_SUM = 16


def action_count(v2: bool) -> int:
    return _V2_ACTIONS if v2 else _FIRST_BUY


@inline
def _number_of(action: int, side: int) -> int:
    if action == PASS:
        return _PASS
    origin, target = origin_of(action) ^ 56 * side, target_of(action) ^ 56 * side
    number: int = _ROUTE_NUMBERS[origin, target]
    if 0 < promotion_of(action) < QUEEN:
        direction = target - origin - 7
        number = _UNDERPROMOTIONS + 9 * (origin & 7) + 3 * direction + promotion_of(action) - KNIGHT
    return number + (_FIRST_BUY if action & BUYS else 0)


@inline
def _decode_trade(game: GameInPlay, number: int) -> int:
    if number == _DECLINE:
        return DECLINE
    if game.phase == ANSWER:
        return ACCEPT if number == _ACCEPT else ILLEGAL
    mine: int = game.board.banks[decider(game)]
    theirs: int = game.board.banks[decider(game) ^ 1]
    if _FIRST_RAISE <= number < _THEIR_BANK:
        amount = game.standing + 1 + number - _FIRST_RAISE
        return amount if amount <= mine else ILLEGAL
    # A sum has one number only.
    if number == _THEIR_BANK and game.standing + _RAISES < theirs < mine:
        return theirs
    return mine if number == _MY_BANK and game.standing + _RAISES < mine else ILLEGAL


@inner
def _decode(game: GameInPlay, scratch: Scratch, number: int) -> int:
    if game.phase != ACTION:
        return _decode_trade(game, number)
    side, pieces = game.board.side, ALL_PIECES
    if not 0 <= number < _DECLINE:
        return ILLEGAL
    if number != _PASS:
        pieces = 1 << piece_on(game.board, _ORIGINS[number % _FIRST_BUY] ^ 56 * side)
    for index in range(list_actions(game, scratch, pieces)):
        action: int = scratch.actions[index]
        if _number_of(action, side) == number:
            return action
    return ILLEGAL


@inner
def _mark_legal(game: GameInPlay, scratch: Scratch, mask: NDArray[np.bool_]) -> None:
    if game.phase == ACTION:
        for index in range(list_actions(game, scratch, ALL_PIECES)):
            mask[_number_of(scratch.actions[index], game.board.side)] = True
    else:
        for number in (_DECLINE, _ACCEPT, _THEIR_BANK, _MY_BANK):
            mask[number] = _decode_trade(game, number) != ILLEGAL
        room = 0 if game.phase == ANSWER else game.board.banks[decider(game)] - game.standing
        for step in range(_RAISES):
            mask[_FIRST_RAISE + step] = step < room


@inline
def _mark_square(square: int, start: int, out: Floats) -> None:
    out[start + (square & 7)] = out[start + 8 + (square >> 3)] = 1


@inner
def _observe(game: GameInPlay, viewer: int, out: Floats) -> None:
    board, flip = game.board, 56 * viewer
    for square in set_bits(occupied_on(board)):
        plane = 6 * (board.sides[viewer ^ 1] >> square & 1) + piece_on(board, square) - PAWN
        out[_MEN + 64 * plane + (square ^ flip)] = 1
    for theirs in range(2):
        side = viewer ^ theirs
        for short in range(2):
            out[_CASTLING + 2 * theirs + short] = board.castling >> 56 * side + 7 * short & 1
        out[_BANKS + theirs] = squashed(board.banks[side], _TYPICAL_SUM)
    if board.passant:
        out[_PASSANT + (lowest_bit(board.passant) & 7)] = 1
    out[_PHASE + game.phase], out[_IS_MOVER] = 1, board.side == viewer
    if game.phase == OVER:
        return
    out[_DICE + max(game.dice[0], game.dice[1]) - 1] = 1
    out[_DICE + 6 + min(game.dice[0], game.dice[1]) - 1] = 1
    out[_IN_CHECK] = in_check(board, board.side)
    if game.phase != ACTION:
        _mark_square(origin_of(game.move) ^ flip, _ANNOUNCED, out)
        _mark_square(target_of(game.move) ^ flip, _ANNOUNCED + 16, out)
        if promotion_of(game.move):
            out[_PROMOTION + promotion_of(game.move) - KNIGHT] = 1
        out[_STANDING] = squashed(game.standing, _TYPICAL_SUM)


@inline
def _restart(game: GameInPlay, scratch: Scratch, seed: int, index: int) -> None:
    game.board, game.rolls_left = scratch.start.board, scratch.start.rolls_left
    game.ending, game.phase = GOES_ON, ROLL
    game.move = game.standing = game.bids = 0
    begin(game, seed, index)


@inline
def _status(game: GameInPlay) -> int:
    return RUNNING if game.phase != OVER else TRUNCATED if game.ending == GOES_ON else TERMINATED


@inline
def _share(game: GameInPlay, seat: int) -> float:
    return 1 - white_score(game) if seat else white_score(game)


_step = batched_step(_restart, _decode, advance, _status, _share, decider, _observe, _mark_legal)


@jit
def _step_all(
    games: Structs[GameInPlay], scratch: Structs[Scratch], request: Request, out: Timestep
) -> int:
    return _step(games, scratch[0], request, out)


@jit
def observe(game: Structs[GameInPlay], seat: int, out: Floats) -> None:
    _observe(game[0], seat, out)


@jit
def mark_legal(
    game: Structs[GameInPlay], scratch: Structs[Scratch], mask: NDArray[np.bool_]
) -> None:
    _mark_legal(game[0], scratch[0], mask)


@jit
def decode(game: Structs[GameInPlay], scratch: Structs[Scratch], number: int) -> int:
    return _decode(game[0], scratch[0], number)


def batch_of(start: GameInPlay) -> Batch:
    scratch, count = Scratch.zeros(1), action_count(bool(start.board.v2))
    scratch[0].start = start
    return Batch(start, scratch, _step_all, 2, OBSERVATION_SIZE, count)
