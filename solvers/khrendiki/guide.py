"""`guide:N`, who follows the first N rules of docs/khrendiki-by-hand.md, and nothing else."""

from podarki.solvers.kernels.bits import popcount
from podarki.solvers.kernels.jit import inline, inner
from podarki.solvers.khrendiki import steps
from podarki.solvers.khrendiki.lookups import FIRST_COURT, LINE_MASKS, held, plain_points
from podarki.solvers.khrendiki.rules import CELLS, PAIR, PAIR_BONUS
from podarki.solvers.khrendiki.simple_players import any_flip, any_listed, greedy_action
from podarki.solvers.khrendiki.steps import ActionList, DealState

_COUNT_OUTS, _PRIZE_COURTS, _SET_UP_NOTHING = 2, 3, 4
"""The rules by number. The first is to play as `greedy` does."""
_COURT_FACTOR = 7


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
def _flip(deal: DealState, rules: int) -> int:
    unseen, best, best_cells = steps.unseen_cards(deal, deal.seat), -CELLS, 0
    for cell in range(CELLS):
        if deal.down >> cell & 1:
            merit = CELLS * popcount(steps.completing(deal, cell) & unseen)
            merit -= _lines_set_up(deal, cell) if rules >= _SET_UP_NOTHING else 0
            best_cells = 0 if merit > best else best_cells
            best = max(best, merit)
            best_cells |= (merit == best) << cell
    return any_flip(deal, best_cells)


@inline
def _worth(deal: DealState, capture: int) -> int:
    cards = steps.cards_on(deal, steps.vacated_by(capture))
    worth = plain_points(cards) + PAIR_BONUS * (steps.verb_of(capture) == PAIR)
    for court in range(3):
        factor = _COURT_FACTOR
        for owner in range(deal.seats):
            if held(steps.known_cards(deal, owner, deal.seat), court) >= 2:
                factor = 2 * _COURT_FACTOR
        worth += (factor - 1) * plain_points(cards & 15 << FIRST_COURT + 4 * court)
    return worth


@inner
def guide_action(deal: DealState, choices: ActionList, rules: int) -> int:
    count = 0 if deal.standing else steps.list_beats_and_pairs(deal, choices)
    if count and rules >= _PRIZE_COURTS:
        best = kept = 0
        for index in range(count):
            action = choices.actions[index]
            worth = _worth(deal, action)
            kept = 0 if worth > best else kept
            best = max(best, worth)
            choices.actions[kept], choices.cards[kept] = action, choices.cards[index]
            kept += worth == best
        return any_listed(deal, choices, kept)
    if deal.down and not (count or deal.standing) and rules >= _COUNT_OUTS:
        return _flip(deal, rules)
    return greedy_action(deal, choices, True)
