"""A deal's actions as numbers, and what a seat sees as an array, alone or in a batch."""

from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.cards import JOKERS, rank_of, suit_of
from podarki.solvers.interface import Box, Mask, Observation, illegal_action
from podarki.solvers.kernels.batched import (
    ILLEGAL,
    RUNNING,
    TERMINATED,
    Batch,
    Request,
    Timestep,
    batched_step,
    squashed,
)
from podarki.solvers.kernels.bits import popcount, set_bits
from podarki.solvers.kernels.jit import inline, inner, jit
from podarki.solvers.kernels.structs import Struct, Structs, array
from podarki.solvers.khrendiki import steps
from podarki.solvers.khrendiki.lookups import NO_CARD
from podarki.solvers.khrendiki.rules import BEAT, CELLS, DRAW, FLIP, PAIR, TAKE, Action, Setup
from podarki.solvers.khrendiki.steps import ActionList, DealInPlay

_CELL_NAMES = range(1, CELLS + 1)
ACTIONS = (
    *(Action("flip", cell) for cell in _CELL_NAMES),
    *map(Action, ("take", "draw", "pass")),
    *(Action("pair", cell) for cell in _CELL_NAMES),
    *(Action("beat", cell, card) for cell in _CELL_NAMES for card in range(NO_CARD)),
)
"""By number."""
_TAKE, _DRAW, _PASS, _FIRST_PAIR = range(CELLS, CELLS + 4)
_FIRST_BEAT = _FIRST_PAIR + CELLS
ACTION_COUNT = len(ACTIONS)
_NUMBERS = {action: number for number, action in enumerate(ACTIONS)}

_FIRST_JOKER = JOKERS[0]

# Where each feature starts: within a cell, within a seat, and within the whole.
_RANK, _SUIT, _JOKER, _DOWN, _EMPTY, _IN_LINE, _CELL_SIZE = accumulate((0, 13, 4, 1, 1, 1, 1))
_KNOWN, _HIDDEN, _SCORE, _PAIRED, _TO_ACT, _SEAT_SIZE = accumulate((0, NO_CARD, 1, 1, 1, 1))
_MY_SECRETS = CELLS * _CELL_SIZE
_STOCK, _PASSES, _SEVENS, _LINE_OFFERED, _DRAW_OFFERED, _JOKER_FLIPPED, _MID_TURN, _SEATS = range(
    _MY_SECRETS + NO_CARD, _MY_SECRETS + NO_CARD + 8
)


class Scratch(Struct):
    choices: ActionList
    numbers: NDArray[np.int16] = array(ACTION_COUNT)  # of the legal actions


_SCRATCH = Scratch.layout


@inline
def _number_of(action: int) -> int:
    """A beat's card is yet to be added."""
    verb = steps.verb_of(action)
    if verb == FLIP:
        return steps.cell_of(action)
    if verb == BEAT:
        return _FIRST_BEAT + NO_CARD * steps.cell_of(action)
    if verb == PAIR:
        return _FIRST_PAIR + steps.cell_of(action)
    return _TAKE if verb == TAKE else _DRAW if verb == DRAW else _PASS


@inner
def _list_numbers(game: DealInPlay, scratch: Scratch) -> int:
    """Write the legal actions into the scratch, and return how many."""
    choices, count = scratch.choices, 0
    for index in range(0 if game.deal.over else steps.list_actions(game.deal, choices)):
        action = choices.actions[index]
        for card in set_bits(choices.cards[index] if steps.verb_of(action) == BEAT else 1):
            scratch.numbers[count] = _number_of(action) + card
            count += 1
    return count


@inner
def _decode(game: DealInPlay, scratch: Scratch, number: int) -> int:
    """The packed action with this number, or `ILLEGAL`."""
    choices = scratch.choices
    for index in range(0 if game.deal.over else steps.list_actions(game.deal, choices)):
        action: int = choices.actions[index]
        card = number - _number_of(action)
        cards = choices.cards[index] if steps.verb_of(action) == BEAT else 1
        if 0 <= card < NO_CARD and cards >> card & 1:
            return steps.with_card(action, card)
    return ILLEGAL


@jit
def legal_numbers(game: Box[DealInPlay]) -> NDArray[np.int16]:
    scratch: Any = np.empty(1, _SCRATCH)
    numbers: NDArray[np.int16] = scratch[0].numbers[: _list_numbers(game[0], scratch[0])].copy()
    return numbers


@jit
def _play_numbered(game: Box[DealInPlay], scratch: Box[Scratch], number: int) -> int:
    action = _decode(game[0], scratch[0], number)
    if action != ILLEGAL:
        steps.advance(game[0], action)
    return action


def play_checked(game: Box[DealInPlay], action: object, scratch: Box[Scratch] | None = None) -> int:
    """Play what may be anything at all, or raise `IllegalError`. Returns the packed action."""
    number = _NUMBERS.get(action, ILLEGAL) if isinstance(action, Action) else ILLEGAL
    packed = _play_numbered(game, Scratch.zeros(1) if scratch is None else scratch, number)
    if packed == ILLEGAL:
        raise illegal_action(action)
    return packed


def observation_size(seats: int) -> int:
    return _SEATS + seats * _SEAT_SIZE


@inline
def _mark_cards(cards: int, start: int, out: Observation) -> None:
    for card in set_bits(cards):
        out[start + card] = 1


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
    out[_STOCK] = steps.stock_size(deal) / deal.deck_size
    out[_PASSES], out[_SEVENS] = deal.passes / deal.seats, deal.sevens / 4
    out[_LINE_OFFERED], out[_DRAW_OFFERED] = deal.line_offered, deal.drawn != NO_CARD
    out[_JOKER_FLIPPED], out[_MID_TURN] = deal.joker_flipped, deal.mid_turn
    for later in range(deal.seats):
        at, seat = _SEATS + later * _SEAT_SIZE, (viewer + later) % deal.seats
        known = steps.known_cards(deal, seat, viewer)
        _mark_cards(known, at + _KNOWN, out)
        out[at + _HIDDEN] = squashed(popcount(deal.secret[seat]), 4)
        out[at + _SCORE] = squashed(steps.points(deal, known) + steps.bonus_of(deal, seat), 100)
        out[at + _PAIRED], out[at + _TO_ACT] = deal.paired == seat, deal.seat == seat


@inline
def _mark_legal(game: DealInPlay, scratch: Scratch, mask: Mask) -> None:
    for index in range(_list_numbers(game, scratch)):
        mask[scratch.numbers[index]] = True


@inline
def _restart(game: DealInPlay, _scratch: Scratch, seed: int, index: int) -> None:
    steps.forget_turn(game)
    steps.deal_out(game.deal, seed, index, 0, index % game.deal.seats)


@inline
def _advance(game: DealInPlay, _scratch: Scratch, action: int) -> None:
    steps.advance(game, action)


@inline
def _status(game: DealInPlay) -> int:
    return TERMINATED if game.deal.over else RUNNING


@inline
def _share(game: DealInPlay, seat: int) -> float:
    return steps.share_of(game.deal, seat)


@inline
def _seat(game: DealInPlay) -> int:
    return game.deal.seat


_step = batched_step(_restart, _decode, _advance, _status, _share, _seat, _observe, _mark_legal)


@jit
def _step_all(
    games: Structs[DealInPlay], scratch: Structs[Scratch], request: Request, out: Timestep
) -> int:
    return _step(games, scratch[0], request, out)


@jit
def observe(game: Box[DealInPlay], seat: int, out: Observation) -> None:
    _observe(game[0], seat, out)


def batch_of(setup: Setup) -> Batch:
    game, size = steps.new_table(setup)[0], observation_size(setup.seats)
    return Batch(game, Scratch.zeros(1), _step_all, setup.seats, size, ACTION_COUNT)
