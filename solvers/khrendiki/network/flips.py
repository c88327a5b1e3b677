"""Which cell to flip: a learned linear advantage of each cell over the others.

The order of the flips does not change what lies on the field. It decides only who is offered the
lines, so a few features of lines suffice, at a fraction of the network's cost.
"""

from collections.abc import Callable
from typing import cast

import numpy as np

from podarki.solvers.kernels import simd
from podarki.solvers.kernels.bits import lowest_bit, popcount
from podarki.solvers.kernels.jit import inline, inner
from podarki.solvers.kernels.structs import Float32, Struct, Structs, array
from podarki.solvers.khrendiki.core import rules
from podarki.solvers.khrendiki.core.dealing import known_cards, unseen_cards
from podarki.solvers.khrendiki.core.lookups import NO_CARD, PARTNERS, THIRDS
from podarki.solvers.khrendiki.core.rules import DealState
from podarki.solvers.khrendiki.network.appraisal import PIPS, UNSEEN_PIPS, stake
from podarki.solvers.khrendiki.rules import CELLS
from podarki.solvers.learning import Floats

_single = cast(Callable[[float], float], np.float32)


class FlipFeatures(Struct):
    line_chance: Float32
    line_stake: Float32  # times its chance, in hundreds of points
    chance_left: Float32  # the best of these two among the other cells
    stake_left: Float32
    lines_set_up: Float32  # that will lack one card
    lines_begun: Float32  # that will lack two


FLIP_FEATURES = len(FlipFeatures.layout.names or ())
FLIP_SITUATIONS = 3 * 8 * 2
"""Two, three or more seats; two to nine cards face down; whether the stock can refill a line."""


class Flips(Struct):
    cells: Structs[FlipFeatures] = array(CELLS)
    situation: int


@inline
def _describe_flips(deal: DealState, flips: Flips) -> None:
    seat = deal.seat
    unseen, hand = unseen_cards(deal, seat), deal.hands[seat]
    rival_hand = known_cards(deal, 0 if seat + 1 == deal.seats else seat + 1, seat)
    each = _single(1) / _single(popcount(unseen))
    top_chance = next_chance = top_stake = next_stake = _single(0)
    cells = deal.down
    while cells:
        cell = lowest_bit(cells)
        cells &= cells - 1
        outs = staked = set_up = begun = 0
        for line in range(4):
            one, other = PARTNERS[cell, line, 0], PARTNERS[cell, line, 1]
            a, b = deal.up[one], deal.up[other]
            thirds = THIRDS[a, b] & unseen
            if thirds:
                cards = 1 << a | 1 << b | thirds & -thirds
                at_stake = stake(cards, PIPS[a] + PIPS[b] + UNSEEN_PIPS, hand, rival_hand)
                outs, staked = outs | thirds, staked + popcount(thirds) * at_stake
            face_down = (deal.down >> one & 1) + (deal.down >> other & 1)
            set_up += (face_down == 1) & (min(a, b) != NO_CARD)
            begun += face_down == 2
        chance, worth = each * _single(popcount(outs)), each * _single(0.01 * staked)
        flip = flips.cells[cell]
        flip.line_chance, flip.line_stake = chance, worth
        flip.lines_set_up, flip.lines_begun = 0.25 * set_up, 0.25 * begun
        top_chance, next_chance = max(top_chance, chance), max(next_chance, min(top_chance, chance))
        top_stake, next_stake = max(top_stake, worth), max(next_stake, min(top_stake, worth))
    cells = deal.down
    while cells:
        flip = flips.cells[lowest_bit(cells)]
        cells &= cells - 1
        flip.chance_left = next_chance if flip.line_chance == top_chance else top_chance
        flip.stake_left = next_stake if flip.line_stake == top_stake else top_stake
    crowd = (min(4, deal.seats) - 2) * 8 + popcount(deal.down) - 2
    flips.situation = crowd * 2 + (rules.stock_size(deal) > 2)


@inner
def best_cell(deal: DealState, weights: Floats, flips: Flips) -> int:
    """If there is a choice, `flips` is left with the features of each face-down cell."""
    cells, choice = deal.down, lowest_bit(deal.down)
    if not cells & cells - 1:
        return choice
    _describe_flips(deal, flips)
    best = _single(-np.inf)
    while cells:
        cell = lowest_bit(cells)
        cells &= cells - 1
        advantage = _single(0)
        for feature in range(FLIP_FEATURES):
            amount = simd.float_at(flips.cells[cell], feature)
            advantage += weights[flips.situation, feature] * amount
        best, choice = max(best, advantage), cell if advantage > best else choice
    return choice
