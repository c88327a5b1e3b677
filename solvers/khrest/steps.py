"""A blind game one step at a time, alone or in a batch, and what its player sees as an array."""

from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.cards import rank_of, suit_of
from podarki.solvers.kernels.batched import (
    ILLEGAL,
    RUNNING,
    TERMINATED,
    TRUNCATED,
    Batch,
    Request,
    Timestep,
    batched_step,
)
from podarki.solvers.kernels.bits import lowest_bit, popcount, random_below, stream_for
from podarki.solvers.kernels.jit import inline, inner, jit
from podarki.solvers.kernels.structs import Ints, Struct, Structs
from podarki.solvers.khrest.board import (
    PLACES,
    Board,
    may_step,
    source_of,
    steps_allowed,
    take_step,
)
from podarki.solvers.khrest.rules import CENTRE

Floats = NDArray[np.float32]

STEPS = 8

# Where each feature starts: within a place, within a card, and within the whole.
_TOP_RANK, _TOP_SUIT, _HEIGHT, _PLACE_SIZE = accumulate((0, 13, 4, 1))
_PLACE, _UNSEEN, _LEVEL, _ON_TOP, _CARD_SIZE = accumulate((0, PLACES, 1, 1, 1))
_STOCK = PLACES * _PLACE_SIZE
_CARDS = _STOCK + 1


class GameInPlay(Struct):
    board: Board
    rng: int
    moves_left: int
    shaped: bool  # whether progress is rewarded


@inline
def _settled(board: Board) -> int:
    """How many cards lie as they do in the won position, on others that do."""
    count = 0
    for side in range(CENTRE):
        for place in range(board.height[side]):
            if board.pile[side, place] != 4 * (board.ranks - 1 - place) + side:
                break
            count += 1
    return count


@inner
def is_won(board: Board) -> bool:
    return not board.height[CENTRE] and _settled(board) == board.cards


@inner
def _steps_left(board: Board) -> int:
    """None in a game that is won."""
    return 0 if is_won(board) else steps_allowed(board)


@inline
def advance(board: Board, step: int) -> None:
    take_step(board, step)
    # Equal positions must have equal bytes.
    board.pile[source_of(step), board.height[source_of(step)]] = 0


@inner
def _deal_stock(game: GameInPlay, cards: int) -> None:
    """Shuffle this set of cards into the bottom of the centre's pile."""
    pile, place = game.board.pile, 0
    for card in range(4 * game.board.ranks):
        if cards >> card & 1:
            other = random_below(game, place + 1)
            pile[CENTRE, place] = pile[CENTRE, other]
            pile[CENTRE, other] = card
            place += 1


@jit
def legal_steps(board: Structs[Board]) -> int:
    return _steps_left(board[0])


@jit
def has_won(board: Structs[Board]) -> bool:
    return is_won(board[0])


@jit
def play_step(board: Structs[Board], step: int) -> None:
    advance(board[0], step)


class _Deck(Struct):
    cards: int  # a bit for each
    most_moves: int


def observation_size(board: Board) -> int:
    return _CARDS + 4 * board.ranks * _CARD_SIZE


@inner
def _observe_board(board: Board, out: Floats) -> None:
    per_card = 1 / board.cards
    for level in range(board.face_down):
        out[_CARDS + _CARD_SIZE * board.pile[CENTRE, level] + _UNSEEN] = 1
    out[_STOCK] = board.face_down * per_card
    for place in range(PLACES):
        floor = board.face_down if place == CENTRE else 0
        height = board.height[place] - floor
        for level in range(height):
            at = _CARDS + _CARD_SIZE * board.pile[place, floor + level]
            out[at + _PLACE + place], out[at + _LEVEL] = 1, level * per_card
        if height:
            top, at = board.pile[place, floor + height - 1], place * _PLACE_SIZE
            out[_CARDS + _CARD_SIZE * top + _ON_TOP] = 1
            out[at + _TOP_RANK + rank_of(top)] = out[at + _TOP_SUIT + suit_of(top)] = 1
            out[at + _HEIGHT] = height * per_card


@inline
def _observe(game: GameInPlay, _seat: int, out: Floats) -> None:
    _observe_board(game.board, out)


@inline
def _mark_legal(game: GameInPlay, _deck: _Deck, mask: NDArray[np.bool_]) -> None:
    allowed = _steps_left(game.board)
    for step in range(STEPS):
        mask[step] = allowed >> step & 1


@inline
def _decode(game: GameInPlay, _deck: _Deck, step: int) -> int:
    return step if 0 <= step < STEPS and may_step(game.board, step) else ILLEGAL


@inline
def _advance(game: GameInPlay, _deck: _Deck, step: int) -> None:
    advance(game.board, step)
    game.moves_left -= 1


@inline
def _restart(game: GameInPlay, deck: _Deck, seed: int, index: int) -> None:
    board = game.board
    for side in range(CENTRE):
        board.height[side] = 0
    board.height[CENTRE], board.face_down = board.cards, board.cards - 1
    game.rng, game.moves_left = stream_for(seed, index), deck.most_moves
    _deal_stock(game, deck.cards)


@inline
def _status(game: GameInPlay) -> int:
    if not _steps_left(game.board):
        return TERMINATED
    return RUNNING if game.moves_left else TRUNCATED


@inline
def _share(game: GameInPlay, _seat: int) -> float:
    return 1.0 * is_won(game.board)


@inline
def _seat(_game: GameInPlay) -> int:
    return 0


@inline
def _progress(game: GameInPlay) -> float:
    """Half of it is for turning the cards, and half for settling them."""
    board = game.board
    return (1 - (board.face_down - _settled(board)) / board.cards) / 2 if game.shaped else 0.0


_step = batched_step(
    _restart, _decode, _advance, _status, _share, _seat, _observe, _mark_legal, _progress
)


@jit
def _step_all(
    games: Structs[GameInPlay], deck: Structs[_Deck], request: Request, out: Timestep
) -> int:
    return _step(games, deck[0], request, out)


@jit
def random_wins(start: Structs[Board], moves: int, streams: Ints, game: GameInPlay) -> int:
    """Of random play, on a stock shuffled from each stream."""
    wins, stock = 0, 0
    for level in range(start[0].face_down):
        stock |= 1 << start[0].pile[CENTRE, level]
    for stream in streams:
        game.board, game.rng = start[0], stream
        _deal_stock(game, stock)
        for _ in range(moves):
            allowed = _steps_left(game.board)
            if not allowed:
                break
            for _ in range(random_below(game, popcount(allowed))):
                allowed &= allowed - 1
            take_step(game.board, lowest_bit(allowed))
        wins += is_won(game.board)
    return wins


@jit
def observe(board: Structs[Board], out: Floats) -> None:
    _observe_board(board[0], out)


def batch_of(start: Board, most_moves: int, shaped: bool) -> Batch:
    """Shuffled deals of the deck that lies on this board's centre."""
    game, deck = GameInPlay.new(), _Deck.zeros(1)
    game.board, game.shaped, deck[0].most_moves = start, shaped, most_moves
    deck[0].cards = sum(1 << card for card in start.pile[CENTRE, : start.cards].tolist())
    return Batch(game, deck, _step_all, 1, observation_size(start), STEPS)
