"""A deal one action at a time, with its actions numbered."""

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.interface import Box
from podarki.solvers.kernels.batched import ILLEGAL
from podarki.solvers.kernels.bits import lowest_bit
from podarki.solvers.kernels.jit import inline, inner, jit
from podarki.solvers.kernels.structs import Struct, array
from podarki.solvers.khrendiki.actions import BEAT, CARD_SHIFT, DRAW, FLIP, PAIR, TAKE, Action
from podarki.solvers.khrendiki.core.dealing import lay_out, redeal_unseen, shuffle
from podarki.solvers.khrendiki.core.lookups import NO_CARD
from podarki.solvers.khrendiki.core.rules import (
    ActionList,
    DealState,
    cell_of,
    list_actions,
    play,
    score_of,
    verb_of,
    winners_of,
    with_card,
)
from podarki.solvers.khrendiki.rules import CELLS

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

LONGEST_TURN = 88
"""54 flips or draws, 27 captures, and a pass after each joker."""


class DealInPlay(Struct):
    deal: DealState
    turn_length: int
    turn: NDArray[np.uint16] = array(2 * LONGEST_TURN)  # each verb, and its card; see `game_at`


class Scratch(Struct):
    choices: ActionList
    numbers: NDArray[np.int16] = array(ACTION_COUNT)


@inline
def _number_of(action: int) -> int:
    """A beat's card is yet to be added."""
    verb = verb_of(action)
    if verb == FLIP:
        return cell_of(action)
    if verb == BEAT:
        return _FIRST_BEAT + NO_CARD * cell_of(action)
    if verb == PAIR:
        return _FIRST_PAIR + cell_of(action)
    return _TAKE if verb == TAKE else _DRAW if verb == DRAW else _PASS


@inner
def list_numbers(game: DealInPlay, scratch: Scratch) -> int:
    """Write the numbers of the legal actions into the scratch, and return how many."""
    choices, count = scratch.choices, 0
    for index in range(0 if game.deal.over else list_actions(game.deal, choices)):
        action = choices.actions[index]
        cards = choices.cards[index] if verb_of(action) == BEAT else 1
        while cards:
            scratch.numbers[count] = _number_of(action) + lowest_bit(cards)
            count += 1
            cards &= cards - 1
    return count


@inner
def decode(game: DealInPlay, scratch: Scratch, number: int) -> int:
    """The packed action with this number, or `ILLEGAL`."""
    choices = scratch.choices
    for index in range(0 if game.deal.over else list_actions(game.deal, choices)):
        action: int = choices.actions[index]
        card = number - _number_of(action)
        if verb_of(action) != BEAT:
            if card == 0:
                return action
        elif 0 <= card < NO_CARD and choices.cards[index] >> card & 1:
            return with_card(action, card)
    return ILLEGAL


@inline
def _forget_turn(game: DealInPlay) -> None:
    for step in range(game.turn_length):
        game.turn[step] = 0
    game.turn_length = 0


@inner
def advance(game: DealInPlay, _scratch: Scratch, action: int) -> None:
    deal, verb, shown = game.deal, verb_of(action), NO_CARD
    if verb == FLIP:
        shown = deal.field[cell_of(action)]
    elif verb == DRAW:
        shown = deal.deck[deal.top]
    game.turn[game.turn_length] = verb | shown << CARD_SHIFT
    game.turn_length += 1
    play(deal, action)
    if not deal.mid_turn:
        _forget_turn(game)


@inner
def begin(game: DealInPlay, seed: int, index: int, number: int, first: int) -> None:
    _forget_turn(game)
    shuffle(game.deal, seed, index, number)
    lay_out(game.deal, first)


@jit
def begin_deal(game: Box[DealInPlay], seed: int, index: int, number: int, first: int) -> None:
    begin(game[0], seed, index, number, first)


@jit
def legal_numbers(game: Box[DealInPlay], scratch: Box[Scratch]) -> int:
    return list_numbers(game[0], scratch[0])


@jit
def play_numbered(game: Box[DealInPlay], scratch: Box[Scratch], number: int) -> int:
    """Returns the packed action, or `ILLEGAL`, and then plays nothing."""
    action = decode(game[0], scratch[0], number)
    if action != ILLEGAL:
        advance(game[0], scratch[0], action)
    return action


@jit
def determinize(game: Box[DealInPlay], rng: int) -> None:
    """Forget all that the player to act has not seen, and deal it afresh from this stream."""
    deal = game[0].deal
    for place in range(NO_CARD):
        deal.deck[place] = 0
    deal.rng = rng
    redeal_unseen(deal)


@jit
def score(game: Box[DealInPlay], seat: int) -> int:
    return score_of(game[0].deal, seat)


@jit
def winners(game: Box[DealInPlay]) -> int:
    return winners_of(game[0].deal)
