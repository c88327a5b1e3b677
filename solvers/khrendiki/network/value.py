"""A small learned network that judges a seat's chance in the deal, from what that seat can see.

It is shown quiet positions only: the captures that are in plain sight are played out first.
`training.py` fits it, and `weights.npz` holds one network for two players and one for more.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels import simd
from podarki.solvers.kernels.jit import Struct, inline, inner
from podarki.solvers.khrendiki.actions import DRAW
from podarki.solvers.khrendiki.core.dealing import known_cards
from podarki.solvers.khrendiki.core.rules import (
    CHOICES,
    DEAL,
    NOBODY,
    end_turn,
    has_run_out,
    is_endgame,
    list_beats,
    play,
    score_of,
    share_of,
    stock_size,
    taking,
)
from podarki.solvers.khrendiki.network.features import FEATURE_ROWS, FEATURES, SIGHT, describe
from podarki.solvers.khrendiki.players.simple import richest

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")
NO_ACTION = -1
_POINT = 1e-6
"""Between results that are certain and equal, the greater lead decides."""

UNITS = 64

LEAD_ROW = FEATURE_ROWS
"""The one row that is scaled, by the lead, so that a single point always counts."""
OUTPUT_ROW = LEAD_ROW + 1
WEIGHTS_SHAPE = (OUTPUT_ROW + 1, UNITS)

JUDGE = np.dtype(
    [
        ("weights", "f4", WEIGHTS_SHAPE),
        ("units", "f4", UNITS),
        ("sight", SIGHT),  # of the position last judged
        ("certain", "?"),  # whether that position needed no network
        ("probe", DEAL),
        ("choices", CHOICES),
    ],
    align=True,
)


def network_name(seats: int) -> str:
    return "two" if seats == 2 else "more"


@cache
def stored_weights(network: str) -> NDArray[np.float32]:
    with np.load(WEIGHTS_FILE) as stored:
        return np.asarray(stored[network], np.float32)


@inline
def _play_plain_captures(deal: Struct, choices: Struct) -> None:
    waited = 0
    while not deal.over and waited < deal.seats:
        count = list_beats(deal, deal.hands[deal.seat], choices)
        if deal.standing or count:
            play(deal, richest(deal, choices, count, True) if count else taking(deal))
            waited = 0
        elif deal.down or stock_size(deal):
            return
        else:
            end_turn(deal)
            waited += 1


@inner
def network_output(judge: Struct, sight: Struct) -> float:
    weights = judge.weights
    sums = simd.load(weights[LEAD_ROW], UNITS)
    sums = simd.multiply(sums, simd.broadcast(sight.lead, sums))
    for feature in range(FEATURES):
        sums = simd.add(sums, simd.load(weights[sight.rows[feature]], UNITS))
    simd.store(judge.units, sums)
    active = simd.maximum(sums, simd.broadcast(0, sums))
    output: float = simd.total(simd.multiply(active, simd.load(weights[OUTPUT_ROW], UNITS)))
    return output


@inline
def squash(output: float) -> float:
    """A chance. A root rounds alike on every machine, where `exp` need not."""
    return float(0.5 + 0.5 * output / np.sqrt(1.0 + output * output))


@inner
def chance_after(judge: Struct, deal: Struct, seat: int, action: int) -> float:
    """The seat's chance after its action (anything but a flip), or as things stand."""
    judge.probe = deal
    probe = judge.probe
    all_known = is_endgame(deal)
    for owner in range(0 if all_known else probe.seats):
        probe.hands[owner] = known_cards(deal, owner, seat)
    if action == DRAW:
        # The card itself must stay unseen.
        probe.top += 1
        probe.joker_flipped = False
        end_turn(probe)
        probe.over = has_run_out(probe)
    elif action != NO_ACTION:
        play(probe, action)
    if probe.outright != NOBODY:
        judge.certain = True
        return 1.0 if probe.outright == seat else 0.0
    _play_plain_captures(probe, judge.choices)
    judge.certain = all_known
    if all_known:
        return share_of(probe, seat) + _POINT * (score_of(probe, seat) - score_of(probe, 1 - seat))
    describe(probe, seat, action == DRAW, judge.sight)
    return squash(network_output(judge, judge.sight))
