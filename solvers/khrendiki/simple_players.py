"""The players' names and codes, and those that do not look ahead.

These are `random`, `greedy`, `pips`, `passive`, `hoarder`, and `guide:N`, who follows the first N
rules of docs/khrendiki-by-hand.md and nothing else.
"""

import numpy as np

from podarki.solvers.games import Numbered, Roster
from podarki.solvers.kernels.bits import lowest_bit, popcount, random_below, set_bits
from podarki.solvers.kernels.jit import inline, inner
from podarki.solvers.khrendiki import steps
from podarki.solvers.khrendiki.lookups import FIRST_COURT, LINE_MASKS, held, plain_points
from podarki.solvers.khrendiki.rules import BEAT, CELLS, DRAW, PAIR, PAIR_BONUS, PASS
from podarki.solvers.khrendiki.steps import ActionList, DealState
from podarki.solvers.records import InvalidError
from podarki.solvers.tutor import LEVELS

GREEDY, PIPS, RANDOM, PASSIVE, SHREWD, HOARDER = range(0, -6, -1)
"""A positive code is the number of simulations of `mc:N`."""
LEVEL, GUIDE = -10, -20
"""These less N are the codes of `level:N` and `guide:N`."""

MOST_SIMULATIONS = 10_000_000
_TOP_LEVEL_SIMULATIONS = 1000
_COUNT_OUTS, _PRIZE_COURTS, _SET_UP_NOTHING = 2, 3, 4
"""The guide's rules by number. The first is to play as `greedy` does."""
_COURT_FACTOR = 7

_CODES = {
    "random": RANDOM,
    "greedy": GREEDY,
    "passive": PASSIVE,
    "pips": PIPS,
    "hoarder": HOARDER,
    "shrewd": SHREWD,
    "guide": GUIDE - _SET_UP_NOTHING,
}
_NTH_CELL = np.argsort(~np.arange(1 << CELLS)[:, None] >> np.arange(CELLS) & 1, stable=True).astype(
    np.uint8
)
"""By a set of cells, its members in order."""


def _refusal(name: str, kind: str) -> InvalidError:
    if kind == "mc":
        return InvalidError("khrendiki-mc", name=name, most=MOST_SIMULATIONS)
    if kind in _NUMBERED:
        return InvalidError("khrendiki-numbered", name=name, kind=kind, most=_NUMBERED[kind].most)
    return InvalidError("khrendiki-player", name=name, names=[*_CODES, "level:N", "mc:N"])


_NUMBERED = {
    "mc": Numbered(MOST_SIMULATIONS),
    "level": Numbered(LEVELS[-1]),
    "guide": Numbered(_SET_UP_NOTHING),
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
def _any_flip(deal: DealState, cells: int) -> int:
    return steps.flipping(_NTH_CELL[cells, random_below(deal, popcount(cells))])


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
    return steps.with_card(action, lowest_bit(cards)) if steps.verb_of(action) == BEAT else action


@inline
def _guides_worth(deal: DealState, cards: int) -> int:
    worth = plain_points(cards)
    for court in range(3):
        factor = _COURT_FACTOR
        for owner in range(deal.seats):
            if held(steps.known_cards(deal, owner, deal.seat), court) >= 2:
                factor = 2 * _COURT_FACTOR
        worth += (factor - 1) * plain_points(cards & 15 << FIRST_COURT + 4 * court)
    return worth


@inner
def best_capture(deal: DealState, choices: ActionList, count: int, player: int) -> int:
    """The listed beat or pair that gains most in that player's eyes, ties broken uniformly."""
    best = kept = 0
    for index in range(count):
        action = choices.actions[index]
        cards = steps.cards_on(deal, steps.vacated_by(action))
        if player == GREEDY:
            gain = steps.points(deal, deal.hands[deal.seat] | cards)
        else:
            gain = plain_points(cards) if player == PIPS else _guides_worth(deal, cards)
        gain += PAIR_BONUS if steps.verb_of(action) == PAIR else 0
        kept = 0 if gain > best else kept
        best = max(best, gain)
        choices.actions[kept], choices.cards[kept] = action, choices.cards[index]
        kept += gain == best
    return _any_listed(deal, choices, kept)


@inline
def _lines_set_up(deal: DealState, cell: int) -> int:
    """Those through the cell in which one card shows, and one more is face down."""
    count = 0
    for line in range(8):
        cells = LINE_MASKS[line]
        if cells >> cell & 1 and popcount(cells & deal.down) == 2:
            count += steps.cards_on(deal, cells) != 0
    return count


@inline
def flip_with_most_outs(deal: DealState, sets_up_least: bool) -> int:
    unseen, best, best_cells = steps.unseen_cards(deal, deal.seat), -CELLS, 0
    for cell in set_bits(deal.down):
        merit = CELLS * popcount(steps.completing(deal, cell) & unseen)
        merit -= _lines_set_up(deal, cell) if sets_up_least else 0
        best_cells = 0 if merit > best else best_cells
        best = max(best, merit)
        best_cells |= (merit == best) << cell
    return _any_flip(deal, best_cells)


@inline
def greedy_action(deal: DealState, choices: ActionList, player: int) -> int:
    """`player` weighs the captures."""
    if deal.standing:
        return steps.taking(deal)
    count = steps.list_beats_and_pairs(deal, choices)
    if count:
        return best_capture(deal, choices, count, player)
    if deal.down:
        return _any_flip(deal, deal.down)
    return DRAW if steps.may_draw(deal) else PASS


@inner
def simple_action(player: int, deal: DealState, choices: ActionList) -> int:
    if player == RANDOM:
        return _any_listed(deal, choices, steps.list_actions(deal, choices))
    if player in (PASSIVE, HOARDER) and steps.may_draw(deal):
        return DRAW
    if player == PASSIVE:
        return _any_flip(deal, deal.down) if deal.down and not steps.awaits_answer(deal) else PASS
    rules = GUIDE - player  # Below 0 for all but the guide.
    must_flip = deal.down and not (deal.standing or steps.list_beats_and_pairs(deal, choices))
    if rules >= _COUNT_OUTS and must_flip:
        return flip_with_most_outs(deal, rules >= _SET_UP_NOTHING)
    weighs_its_own_way = player == PIPS or rules >= _PRIZE_COURTS
    return greedy_action(deal, choices, player if weighs_its_own_way else GREEDY)
