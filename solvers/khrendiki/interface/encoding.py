"""A deal as arrays for learning, alone or in a batch."""

from itertools import accumulate

from podarki.solvers.cards import JOKERS, rank_of, suit_of
from podarki.solvers.interface import Box, Mask, Observation
from podarki.solvers.kernels.batched import (
    RUNNING,
    TERMINATED,
    Batch,
    Timestep,
    batched_step,
    squashed,
)
from podarki.solvers.kernels.bits import lowest_bit, popcount
from podarki.solvers.kernels.jit import inline, inner, jit
from podarki.solvers.kernels.structs import Ints, Structs
from podarki.solvers.khrendiki.core.dealing import apply_setup, known_cards
from podarki.solvers.khrendiki.core.lookups import NO_CARD, points
from podarki.solvers.khrendiki.core.rules import share_of, stock_size
from podarki.solvers.khrendiki.interface.steps import (
    ACTION_COUNT,
    DealInPlay,
    Scratch,
    advance,
    begin,
    decode,
    list_numbers,
)
from podarki.solvers.khrendiki.rules import CELLS, Setup
from podarki.solvers.khrendiki.scoring import PAIR_BONUS

_FIRST_JOKER = JOKERS[0]

# Where each feature starts: within a cell, within a seat, and within the whole.
_RANK, _SUIT, _JOKER, _DOWN, _EMPTY, _IN_LINE, _CELL_SIZE = accumulate((0, 13, 4, 1, 1, 1, 1))
_KNOWN, _HIDDEN, _SCORE, _PAIRED, _TO_ACT, _SEAT_SIZE = accumulate((0, NO_CARD, 1, 1, 1, 1))
_MY_SECRETS = CELLS * _CELL_SIZE
_STOCK, _PASSES, _SEVENS, _LINE_OFFERED, _DRAW_OFFERED, _JOKER_FLIPPED, _MID_TURN, _SEATS = range(
    _MY_SECRETS + NO_CARD, _MY_SECRETS + NO_CARD + 8
)


def observation_size(seats: int) -> int:
    return _SEATS + seats * _SEAT_SIZE


@inline
def _mark_cards(cards: int, start: int, out: Observation) -> None:
    while cards:
        out[start + lowest_bit(cards)] = 1
        cards &= cards - 1


@inner
def _observe(game: DealInPlay, viewer: int, out: Observation) -> None:
    deal = game.deal
    for cell in range(CELLS):
        at, card = cell * _CELL_SIZE, deal.up[cell]
        if card < _FIRST_JOKER:
            out[at + _RANK + rank_of(card)] = out[at + _SUIT + suit_of(card)] = 1
        else:
            out[at + (_JOKER if card < NO_CARD else _DOWN if deal.down >> cell & 1 else _EMPTY)] = 1
        out[at + _IN_LINE] = deal.standing >> cell & 1
    _mark_cards(deal.secret[viewer], _MY_SECRETS, out)
    out[_STOCK] = stock_size(deal) / deal.deck_size
    out[_PASSES], out[_SEVENS] = deal.passes / deal.seats, deal.sevens / 4
    out[_LINE_OFFERED], out[_DRAW_OFFERED] = deal.line_offered, deal.drawn != NO_CARD
    out[_JOKER_FLIPPED], out[_MID_TURN] = deal.joker_flipped, deal.mid_turn
    for later in range(deal.seats):
        at, seat = _SEATS + later * _SEAT_SIZE, (viewer + later) % deal.seats
        known, paired = known_cards(deal, seat, viewer), deal.paired == seat
        _mark_cards(known, at + _KNOWN, out)
        out[at + _HIDDEN] = squashed(popcount(deal.secret[seat]), 4)
        out[at + _SCORE] = squashed(points(known) + PAIR_BONUS * paired, 100)
        out[at + _PAIRED], out[at + _TO_ACT] = paired, deal.seat == seat


@inline
def _mark_legal(game: DealInPlay, scratch: Scratch, mask: Mask) -> None:
    for index in range(list_numbers(game, scratch)):
        mask[scratch.numbers[index]] = True


@inline
def _restart(game: DealInPlay, _scratch: Scratch, seed: int, index: int) -> None:
    begin(game, seed, index, 0, index % game.deal.seats)


@inline
def _status(game: DealInPlay) -> int:
    return TERMINATED if game.deal.over else RUNNING


@inline
def _share(game: DealInPlay, seat: int) -> float:
    return share_of(game.deal, seat)


@inline
def _seat(game: DealInPlay) -> int:
    return game.deal.seat


_step = batched_step(_restart, decode, advance, _status, _share, _seat, _observe, _mark_legal)


@jit
def _step_all(
    games: Structs[DealInPlay],
    scratch: Scratch,
    seed: int,
    indices: Ints,
    actions: Ints,
    out: Timestep,
) -> int:
    return _step(games, scratch, seed, indices, actions, out)


@jit
def observe(game: Box[DealInPlay], seat: int, out: Observation) -> None:
    _observe(game[0], seat, out)


def batch_of(setup: Setup) -> Batch:
    game, size = DealInPlay.new(), observation_size(setup.seats)
    apply_setup(game.deal, setup)
    return Batch(game, Scratch.new(), _step_all, setup.seats, size, ACTION_COUNT)
