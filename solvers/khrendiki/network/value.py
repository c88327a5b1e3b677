"""A small learned network that estimates a seat's chance in the deal, from what that seat can see.

It is given quiet positions only: the captures that are open to view are played out first.
`training.py` fits it, and `weights.npz` holds one network for two players and one for more.
"""

from functools import cache
from pathlib import Path

import numpy as np

from podarki.solvers.kernels import simd
from podarki.solvers.kernels.jit import inline, inner
from podarki.solvers.kernels.structs import Struct, array
from podarki.solvers.khrendiki.actions import DRAW
from podarki.solvers.khrendiki.core import rules
from podarki.solvers.khrendiki.core.dealing import known_cards
from podarki.solvers.khrendiki.core.rules import NOBODY, ActionList, DealState
from podarki.solvers.khrendiki.network.features import (
    FEATURE_COUNT,
    FEATURE_ROWS,
    Features,
    extract,
)
from podarki.solvers.khrendiki.players.simple import best_capture
from podarki.solvers.learning import Floats, load_weights

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")
NO_ACTION = -1
_TIE_BREAK = 1e-6
"""Between results that are certain and equal, the greater lead decides."""

UNITS = 64

LEAD_ROW = FEATURE_ROWS
"""The one row that is scaled, by the lead, so that a single point always counts."""
OUTPUT_ROW = LEAD_ROW + 1
WEIGHTS_SHAPE = (OUTPUT_ROW + 1, UNITS)


class ValueNetwork(Struct):
    weights: Floats = array(*WEIGHTS_SHAPE)
    units: Floats = array(UNITS)
    features: Features  # of the position last evaluated
    certain: int  # whether that position needed no network
    afterstate: DealState
    choices: ActionList


@cache
def stored_weights(seats: int) -> Floats:
    return load_weights(WEIGHTS_FILE, "two" if seats == 2 else "more").astype(np.float32)


@inline
def _play_plain_captures(deal: DealState, choices: ActionList) -> None:
    waited = 0
    while not deal.over and waited < deal.seats:
        count = rules.list_beats(deal, deal.hands[deal.seat], choices)
        if deal.standing or count:
            rules.play(
                deal, best_capture(deal, choices, count, True) if count else rules.taking(deal)
            )
            waited = 0
        elif deal.down or rules.stock_size(deal):
            return
        else:
            rules.end_turn(deal)
            waited += 1


@inner
def network_output(network: ValueNetwork, features: Features) -> float:
    weights = network.weights
    sums = simd.load(weights[LEAD_ROW], UNITS)
    sums = simd.multiply(sums, simd.broadcast(features.lead, sums))
    for feature in range(FEATURE_COUNT):
        sums = simd.add(sums, simd.load(weights[features.rows[feature]], UNITS))
    simd.store(network.units, sums)
    active = simd.maximum(sums, simd.broadcast(0, sums))
    output: float = simd.total(simd.multiply(active, simd.load(weights[OUTPUT_ROW], UNITS)))
    return output


@inline
def sigmoid(output: float) -> float:
    """A chance. A root rounds alike on every machine, where `exp` need not."""
    return float(0.5 + 0.5 * output / np.sqrt(1.0 + output * output))


@inner
def chance_after(network: ValueNetwork, deal: DealState, seat: int, action: int) -> float:
    """The seat's chance after its action (anything but a flip), or as things stand."""
    network.afterstate = deal
    afterstate = network.afterstate
    all_known = rules.is_endgame(deal)
    for owner in range(0 if all_known else afterstate.seats):
        afterstate.hands[owner] = known_cards(deal, owner, seat)
    if action == DRAW:
        # The card itself must stay unseen.
        afterstate.top += 1
        afterstate.joker_flipped = False
        rules.end_turn(afterstate)
        afterstate.over = rules.has_run_out(afterstate)
    elif action != NO_ACTION:
        rules.play(afterstate, action)
    if afterstate.outright != NOBODY:
        network.certain = True
        return 1.0 if afterstate.outright == seat else 0.0
    _play_plain_captures(afterstate, network.choices)
    network.certain = all_known
    if all_known:
        return rules.share_of(afterstate, seat) + _TIE_BREAK * (
            rules.score_of(afterstate, seat) - rules.score_of(afterstate, 1 - seat)
        )
    extract(afterstate, seat, action == DRAW, network.features)
    return sigmoid(network_output(network, network.features))
