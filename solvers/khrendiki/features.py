"""A position as the network's input: a short list of features, each picking a row of weights.

Most of a deal's points go with the sets, so most features are about jacks, queens and kings: who
holds them, and whether the next player to beat can reach those on the field.

The flips have features of their own. Their order does not change what lies on the field, only who
is offered the lines, so a linear model of lines does, at a fraction of the network's cost.
"""

from collections.abc import Callable
from math import comb, prod
from typing import cast

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.cards import JACK, rank_of
from podarki.solvers.kernels import simd
from podarki.solvers.kernels.bits import lowest_bit, popcount
from podarki.solvers.kernels.jit import inline, inner
from podarki.solvers.kernels.structs import Float32, Struct, Structs, array
from podarki.solvers.khrendiki import steps
from podarki.solvers.khrendiki.lookups import (
    BOTH_JOKERS,
    FIRST_COURT,
    LINE_CELLS,
    LINE_MASKS,
    NO_CARD,
    PARTNERS,
    SEVENS,
    THIRDS,
    held,
    mask_of,
    plain_points,
    premium,
)
from podarki.solvers.khrendiki.rules import CELLS, pips, score
from podarki.solvers.khrendiki.steps import NOBODY, DealState
from podarki.solvers.learning import Floats

_COURT_CARDS = 0xFFF << FIRST_COURT
_UNSEEN_PIPS = 6
"""About what an unseen card counts, in every deck."""
_PIPS = np.array([*map(pips, range(NO_CARD)), _UNSEEN_PIPS], np.uint8)

_COURT_STAKE = 12
"""A jack, queen or king that makes no set yet may still lead to one, or spoil one."""
_STEPS = 32


_JACKS_PREMIUMS = [score(range(FIRST_COURT, FIRST_COURT + n)).points - 2 * n for n in range(5)]


def _expected_premium(known: int, unseen: int) -> NDArray[np.int16]:
    """Of jacks, in eighths of a point, by the chance that each unseen one is in the hand."""
    chance, expected = np.arange(_STEPS + 1) / _STEPS, np.zeros(_STEPS + 1)
    for more in range(unseen + 1):
        binomial = comb(unseen, more) * chance**more * (1 - chance) ** (unseen - more)
        expected += binomial * _JACKS_PREMIUMS[min(4, known + more)]
    return np.rint(8 * (expected - _JACKS_PREMIUMS[known])).astype(np.int16)


_EXPECTED_PREMIUMS = np.array(
    [_expected_premium(known, unseen) for known in range(5) for unseen in range(5)]
)


@inline
def _hidden_points(known: int, hidden: int, unseen: int) -> int:
    """What so many of the unseen cards add to a known hand, on average."""
    if not hidden:
        return 0
    pool = max(hidden, popcount(unseen))
    step, sixteenths = _STEPS * hidden // pool, 0
    for court in range(3):
        race = 5 * held(known, court) + held(unseen, court)
        sixteenths += (2 + court) * _EXPECTED_PREMIUMS[race, step]
    return hidden * plain_points(unseen) // pool + (sixteenths >> 4)


@inline
def _stake(cards: int, plain: int, hand: int, rival_hand: int) -> int:
    """How far the lead swings on who takes these cards, which count `plain` points."""
    for_one = premium(hand | cards, 5, 10) - premium(hand, 5, 10)
    for_other = premium(rival_hand | cards, 5, 10) - premium(rival_hand, 5, 10)
    return 2 * plain + for_one + for_other + _COURT_STAKE * popcount(cards & _COURT_CARDS)


_block_sizes: list[int] = []


def _block(*sizes: int) -> int:
    """The first row of a new feature, which has a row for each combination of its parts."""
    _block_sizes.append(prod(sizes))
    return sum(_block_sizes[:-1])


_COURT_RACE = _block(3, 5, 8, 4, 3, 2)  # court, mine, rivals', showing, in reach, my beat
_CELL = _block(54, 5, 3, 2)  # kind of card, reach, place, my beat
_TEMPO = _block(46, 10, 2)  # stock, cards face down, my turn
_LEAD = _block(65, 3)  # lead, stage
_BEST_BEAT = _block(32, 3, 2)  # its stake, its cards face down, my beat
_BEATS = _block(4, 4, 3, 2)  # sure ones of the beater, of his rival, cards face down, my beat
_LINE_CHANCES = _block(8, 8, 2)  # of the likeliest line, of the next, my turn
_SUITS = _block(6, 6, 2)  # that I can beat with, that my rival can, my beat
_UNSEEN = _block(12, 9)  # their mean points, stock
_HIDDEN = _block(12, 16)  # a rival's unseen cards, how the position came about
_DECK = _block(16)
_ORDER = _block(9, 8, 16)  # seats, turns from me to the beater, stock
_STANDINGS = _block(16, 4, 2)  # lead over the runner-up, rivals ahead, the leader beats
_JOKERS = _block(3, 3, 3, 2, 3)  # mine, rivals', showing, I can pair, who has just flipped one
_LITERAL_ENDING = _block(8, 4, 2)  # stock, cards face down, my beat
_SEVENS_RUN = _block(4, 5, 2)  # flipped in succession, unseen, my turn
WEAK_OPPONENT = _block(1)
"""Set in training only, so that games against weak players do not raise the chances."""
FEATURE_ROWS = sum(_block_sizes)

_MOST_FEATURES = 28

_STOCK_PHASES = np.array([0, 1, 2, 3, 4, 4, 5, 5, 5, *(6 + min(5, n // 3) for n in range(37))])
PHASES = 2 * 12


class Features(Struct):
    rows: NDArray[np.uint16] = array(_MOST_FEATURES)
    count: int
    phase: int  # picks the output's weights, since a point counts for more as the stock runs out
    lead: Float32


_HEARTS = mask_of(range(0, 52, 4))
_PLACES = np.array([0, 1, 0, 1, 2, 1, 0, 1, 0])
"""A corner, an edge or the centre."""
_KINDS = np.array(
    [
        16 * (rank_of(card) - JACK)
        if _COURT_CARDS >> card & 1
        else 48 + max(0, pips(card) - 3) // 2
        for card in range(NO_CARD)
    ]
    + [53]
)
_RACE_SHIFTS = np.array([kind // 4 if kind < 48 else 12 for kind in _KINDS])
_SURE_OF_A_SUIT = 4
"""A player with so many unseen cards is taken to hold whatever he needs to beat."""


@inline
def add_feature(features: Features, row: int) -> None:
    features.rows[features.count] = row
    features.count += 1


@inline
def _suits(hand: int) -> int:
    """How many suits a hand can beat with; five stands for a joker."""
    suits = 0
    for suit in range(4):
        suits += hand & _HEARTS << suit != 0
    return 5 if hand & BOTH_JOKERS else suits


@inline
def _beating_cards(deal: DealState, owner: int, seat: int, unseen: int) -> int:
    many_hidden = owner != seat and popcount(deal.secret[owner]) >= _SURE_OF_A_SUIT
    cards: int = deal.hands[owner] | (unseen & ~BOTH_JOKERS if many_hidden else 0)
    return cards


@inline
def _add_lines(
    deal: DealState, seat: int, beater: int, rival: int, unseen: int, features: Features
) -> tuple[int, int, int, int]:
    """What the beater can take once the field is open.

    Returns the cells of his best beat, of all his sure ones, and those with one chance at least
    of being in one, and with two.
    """
    hand, rival_hand = deal.hands[beater], deal.hands[rival]
    beating = _beating_cards(deal, beater, seat, unseen)
    rival_beating = _beating_cards(deal, rival, seat, unseen)
    present = deal.down
    for cell in range(CELLS):
        present |= (deal.up[cell] != NO_CARD) << cell
    best = sure = once = twice = beats = rival_beats = likeliest = next_likeliest = 0
    for line in range(8):
        a, b, c = (
            deal.up[LINE_CELLS[line, 0]],
            deal.up[LINE_CELLS[line, 1]],
            deal.up[LINE_CELLS[line, 2]],
        )
        cells = LINE_MASKS[line] if LINE_MASKS[line] & ~present == 0 else 0
        thirds = (THIRDS[a, b] | THIRDS[a, c] | THIRDS[b, c]) if cells else 0
        beatable = cells if thirds & beating else 0
        worth = _stake(1 << a | 1 << b | 1 << c, _PIPS[a] + _PIPS[b] + _PIPS[c], hand, rival_hand)
        best = max(best, worth << CELLS | cells if beatable else 0)
        sure |= beatable
        beats += beatable != 0
        rival_beats += thirds & rival_beating != 0
        cells = cells if cells & deal.down else 0
        twice |= once & cells
        once |= cells
        outs = popcount(thirds & unseen) if cells else 0
        next_likeliest = max(next_likeliest, min(outs, likeliest))
        likeliest = max(likeliest, outs)
    my_beat, worth = beater == seat, best >> CELLS
    # Four points a step as far as plain cards go, then sixteen.
    graded = min(31, worth >> 2, 15 + (worth >> 4))
    face_down = min(2, popcount(best & deal.down))
    add_feature(features, _BEST_BEAT + (graded * 3 + face_down) * 2 + my_beat)
    counts = min(3, beats) * 4 + min(3, rival_beats)
    add_feature(features, _BEATS + (counts * 3 + min(2, popcount(deal.down))) * 2 + my_beat)
    twelfths = 12 * 256 // max(1, popcount(unseen))
    chances = min(7, likeliest * twelfths + 128 >> 8) * 8 + min(
        7, next_likeliest * twelfths + 128 >> 8
    )
    add_feature(features, _LINE_CHANCES + chances * 2 + (deal.seat == seat))
    return best & (1 << CELLS) - 1, sure, once, twice


@inline
def _add_cards(
    deal: DealState, seat: int, my_beat: bool, reach: tuple[int, int, int, int], features: Features
) -> None:
    best, sure, once, twice = reach
    showing, exposed = steps.cards_on(deal, -1), steps.cards_on(deal, sure)
    races = 0  # Four bits for each court: my count, and the best rival's.
    for court in range(3):
        mine, most, theirs = held(deal.hands[seat], court), 0, 0
        for rival in range(deal.seats):
            count = held(deal.hands[rival], court) if rival != seat else 0
            most, theirs = max(most, count), theirs + count
        race = (court * 5 + mine) * 8 + (most if most == theirs else 4 + most)
        on_field = min(3, held(showing, court)) * 3 + min(2, held(exposed, court))
        add_feature(features, _COURT_RACE + (race * 12 + on_field) * 2 + my_beat)
        races |= (4 * mine + most & 15) << 4 * court
    for cell in range(CELLS):
        card = deal.up[cell]
        kind = _KINDS[card] + (races >> _RACE_SHIFTS[card] & 15)
        chances = (once >> cell & 1) + (twice >> cell & 1)
        in_reach = 3 + (best >> cell & 1) if sure >> cell & 1 else chances
        add_feature(features, _CELL + ((kind * 5 + in_reach) * 3 + _PLACES[cell]) * 2 + my_beat)


@inline
def _add_house_rules(
    deal: DealState, seat: int, my_beat: bool, unseen: int, features: Features
) -> None:
    """`draw` is not among them: it changes the game so much that it has networks of its own."""
    my_turn = deal.seat == seat
    add_feature(features, _DECK + (deal.deck_size - 24 >> 1))
    if deal.all_cards & BOTH_JOKERS:
        mine = popcount(deal.hands[seat] & BOTH_JOKERS)
        showing = popcount(steps.cards_on(deal, -1) & BOTH_JOKERS)
        theirs = 2 - mine - showing - popcount(unseen & BOTH_JOKERS)
        can_pair = deal.secret[seat] & BOTH_JOKERS != 0 and deal.paired == NOBODY
        flipper = 1 + my_turn if deal.joker_flipped else 0
        places = (mine * 3 + theirs) * 3 + showing
        add_feature(features, _JOKERS + (places * 2 + can_pair) * 3 + flipper)
    if deal.literal_ending:
        left = min(7, steps.stock_size(deal)) * 4 + min(3, popcount(deal.down))
        add_feature(features, _LITERAL_ENDING + left * 2 + my_beat)
    if deal.sevens:
        run = deal.sevens * 5 + popcount(unseen & SEVENS)
        add_feature(features, _SEVENS_RUN + run * 2 + my_turn)


@inner
def extract(deal: DealState, seat: int, drew: bool, origin: int, features: Features) -> None:
    """The hands must hold only what the seat knows. If it `drew`, it has one more card, unseen.

    `origin`, below 16, tells how the position came about.
    """
    unseen = deal.all_cards & ~steps.cards_on(deal, -1)
    for owner in range(deal.seats):
        unseen &= ~deal.hands[owner]
    mine = steps.score_of(deal, seat) + _hidden_points(deal.hands[seat], drew, unseen)
    leader, best, second, ahead, most_hidden = seat, -1, 0, 0, 0
    for rival in range(deal.seats):
        if rival != seat:
            hidden = popcount(deal.secret[rival])
            theirs = steps.score_of(deal, rival) + _hidden_points(deal.hands[rival], hidden, unseen)
            leader = rival if theirs > best else leader
            best, second = max(best, theirs), max(second, min(best, theirs))
            ahead, most_hidden = ahead + (theirs > mine), max(most_hidden, hidden)
    lead, down, stock = mine - best, popcount(deal.down), steps.stock_size(deal)
    # Each flip that makes no line ends a turn, so it can be told who is likely to beat next.
    beater = (deal.seat + down) % deal.seats
    my_beat, my_turn = beater == seat, deal.seat == seat

    features.count, features.lead = 0, lead * 0.01
    features.phase = 2 * _STOCK_PHASES[stock] + my_beat
    reach = _add_lines(deal, seat, beater, leader if my_beat else seat, unseen, features)
    _add_cards(deal, seat, my_beat, reach, features)
    add_feature(features, _TEMPO + (stock * 10 + down) * 2 + my_turn)
    stage = (stock > 2) + (stock > 11)
    add_feature(features, _LEAD + min(64, max(0, (lead >> 3) + 32)) * 3 + stage)
    suits = _suits(deal.hands[seat]) * 6 + _suits(deal.hands[leader if my_beat else beater])
    add_feature(features, _SUITS + suits * 2 + my_beat)
    mean_points = plain_points(unseen) // max(1, popcount(unseen))
    add_feature(features, _UNSEEN + mean_points * 9 + min(8, stock // 3))
    add_feature(features, _HIDDEN + min(11, most_hidden, 2 + (most_hidden >> 1)) * 16 + origin)
    if deal.seats > 2:
        wait = beater - seat + (deal.seats if beater < seat else 0)
        add_feature(features, _ORDER + (deal.seats * 8 + wait) * 16 + (stock + 2) // 3)
        margin = min(15, max(0, (mine - second >> 4) + 8))
        add_feature(features, _STANDINGS + (margin * 4 + min(3, ahead)) * 2 + (beater == leader))
    _add_house_rules(deal, seat, my_beat, unseen, features)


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
    unseen, hand = steps.unseen_cards(deal, seat), deal.hands[seat]
    rival_hand = steps.known_cards(deal, 0 if seat + 1 == deal.seats else seat + 1, seat)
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
                at_stake = _stake(cards, _PIPS[a] + _PIPS[b] + _UNSEEN_PIPS, hand, rival_hand)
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
    flips.situation = crowd * 2 + (steps.stock_size(deal) > 2)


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
