"""What both networks start from: the lead that a seat can expect, and what cards put at stake.

A jack, queen or king counts for the sets that it may yet make or spoil, by the multipliers in
force. Points are then measured in the *spread* of the final lead, so one network serves every
stage, deck and multiplier. A card's *stake* is how far the lead swings on who takes it.
"""

from functools import cache, lru_cache
from itertools import product
from math import comb

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels.bits import lowest_bit, popcount, set_bits
from podarki.solvers.kernels.jit import inline, inner
from podarki.solvers.kernels.structs import Ints, Struct, array
from podarki.solvers.khrendiki import steps
from podarki.solvers.khrendiki.lookups import (
    ALL_CELLS,
    BOTH_JOKERS,
    FIRST_COURT,
    LINE_CELLS,
    LINE_MASKS,
    NO_CARD,
    SAME_RANK,
    SAME_SUIT,
    held,
    plain_points,
)
from podarki.solvers.khrendiki.rules import CELLS, MOST_SEATS, pips
from podarki.solvers.khrendiki.steps import DealState
from podarki.solvers.learning import Floats

Doubles = NDArray[np.float64]

_UNSEEN_STEPS, _SHOWING_STEPS = 32, 16
PREMIUMS_SHAPE = (_SHOWING_STEPS // 2 + 1, _UNSEEN_STEPS + 1, 5, 5, 5, 2)
"""The mean and the variance of what the multipliers will add to a hand, for each pip of a court.

By the hand's chance of each card that shows, and of each unseen one; and by how many it holds,
how many show and how many are unseen.
"""
_LEFT_OVER = 3
"""About so many cards are never taken."""
_VARIANCE_A_CARD, _LEAST_VARIANCE = 90, 50
_PIPS = np.array([*map(pips, range(NO_CARD)), 0], np.uint8)
_COURTS = np.array([3] * FIRST_COURT + [0] * 4 + [1] * 4 + [2] * 4 + [3] * 3, np.uint8)


@cache
def _chances_of_sets() -> Doubles:
    """Of a triad and of a four, laid out as the premiums are."""

    def binomials(chances: Doubles) -> Doubles:
        pairs = product(range(5), repeat=2)
        terms = [comb(n, k) * chances**k * (1 - chances) ** max(0, n - k) for n, k in pairs]
        return np.reshape(terms, (5, 5, -1))

    showing = binomials(np.arange(PREMIUMS_SHAPE[0]) / _SHOWING_STEPS)
    unseen = binomials(np.arange(PREMIUMS_SHAPE[1]) / _UNSEEN_STEPS)
    chances = np.zeros((*PREMIUMS_SHAPE[:-1], 2))
    for known, shown, found in product(range(5), repeat=3):
        if (size := known + shown + found) in (3, 4):
            both = np.einsum("sa,ub->absu", showing[:, shown], unseen[:, found])
            chances[:, :, known, :, :, size - 3] += both
    return chances


@lru_cache(maxsize=16)
def premiums_of(triad: int, four: int) -> Floats:
    triads, fours = _chances_of_sets()[..., 0], _chances_of_sets()[..., 1]
    of_triad, of_four = 3 * (triad - 1), 4 * (four - 1)
    mean = triads * of_triad + fours * of_four
    variance = triads * of_triad**2 + fours * of_four**2 - mean**2
    return np.stack([mean, variance], axis=-1).astype(np.float32)


class Outlook(Struct):
    unseen: int
    showing: int
    present: int  # the cells that are not empty
    hands: Ints = array(MOST_SEATS)  # the known cards
    hidden: Ints = array(MOST_SEATS)
    showing_step: int
    unseen_steps: Ints = array(MOST_SEATS)
    scores: Doubles = array(MOST_SEATS)  # expected, but for the plain points still to be taken
    leader: int  # among the others
    lead: float  # over him
    per_point: float  # 1 over the spread
    set_stakes: Doubles = array(4, 5)  # by court or none, and by how many of it are taken
    # Of each line: the chance that it stands once it is turned, and that times its stake.
    line_chances: Doubles = array(8)
    line_stakes: Doubles = array(8)
    # The same of the lines that the flip of each cell would finish, and all their cells.
    flip_chances: Doubles = array(CELLS + 1)  # the last stands for no cell
    flip_stakes: Doubles = array(CELLS + 1)
    flip_lines: Ints = array(CELLS + 1)
    dearest_flips: Ints = array(4)  # their cells, by falling stake
    premiums: Floats = array(*PREMIUMS_SHAPE)


@inline
def _count_cards(deal: DealState, seat: int, drew: bool, outlook: Outlook) -> tuple[int, int]:
    """Returns how many cards may still be taken, and how many the hands hide."""
    outlook.showing, outlook.present = steps.cards_on(deal, ALL_CELLS), deal.down
    for cell in range(CELLS):
        outlook.present |= (deal.up[cell] != NO_CARD) << cell
    outlook.unseen, hidden = deal.all_cards & ~outlook.showing, 0
    for owner in range(deal.seats):
        outlook.hands[owner] = steps.known_cards(deal, owner, seat)
        outlook.hidden[owner] = int(drew) if owner == seat else popcount(deal.secret[owner])
        outlook.unseen &= ~outlook.hands[owner]
        hidden += outlook.hidden[owner]
    left = steps.stock_size(deal) + popcount(outlook.present) - _LEFT_OVER
    return 0 if deal.over else max(0, left), hidden


@inline
def _expect_score(outlook: Outlook, owner: int, mean_pips: float) -> float:
    """Returns its variance."""
    hand, variance = outlook.hands[owner], 0.0
    premiums = outlook.premiums[outlook.showing_step, outlook.unseen_steps[owner]]
    outlook.scores[owner] = plain_points(hand) + outlook.hidden[owner] * mean_pips
    for court in range(3):
        race = premiums[
            held(hand, court), held(outlook.showing, court), held(outlook.unseen, court)
        ]
        outlook.scores[owner] += (2 + court) * race[0]
        variance += (2 + court) ** 2 * race[1]
    return variance


@inner
def assess_lead(deal: DealState, seat: int, drew: bool, outlook: Outlook) -> None:
    """From what the seat knows. If it `drew`, it has one more card, unseen."""
    left, hidden = _count_cards(deal, seat, drew, outlook)
    each = 1 / max(1, hidden, popcount(outlook.unseen))
    share = left / ((left + _LEFT_OVER) * deal.seats)
    outlook.showing_step = int(share * _SHOWING_STEPS + 0.5)
    best, my_variance, leaders_variance = -1.0, 0.0, 0.0
    for owner in range(deal.seats):
        chance = outlook.hidden[owner] * each + (1 - hidden * each) * share
        outlook.unseen_steps[owner] = int(chance * _UNSEEN_STEPS + 0.5)
        variance = _expect_score(outlook, owner, plain_points(outlook.unseen) * each)
        outlook.scores[owner] += steps.bonus_of(deal, owner)
        if owner == seat:
            my_variance = variance
        elif outlook.scores[owner] > best:
            best, outlook.leader, leaders_variance = outlook.scores[owner], owner, variance
    variance = _LEAST_VARIANCE + _VARIANCE_A_CARD * left + my_variance + leaders_variance
    outlook.per_point = 1 / np.sqrt(variance)
    outlook.lead = (outlook.scores[seat] - best) * outlook.per_point


@inline
def weigh_sets(outlook: Outlook, seat: int, rival: int) -> None:
    mine = outlook.premiums[outlook.showing_step, outlook.unseen_steps[seat]]
    theirs = outlook.premiums[outlook.showing_step, outlook.unseen_steps[rival]]
    for court in range(3):
        i_hold, they_hold = held(outlook.hands[seat], court), held(outlook.hands[rival], court)
        showing, unseen = held(outlook.showing, court), held(outlook.unseen, court)
        for count in range(1, 5):
            taken = min(count, showing + unseen)
            shown = max(0, showing - taken)
            unshown = showing + unseen - taken - shown
            swing = mine[i_hold + taken, shown, unshown, 0] - mine[i_hold, shown, unshown, 0]
            swing += theirs[they_hold + taken, shown, unshown, 0]
            swing -= theirs[they_hold, shown, unshown, 0]
            outlook.set_stakes[court, count] = (2 + court) * swing


@inline
def stake_of(outlook: Outlook, cards: int) -> float:
    stake = 2.0 * plain_points(cards)
    for court in range(3):
        stake += outlook.set_stakes[court, held(cards, court)]
    return stake * outlook.per_point


@inline
def card_stake(outlook: Outlook, card: int) -> float:
    stake: float = 2.0 * _PIPS[card] + outlook.set_stakes[_COURTS[card], 1]
    return stake * outlook.per_point


@inline
def mean_stake(outlook: Outlook, candidates: int, cards: int) -> float:
    """What one of the candidates adds to the stake of these cards."""
    stake = 2.0 * plain_points(candidates)
    for court in range(3):
        count = held(cards, court)
        added = outlook.set_stakes[court, count + 1] - outlook.set_stakes[court, count]
        stake += held(candidates, court) * added
    return stake * outlook.per_point / max(1, popcount(candidates))


@inline
def cards_of_line(deal: DealState, line: int) -> tuple[int, int, int]:
    cells = LINE_CELLS[line]
    return deal.up[cells[0]], deal.up[cells[1]], deal.up[cells[2]]


@inline
def _kin(deal: DealState, line: int) -> tuple[int, int]:
    """The cards that share the suit of all that show in the line, and those that share the rank."""
    a, b, c = cards_of_line(deal, line)
    return SAME_SUIT[a] & SAME_SUIT[b] & SAME_SUIT[c], SAME_RANK[a] & SAME_RANK[b] & SAME_RANK[c]


@inline
def _weigh_line(deal: DealState, outlook: Outlook, line: int, face_down: int) -> None:
    (a, b, c), (of_suit, of_rank) = cards_of_line(deal, line), _kin(deal, line)
    cards, unseen = (1 << a | 1 << b | 1 << c) & outlook.showing, popcount(outlook.unseen)
    ways = unseen * (unseen - 1 if face_down == 2 else 1)
    for kin in (of_suit | BOTH_JOKERS, of_rank & ~of_suit):
        outs = popcount(kin & outlook.unseen)
        chance = outs * (outs - 1 if face_down == 2 else 1) / ways
        to_come = face_down * mean_stake(outlook, kin & outlook.unseen, cards)
        outlook.line_chances[line] += chance
        outlook.line_stakes[line] += chance * (stake_of(outlook, cards) + to_come)


@inline
def _rank_flips(outlook: Outlook) -> None:
    # Each key is a stake above its cell, so that no comparison needs a branch.
    first = second = third = fourth = CELLS
    for cell in range(CELLS):
        key = int(outlook.flip_stakes[cell] * 2**24) << 4 | cell
        first, key = max(first, key), min(first, key)
        second, key = max(second, key), min(second, key)
        third, fourth = max(third, key), max(fourth, min(third, key))
    cells = outlook.dearest_flips
    cells[0], cells[1], cells[2], cells[3] = first & 15, second & 15, third & 15, fourth & 15


@inner
def assess_lines(deal: DealState, seat: int, rival: int, outlook: Outlook) -> None:
    """After `assess_lead`: the stakes between these two. A line wholly face down counts for 0."""
    weigh_sets(outlook, seat, rival)
    for cell in range(CELLS):
        outlook.flip_chances[cell] = outlook.flip_stakes[cell] = outlook.flip_lines[cell] = 0
    possible = 0
    for line in range(8):
        outlook.line_chances[line] = outlook.line_stakes[line] = 0.0
        of_suit, of_rank = _kin(deal, line)
        face_down = popcount(LINE_MASKS[line] & deal.down)
        is_whole = LINE_MASKS[line] & ~outlook.present == 0
        possible |= (
            (face_down > 0) & (face_down < 3) & is_whole & (of_suit | of_rank != 0)
        ) << line
    for line in set_bits(possible):
        face_down = LINE_MASKS[line] & deal.down
        _weigh_line(deal, outlook, line, popcount(face_down))
        if popcount(face_down) == 1:
            outlook.flip_chances[lowest_bit(face_down)] += outlook.line_chances[line]
            outlook.flip_stakes[lowest_bit(face_down)] += outlook.line_stakes[line]
            outlook.flip_lines[lowest_bit(face_down)] |= LINE_MASKS[line]
    _rank_flips(outlook)
