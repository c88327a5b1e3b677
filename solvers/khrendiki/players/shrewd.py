"""`shrewd`: it looks one action ahead and asks the network. The search plays out deals with it."""

from podarki.solvers.kernels.jit import inline, inner
from podarki.solvers.khrendiki.actions import CELL_SHIFT, FLIP
from podarki.solvers.khrendiki.core import rules
from podarki.solvers.khrendiki.core.lookups import BOTH_JOKERS
from podarki.solvers.khrendiki.core.rules import ActionList, DealState
from podarki.solvers.khrendiki.network.flips import best_cell
from podarki.solvers.khrendiki.network.value import ValueNetwork, chance_after


@inline
def _best_flip(deal: DealState, network: ValueNetwork) -> int:
    return FLIP | best_cell(deal, network.flip_weights, network.flips) << CELL_SHIFT


@inner
def list_options(deal: DealState, options: ActionList, network: ValueNetwork) -> int:
    """List the actions that differ in effect, but of the flips only the best."""
    if deal.down and not (
        deal.standing or deal.secret[deal.seat] & BOTH_JOKERS or rules.may_draw(deal)
    ):
        options.actions[0] = _best_flip(deal, network)
        return 1
    kept, has_flip = 0, False
    for index in range(rules.merge_alike(deal, options, rules.list_actions(deal, options))):
        action = options.actions[index]
        if rules.verb_of(action) == FLIP:
            if has_flip:
                continue
            action, has_flip = _best_flip(deal, network), True
        options.actions[kept] = action
        kept += 1
    return kept


@inner
def rate_options(deal: DealState, options: ActionList, count: int, network: ValueNetwork) -> int:
    """Fill `network.chances`, and return the index of the best option."""
    best = 0
    for index in range(count):
        network.chances[index] = chance_after(network, deal, deal.seat, options.actions[index])
        best = index if network.chances[index] > network.chances[best] else best
    return best


@inline
def shrewd_action(deal: DealState, options: ActionList, network: ValueNetwork) -> int:
    count = list_options(deal, options, network)
    action: int = options.actions[rate_options(deal, options, count, network) if count > 1 else 0]
    return action
