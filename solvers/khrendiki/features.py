"""A position as the value network's input.

A deal is mostly decided by its beats, so most features are about the next one: who will have it,
which line he is likely to take once the field is open, and what that leaves for his rival.
"""

from collections.abc import Iterable

import numpy as np

from podarki.solvers.kernels.bits import popcount
from podarki.solvers.kernels.jit import inline, inner
from podarki.solvers.kernels.structs import Ints, Struct, array
from podarki.solvers.khrendiki import steps
from podarki.solvers.khrendiki.lookups import (
    ALL_CELLS,
    BOTH_JOKERS,
    HEARTS,
    LINE_MASKS,
    NO_CARD,
    PARTNERS,
    SAME_RANK,
    SAME_SUIT,
    SEVENS,
    THIRDS,
    held,
    suits_to_beat_with,
)
from podarki.solvers.khrendiki.network import Features, Layout, add_feature
from podarki.solvers.khrendiki.outlook import (
    Doubles,
    Outlook,
    assess_lines,
    card_stake,
    cards_of_line,
    mean_stake,
    stake_of,
)
from podarki.solvers.khrendiki.rules import CELLS, Rules
from podarki.solvers.khrendiki.steps import NOBODY, DealState

_layout = Layout()
_CELL = _layout.block(9, 6, 3, 2, 2)  # its stake, its chance to go, place, in a reply, my beat
_COURT_RACE = _layout.block(3, 5, 5, 3, 3, 2)  # court, mine, rival's, showing, going, my beat
_MULTIPLIERS = _layout.block(6, 6)  # in place of the races, where they are not the usual ones
_TEMPO = _layout.block(46, 10, 2)  # stock, cards face down, my turn
_LEAD = _layout.block(49, 3, 2)  # after the next beat; stage, my beat
_BEATS = _layout.block(4, 4, 3, 2)  # sure ones of the beater, of his rival, face down, my beat
_SUITS = _layout.block(6, 6, 2)  # that I can beat with, that my rival can, my beat
_HIDDEN = _layout.block(12, 16)  # a rival's unseen cards, how the position came about
_DECK = _layout.block(16)
_ORDER = _layout.block(9, 8, 8)  # seats, turns from me to the beater, stock
_STANDINGS = _layout.block(16, 4, 2)  # lead over the runner-up, rivals ahead, the leader beats
_JOKERS = _layout.block(3, 3, 3, 2, 3)  # mine, rivals', showing, I can pair, who just flipped one
_LITERAL_ENDING = _layout.block(8, 4, 2)  # stock, cards face down, my beat
_SEVENS_IN_A_ROW = _layout.block(4, 5, 2)  # flipped, unseen, my turn
_SEVENS_SHOWING = _layout.block(4, 4, 2, 2)  # how many, cards face down, my turn, my beat
WEAK_OPPONENT = _layout.block(1)
"""Set in training only, so that games against weak players do not raise the chances."""
VALUE_ROWS = _layout.rows

_USUAL_TRIAD, _USUAL_FOUR = Rules().triad, Rules().four
_STOCK_PHASES = np.array([0, 1, 2, 3, 4, 4, 5, 5, 5, *(6 + min(5, n // 3) for n in range(37))])
_PLACES = np.array([0, 1, 0, 1, 2, 1, 0, 1, 0])
"""A corner, an edge or the centre."""
_KINDS = np.array([0, 1, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 5, 5, 6])
"""Of a face-up card, by its stake in tenths."""
_EMPTY = 8
"""The kind before it is a face-down card."""
_HOLDS_A_SUIT = 1 - 0.75 ** np.arange(NO_CARD)
"""By the number of unseen cards in a hand."""

_DOUBLE = 8
"""The candidates for the next beat are the eight lines, and the best sure beat of two at once."""

_CHANCE_BITS = 7
_CERTAIN = (1 << _CHANCE_BITS) - 1


def _ones_where_met(parts: Iterable[int]) -> Ints:
    """By a set of cells: a word of chances, with a 1 for each of these parts that it meets."""
    sets = np.arange(ALL_CELLS + 1)
    ones = [(sets & part != 0) << _CHANCE_BITS * place for place, part in enumerate(parts)]
    return np.asarray(np.sum(ones, axis=0), np.int64)


_CELLS_MET = _ones_where_met(1 << cell for cell in range(CELLS))
_LINES_MET = _ones_where_met(LINE_MASKS)


class NextBeat(Struct):
    cells: Ints = array(_DOUBLE + 1)
    stakes: Doubles = array(_DOUBLE + 1)
    open_chances: Doubles = array(_DOUBLE + 1)  # that he will be able to take it
    chances: Doubles = array(_DOUBLE + 1)  # that it will be the dearest such
    beating: Ints = array(8)  # by line, the cards that can beat it as it shows
    # The chance that it takes each cell, and that it breaks each line, side by side in one word.
    cells_going: int
    lines_going: int


@inline
def _suits_and_ranks(hand: int) -> tuple[int, int]:
    """All the cards of the suits in the hand, and all those of its ranks."""
    suits = 0
    for suit in range(4):
        suits |= HEARTS << suit if hand & (HEARTS << suit | BOTH_JOKERS) else 0
    ranks = ((hand | hand >> 1 | hand >> 2 | hand >> 3) & HEARTS) * 15
    return suits, suits if hand & BOTH_JOKERS else ranks


@inner
def _add_open_chances(
    deal: DealState, outlook: Outlook, hand: int, weight: float, beat: NextBeat
) -> None:
    """Two cards of a line must share a suit or a rank that the hand has."""
    (suits, ranks), unseen = _suits_and_ranks(hand), outlook.unseen
    each, matching_pairs = 1 / max(2, popcount(unseen)), 0
    for suit in range(4):
        count = popcount(unseen & suits & HEARTS << suit)
        matching_pairs += count * (count - 1)
    pair_misses = 1 - matching_pairs * each * each / (1 - each)
    for line in range(8):
        mates = 0
        for card in cards_of_line(deal, line):
            mates |= (card != NO_CARD) * (SAME_SUIT[card] & suits | SAME_RANK[card] & ranks)
        card_misses = 1 - popcount(mates & unseen) * each
        face_down = popcount(LINE_MASKS[line] & deal.down)
        miss = card_misses if face_down else 1.0
        miss *= card_misses * pair_misses if face_down > 1 else 1.0
        miss *= pair_misses * pair_misses if face_down > 2 else 1.0
        chance = 1.0 if beat.beating[line] & hand else 1 - miss
        beat.open_chances[line] += weight * chance * (LINE_MASKS[line] & ~outlook.present == 0)


@inline
def _find_double(deal: DealState, outlook: Outlook, hand: int, beat: NextBeat) -> None:
    beat.cells[_DOUBLE], beat.stakes[_DOUBLE], beat.open_chances[_DOUBLE] = 0, 0.0, 0.0
    for cell in range(CELLS):
        once = twice = 0
        for line in range(4):
            cards = steps.completing_line(deal, cell, line) & hand
            once, twice = once | cards, twice | once & cards
        if twice and outlook.present >> cell & 1:
            cells = 1 << cell
            for line in range(4):
                if steps.completing_line(deal, cell, line) & twice & -twice:
                    cells |= 1 << PARTNERS[cell, line, 0] | 1 << PARTNERS[cell, line, 1]
            stake = stake_of(outlook, steps.cards_on(deal, cells))
            stake += (deal.down >> cell & 1) * mean_stake(outlook, outlook.unseen, 0)
            if stake > beat.stakes[_DOUBLE]:
                beat.cells[_DOUBLE], beat.stakes[_DOUBLE] = cells, stake
                beat.open_chances[_DOUBLE] = 1.0


@inner
def _foresee_beat(deal: DealState, outlook: Outlook, beater: int, beat: NextBeat) -> None:
    """As if the lines were independent, and no flip finished one."""
    hand, unseen_stake = outlook.hands[beater], mean_stake(outlook, outlook.unseen, 0)
    for line in range(8):
        a, b, c = cards_of_line(deal, line)
        whole = LINE_MASKS[line] & ~outlook.present == 0
        beat.beating[line] = whole * (THIRDS[a, b] | THIRDS[a, c] | THIRDS[b, c])
        beat.cells[line], beat.open_chances[line] = LINE_MASKS[line], 0.0
        beat.stakes[line] = stake_of(outlook, (1 << a | 1 << b | 1 << c) & outlook.showing)
        beat.stakes[line] += popcount(LINE_MASKS[line] & deal.down) * unseen_stake
    holds_more = _HOLDS_A_SUIT[outlook.hidden[beater]]
    _add_open_chances(deal, outlook, hand, 1 - holds_more, beat)
    if holds_more:
        _add_open_chances(deal, outlook, hand | outlook.unseen & ~BOTH_JOKERS, holds_more, beat)
    _find_double(deal, outlook, hand, beat)
    for one in range(_DOUBLE + 1):
        beat.chances[one] = beat.open_chances[one]
        for other in range(one):
            is_dearer = beat.stakes[one] > beat.stakes[other]
            beat.chances[other] *= 1 - is_dearer * beat.open_chances[one]
            beat.chances[one] *= 1 - (not is_dearer) * beat.open_chances[other]
    beat.cells_going = beat.lines_going = 0
    for candidate in range(_DOUBLE + 1):
        chance = int(_CERTAIN * beat.chances[candidate])
        beat.cells_going += chance * _CELLS_MET[beat.cells[candidate]]
        beat.lines_going += chance * _LINES_MET[beat.cells[candidate]]


@inline
def _chance_at(word: int, place: int) -> float:
    return (word >> _CHANCE_BITS * place & _CERTAIN) * (1 / _CERTAIN)


@inline
def _replies(hand: int, beat: NextBeat) -> tuple[int, int, float]:
    """The hand's sure beats: how many, their cells, and the best stake that may be left."""
    count, cells, best = 0, 0, 0.0
    for line in range(8):
        sure = beat.beating[line] & hand != 0
        count, cells = count + sure, cells | sure * LINE_MASKS[line]
        best = max(best, sure * beat.stakes[line] * (1 - _chance_at(beat.lines_going, line)))
    return count, cells, best


@inline
def _add_cells(
    deal: DealState, outlook: Outlook, beat: NextBeat, replies: int, my_beat: bool, out: Features
) -> tuple[int, float, float]:
    """Returns the cards that are likely to go, and the total and the top stake of what stays."""
    going, total, top = 0, 0.0, 0.0
    for cell in range(CELLS):
        card, chance = 1 << deal.up[cell] & outlook.showing, _chance_at(beat.cells_going, cell)
        stake = card_stake(outlook, deal.up[cell])
        going |= card * (chance > 0.5)
        total, top = total + stake * (1 - chance), max(top, stake * (1 - chance))
        kind = _KINDS[int(min(14.0, 10 * abs(stake)))] + (card == 0) * (
            _EMPTY - (deal.down >> cell & 1)
        )
        row = (kind * 6 + int(5 * chance + 0.8)) * 3 + _PLACES[cell]
        add_feature(out, _CELL + (row * 2 + (replies >> cell & 1)) * 2 + my_beat)
    return going, total, top


@inline
def _add_races(
    deal: DealState,
    outlook: Outlook,
    seat: int,
    rival: int,
    going: int,
    my_beat: bool,
    out: Features,
) -> None:
    if deal.triad != _USUAL_TRIAD or deal.four != _USUAL_FOUR:
        add_feature(out, _MULTIPLIERS + (deal.triad + 2) // 4 * 6 + (deal.four + 2) // 4)
        return
    for court in range(3):
        race = (court * 5 + held(outlook.hands[seat], court)) * 5 + held(
            outlook.hands[rival], court
        )
        on_field = min(2, held(outlook.showing, court)) * 3 + min(2, held(going, court))
        add_feature(out, _COURT_RACE + (race * 9 + on_field) * 2 + my_beat)


@inline
def _add_crowd(deal: DealState, outlook: Outlook, seat: int, beater: int, out: Features) -> None:
    mine, second, ahead = outlook.scores[seat], 0.0, 0
    for rival in range(deal.seats):
        ahead += outlook.scores[rival] > mine
        if rival not in (seat, outlook.leader):
            second = max(second, outlook.scores[rival])
    wait = beater - seat + (deal.seats if beater < seat else 0)
    stage = min(7, (steps.stock_size(deal) + 2) // 3)
    add_feature(out, _ORDER + (deal.seats * 8 + wait) * 8 + stage)
    margin = min(15, max(0, int(4 * (mine - second) * outlook.per_point + 8)))
    add_feature(out, _STANDINGS + (margin * 4 + min(3, ahead)) * 2 + (beater == outlook.leader))


@inline
def _add_house_rules(
    deal: DealState, outlook: Outlook, seat: int, my_beat: bool, out: Features
) -> None:
    """`draw` is not among them: it changes the game so much that it has networks of its own."""
    my_turn, face_down = deal.seat == seat, min(3, popcount(deal.down))
    add_feature(out, _DECK + (deal.deck_size - 24 >> 1))
    if deal.all_cards & BOTH_JOKERS:
        mine = popcount(outlook.hands[seat] & BOTH_JOKERS)
        showing = popcount(outlook.showing & BOTH_JOKERS)
        theirs = 2 - mine - showing - popcount(outlook.unseen & BOTH_JOKERS)
        can_pair = deal.secret[seat] & BOTH_JOKERS != 0 and deal.paired == NOBODY
        flipper = 1 + my_turn if deal.joker_flipped else 0
        places = (mine * 3 + theirs) * 3 + showing
        add_feature(out, _JOKERS + (places * 2 + can_pair) * 3 + flipper)
    if deal.literal_ending:
        left = min(7, steps.stock_size(deal)) * 4 + face_down
        add_feature(out, _LITERAL_ENDING + left * 2 + my_beat)
    if deal.sevens:
        run = deal.sevens * 5 + popcount(outlook.unseen & SEVENS)
        add_feature(out, _SEVENS_IN_A_ROW + run * 2 + my_turn)
    if deal.sevens_on_field and not SEVENS & ~(outlook.showing | outlook.unseen):
        sevens = popcount(outlook.showing & SEVENS) * 4 + face_down
        add_feature(out, _SEVENS_SHOWING + (sevens * 2 + my_turn) * 2 + my_beat)


@inline
def _softsign(lead: float) -> float:
    return lead / (0.5 + abs(lead))


@inline
def _sum_up_beat(
    beat: NextBeat, lead: float, sign: float
) -> tuple[int, float, float, float, float]:
    """The sure beats; the chance of any; the sure stake, the mean one, and the mean prospects."""
    count, chance, sure, mean, prospects = 0, 0.0, 0.0, 0.0, _softsign(lead)
    for candidate in range(_DOUBLE + 1):
        stake, is_sure = beat.stakes[candidate], beat.open_chances[candidate] > 0.999
        count, sure = count + is_sure, max(sure, is_sure * stake)
        chance, mean = chance + beat.chances[candidate], mean + beat.chances[candidate] * stake
        gain = _softsign(lead + sign * stake / 2) - _softsign(lead)
        prospects += beat.chances[candidate] * gain
    return count, chance, sure, mean, prospects


@inner
def extract(
    deal: DealState, seat: int, origin: int, outlook: Outlook, beat: NextBeat, out: Features
) -> None:
    """After `assess_lead` for the seat. `origin`, below 16, tells how the position came about."""
    down, stock = popcount(deal.down), steps.stock_size(deal)
    # Each flip that makes no line ends a turn, so it can be told who is likely to beat next.
    beater = (deal.seat + down) % deal.seats
    my_beat, my_turn = beater == seat, deal.seat == seat
    rival = outlook.leader if my_beat else beater
    sign, turn = 2.0 * my_beat - 1, 2.0 * my_turn - 1
    assess_lines(deal, seat, rival, outlook)
    _foresee_beat(deal, outlook, beater, beat)

    lead = min(4.0, max(-4.0, outlook.lead))
    beats, beat_chance, sure_stake, stake, prospects = _sum_up_beat(beat, lead, sign)
    replies, reply_cells, reply_stake = _replies(outlook.hands[rival if my_beat else seat], beat)
    out.count, out.phase = 0, 2 * _STOCK_PHASES[stock] + my_beat
    going, stakes_left, top_left = _add_cells(deal, outlook, beat, reply_cells, my_beat, out)
    first, second = outlook.dearest_flips[0], outlook.dearest_flips[1]
    first_stake, second_stake = outlook.flip_stakes[first], outlook.flip_stakes[second]
    lead_after, lines_chance, lines_stake = lead + sign * stake / 2, 0.0, 0.0
    for line in range(8):
        lines_chance += outlook.line_chances[line]
        lines_stake += outlook.line_stakes[line]
    amounts = out.amounts
    amounts[0] = 0.5 * lead
    amounts[1] = 0.5 * lead_after
    amounts[2] = prospects
    amounts[3] = sign * stake
    amounts[4] = 0.5 * sign * sure_stake
    amounts[5] = sign * reply_stake
    amounts[6] = 0.5 * sign * beat_chance
    amounts[7] = 0.5 * sign * stakes_left
    amounts[8] = sign * top_left
    amounts[9] = 2 * sign * mean_stake(outlook, outlook.unseen, 0)
    amounts[10] = sign * lines_chance
    amounts[11] = turn * outlook.flip_chances[first]
    amounts[12] = 2 * turn * first_stake
    amounts[13] = 2 * turn * second_stake
    amounts[14] = 2 * turn * (lines_stake - first_stake - second_stake)
    amounts[15] = min(1.0, 20 * outlook.per_point)

    _add_races(deal, outlook, seat, rival, going, my_beat, out)
    add_feature(out, _TEMPO + (stock * 10 + down) * 2 + my_turn)
    graded, stage = min(48, max(0, int(8 * lead_after + 24.5))), (stock > 2) + (stock > 11)
    add_feature(out, _LEAD + (graded * 3 + stage) * 2 + my_beat)
    counts = min(3, beats) * 4 + min(3, replies)
    add_feature(out, _BEATS + (counts * 3 + min(2, down)) * 2 + my_beat)
    suits = suits_to_beat_with(outlook.hands[seat]) * 6 + suits_to_beat_with(outlook.hands[rival])
    add_feature(out, _SUITS + suits * 2 + my_beat)
    hidden = outlook.hidden[rival]
    add_feature(out, _HIDDEN + min(11, hidden, 2 + (hidden >> 1)) * 16 + origin)
    if deal.seats > 2:
        _add_crowd(deal, outlook, seat, beater, out)
    _add_house_rules(deal, outlook, seat, my_beat, out)
