"""What one rank meets at each moment of the warp, and what the rest of the way must cost it.

See `loom` for the words.
"""

from podarki.solvers.kernels.bits import popcount, shift_right
from podarki.solvers.kernels.jit import Struct, inline, inner
from podarki.solvers.khrest.board import NO_CARD, PLACES, shift_card, source_of, target_of, top_of
from podarki.solvers.khrest.planner.arrangements import ABSENT, NO_SUIT
from podarki.solvers.khrest.planner.workspace import MOVE, NEVER, Loom
from podarki.solvers.khrest.rules import CENTRE

_RED, _BLACK = 0b0011, 0b1100


@inline
def _tower_cost(errand: Struct, cards: int) -> int:
    """Far less than moving a real tower: the lower cards are spread out, and most stay put."""
    cost: int = cards * (20 + cards) * MOVE * errand.tower_weight // 2800
    return cost


@inline
def _snags(lower_cards: int, rank: int) -> int:
    """The suits that clash with a high card of the tower that has nothing else to ride on."""
    bare = 0
    for each in range(rank - 1, -1, -1):
        suits = bare | shift_right(lower_cards, 4 * each) & 15
        if suits & _RED and suits & _BLACK:
            break
        bare = suits
    return (bare & 0b0101) << 1 | (bare & 0b1010) >> 1


@inline
def _lower_cards_on(board: Struct, place: int, rank: int) -> int:
    cards = 0
    for level in range(board.height[place]):
        card = board.pile[place, level]
        cards |= (card >> 2 < rank) << card
    return cards


@inline
def gathering_cost(errand: Struct, board: Struct, rank: int, side: int) -> int:
    """The cost of bringing the other sides' lower cards to this side, or of the reverse."""
    cards = 0
    for other in range(4):
        cards += popcount(_lower_cards_on(board, other, rank)) if other != side else 0
    return _tower_cost(errand, cards)


@inner
def _look_around(loom: Loom, rank: int) -> None:
    """Replay the warp on the higher cards alone, and uncover the stock as it goes."""
    errand, higher = loom.errand, loom.scratch
    start = errand.start
    lower_cards = 0
    for side in range(4):
        lower_cards |= _lower_cards_on(start, side, rank)
        height = 0
        while height < start.height[side] and start.pile[side, height] >> 2 > rank:
            higher.pile[side, height] = start.pile[side, height]
            height += 1
        higher.height[side] = height
    higher.height[CENTRE] = 0
    stock, uncovered = start.height[CENTRE], True
    for time in range(errand.length + 1):
        moment = loom.moments[time]
        exposures = 0
        if uncovered:
            covered = stock
            while stock > errand.floor and start.pile[CENTRE, stock - 1] >> 2 <= rank:
                stock -= 1
            for level in range(stock, covered):
                card = start.pile[CENTRE, level]
                if card >> 2 == rank:
                    moment.exposed[exposures] = card & 3
                    exposures += 1
                else:
                    lower_cards |= 1 << card
            moment.tower_cost = _tower_cost(errand, popcount(lower_cards))
            moment.snags = _snags(lower_cards, rank)
        else:
            last = loom.moments[time - 1]
            moment.tower_cost, moment.snags = last.tower_cost, last.snags
        moment.exposures, moment.stock, moment.shut, moment.busy = exposures, stock, 0, 0
        for place in range(PLACES):
            top = top_of(higher, place)
            moment.base[place] = NO_SUIT if top == NO_CARD else top & 3
        on_stock = not higher.height[CENTRE]
        if on_stock and stock:
            turned = start.pile[CENTRE, stock - 1]
            moment.base[CENTRE], moment.shut = turned & 3, turned >> 2 < rank
        if on_stock and stock == errand.floor and errand.sealed:
            moment.shut = 1
        if time < errand.length:
            step = loom.plan[time]
            moment.busy = 1 << CENTRE | 1 << (step & 3)
            uncovered = on_stock and source_of(step) == CENTRE
            if uncovered:
                stock -= 1
                higher.pile[CENTRE, 0], higher.height[CENTRE] = start.pile[CENTRE, stock], 1
            shift_card(higher, source_of(step), target_of(step))


@inner
def _price_the_end(errand: Struct, end: Struct, rank: int) -> None:
    goal = errand.goal
    for suit in range(4):
        for place in range(PLACES):
            allowed = not errand.exact and errand.allowed[suit] >> place & 1
            end.ahead[suit, place] = 0 if allowed else NEVER
        end.ahead[suit, ABSENT] = 0
    for side in range(4):
        end.tower_ahead[side] = errand.exact * gathering_cost(errand, goal, rank, side) // 2
    for place in range(PLACES if errand.exact else 0):
        for level in range(goal.height[place]):
            if goal.pile[place, level] >> 2 == rank:
                end.ahead[goal.pile[place, level] & 3, place] = 0
    end.exposures = 0


@inner
def _look_ahead(errand: Struct, moment: Struct, later: Struct) -> None:
    """Each card's cost to come if nothing clashed with it, and the tower's likewise."""
    sides, tolls = errand.start.sides, errand.tolls[moment.stock]
    for suit in range(4):
        ahead = moment.ahead[suit]
        for place in range(PLACES + 1):
            ahead[place] = NEVER if moment.busy >> place & 1 else later.ahead[suit, place]
        for side in range(sides):
            ahead[CENTRE] = min(ahead[CENTRE], ahead[side] + MOVE + tolls[side])
        for side in range(sides):
            ahead[side] = min(ahead[side], ahead[CENTRE] + MOVE + tolls[side])
    moved = NEVER
    for side in range(sides):
        moment.tower_ahead[side] = NEVER if moment.busy >> side & 1 else later.tower_ahead[side]
        moved = min(moved, moment.tower_ahead[side] + moment.tower_cost + tolls[side])
    for side in range(sides):
        moment.tower_ahead[side] = min(moment.tower_ahead[side], moved)


@inner
def survey(loom: Loom, rank: int) -> None:
    """Fill in every moment of the warp, and one more that stands for the goal."""
    errand, moments = loom.errand, loom.moments
    _look_around(loom, rank)
    _price_the_end(errand, moments[errand.length + 1], rank)
    for time in range(errand.length, -1, -1):
        _look_ahead(errand, moments[time], moments[time + 1])
