"""A flip as its network's input.

The order of the flips does not change what lies on the field, nor who beats once it is open: only
who is offered each line. So a flip is judged by the lines that it may finish, set up or leave.
"""

import numpy as np

from podarki.solvers.kernels.bits import lowest_bit, popcount, set_bits
from podarki.solvers.kernels.jit import inline, inner
from podarki.solvers.kernels.structs import Ints, Struct, Structs, array
from podarki.solvers.khrendiki import steps
from podarki.solvers.khrendiki.lookups import ALL_CELLS, LINE_CELLS, LINE_MASKS, suits_to_beat_with
from podarki.solvers.khrendiki.network import Features, Layout, add_feature
from podarki.solvers.khrendiki.outlook import (
    Doubles,
    Outlook,
    assess_lead,
    assess_lines,
    mean_stake,
)
from podarki.solvers.khrendiki.rules import CELLS
from podarki.solvers.khrendiki.steps import DealState


def _shapes() -> np.ndarray:
    """By the face-down cells and one of them: a number that turning and mirroring keep."""
    grid = np.arange(CELLS).reshape(3, 3)
    images = [np.rot90(side, turns).ravel() for side in (grid, grid.T) for turns in range(4)]
    is_down = np.arange(ALL_CELLS + 1)[:, None] >> np.arange(CELLS) & 1
    keys = np.min([(is_down @ (1 << image))[:, None] * CELLS + image for image in images], axis=0)
    return np.unique(keys * is_down, return_inverse=True)[1].reshape(keys.shape).astype(np.int16)


_SHAPES = _shapes()

_layout = Layout()
_SHAPE = _layout.block(int(_SHAPES.max()) + 1)
_LIVE_CELLS = _layout.block(10, 4, 2)  # cards face down, others that may finish a line, this one
_STOCK = _layout.block(8, 2)  # stock, my beat
_SUITS = _layout.block(6, 6, 2)  # that I can beat with, that the next player can, my beat
FLIP_ROWS = _layout.rows

_STAKE_SCALE, _SET_UP_SCALE = 4.0, 12.0
"""They bring the usual amounts near 1."""


class Flips(Struct):
    features: Structs[Features] = array(CELLS)
    # By cell, of the lines that its flip would leave one card short:
    set_up_chances: Doubles = array(CELLS)
    set_up_stakes: Doubles = array(CELLS)
    tempting_stakes: Doubles = array(CELLS)  # of those whose last cell may finish a line already
    all_set_up_stakes: float
    begun: Ints = array(CELLS)  # the lines that it would leave two cards short


@inline
def _find_set_ups(deal: DealState, outlook: Outlook, flips: Flips) -> None:
    flips.all_set_up_stakes = 0.0
    for cell in range(CELLS):
        flips.set_up_chances[cell] = flips.set_up_stakes[cell] = flips.tempting_stakes[cell] = 0.0
        flips.begun[cell] = 0
    for line in range(8):
        face_down = LINE_MASKS[line] & deal.down
        for place in range(3):
            flips.begun[LINE_CELLS[line, place]] += popcount(face_down) == 3
        if popcount(face_down) == 2:
            one, other = lowest_bit(face_down), lowest_bit(face_down & face_down - 1)
            stake = outlook.line_stakes[line]
            flips.all_set_up_stakes += stake
            for cell, last in ((one, other), (other, one)):
                flips.set_up_chances[cell] += outlook.line_chances[line]
                flips.set_up_stakes[cell] += stake
                flips.tempting_stakes[cell] += stake * (outlook.flip_lines[last] != 0)


@inline
def _describe_flip(
    deal: DealState, outlook: Outlook, flips: Flips, cell: int, unseen_stake: float
) -> None:
    chances, stakes, dearest = outlook.flip_chances, outlook.flip_stakes, outlook.dearest_flips
    # The three dearest of the other cells.
    is_first, is_second, is_third = dearest[0] == cell, dearest[1] == cell, dearest[2] == cell
    first, second = dearest[0 + is_first], dearest[1 + (is_first | is_second)]
    third = dearest[2 + (is_first | is_second | is_third)]
    crosses = outlook.flip_lines[cell] & outlook.flip_lines[first] != 0
    amounts = flips.features[cell].amounts
    amounts[0] = min(3.0, max(-3.0, outlook.lead))
    amounts[1] = 2 * chances[cell]
    amounts[2] = 2 * chances[first]
    amounts[3] = 2 * chances[second]
    amounts[4] = _STAKE_SCALE * stakes[cell]
    amounts[5] = _STAKE_SCALE * stakes[first]
    amounts[6] = _STAKE_SCALE * stakes[second]
    amounts[7] = _STAKE_SCALE * stakes[third]
    amounts[8] = _STAKE_SCALE * stakes[first] * chances[cell] * crosses
    amounts[9] = stakes[cell] / (chances[cell] + 0.001)
    amounts[10] = stakes[first] / (chances[first] + 0.001)
    amounts[11] = _SET_UP_SCALE * flips.set_up_stakes[cell]
    amounts[12] = _SET_UP_SCALE * flips.tempting_stakes[cell]
    amounts[13] = _STAKE_SCALE * (flips.all_set_up_stakes - flips.set_up_stakes[cell])
    amounts[14] = _STAKE_SCALE * flips.set_up_chances[cell]
    amounts[15] = flips.begun[cell] * unseen_stake
    features = flips.features[cell]
    live = popcount(deal.down) * 4 + (first != CELLS) + (second != CELLS) + (third != CELLS)
    features.count = 0
    add_feature(features, _SHAPE + _SHAPES[deal.down, cell])
    add_feature(features, _LIVE_CELLS + live * 2 + (chances[cell] > 0))


@inner
def describe_flips(deal: DealState, outlook: Outlook, flips: Flips) -> None:
    """Fill in those of the face-down cells, of which there are two or more."""
    seat, down, stock = deal.seat, popcount(deal.down), steps.stock_size(deal)
    rival, my_beat = (seat + 1) % deal.seats, down % deal.seats == 0
    assess_lead(deal, seat, False, outlook)
    assess_lines(deal, seat, rival, outlook)
    suits = suits_to_beat_with(outlook.hands[seat]) * 6 + suits_to_beat_with(outlook.hands[rival])
    _find_set_ups(deal, outlook, flips)
    unseen_stake = mean_stake(outlook, outlook.unseen, 0)
    for cell in set_bits(deal.down):
        _describe_flip(deal, outlook, flips, cell, unseen_stake)
        flip = flips.features[cell]
        add_feature(flip, _STOCK + min(stock, 3 + (stock > 5) + stock // 9, 7) * 2 + my_beat)
        add_feature(flip, _SUITS + suits * 2 + my_beat)
        flip.phase = (min(4, deal.seats) - 2) * 8 + down - 2
