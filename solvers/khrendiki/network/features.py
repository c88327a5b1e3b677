"""A position as the network's input: a short list of features, each picking a row of weights.

Most of a deal's points go with the sets, so most features are about jacks, queens and kings: who
holds them, and whether the next player to beat can reach those on the field.
"""

from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.cards import JACK, rank_of
from podarki.solvers.kernels.bits import lowest_bit, popcount
from podarki.solvers.kernels.jit import inline, inner
from podarki.solvers.kernels.structs import Float32, Struct, array
from podarki.solvers.khrendiki.core import rules
from podarki.solvers.khrendiki.core.dealing import unseen_cards
from podarki.solvers.khrendiki.core.lookups import (
    ALL_CELLS,
    BOTH_JOKERS,
    FIRST_COURT,
    LINE_CELLS,
    LINE_MASKS,
    NO_CARD,
    THIRDS,
    held,
    mask_of,
    plain_points,
    points,
)
from podarki.solvers.khrendiki.core.rules import DealState
from podarki.solvers.khrendiki.rules import CELLS
from podarki.solvers.khrendiki.scoring import pips

# Each feature is a number below its size. The cells share one block of rows.
_SIZES = (200, 200, 200, 150, 150, 150, 46 * 16, 9 * 8, 65 * 3, 32, 64, 36, 8, 12 * 9, 53 * 24)
_STARTS = np.array([0, *accumulate(_SIZES)])
_COURTS, _EXPOSED_COURTS = 0, 3
_TEMPO, _WAIT, _LEAD, _THREAT, _PRIZE, _SUITS, _SECRETS, _UNSEEN, _CELL = range(6, 15)
FEATURE_COUNT = _CELL + CELLS
FEATURE_ROWS = int(_STARTS[-1])


class Features(Struct):
    rows: NDArray[np.uint32] = array(FEATURE_COUNT)
    lead: Float32


_UNSEEN_PIPS = 6
"""About what an unseen card counts, in every deck."""
_HEARTS = mask_of(range(0, 52, 4))
_COURT_CARDS = 0xFFF << FIRST_COURT
_PLACES = np.array([0, 1, 0, 1, 2, 1, 0, 1, 0])
"""A corner, an edge or the centre."""
_PLAIN_KINDS = np.array([*(48 + max(0, pips(card) - 4) // 2 for card in range(NO_CARD)), 52])


@inline
def _set_feature(features: Features, feature: int, value: int) -> None:
    features.rows[feature] = _STARTS[feature] + value


@inline
def _reach(deal: DealState, hand: int) -> tuple[int, int, int, int]:
    """What this hand can beat once the field is open.

    The cells that it surely can; those with one chance at least, and two; and its best sure gain.
    """
    present, sure, once, twice, prize = deal.down, 0, 0, 0, 0
    for cell in range(CELLS):
        present |= (deal.up[cell] != NO_CARD) << cell
    for line in range(8):
        a, b, c = (
            deal.up[LINE_CELLS[line, 0]],
            deal.up[LINE_CELLS[line, 1]],
            deal.up[LINE_CELLS[line, 2]],
        )
        cells = LINE_MASKS[line] if LINE_MASKS[line] & ~present == 0 else 0
        beatable = (THIRDS[a, b] | THIRDS[a, c] | THIRDS[b, c]) & hand != 0
        gain = points(hand | 1 << a | 1 << b | 1 << c) + _UNSEEN_PIPS * popcount(cells & deal.down)
        prize = max(prize, gain if beatable & (cells != 0) else 0)
        sure |= cells if beatable else 0
        cells = cells if cells & deal.down else 0
        twice |= once & cells
        once |= cells
    return sure, once, twice, max(0, prize - points(hand))


@inline
def _threat(deal: DealState, unseen: int) -> int:
    """The chance, in 15ths, that the best flip makes a line."""
    cells, most = deal.down, 0
    while cells:
        most = max(most, popcount(rules.completing(deal, lowest_bit(cells)) & unseen))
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
def _extract_card_features(deal: DealState, seat: int, beater: int, features: Features) -> None:
    sure, once, twice, prize = _reach(deal, deal.hands[beater])
    showing, exposed, my_beat = (
        rules.cards_on(deal, ALL_CELLS),
        rules.cards_on(deal, sure),
        beater == seat,
    )
    races = 0  # Four bits for each court: my count, and the best rival's.
    for court in range(3):
        mine, most, theirs = held(deal.hands[seat], court), 0, 0
        for rival in range(deal.seats):
            count = held(deal.hands[rival], court) if rival != seat else 0
            most, theirs = max(most, count), theirs + count
        rivals = most if most == theirs else 4 + most
        _set_feature(features, _COURTS + court, (mine * 8 + rivals) * 5 + held(showing, court))
        in_reach = (mine * 5 + most) * 3 + min(2, held(exposed, court))
        _set_feature(features, _EXPOSED_COURTS + court, 2 * in_reach + my_beat)
        races |= (4 * mine + most & 15) << 4 * court
    for cell in range(CELLS):
        card = deal.up[cell]
        court = (rank_of(card) - JACK) % 4
        is_court = _COURT_CARDS >> card & 1
        kind = 16 * court + (races >> 4 * court & 15) if is_court else _PLAIN_KINDS[card]
        reach = 3 if sure >> cell & 1 else (once >> cell & 1) + (twice >> cell & 1)
        features.rows[_CELL + cell] = (
            _STARTS[_CELL] + ((kind * 4 + reach) * 3 + _PLACES[cell]) * 2 + my_beat
        )
    # Two points a step as far as plain cards go, then sixteen.
    _set_feature(features, _PRIZE, 2 * min(31, prize >> 1, 15 + (prize >> 4)) + my_beat)


@inner
def extract(deal: DealState, seat: int, blind: bool, features: Features) -> None:
    """The hands must hold only what the seat knows. If `blind`, it has one more card, unseen."""
    best = secrets = 0
    for rival in range(deal.seats):
        if rival != seat:
            hidden = popcount(deal.secret[rival])
            best = max(best, rules.score_of(deal, rival) + _UNSEEN_PIPS * hidden)
            secrets = max(secrets, hidden)
    lead = rules.score_of(deal, seat) + _UNSEEN_PIPS * blind - best
    down, acting, stock = popcount(deal.down), deal.seat == seat, rules.stock_size(deal)
    # Each flip that makes no line ends a turn, so it can be told who is likely to beat next.
    beater = (deal.seat + down) % deal.seats
    unseen = unseen_cards(deal, seat)
    stage = (stock > 2) + (stock > 11)

    _extract_card_features(deal, seat, beater, features)
    _set_feature(features, _TEMPO, (stock * 8 + min(down, 7)) * 2 + acting)
    _set_feature(features, _WAIT, deal.seats * 8 + (beater + deal.seats - seat) % deal.seats)
    _set_feature(features, _LEAD, 3 * min(64, max(0, (lead >> 3) + 32)) + stage)
    _set_feature(features, _THREAT, 2 * _threat(deal, unseen) + acting)
    _set_feature(
        features, _SUITS, 6 * _suits(deal.hands[seat]) + _suits(deal.hands[(seat + 1) % deal.seats])
    )
    _set_feature(features, _SECRETS, 2 * min(3, secrets) + blind)
    _set_feature(
        features,
        _UNSEEN,
        9 * (plain_points(unseen) // max(1, popcount(unseen))) + min(8, stock // 3),
    )
    features.lead = lead / 100
