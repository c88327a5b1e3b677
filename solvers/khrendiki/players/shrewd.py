"""`shrewd`: it looks one action ahead and asks the network. The search plays out deals with it."""

import numpy as np

from podarki.solvers.kernels.bits import lowest_bit, popcount
from podarki.solvers.kernels.jit import inline, inner
from podarki.solvers.khrendiki.actions import CELL_SHIFT, FLIP
from podarki.solvers.khrendiki.core import rules
from podarki.solvers.khrendiki.core.dealing import unseen_cards
from podarki.solvers.khrendiki.core.lookups import BOTH_JOKERS, PARTNERS
from podarki.solvers.khrendiki.core.rules import ActionList, DealState
from podarki.solvers.khrendiki.network.value import ValueNetwork, chance_after
from podarki.solvers.khrendiki.rules import CELLS

_LINES_THROUGH = np.count_nonzero(PARTNERS[:, :, 0] != CELLS, axis=1)


@inline
def _likeliest_flip(deal: DealState) -> int:
    """The cell likeliest to make a line; failing that, the one that sets up the fewest."""
    cells, best, choice = deal.down, -CELLS, lowest_bit(deal.down)
    if cells & cells - 1:
        unseen = unseen_cards(deal, deal.seat)
        while cells:
            cell = lowest_bit(cells)
            cells &= cells - 1
            priority = 4 * popcount(rules.completing(deal, cell) & unseen) - _LINES_THROUGH[cell]
            best, choice = max(best, priority), cell if priority > best else choice
    return FLIP | choice << CELL_SHIFT


@inner
def shrewd_action(deal: DealState, choices: ActionList, network: ValueNetwork) -> int:
    may_capture = deal.standing or deal.secret[deal.seat] & BOTH_JOKERS
    if deal.down and not may_capture:
        return _likeliest_flip(deal)
    count = rules.merge_alike(deal, choices, rules.list_actions(deal, choices))
    choice: int = choices.actions[0]
    if rules.verb_of(choice) == FLIP:
        return _likeliest_flip(deal)
    best = -1.0
    for index in range(count if count > 1 else 0):
        action = choices.actions[index]
        if rules.verb_of(action) != FLIP:
            chance = chance_after(network, deal, deal.seat, action)
            if chance > best:
                best, choice = chance, action
    return choice
