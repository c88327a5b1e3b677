"""The players' names and codes, and those that do not look ahead.

These are `random`, `greedy`, `pips`, `passive` and `hoarder`.
"""

import numpy as np

from podarki.solvers.games import Numbered, Roster
from podarki.solvers.kernels.bits import lowest_bit, popcount, random_below
from podarki.solvers.kernels.jit import inline, inner
from podarki.solvers.khrendiki import steps
from podarki.solvers.khrendiki.lookups import ALL_CELLS, members_of, plain_points
from podarki.solvers.khrendiki.rules import (
    BEAT,
    CELL_SHIFT,
    CELLS,
    DRAW,
    FLIP,
    PAIR,
    PAIR_BONUS,
    PASS,
)
from podarki.solvers.khrendiki.steps import ActionList, DealState
from podarki.solvers.records import InvalidError
from podarki.solvers.tutor import LEVELS

GREEDY, PIPS, RANDOM, PASSIVE, SHREWD, HOARDER = range(0, -6, -1)
"""A positive code is the number of simulations of `mc:N`."""
LEVEL, GUIDE = -10, -20
"""These less N are the codes of `level:N` and `guide:N`."""

MOST_SIMULATIONS = 10_000_000
_TOP_LEVEL_SIMULATIONS = 1000
_GUIDE_RULES = 4

_CODES = {
    "random": RANDOM,
    "greedy": GREEDY,
    "passive": PASSIVE,
    "pips": PIPS,
    "hoarder": HOARDER,
    "shrewd": SHREWD,
    "guide": GUIDE - _GUIDE_RULES,
}
_NTH_CELL = np.array(
    [(*members_of(cells), *[0] * CELLS)[:CELLS] for cells in range(ALL_CELLS + 1)], np.uint8
)


def _refusal(name: str, kind: str) -> InvalidError:
    if kind == "mc":
        return InvalidError("khrendiki-mc", name=name, most=MOST_SIMULATIONS)
    if kind in _NUMBERED:
        return InvalidError("khrendiki-numbered", name=name, kind=kind, most=_NUMBERED[kind].most)
    return InvalidError("khrendiki-player", name=name, names=[*_CODES, "level:N", "mc:N"])


_NUMBERED = {
    "mc": Numbered(MOST_SIMULATIONS),
    "level": Numbered(LEVELS[-1]),
    "guide": Numbered(_GUIDE_RULES),
}
ROSTER = Roster(tuple(_CODES), _NUMBERED, _refusal)


def player_code(name: str) -> int:
    kind, number = ROSTER.parse(name)
    if number is None:
        return _CODES[kind]
    if (kind, number) == ("level", LEVELS[-1]):
        return _TOP_LEVEL_SIMULATIONS
    return {"mc": number, "level": LEVEL - number, "guide": GUIDE - number}[kind]


def asks_network(code: int) -> bool:
    return code > 0 or code == SHREWD or GUIDE < code < LEVEL


@inline
def any_flip(deal: DealState, cells: int) -> int:
    cell: int = _NTH_CELL[cells, random_below(deal, popcount(cells))]
    return FLIP | cell << CELL_SHIFT


@inner
def any_listed(deal: DealState, choices: ActionList, count: int) -> int:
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
    return steps.with_card(action, lowest_bit(cards)) if steps.verb_of(action) == BEAT else action


@inner
def best_capture(deal: DealState, choices: ActionList, count: int, sees_sets: bool) -> int:
    """The listed beat or pair that gains most, ties broken uniformly."""
    best = kept = 0
    for index in range(count):
        action = choices.actions[index]
        hand = deal.hands[deal.seat] | steps.cards_on(deal, steps.vacated_by(action))
        gain = steps.points(deal, hand) if sees_sets else plain_points(hand)
        gain += PAIR_BONUS if steps.verb_of(action) == PAIR else 0
        kept = 0 if gain > best else kept
        best = max(best, gain)
        choices.actions[kept], choices.cards[kept] = action, choices.cards[index]
        kept += gain == best
    return any_listed(deal, choices, kept)


@inline
def greedy_action(deal: DealState, choices: ActionList, sees_sets: bool) -> int:
    if deal.standing:
        return steps.taking(deal)
    count = steps.list_beats_and_pairs(deal, choices)
    if count:
        return best_capture(deal, choices, count, sees_sets)
    if deal.down:
        return any_flip(deal, deal.down)
    return DRAW if steps.may_draw(deal) else PASS


@inline
def _random_action(deal: DealState, choices: ActionList) -> int:
    return any_listed(deal, choices, steps.list_actions(deal, choices))


@inline
def _passive_action(deal: DealState) -> int:
    if steps.may_draw(deal):
        return DRAW
    return any_flip(deal, deal.down) if deal.down and not steps.awaits_answer(deal) else PASS


@inner
def simple_action(player: int, deal: DealState, choices: ActionList) -> int:
    if player == RANDOM:
        return _random_action(deal, choices)
    if player == PASSIVE:
        return _passive_action(deal)
    if player == HOARDER and steps.may_draw(deal):
        return DRAW
    return greedy_action(deal, choices, player in (GREEDY, HOARDER))
