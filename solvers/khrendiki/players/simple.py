"""The players that do not look ahead: `random`, `greedy`, `pips`, `passive` and `hoarder`."""

import numpy as np

from podarki.solvers.kernels.bits import lowest_bit, popcount, random_below
from podarki.solvers.kernels.jit import inline, inner
from podarki.solvers.khrendiki.actions import BEAT, CELL_SHIFT, DRAW, FLIP, PAIR, PASS
from podarki.solvers.khrendiki.core import rules
from podarki.solvers.khrendiki.core.lookups import ALL_CELLS, members_of, plain_points, points
from podarki.solvers.khrendiki.core.rules import ActionList, DealState
from podarki.solvers.khrendiki.players.names import GREEDY, HOARDER, PASSIVE, RANDOM
from podarki.solvers.khrendiki.rules import CELLS
from podarki.solvers.khrendiki.scoring import PAIR_BONUS

_NTH_CELL = np.array(
    [(*members_of(cells), *[0] * CELLS)[:CELLS] for cells in range(ALL_CELLS + 1)], np.uint8
)


@inline
def any_flip(deal: DealState) -> int:
    cell: int = _NTH_CELL[deal.down, random_below(deal, popcount(deal.down))]
    return FLIP | cell << CELL_SHIFT


@inner
def _any_listed(deal: DealState, choices: ActionList, count: int) -> int:
    """One of the listed actions, each card of a beat counting as one."""
    total = 0
    for index in range(count):
        total += popcount(choices.cards[index])
    pick, index = random_below(deal, total), 0
    while pick >= popcount(choices.cards[index]):
        pick -= popcount(choices.cards[index])
        index += 1
    action: int = choices.actions[index]
    cards = choices.cards[index]
    for _ in range(pick):
        cards &= cards - 1
    return rules.with_card(action, lowest_bit(cards)) if rules.verb_of(action) == BEAT else action


@inner
def best_capture(deal: DealState, choices: ActionList, count: int, sees_sets: bool) -> int:
    """The listed beat or pair that gains most, ties broken uniformly."""
    best = kept = 0
    for index in range(count):
        action = choices.actions[index]
        hand = deal.hands[deal.seat] | rules.cards_on(deal, rules.vacated_by(action))
        gain = points(hand) if sees_sets else plain_points(hand)
        gain += PAIR_BONUS if rules.verb_of(action) == PAIR else 0
        kept = 0 if gain > best else kept
        best = max(best, gain)
        choices.actions[kept], choices.cards[kept] = action, choices.cards[index]
        kept += gain == best
    return _any_listed(deal, choices, kept)


@inline
def greedy_action(deal: DealState, choices: ActionList, sees_sets: bool) -> int:
    if deal.standing:
        return rules.taking(deal)
    count = rules.list_beats_and_pairs(deal, choices)
    if count:
        return best_capture(deal, choices, count, sees_sets)
    if deal.down:
        return any_flip(deal)
    return DRAW if rules.may_draw(deal) else PASS


@inline
def random_action(deal: DealState, choices: ActionList) -> int:
    return _any_listed(deal, choices, rules.list_actions(deal, choices))


@inline
def passive_action(deal: DealState) -> int:
    if rules.may_draw(deal):
        return DRAW
    return any_flip(deal) if deal.down and not rules.awaits_answer(deal) else PASS


@inner
def simple_action(player: int, deal: DealState, choices: ActionList) -> int:
    if player == RANDOM:
        return random_action(deal, choices)
    if player == PASSIVE:
        return passive_action(deal)
    if player == HOARDER and rules.may_draw(deal):
        return DRAW
    return greedy_action(deal, choices, player in (GREEDY, HOARDER))
