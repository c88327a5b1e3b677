"""The beam with wild aces, and its learned score of a position: lower is nearer to the win.

The score is a network with one hidden layer. Each fact about the position picks one row of weights;
the rows are added lane by lane, and the positive lanes are summed with alternating signs. The
beam's positions share most of their piles, so each pile is built and summed only once.

pile      a top card on another pile, known by its number. The first five are the empty places, and
          the centre's include the stock.
settled   a card that lies, with all beneath it, as in the won position; the others are loose
needed    the next card to settle on a side
dig       the fewest cards to lift from a pile before a given card fits there
cover     how many cards lie on a given card
focus     the few stock cards that the coming moves must make room for
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.cards import rank_of, suit_of
from podarki.solvers.kernels import simd
from podarki.solvers.kernels.bits import (
    leading_zeros,
    popcount,
    scramble,
    set_bits,
    shift_right,
    wrapping_multiply,
)
from podarki.solvers.kernels.jit import inline, inner, jit, raised
from podarki.solvers.kernels.structs import (
    Int32,
    Ints,
    Matrix,
    Struct,
    Structs,
    UInt8,
    UInt32,
    array,
)
from podarki.solvers.khrest.beam.layers import (
    CHILDREN,
    ONE_SUIT,
    SPREAD,
    WEIGHTS_FILE,
    WORST,
    Family,
    Marks,
    Search,
    WeightTable,
    amount,
    end_layer,
    is_new,
    kind,
    new_marks,
    new_search,
    power_of_two,
    trace_win,
    visit_penalty,
)
from podarki.solvers.khrest.board import (
    MOST_CARDS,
    NO_CARD,
    PLACES,
    Board,
    card_fits,
    source_of,
    target_of,
)
from podarki.solvers.khrest.rules import CENTRE, LIFT, Plan
from podarki.solvers.learning import load_weights

LANES = 32
"""The units of the hidden layer. They are 16-bit whole numbers, so all machines agree."""

WILD_PACE = 0.4
"""The score's units a move: as much as 16-bit sums can hold over a long game."""

NOTHING = 0
"""A row of zeros."""

TABLE = WeightTable(rows=1)

MOST = 11
"""Larger counts of cards are all alike."""
FEW = 7
FOCUS = 5

_RANK = amount(14)  # 13 stands for no card
_COUNT = amount(MOST + 1)
_FEW = amount(FEW + 1)

# One card, and what lies beneath it.
SETTLED = TABLE.family(_RANK)
# In the stock: the lower cards before it; whether all the higher ones of its suit are before it.
DUE = TABLE.family(_RANK, _COUNT, kind(2))
LIES = TABLE.family(_RANK, kind(7), kind(6))  # the gap in rank; the place, and whether suited
BURIES = TABLE.family(_RANK, _COUNT, kind(2))  # higher loose cards; whether one is of its suit
BLOCKS = TABLE.family(_RANK, _FEW, kind(3))  # how far below the needed card; how their suits agree
INVERTS = TABLE.family(_RANK, _FEW, kind(4))  # lower loose cards; aces

# One pile.
TOP = TABLE.family(_RANK, _COUNT, kind(2))  # its rank; loose cards, in pairs; whether the centre
NEED = TABLE.family(_RANK, _COUNT)  # the needed rank; loose cards
LEFT = TABLE.family(amount(27), _FEW)  # stock cards, in pairs; loose cards on them

# The whole table. A card is on its home, another side, the centre, or in the stock.
NEEDED = TABLE.family(_RANK, _COUNT, kind(4))  # its cover; where it is
CLEARING = TABLE.family(_COUNT, _COUNT, kind(4))  # loose cards on its home; its cover; where it is
MEETS = TABLE.family(_RANK, _RANK, kind(3))  # a side's top and the centre's; how their suits agree
ROOMS = TABLE.family(_RANK, _RANK, kind(2))  # the two highest tops, and the two lowest
DIG = TABLE.family(_RANK, _COUNT, kind(FOCUS))  # a focus card's least dig
DIGS = TABLE.family(_COUNT, _COUNT, kind(FOCUS))  # its least dig, and the next least
SECOND = TABLE.family(_RANK, _COUNT, kind(4))  # with no stock: the card after the needed one
HOST = TABLE.family(amount(9), _COUNT, kind(2))  # and how far ahead the needed card's side is

ROWS = TABLE.rows


CARD_ROWS, PILE_ROWS = 4, 2
_OWN, _BURIES, _BLOCKS, _INVERTS = range(CARD_ROWS)  # its own row is `SETTLED`, `DUE` or `LIES`
_TOP, _TO_COME = range(PILE_ROWS)  # what is to come is a side's `NEED`, or the centre's `LEFT`
_SLOTS = 64  # room for every card and for NO_CARD, in one cache line
_ACES = 0b1111

LANE_SIGNS = np.array([1, -1] * (LANES // 2), np.int32)

# Where each family starts among a node's rows. The last ones serve with a stock, or without.
_HIGH_ROOMS, _LOW_ROOMS, _MEETS, _NEEDED, _CLEARING, _DIG = 0, 1, 2, 6, 10, 14
_DIGS, _HOST, _SECOND = _DIG + FOCUS, _DIG, _DIG + 4
NODE_ROWS = _DIGS + FOCUS
MOST_ROWS = NODE_ROWS + PLACES * PILE_ROWS + MOST_CARDS * CARD_ROWS

_PATIENCE = 120  # a beam that has gained nothing for longer than this seldom recovers

Rows = NDArray[np.uint16]
Weights = NDArray[np.int16]


class Pile(Struct):
    sums: NDArray[np.int16] = array(LANES)  # of the rows of all its cards, and of its own
    dig: NDArray[np.uint8] = array(_SLOTS)
    depth: NDArray[np.uint8] = array(_SLOTS)  # each card's cover plus one, or 0 if it is elsewhere
    digest: int
    loose_cards: int
    shape: int  # its share of the key of a position's pile sizes
    under: UInt32
    renumbered: UInt32
    card_rows: NDArray[np.uint16] = array(CARD_ROWS)
    pile_rows: NDArray[np.uint16] = array(PILE_ROWS)
    top: UInt8
    place: UInt8
    loose: UInt8
    needed: UInt8
    stock: UInt8  # its stock cards, the turned one included
    padding: NDArray[np.uint8] = array(15)


class Pool(Struct):
    weights: NDArray[np.int16] = array(ROWS, LANES)
    misfits: NDArray[np.uint8] = array(_SLOTS, _SLOTS)
    """255 where the second card cannot lie on the first."""
    focus: NDArray[np.uint8] = array(MOST_CARDS + 4, 8)  # by the size of the stock
    rows: Rows = array(NODE_ROWS)  # of the node that was last scored
    count: int
    permanent: int  # the empty places and the stock are never collected


class Node(Struct):
    """A position, as the numbers of its five piles."""

    pile: NDArray[np.uint32] = array(PLACES)
    link: UInt32  # eight times its parent's number, plus the step
    score: Int32
    undoing: UInt32  # a bit for the step that would take back the last


Piles = Structs[Pile]
NODE_BYTES = 16 * Pile.layout.itemsize


class Beam(NamedTuple):
    """One search's memory."""

    search: Search
    pool: Pool
    piles: Piles
    slots: Ints
    kept: Structs[Node]
    found: Structs[Node]
    seen: Marks
    visits: Marks
    """Of each combination of pile sizes."""
    links: Matrix[NDArray[np.uint32]]


def trained_weights() -> Weights:
    return load_weights(WEIGHTS_FILE, "wild")


def new_beam(board: Board, weights: Weights, width: int, longest: int) -> Beam:
    pool = Pool.aligned_zeros(1)[0]
    pool.weights = weights
    room = 10 * width + 1024
    return Beam(
        new_search(width, board.sides, _PATIENCE),
        pool,
        Pile.aligned_zeros(room),
        np.zeros(power_of_two(2 * room), np.int64),
        Node.zeros(width),
        Node.zeros(CHILDREN * width + 8),
        *new_marks(width),
        np.empty((longest, width), np.uint32),
    )


@inline
def _row(family: Family, first: int, second: int, third: int) -> int:
    return family[0] + first * family[1] + second * family[2] + third


@inline
def _fits(pool: Pool, card: int, onto: int) -> int:
    """1 or 0, so that legal steps are gathered without a branch."""
    fitting: int = ~pool.misfits[onto, card] & 1
    return fitting


@inline
def _agreement(card: int, other: int) -> int:
    """0 for the same suit, 1 for a clash, 2 for different colours."""
    return min(suit_of(card) ^ suit_of(other), 2)


@inline
def _slot_for(slots: Ints, under: int, card: int) -> int:
    """Slots hold a pile's key in their high half and its number in the low half."""
    key, last = under * _SLOTS + card + 1, len(slots) - 1
    slot = shift_right(wrapping_multiply(key, SPREAD), 36) & last
    while slots[slot] and slots[slot] >> 32 != key:
        slot = (slot + 1) & last
    return slot


@inline
def _enter(slots: Ints, slot: int, under: int, card: int, number: int) -> None:
    slots[slot] = (under * _SLOTS + card + 1) << 32 | number


@inline
def _describe_loose(pile: Pile, under: Pile) -> None:
    card, onto, beneath = pile.top, under.top, under.loose_cards
    rank = rank_of(card)
    gap = 5 if onto == NO_CARD else 6 if rank_of(onto) < rank else min(rank_of(onto) - rank, 4)
    place = 2 if pile.place == CENTRE else 1 if pile.place != suit_of(card) else 0
    suited = onto != NO_CARD and suit_of(card) == suit_of(onto)
    higher = beneath >> (4 * rank + 4)
    lower = beneath & ((1 << 4 * rank) - 1) & ~_ACES
    own_suit = higher & (ONE_SUIT << suit_of(card)) != 0
    below_needed = min(max(rank_of(under.needed) - rank, 0), FEW)
    pile.card_rows[_OWN] = _row(LIES, rank, gap, 2 * place + suited)
    pile.card_rows[_BURIES] = _row(BURIES, rank, min(popcount(higher), MOST), own_suit)
    pile.card_rows[_INVERTS] = _row(
        INVERTS, rank, min(popcount(lower), FEW), min(popcount(beneath & _ACES), 3)
    )
    if pile.place != CENTRE:
        pile.card_rows[_BLOCKS] = _row(BLOCKS, rank, below_needed, _agreement(card, pile.place))


@inner
def _finish(pool: Pool, pile: Pile, under: Pile) -> None:
    """Describe the pile as a whole, and add up its rows."""
    loose = pile.loose = popcount(pile.loose_cards)
    central = pile.place == CENTRE
    pile.shape = loose << 6 * pile.place | pile.stock << 6 * PLACES
    pile.pile_rows[_TOP] = _row(TOP, rank_of(pile.top), min((loose + 1) >> 1, MOST), central)
    if central:
        pile.pile_rows[_TO_COME] = _row(LEFT, (pile.stock + 1) >> 1, min(loose, FEW), 0)
    else:
        pile.pile_rows[_TO_COME] = _row(NEED, rank_of(pile.needed), min(loose, MOST), 0)
    sums = simd.load(under.sums, LANES)
    for each in range(PILE_ROWS):
        sums -= simd.load(pool.weights[under.pile_rows[each]], LANES)
        sums += simd.load(pool.weights[pile.pile_rows[each]], LANES)
    for each in range(CARD_ROWS):
        sums += simd.load(pool.weights[pile.card_rows[each]], LANES)
    simd.store(pile.sums, sums)


@inner
def _build(pool: Pool, piles: Piles, below: int, card: int, due: int) -> int:
    """A new pile. `due` is the row of a stock card, and `NOTHING` for any other."""
    number: int = pool.count
    pool.count += 1
    pile, under = piles[number], piles[below]
    pile.under, pile.top, pile.place = below, card, under.place
    pile.needed, pile.stock, pile.loose_cards = under.needed, under.stock, under.loose_cards
    pile.digest = scramble(under.digest ^ card)
    for each in range(_SLOTS):
        pile.dig[each] = (under.dig[each] + 1) & pool.misfits[card, each]
    for each in range(_SLOTS):
        pile.depth[each] = under.depth[each] + (under.depth[each] != 0)
    pile.depth[card] = 1
    for each in range(CARD_ROWS):
        pile.card_rows[each] = NOTHING
    if due != NOTHING:
        pile.card_rows[_OWN] = due
        pile.stock += 1
    elif card == under.needed and not under.loose:
        pile.card_rows[_OWN] = _row(SETTLED, rank_of(card), 0, 0)
        pile.needed = card - 4 if card >= 4 else NO_CARD
    else:
        _describe_loose(pile, under)
        pile.loose_cards |= 1 << card
    _finish(pool, pile, under)
    return number


@inline
def laid_on(beam: Beam, under: int, card: int, due: int) -> int:
    """The pile with this card on top of that pile. The caller checks for room."""
    slots, slot = beam.slots, _slot_for(beam.slots, under, card)
    if not slots[slot]:
        _enter(slots, slot, under, card, _build(beam.pool, beam.piles, under, card, due))
    number: int = slots[slot] & 0xFFFFFFFF
    return number


@inner
def _note_focus(pool: Pool, stock: NDArray[np.int8], size: int) -> None:
    """The next three cards, the highest of the five after them, and the highest of the rest."""
    for slot in range(FOCUS):
        pool.focus[size, slot] = NO_CARD
    for distance in range(size):
        slot, card = min(distance, 3) + (distance >= 8), stock[size - 1 - distance]
        if pool.focus[size, slot] == NO_CARD or rank_of(card) > rank_of(pool.focus[size, slot]):
            pool.focus[size, slot] = card


@inner
def begin(beam: Beam, board: Board) -> None:
    """Fill a new beam's pool with the board's piles, which make its first node."""
    pool, piles, node = beam.pool, beam.piles, beam.kept[0]
    for onto in range(NO_CARD + 1):
        for card in range(NO_CARD + 1):
            fitting = card != NO_CARD and card_fits(card, onto, board.wild)
            pool.misfits[onto, card] = 0 if fitting else 255
    for place in range(PLACES):
        pile = piles[place]
        pile.top, pile.place, pile.under, pile.digest = NO_CARD, place, place, scramble(place + 1)
        pile.needed = 4 * (board.ranks - 1) + place if board.suits >> place & 1 else NO_CARD
        _finish(pool, pile, piles[PLACES])
        node.pile[place] = place
    pool.count = PLACES
    stock = min(board.face_down + 1, board.height[CENTRE])
    earlier = (1 << 4 * board.ranks) - 1
    for size in range(stock):
        card = board.pile[CENTRE, size]
        lower_before = popcount(earlier & ((1 << 4 * rank_of(card)) - 1))
        later = ~earlier & ((1 << 4 * board.ranks) - 1)
        in_turn = leading_zeros(later & (ONE_SUIT << suit_of(card))) > 63 - card
        earlier &= ~(1 << card)
        due = _row(DUE, rank_of(card), min((lower_before + 2) // 3, MOST), in_turn)
        node.pile[CENTRE] = laid_on(beam, node.pile[CENTRE], card, due)
        _note_focus(pool, board.pile[CENTRE], size + 1)
    pool.permanent = pool.count
    for place in range(PLACES):
        for level in range(stock if place == CENTRE else 0, board.height[place]):
            card = board.pile[place, level]
            node.pile[place] = laid_on(beam, node.pile[place], card, NOTHING)


@inner
def collect_garbage(beam: Beam) -> None:
    """Drop the piles that the kept nodes do not use, and renumber the rest."""
    pool, piles, slots, nodes = beam.pool, beam.piles, beam.slots, beam.kept[: beam.search.kept]
    for number in range(pool.count):
        piles[number].renumbered = number < pool.permanent
    for each in range(len(nodes)):
        for place in range(PLACES):
            pile = piles[nodes[each].pile[place]]
            while not pile.renumbered:
                pile.renumbered = 1
                pile = piles[pile.under]
    kept = 0
    for number in range(pool.count):
        pile = piles[number]
        if pile.renumbered:
            pile.renumbered = kept
            pile.under = piles[pile.under].renumbered
            kept += 1
    for each in range(len(nodes)):
        for place in range(PLACES):
            nodes[each].pile[place] = piles[nodes[each].pile[place]].renumbered
    for slot in range(len(slots)):
        slots[slot] = 0
    for number in range(PLACES, pool.count):
        new = piles[number].renumbered
        if new:
            piles[new] = piles[number]
            under, card = piles[new].under, piles[new].top
            _enter(slots, _slot_for(slots, under, card), under, card, new)
    pool.count = kept


@inline
def _in_order(a: int, b: int, c: int, d: int) -> tuple[int, int, int, int]:
    a, b, c, d = min(a, b), max(a, b), min(c, d), max(c, d)
    a, c, b, d = min(a, c), max(a, c), min(b, d), max(b, d)
    return a, min(b, c), max(b, c), d


@inline
def _whereabouts(
    sides: tuple[Pile, Pile, Pile, Pile], centre: Pile, home: Pile, card: int
) -> tuple[int, int]:
    """The card's cover, and where it lies: 0 at home, 1 elsewhere, 2 on the centre, 3 in stock."""
    central = centre.depth[card]
    depth = sides[0].depth[card] | sides[1].depth[card] | sides[2].depth[card]
    depth |= sides[3].depth[card] | central
    where = (home.depth[card] == 0) + (central > 0) + (central > centre.loose)
    return min(max(int(np.int64(depth)) - 1, 0), MOST), where


@inline
def _note_node(pool: Pool, piles: Piles, node: Node, rows: Rows) -> None:
    """The rows of the facts that involve more than one pile."""
    numbers = node.pile
    sides = (piles[numbers[0]], piles[numbers[1]], piles[numbers[2]], piles[numbers[3]])
    north, east, south, west = sides
    centre = piles[numbers[CENTRE]]
    lowest, low, high, highest = _in_order(north.top, east.top, south.top, west.top)
    rows[_HIGH_ROOMS] = _row(ROOMS, rank_of(highest), rank_of(high), 0)
    rows[_LOW_ROOMS] = _row(ROOMS, rank_of(low), rank_of(lowest), 1)
    for suit in range(4):
        home = piles[numbers[suit]]
        needed = home.needed
        cover, where = _whereabouts(sides, centre, home, needed)
        rows[_MEETS + suit] = _row(
            MEETS, rank_of(home.top), rank_of(centre.top), _agreement(home.top, centre.top)
        )
        rows[_NEEDED + suit] = _row(NEEDED, rank_of(needed), cover, where)
        rows[_CLEARING + suit] = _row(CLEARING, min(home.loose, MOST), cover, where)
        if not centre.stock:
            host = needed
            for side in sides:
                host = side.needed if side.depth[needed] else host
            lead = min(max(rank_of(needed) - rank_of(host), -4), 4) + 4
            rows[_HOST + suit] = _row(HOST, lead, cover, host ^ needed == 1)
            second = needed - 4 if 4 <= needed < NO_CARD else NO_CARD
            cover, where = _whereabouts(sides, centre, home, second)
            rows[_SECOND + suit] = _row(SECOND, rank_of(second), cover, where)
    if not centre.stock:
        rows[NODE_ROWS - 2] = rows[NODE_ROWS - 1] = NOTHING
        return
    for slot in range(FOCUS):
        card = pool.focus[centre.stock, slot]
        digs = _in_order(north.dig[card], east.dig[card], south.dig[card], west.dig[card])
        least, next_least = min(digs[0], MOST), min(digs[1], MOST)
        rows[_DIG + slot] = _row(DIG, rank_of(card), least, slot)
        rows[_DIGS + slot] = _row(DIGS, least, next_least, slot) if card != NO_CARD else NOTHING


@inline
def score_of(pool: Pool, piles: Piles, node: Node) -> int:
    _note_node(pool, piles, node, pool.rows)
    sums = simd.load(piles[node.pile[CENTRE]].sums, LANES)
    for side in range(4):
        sums += simd.load(piles[node.pile[side]].sums, LANES)
    for each in range(NODE_ROWS):
        sums += simd.load(pool.weights[pool.rows[each]], LANES)
    positive = simd.widen(simd.maximum(sums, 0))
    score: int = simd.total(positive * simd.load(LANE_SIGNS, LANES))
    return score


@inner
def list_rows(pool: Pool, piles: Piles, node: Node, rows: Rows) -> int:
    """List every row that the score adds up, for training, and return how many there are."""
    _note_node(pool, piles, node, rows)
    count = NODE_ROWS
    for place in range(PLACES):
        pile = piles[node.pile[place]]
        for each in range(PILE_ROWS):
            rows[count] = pile.pile_rows[each]
            count += 1
        while pile.top != NO_CARD:
            for each in range(CARD_ROWS):
                rows[count] = pile.card_rows[each]
                count += rows[count] != NOTHING
            pile = piles[pile.under]
    return count


@inline
def step_node(beam: Beam, parent: Node, step: int, child: Node) -> None:
    source, target = source_of(step), target_of(step)
    lifted = beam.piles[parent.pile[source]]
    for place in range(PLACES):
        child.pile[place] = parent.pile[place]
    child.pile[source] = lifted.under
    child.pile[target] = laid_on(beam, child.pile[target], lifted.top, NOTHING)


@inline
def _consider(beam: Beam, number: int, step: int) -> None:
    search, piles = beam.search, beam.piles
    child = beam.found[search.found]
    step_node(beam, beam.kept[number], step, child)
    digest = shape = 0
    for place in range(PLACES):
        digest ^= piles[child.pile[place]].digest
        shape |= piles[child.pile[place]].shape
    if not is_new(beam.seen, digest):
        return
    child.link, child.undoing = 8 * number + step, 1 << (step ^ LIFT)
    if not shape:
        search.won = child.link + 1
    # Without a charge for pile sizes that come up again and again, the beam wanders.
    penalty = visit_penalty(search, beam.visits, shape)
    score = score_of(beam.pool, piles, child)
    child.score = score + penalty
    search.best = min(search.best, score)
    search.least = min(search.least, child.score)
    search.found += 1


@inner
def _expand(beam: Beam) -> None:
    """Find and score the new positions one move from those kept, the best first."""
    search, pool, piles = beam.search, beam.pool, beam.piles
    if pool.count + 3 * search.kept + 64 > len(piles):
        collect_garbage(beam)
    search.found, search.least = 0, WORST
    for number in range(search.kept):
        if search.won or pool.count + 8 > len(piles) or search.found + 8 > len(beam.found):
            break
        node = beam.kept[number]
        centre, steps = piles[node.pile[CENTRE]].top, 0
        for side in range(search.sides):
            top = piles[node.pile[side]].top
            steps |= (_fits(pool, centre, top) | _fits(pool, top, centre) << LIFT) << side
        steps &= ~node.undoing
        for step in set_bits(steps):
            _consider(beam, number, step)


@inner
def advance(beam: Beam) -> bool:
    """Go one move deeper. Says whether the search should go on."""
    best = beam.search.best
    _expand(beam)
    return end_layer(beam, best)


@jit
def search_layers(beam: Beam, board: Board, flag: Ints) -> None:
    begin(beam, board)
    while advance(beam) and not raised(flag):
        pass


def wild_beam(board: Board, width: int, longest: int, flag: Ints) -> Plan | None:
    """A winning plan of at most `longest` moves, if this beam finds one. The board is not won."""
    beam = new_beam(board, trained_weights(), width, longest)
    search_layers(beam, board, flag)
    return trace_win(beam)
