"""`shrewd`, who looks one action ahead and asks the value network. Searches play on with it.

The network estimates a seat's chance in the deal from what that seat can see. It is given quiet
positions only: the captures that are open to view are played out first. `training.py` fits it by
self-play, so the chance is one among equals.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels import simd
from podarki.solvers.kernels.jit import inline, inner
from podarki.solvers.kernels.structs import Struct, array
from podarki.solvers.khrendiki import steps
from podarki.solvers.khrendiki.features import (
    FEATURE_ROWS,
    FLIP_FEATURES,
    FLIP_SITUATIONS,
    PHASES,
    WEAK_OPPONENT,
    Features,
    Flips,
    add_feature,
    best_cell,
    extract,
)
from podarki.solvers.khrendiki.lookups import BOTH_JOKERS
from podarki.solvers.khrendiki.rules import CELL_SHIFT, DRAW, FLIP, PASS, Setup
from podarki.solvers.khrendiki.simple_players import best_capture
from podarki.solvers.khrendiki.steps import NOBODY, ActionList, DealState
from podarki.solvers.learning import Floats, load_weights

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")
NO_ACTION = -1
_TIE_BREAK = 1e-6
"""Between results that are certain and equal, the greater lead decides."""

UNITS = 64

LEAD_ROW = FEATURE_ROWS
"""The one row that is scaled, by the lead, so that a single point always counts."""
OUTPUT_ROW = LEAD_ROW + 1
PHASE_ROWS = OUTPUT_ROW + 1
"""One of these is added to the output's row."""
WEIGHTS_SHAPE = (PHASE_ROWS + PHASES, UNITS)

MOST_OPTIONS = 64
"""Actions that differ in effect: the lines through each cell make 55 sets; add pairs and a draw."""

Weights = Mapping[str, NDArray[Any]]
"""As the file holds them: each network under its name, and its flips under `NAME-flips`."""


class ValueNetwork(Struct):
    weights: Floats = array(*WEIGHTS_SHAPE)
    units: Floats = array(UNITS)
    flip_weights: Floats = array(FLIP_SITUATIONS, FLIP_FEATURES)
    chances: NDArray[np.float64] = array(MOST_OPTIONS)  # of the options last rated
    features: Features  # of the position last evaluated
    flips: Flips
    certain: bool  # whether that position needed no network
    weak_opponent: bool
    afterstate: DealState
    after_reply: DealState
    choices: ActionList
    replies: ActionList


@cache
def _stored(name: str) -> Floats:
    return load_weights(WEIGHTS_FILE, name).astype(np.float32)


def load_network(network: ValueNetwork, setup: Setup) -> None:
    seats = "two" if setup.seats == 2 else "more"
    name = f"{seats}-any-time" if setup.rules.draw == "any-time" else seats
    network.weights[:], network.flip_weights[:] = _stored(name), _stored(f"{name}-flips")


def weights_of(network: ValueNetwork, name: str) -> Weights:
    return {name: network.weights.astype(np.float16), f"{name}-flips": network.flip_weights.copy()}


@inner
def _play_plain_captures(deal: DealState, choices: ActionList) -> bool:
    """Returns whether there were any."""
    waited, captured = 0, False
    while not deal.over and waited < deal.seats:
        count = steps.list_beats(deal, deal.hands[deal.seat], choices)
        if deal.standing or count:
            steps.play(
                deal, best_capture(deal, choices, count, True) if count else steps.taking(deal)
            )
            waited, captured = 0, True
        elif deal.down or steps.stock_size(deal):
            break
        else:
            steps.end_turn(deal)
            waited += 1
    return captured


@inline
def _result(network: ValueNetwork, deal: DealState, seat: int) -> float:
    _play_plain_captures(deal, network.choices)
    lead = steps.score_of(deal, seat) - steps.score_of(deal, 1 - seat)
    return 0.5 + 0.5 * ((lead > 0) - (lead < 0)) + _TIE_BREAK * lead


@inner
def _endgame_result(network: ValueNetwork, seat: int) -> float:
    """Every reply is tried. Nine cards allow one more capture at most, which is plain."""
    deal, replies = network.afterstate, network.replies
    replying = not deal.over and deal.seat != seat
    count = steps.list_beats(deal, deal.hands[deal.seat], replies) if replying else 0
    if count < 2:
        return _result(network, deal, seat)
    worst = 2.0
    for index in range(steps.merge_alike(deal, replies, count)):
        network.after_reply = deal
        steps.play(network.after_reply, replies.actions[index])
        worst = min(worst, _result(network, network.after_reply, seat))
    return worst


@inner
def network_output(network: ValueNetwork, features: Features) -> float:
    weights = network.weights
    sums = simd.load(weights[LEAD_ROW], UNITS)
    sums = simd.multiply(sums, simd.broadcast(features.lead, sums))
    for feature in range(features.count):
        sums = simd.add(sums, simd.load(weights[features.rows[feature]], UNITS))
    active = simd.maximum(sums, simd.broadcast(0, sums))
    simd.store(network.units, active)
    by_phase = simd.load(weights[PHASE_ROWS + features.phase], UNITS)
    outputs = simd.add(simd.load(weights[OUTPUT_ROW], UNITS), by_phase)
    output: float = simd.total(simd.multiply(active, outputs))
    return output


@inline
def sigmoid(output: float) -> float:
    """A chance. A root rounds alike on every machine, where `exp` need not."""
    return float(0.5 + 0.5 * output / np.sqrt(1.0 + output * output))


@inner
def chance_after(network: ValueNetwork, deal: DealState, seat: int, action: int) -> float:
    """The seat's chance after its action, or as things stand.

    The card that a flip or a draw brings stays unseen, and all flips count as the best one.
    """
    network.afterstate = deal
    afterstate, verb = network.afterstate, steps.verb_of(action)
    all_known = steps.is_endgame(deal)
    for owner in range(0 if all_known else afterstate.seats):
        afterstate.hands[owner] = steps.known_cards(deal, owner, seat)
    if action == DRAW:
        afterstate.top += 1
        afterstate.joker_flipped = False
        steps.end_turn(afterstate)
        afterstate.over = steps.has_run_out(afterstate)
    elif action != NO_ACTION and verb != FLIP:
        steps.play(afterstate, action)
    network.certain = all_known or afterstate.outright != NOBODY
    if afterstate.outright != NOBODY:
        return 1.0 if afterstate.outright == seat else 0.0
    if all_known:
        return _endgame_result(network, seat)
    quiet = afterstate.down != 0 and afterstate.standing == 0
    captured = not quiet and _play_plain_captures(afterstate, network.choices)
    origin = (verb == FLIP) + 2 * (verb == DRAW) + 3 * (verb == PASS) + 4 * captured
    extract(afterstate, seat, action == DRAW, origin + 8 * afterstate.over, network.features)
    if network.weak_opponent:
        add_feature(network.features, WEAK_OPPONENT)
    return sigmoid(network_output(network, network.features))


@inline
def _best_flip(deal: DealState, network: ValueNetwork) -> int:
    return FLIP | best_cell(deal, network.flip_weights, network.flips) << CELL_SHIFT


@inner
def list_options(deal: DealState, options: ActionList, network: ValueNetwork) -> int:
    """List the actions that differ in effect, but of the flips only the best."""
    if deal.down and not (
        deal.standing or deal.secret[deal.seat] & BOTH_JOKERS or steps.may_draw(deal)
    ):
        options.actions[0] = _best_flip(deal, network)
        return 1
    kept, has_flip = 0, False
    for index in range(steps.merge_alike(deal, options, steps.list_actions(deal, options))):
        action = options.actions[index]
        if steps.verb_of(action) == FLIP:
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
