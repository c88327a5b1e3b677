"""A small learned network that judges a seat's chance in the deal, from what that seat can see.

It is shown quiet positions only: the captures that are in plain sight are played out first.
`training.py` fits it, and `weights.npz` holds one network for two players and one for more.
"""

from functools import cache
from itertools import accumulate
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels import Struct, inline, inner, lowest_bit, popcount
from podarki.solvers.khrendiki.actions import DRAW
from podarki.solvers.khrendiki.dealing import known_cards, unseen_cards
from podarki.solvers.khrendiki.engine import (
    CHOICES,
    DEAL,
    NOBODY,
    cards_on,
    completing,
    end_turn,
    has_run_out,
    list_beats,
    play,
    score_of,
    stock_size,
    taking,
)
from podarki.solvers.khrendiki.lookups import (
    ALL_CELLS,
    BOTH_JOKERS,
    LINE_CELLS,
    LINE_MASKS,
    NO_CARD,
    TRAITS,
    held,
    mask_of,
    plain_points,
)
from podarki.solvers.khrendiki.simple_players import richest
from podarki.solvers.khrendiki.vectors import UNITS, add_scaled, rectified_dot

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")
NO_ACTION = -1

# Each feature is a number below its size, and picks one row of weights.
_SIZES = (200, 200, 200, 150, 150, 150, 46 * 16, 9 * 8, 65, 32, 32, 36, 8)
_STARTS = np.array([0, *accumulate(_SIZES)])
_COURTS, _EXPOSED_COURTS = 0, 3
_TEMPO, _WAIT, _LEAD, _THREAT, _EXPOSED_PIPS, _SUITS, _SECRETS = range(6, 13)
FEATURES = len(_SIZES)
LEAD_ROW = int(_STARTS[-1])
"""The one row that is scaled, by the lead, so that a single point always counts."""
OUTPUT_ROW = LEAD_ROW + 1
WEIGHTS_SHAPE = (OUTPUT_ROW + 1, UNITS)

_UNSEEN_PIPS = 6
"""About what an unseen card is worth, in every deck."""
_HEARTS = mask_of(range(0, 52, 4))

SIGHT = np.dtype([("rows", "u4", FEATURES), ("lead", "f4")], align=True)
JUDGE = np.dtype(
    [
        ("weights", "f4", WEIGHTS_SHAPE),
        ("units", "f4", UNITS),
        ("sight", SIGHT),  # of the position last judged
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


@inline
def _exposed_cells(deal: Struct) -> int:
    """The lines that hold two matching cards and no empty cell: a beat or a flip may take them."""
    cells = filled = 0
    for cell in range(9):
        filled |= (deal.up[cell] != NO_CARD) << cell
    for line in range(8):
        a = TRAITS[deal.up[LINE_CELLS[line, 0]]]
        b = TRAITS[deal.up[LINE_CELLS[line, 1]]]
        c = TRAITS[deal.up[LINE_CELLS[line, 2]]]
        whole = LINE_MASKS[line] & ~(filled | deal.down) == 0
        cells |= LINE_MASKS[line] if whole & (a & b | a & c | b & c != 0) else 0
    return cells


@inline
def _threat(deal: Struct, seat: int) -> int:
    """The chance, in 15ths, that the best flip makes a line."""
    unseen, cells, most = unseen_cards(deal, seat), deal.down, 0
    while cells:
        most = max(most, popcount(completing(deal, lowest_bit(cells)) & unseen))
        cells &= cells - 1
    return 15 * most // max(1, popcount(unseen))


@inline
def _suits(hand: int) -> int:
    """How many suits a hand can beat with; five stands for a joker."""
    suits = 0
    for suit in range(4):
        suits += hand & _HEARTS << suit != 0
    return 5 if hand & BOTH_JOKERS else suits


@inline
def _note(sight: Struct, feature: int, value: int) -> None:
    sight.rows[feature] = _STARTS[feature] + value


@inline
def _describe_courts(
    deal: Struct, seat: int, exposed: int, beats_next: bool, sight: Struct
) -> None:
    showing = cards_on(deal, ALL_CELLS)
    for court in range(3):
        mine, most, theirs = held(deal.hands[seat], court), 0, 0
        for rival in range(deal.seats):
            count = held(deal.hands[rival], court) if rival != seat else 0
            most, theirs = max(most, count), theirs + count
        rivals = most if most == theirs else 4 + most
        _note(sight, _COURTS + court, (mine * 8 + rivals) * 5 + held(showing, court))
        in_reach = (mine * 5 + most) * 3 + min(2, held(exposed, court))
        _note(sight, _EXPOSED_COURTS + court, 2 * in_reach + beats_next)


@inline
def _describe(deal: Struct, seat: int, blind: bool, sight: Struct) -> None:
    best = secrets = 0
    for rival in range(deal.seats):
        if rival != seat:
            hidden = popcount(deal.secret[rival])
            best = max(best, score_of(deal, rival) + _UNSEEN_PIPS * hidden)
            secrets = max(secrets, hidden)
    lead = score_of(deal, seat) + _UNSEEN_PIPS * blind - best
    down, acting = popcount(deal.down), deal.seat == seat
    # A line refills three cells and keeps the turn, so two players can tell who beats next.
    wait = (deal.seat + down + deal.seats - seat) % deal.seats
    exposed = cards_on(deal, _exposed_cells(deal))
    next_rival = deal.hands[(seat + 1) % deal.seats]

    _describe_courts(deal, seat, exposed, wait == 0, sight)
    _note(sight, _TEMPO, (stock_size(deal) * 8 + min(down, 7)) * 2 + acting)
    _note(sight, _WAIT, deal.seats * 8 + wait)
    _note(sight, _LEAD, min(64, max(0, (lead >> 3) + 32)))
    _note(sight, _THREAT, 2 * _threat(deal, seat) + acting)
    _note(sight, _EXPOSED_PIPS, 2 * min(15, plain_points(exposed) >> 2) + (wait == 0))
    _note(sight, _SUITS, 6 * _suits(deal.hands[seat]) + _suits(next_rival))
    _note(sight, _SECRETS, 2 * min(3, secrets) + blind)
    sight.lead = lead / 100


@inner
def network_output(judge: Struct, sight: Struct) -> float:
    weights = judge.weights
    for unit in range(UNITS):
        judge.units[unit] = 0
    add_scaled(judge.units, weights[LEAD_ROW], sight.lead)
    for feature in range(FEATURES):
        add_scaled(judge.units, weights[sight.rows[feature]], 1.0)
    return rectified_dot(judge.units, weights[OUTPUT_ROW])


@inline
def squash(output: float) -> float:
    """A chance. A root rounds alike on every machine, where `exp` need not."""
    return float(0.5 + 0.5 * output / np.sqrt(1.0 + output * output))


@inner
def chance_after(judge: Struct, deal: Struct, seat: int, action: int) -> float:
    """The seat's chance after its action (anything but a flip), or as things stand."""
    judge.probe = deal
    probe = judge.probe
    for owner in range(probe.seats):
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
        return 1.0 if probe.outright == seat else 0.0
    _play_plain_captures(probe, judge.choices)
    _describe(probe, seat, action == DRAW, judge.sight)
    return squash(network_output(judge, judge.sight))
