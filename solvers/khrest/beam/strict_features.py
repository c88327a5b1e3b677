"""A position whose piles are in order, held rank by rank, and what the network is told of each.

Each fact picks one row of a table of weights. No fact names a suit or a side, only how two of them
agree, so all that is learned holds for all.

run       the cards of one rank on one place: three bits each, its suit plus one, the top one lowest
top       a place's top suit, once the lower ranks are left out
floor     its top suit, once this rank is left out too
settled   a card that lies, with all beneath it, as in the won position
needed    the next card of its suit to settle
due       the face-down card of this rank that will be turned first

A blind player's networks are told of the halves (see `split`) in place of the stock's order.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.cards import rank_of, suit_of
from podarki.solvers.kernels import simd
from podarki.solvers.kernels.bits import lowest_bit, popcount, scramble, wrapping_add
from podarki.solvers.kernels.jit import inline, inner
from podarki.solvers.kernels.simd import Vector, where
from podarki.solvers.kernels.structs import Int32, Ints, Struct, UInt8, UInt16, UInt32, array
from podarki.solvers.khrest.beam.layers import ONE_SUIT, Family, WeightTable, amount, kind
from podarki.solvers.khrest.board import (
    MOST_CARDS,
    NO_CARD,
    NO_SUIT,
    PLACES,
    Board,
    source_of,
    target_of,
)
from podarki.solvers.khrest.rules import CENTRE, LIFT

RANKS = 13
SIDES = 4
RUN_BITS = 12
WON = -(1 << 29)
"""The score of the won position."""
_RUN = (1 << RUN_BITS) - 1

SORTED, _COVERED, _NEEDY, _UNSORTED, _HOMELESS = range(5)
"""A side holds settled cards alone; others on this rank's; lacks this rank's; lacks a higher."""

_DELAYS = np.searchsorted([1, 2, 3, 4, 6, 8, 12, 17, 25], range(MOST_CARDS), "right")
_NEVER = 10
_COUNTS = sum(min(suits.bit_count(), 3) << 2 * suits for suits in range(16))
_CROWDS = np.searchsorted(
    [1, 2, 3, 4, 6, 8, 10, 12, 15, 18, 21, 24, 28, 32, 36, 40, 44], range(MOST_CARDS + 1), "right"
)

_AGREEMENT = kind(5)  # the same suit, a clash, the other colour, no first suit, no second
_WHERE = kind(5)  # on this side, another, the centre, in the stock, or there is no such card
_DELAY, _FEW, _CROWD = amount(_NEVER + 1), amount(_NEVER - 1), amount(18)

SIDE_TABLE, CENTRE_TABLE, STOCK_TABLE = WeightTable(), WeightTable(), WeightTable()

# How sorted a side is; its cards of this rank; whether one is needed; where its own suit's card is.
_SORTING = SIDE_TABLE.family(kind(5), amount(4), kind(3), _WHERE)
# Its top against the centre's; which of the two has this rank; the sides that clash, or are alike.
_PASSAGE = SIDE_TABLE.family(_AGREEMENT, kind(4), amount(3), amount(3))
# Its cards that lie over their own suit; all its cards; the lowest on the floor; the top at home.
_SEQUENCE = SIDE_TABLE.family(amount(3), amount(4), _AGREEMENT, _AGREEMENT)
# How soon a card is due; its suit against the top, and the home; whether its next higher is here.
_WELCOME = SIDE_TABLE.family(_DELAY, _AGREEMENT, _AGREEMENT, kind(2))
# Where this rank's cards of the clashing and of the same suit are; the top against the turned card.
_RIVALS = SIDE_TABLE.family(_WHERE, _WHERE, _AGREEMENT, kind(2))
SIDE_FACTS = 5
# Blind, in place of the welcome: where this rank's two cards of its half are; its strays; and
# whether its home's suit and the turned card belong to its half.
_HALF = SIDE_TABLE.family(_WHERE, _WHERE, amount(3), kind(4))
# Blind, as one more fact: its half's lower cards face up, and face down; its higher ones face down.
_HALF_LOAD = SIDE_TABLE.family(_FEW, _FEW, _FEW)

# Its cards of this rank; the lowest on the floor; whether one is needed; the sides that clash.
_CENTRE = CENTRE_TABLE.family(amount(4), _AGREEMENT, kind(3), amount(4))

# The stock, as one rank sees it.
_RANK = STOCK_TABLE.family(amount(RANKS), kind(2), kind(4))  # whether kings; the turned rank
_LOWER = STOCK_TABLE.family(_CROWD, _CROWD)  # lower cards face up, and face down
_NEXT_HIGHER = STOCK_TABLE.family(_DELAY, amount(5))  # when it comes; how many will
# For each face-down card of this rank: higher ones before it; whether it comes after all of its
# suit, and just after a clash; and the lower cards that will be out by then.
_TIMING = STOCK_TABLE.family(_DELAY, amount(4), kind(2), kind(2))
_LOAD = STOCK_TABLE.family(_CROWD, amount(4))
_STOCK_FACTS = 3 + 2 * 4
# Blind, in place of the last three: the unseen cards that are higher, and of this rank; and each
# colour's lower cards face up, the fewer first.
_UNSEEN = STOCK_TABLE.family(_CROWD, amount(5))
_COLOURS = STOCK_TABLE.family(_FEW, _FEW)


class Node(Struct):
    runs: Ints = array(RANKS)  # each rank's, place by place
    digests: Ints = array(PLACES)  # of each pile, whatever its place
    heights: int  # six bits for each place, and then for the face-down cards
    link: UInt32  # eight times its parent's number, plus the step
    score: Int32
    high_ranks: NDArray[np.uint32] = array(2)  # keys of the top three quarters, and of half
    ranks_on: NDArray[np.uint16] = array(PLACES)  # a bit for each
    top: NDArray[np.uint8] = array(PLACES)
    face_down: UInt8
    undoing: UInt8  # a bit for the step that would take back the last


@inline
def _run_on(runs: int, place: int) -> int:
    return runs >> RUN_BITS * place & _RUN


@inline
def put(node: Node, place: int, card: int) -> None:
    rank = rank_of(card)
    run = _run_on(node.runs[rank], place)
    longer = run << 3 | suit_of(card) + 1
    node.runs[rank] ^= (run ^ longer) << RUN_BITS * place
    node.digests[place] ^= scramble(longer << 4 | rank)
    node.heights += 1 << 6 * place
    node.ranks_on[place] |= 1 << rank
    node.top[place] = card


@inline
def take(node: Node, place: int) -> int:
    card: int = node.top[place]
    rank = rank_of(card)
    run = _run_on(node.runs[rank], place)
    node.runs[rank] ^= (run ^ run >> 3) << RUN_BITS * place
    node.digests[place] ^= scramble(run << 4 | rank)
    node.heights -= 1 << 6 * place
    node.ranks_on[place] ^= (run < 8) << rank
    node.top[place] = NO_CARD
    if node.ranks_on[place]:
        rank = lowest_bit(node.ranks_on[place])
        node.top[place] = 4 * rank + (_run_on(node.runs[rank], place) & 7) - 1
    return card


@inner
def set_out(node: Node, board: Board) -> None:
    """Fill a zeroed node."""
    node.face_down, node.heights = board.face_down, board.face_down << 6 * PLACES
    for place in range(PLACES):
        node.top[place] = NO_CARD
        for level in range(board.face_down if place == CENTRE else 0, board.height[place]):
            put(node, place, board.pile[place, level])


@inline
def step_node(node: Node, board: Board, step: int) -> None:
    """`board` holds the stock."""
    put(node, target_of(step), take(node, source_of(step)))
    node.undoing = 1 << (step ^ LIFT)
    if node.face_down and node.top[CENTRE] == NO_CARD:
        node.undoing = 0
        node.face_down -= 1
        node.heights -= 1 << 6 * PLACES
        put(node, CENTRE, board.pile[CENTRE, node.face_down])


@inline
def cards_on(node: Node, place: int, ranks: int) -> int:
    """A bit for each."""
    cards = 0
    for rank in range(ranks):
        cards |= _suits_in(_run_on(node.runs[rank], place)) << 4 * rank
    return cards


@inline
def digest_of(node: Node, free_homes: bool) -> int:
    """With free homes, positions that differ only in the order of their sides are one."""
    digest: int = node.digests[CENTRE]
    for side in range(4):
        digest = wrapping_add(digest, scramble(node.digests[side] ^ (0 if free_homes else side)))
    return digest


class StockFacts(Struct):
    """For one rank, at one size of the stock."""

    rows: NDArray[np.uint16] = array(_STOCK_FACTS)
    count: UInt8
    hidden: UInt8  # the suits of this rank that are not face up, a bit for each
    due: UInt8
    delay: UInt8
    turned: UInt8  # the turned card's suit
    blind: bool  # The rest are only for blind play, and are by side.
    half: NDArray[np.int32] = array(2, 4)  # its suits, that of the side's own colour first
    belonging: NDArray[np.int32] = array(4)  # the last fact of `_HALF`
    load_row: NDArray[np.int32] = array(4)


class TableFacts(Struct):
    """For one rank of a position: its rows, and what the next rank needs to know."""

    rows: NDArray[np.int32] = array(SIDE_FACTS, 4)  # this and the next are by side
    top: NDArray[np.int32] = array(4)
    suits: NDArray[np.int32] = array(4)  # of its run, a bit for each
    home: NDArray[np.int32] = array(4)  # the suit that must end there
    sorting: NDArray[np.int32] = array(4)
    centre_row: UInt16
    centre_top: UInt8
    kingless: UInt8  # whether homes are free, and no rank has yet claimed them


@inline
def _row(family: Family, first: Any, second: Any, third: Any, fourth: Any) -> Any:
    """A number, or four where any fact is four."""
    return first * family[1] + second * family[2] + third * family[3] + fourth + family[0]


@inner
def note_stock(facts: StockFacts, board: Board, face_down: int, rank: int) -> None:
    stock = board.pile[CENTRE]
    lower_hidden = 0
    higher_of_suit = 0  # four bits for each suit: its higher cards that are still to come
    for level in range(face_down):
        lower_hidden += rank_of(stock[level]) < rank
        higher_of_suit += (rank_of(stock[level]) > rank) << 4 * suit_of(stock[level])
    lower = lower_shown = popcount(board.suits) * rank - lower_hidden
    facts.count, facts.hidden, facts.due, facts.delay = 3, 15 ^ board.suits, NO_SUIT, _NEVER
    higher, next_higher, last = 0, _NEVER, NO_SUIT
    for delay in range(face_down):
        card = stock[face_down - 1 - delay]
        suit = suit_of(card)
        if rank_of(card) < rank:
            lower += 1
            continue
        if rank_of(card) > rank:
            next_higher = min(next_higher, _DELAYS[delay])
            higher += 1
            higher_of_suit -= 1 << 4 * suit
        else:
            if facts.due == NO_SUIT:
                facts.due, facts.delay = suit, _DELAYS[delay]
            in_turn, after_clash = higher_of_suit >> 4 * suit & 15 == 0, last ^ suit == 1
            before = min(higher, 3)
            facts.rows[facts.count] = _row(_TIMING, _DELAYS[delay], before, in_turn, after_clash)
            facts.rows[facts.count + 1] = _row(_LOAD, _CROWDS[lower], before, 0, 0)
            facts.count += 2
            facts.hidden |= 1 << suit
        last = suit
    turned = rank_of(stock[face_down])
    facts.turned = suit_of(stock[face_down]) if face_down else NO_SUIT
    standing = 1 + (turned >= rank) + (turned > rank) if face_down else 0
    facts.rows[0] = _row(_RANK, rank, rank == board.ranks - 1, standing, 0)
    facts.rows[1] = _row(_LOWER, _CROWDS[lower_shown], _CROWDS[lower_hidden], 0, 0)
    facts.rows[2] = _row(_NEXT_HIGHER, next_higher, min((higher + 1) // 2, 4), 0, 0)


@inline
def _few(cards: int) -> int:
    few: int = _DELAYS[min(popcount(cards), 24)]
    return few


@inner
def note_unseen(
    facts: StockFacts, board: Board, unseen: int, turned: int, halves: Ints, rank: int
) -> None:
    """For a blind player. `unseen` has a bit for each card, and `halves` each side's two suits."""
    lower = ONE_SUIT * board.suits & (1 << 4 * rank) - 1
    shown, higher = lower & ~unseen, unseen >> 4 * rank + 4
    own = unseen >> 4 * rank & 15
    facts.blind, facts.count, facts.hidden = True, 4, own | 15 ^ board.suits
    facts.turned, standing = NO_SUIT, 0
    if turned != NO_CARD:
        facts.turned = suit_of(turned)
        standing = 1 + (rank_of(turned) >= rank) + (rank_of(turned) > rank)
    red, black = _few(shown & 0b0011 * ONE_SUIT), _few(shown & 0b1100 * ONE_SUIT)
    facts.rows[0] = _row(_RANK, rank, rank == board.ranks - 1, standing, 0)
    facts.rows[1] = _row(_LOWER, _CROWDS[popcount(shown)], _CROWDS[popcount(lower & unseen)], 0, 0)
    facts.rows[2] = _row(_UNSEEN, _CROWDS[popcount(higher)], popcount(own), 0, 0)
    facts.rows[3] = _row(_COLOURS, min(red, black), max(red, black), 0, 0)
    for side in range(4):
        facts.half[0, side], facts.half[1, side] = halves[side, 0], halves[side, 1]
        suits = 1 << halves[side, 0] | 1 << halves[side, 1]
        facts.belonging[side] = 2 * (suits >> side & 1) + (suits >> facts.turned & 1)
        half = suits * ONE_SUIT
        loads = _few(half & shown), _few(half & lower & unseen), _few(half & higher)
        facts.load_row[side] = _row(_HALF_LOAD, loads[0], loads[1], loads[2], 0)


@inner
def note_bare_table(facts: TableFacts, board: Board, free_homes: bool) -> None:
    """What lies above the highest rank."""
    facts.kingless, facts.centre_top = free_homes, NO_SUIT
    for side in range(4):
        facts.top[side], facts.suits[side], facts.sorting[side] = NO_SUIT, 0, SORTED
        facts.home[side] = side if board.suits >> side & 1 else NO_SUIT


@inline
def _at_most(number: Vector, most: int) -> Vector:
    return where(number > most, most, number)


@inline
def _count(suits: Vector) -> Vector:
    """Of the bits, up to three."""
    return _COUNTS >> 2 * suits & 3


@inline
def _agreement(suit: Vector, other: Vector | int) -> Vector:
    return where(suit > 3, 3, where(other > 3, 4, _at_most(suit ^ other, 2)))


@inline
def _suits_in(run: Any) -> Any:
    return (1 << (run & 7) | 1 << (run >> 3 & 7) | 1 << (run >> 6 & 7) | 1 << (run >> 9)) >> 1


@inline
def _bottom_suit(run: Vector) -> Vector:
    run = where(run > 63, run >> 6, run)
    return where(run, where(run > 7, run >> 3, run) - 1, NO_SUIT)


@inline
def _holds_needed(suits: Vector, top: Vector, needed: int) -> Vector:
    """0 for no needed card, 1 for one beneath others of its rank, 2 for one on top."""
    return (suits & needed > 0) + ((suits & needed) >> top & 1)


@inline
def _spread(suits: Any) -> Any:
    """A bit for each suit, as four bits for each."""
    return (suits | suits << 3 | suits << 6 | suits << 9) & 0x1111


@inline
def _where_each_suit_is(on_this_side: Vector, on_centre: int, hidden: int) -> Vector:
    """A `_WHERE` in four bits for each suit; the fifth and sixth stand for no suit."""
    on_other_sides = 0x441111
    places: Vector = (
        on_other_sides + _spread(on_centre) + 2 * _spread(hidden) - _spread(on_this_side)
    )
    return places


@inline
def _note_centre(facts: TableFacts, above: TableFacts, runs: int, needed: int, shown: int) -> int:
    """Gives its suits of this rank. All four lanes are alike, for the sake of the helpers."""
    own = _run_on(runs, CENTRE)
    run = simd.four(own, own, own, own)
    suits, top = _suits_in(run), where(run, (run & 7) - 1, above.centre_top)
    lying = _agreement(_bottom_suit(run), above.centre_top)
    clashing = _at_most(shown >> 4 * (top ^ 1) & 15, 3)
    row = _row(_CENTRE, _count(suits), lying, _holds_needed(suits, top, needed), clashing)
    facts.centre_row, facts.centre_top = simd.first(row), simd.first(top)
    return simd.first(suits)


@inline
def _half_rows(stock: StockFacts, suits: Vector, places: Vector) -> Vector:
    first, second = simd.load(stock.half[0], SIDES), simd.load(stock.half[1], SIDES)
    strays = _count(suits & (1 << (first ^ 1) | 1 << (second ^ 1)))
    first, second = places >> 4 * first & 15, places >> 4 * second & 15
    rows: Vector = _row(_HALF, first, second, strays, simd.load(stock.belonging, SIDES))
    return rows


@inline
def note_table(facts: TableFacts, above: TableFacts, stock: StockFacts, runs: int) -> None:
    """For the four sides at once."""
    run = simd.four(_run_on(runs, 0), _run_on(runs, 1), _run_on(runs, 2), _run_on(runs, 3))
    floor, higher = simd.load(above.top, SIDES), simd.load(above.suits, SIDES)
    was = simd.load(above.sorting, SIDES)
    suits, bottom, top = _suits_in(run), _bottom_suit(run), where(run, (run & 7) - 1, floor)
    home = where(above.kingless, bottom, simd.load(above.home, SIDES))
    sorting = where(was > _COVERED, _UNSORTED, _NEEDY)
    sorting = where((was == SORTED) & (bottom == home), where(run > 7, _COVERED, SORTED), sorting)
    sorting = where(home == NO_SUIT, _HOMELESS, sorting)
    simd.store(facts.top, top)
    simd.store(facts.suits, suits)
    simd.store(facts.home, home)
    simd.store(facts.sorting, sorting)
    facts.kingless = False

    needed = simd.total((sorting == _NEEDY) << home)
    if above.kingless:
        needed = 15 & ~simd.total((home < NO_SUIT) << home)
    shown = simd.total(1 << 4 * top)  # four bits for each suit: the sides that have it on top
    central = _note_centre(facts, above, runs, needed, shown)
    places = _where_each_suit_is(suits, central, stock.hidden)
    cards, holds = _count(suits), suits > 0
    own, rival = 4 * top, 4 * (top ^ 1)

    wanted = _holds_needed(suits, top, needed)
    simd.store(facts.rows[0], _row(_SORTING, sorting, cards, wanted, places >> 4 * home & 15))
    meeting, movers = _agreement(top, facts.centre_top), 2 * holds + (central > 0)
    clashing, alike = _at_most(shown >> rival & 15, 2), _at_most((shown >> own & 15) - 1, 2)
    simd.store(facts.rows[1], _row(_PASSAGE, meeting, movers, clashing, alike))
    following, lying = _at_most(_count(suits & higher), 2), _agreement(bottom, floor)
    simd.store(facts.rows[2], _row(_SEQUENCE, following, cards, lying, _agreement(top, home)))
    if stock.blind:
        simd.store(facts.rows[3], _half_rows(stock, suits, places))
    else:
        fitting, at_home = _agreement(top, stock.due), _agreement(home, stock.due)
        under_due = higher >> stock.due & 1
        simd.store(facts.rows[3], _row(_WELCOME, stock.delay, fitting, at_home, under_due))
    rival_place, own_place = places >> rival & 15, places >> own & 15
    turned = _agreement(top, stock.turned)
    simd.store(facts.rows[4], _row(_RIVALS, rival_place, own_place, turned, holds))
