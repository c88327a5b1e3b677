"""`level:1` to `level:7`, who see what `shrewd` sees, and choose softly.

So they often take a slightly worse action, and seldom a far worse one. Like a beginner, a low
level is also tempted by the plain points of a capture.
"""

import numpy as np

from podarki.solvers.kernels.jit import inner
from podarki.solvers.kernels.softmax import soft_choice
from podarki.solvers.khrendiki import steps
from podarki.solvers.khrendiki.lookups import plain_points
from podarki.solvers.khrendiki.rules import CELLS
from podarki.solvers.khrendiki.shrewd import (
    FLIP_UNIT,
    ValueNetwork,
    flipping,
    has_rival_flips,
    list_options,
    rate_flips,
    rate_options,
)
from podarki.solvers.khrendiki.steps import ActionList, DealState

TEMPERATURES = np.array([2.0, 0.62, 0.29, 0.155, 0.085, 0.045, 0.018])
"""In chance, from level 1. They are fitted so that the levels are evenly spaced."""
_TEMPTING_POINTS = 10
"""So many more plain points make a capture e times as likely."""


@inner
def level_action(
    deal: DealState, options: ActionList, network: ValueNetwork, temperature: float
) -> int:
    count, values = list_options(deal, options, network), network.chances
    action: int = options.actions[0]
    if count > 1:
        rate_options(deal, options, count, network)
        for index in range(count):
            taken = steps.cards_on(deal, steps.vacated_by(options.actions[index]))
            values[index] += temperature * plain_points(taken) / _TEMPTING_POINTS
        action = options.actions[soft_choice(deal, values, count, temperature)]
    if not has_rival_flips(deal, action):
        return action
    # As in a level deal, so that a level does not turn careless once the deal is decided.
    rate_flips(deal, network)
    for cell in range(CELLS):
        values[cell] = FLIP_UNIT * network.flip_outputs[cell] if deal.down >> cell & 1 else -np.inf
    return flipping(soft_choice(deal, values, CELLS, temperature))
