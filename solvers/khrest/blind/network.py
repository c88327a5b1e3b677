"""The moves still to come after an exit, as a small network estimates them.

Each card gets a cost by itself, from features of the cards around it, and the costs are added up.
The network knows which cards are unseen, but not their order. It only chooses among safe turns, so
its errors cost moves, never games. Its arithmetic is the same on every machine.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from podarki.solvers.cards import rank_of, suit_of
from podarki.solvers.kernels import simd
from podarki.solvers.kernels.bits import popcount
from podarki.solvers.kernels.jit import inline, inner, jit
from podarki.solvers.kernels.structs import Float32, Ints, Struct, Structs, array
from podarki.solvers.khrest.blind.exits import Boards
from podarki.solvers.khrest.blind.halves import (
    SIDES,
    WAYS,
    cards_by_side,
    nearest_way,
    run_start,
    stray_ranks,
    strays_of,
)
from podarki.solvers.khrest.board import MOST_CARDS, NO_CARD, Board
from podarki.solvers.learning import Floats, load_weights

FEATURES, UNITS = 42, 32
LYING, UNSEEN, ABSENT = range(3)
_RANKS = 13
_ONE_SUIT = 0x1111111111111
_DAMPED = (np.sqrt(np.arange(4096)) / 2).astype(np.float32)

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")


class Network(Struct):
    hidden: Floats = array(2, FEATURES, UNITS)  # by the kind of card
    output: Floats = array(2, UNITS)


class _Around(Struct):
    """The features of any card, on the side where it lies or would be laid: "here"."""

    bias: Float32
    rank: Float32
    ranks_above: Float32
    lower_here: Float32
    lower_on_partner: Float32
    fewer_lower_in_other_half: Float32
    more_lower_in_other_half: Float32
    clearing_here: Float32
    clearing_partner: Float32
    lower_unseen: Float32
    lower_unseen_in_other_half: Float32
    higher_unseen: Float32
    higher_unseen_in_other_half: Float32
    higher_here: Float32
    higher_on_partner: Float32
    equal_on_partner: Float32
    home_here: Float32
    home_on_partner: Float32
    aces_here: Float32
    aces_on_partner: Float32
    floor_here: Float32
    floor_on_partner: Float32
    unseen: Float32
    clearing_other_half: Float32
    clashes_in_other_half: Float32
    lower_strays_in_this_half: Float32
    lower_strays_in_other_half: Float32
    higher_strays: Float32
    stray_base_on_partner: Float32
    higher_loose: Float32
    higher_loose_on_home: Float32
    lower_on_home: Float32
    ranks_from_settling: Float32


class _Lying(Struct):
    around: _Around
    on_own_rank: Float32
    gap: Float32
    on_own_suit: Float32
    settled: Float32
    under_floor: Float32
    cover: Float32
    stray: Float32
    on_clashing_home: Float32
    on_stray: Float32


class _Unseen(Struct):
    around: _Around
    equal_here: Float32
    equal_unseen: Float32
    empty_here: Float32
    empty_partner: Float32
    far_lower_here: Float32
    at_most_next_rank_here: Float32
    stray_base_here: Float32
    clashing_strays: Float32
    sides_that_take_it: Float32


class Encoding(Struct):
    kind: Ints = array(MOST_CARDS)
    lying_cards: Structs[_Lying] = array(MOST_CARDS)
    unseen_cards: Structs[_Unseen] = array(MOST_CARDS)
    floor: Ints = array(4)  # by side, where its run starts
    partner: Ints = array(4)
    settled: Ints = array(4)  # how many cards lie as in the won position
    lower: Ints = array(4, _RANKS + 1)  # those in its run
    unseen: Ints = array(4, _RANKS + 1)  # the unseen ones of its half
    clearing: Ints = array(4, _RANKS + 1)  # the rough cost of moving them to its partner
    base: Ints = array(4, _RANKS)  # the card that one of this rank would be laid on
    cards: Ints = array(4)  # these three have a bit for each card
    strays: int
    loose: int  # lying, and not settled
    unseen_count: int


class Estimates(NamedTuple):
    """For each exit."""

    moves: Floats
    """Infinite if a stray is too high."""
    ways: Ints
    """The way to split that it is nearest to."""
    strays: Ints


def trained_network(aces: str) -> Network:
    weights = load_weights(WEIGHTS_FILE, aces)
    network: Network = weights.view(Network.layout)[0]
    return network


@inner
def _count_cards(board: Board, way: int, encoding: Encoding) -> None:
    kind, lower, unseen = encoding.kind, encoding.lower, encoding.unseen
    clearing, partner, settled = encoding.clearing, encoding.partner, encoding.settled
    sides = cards_by_side(board)
    encoding.strays, encoding.loose, encoding.unseen_count = strays_of(sides, way), 0, 0
    for card in range(MOST_CARDS):
        in_deck = rank_of(card) < board.ranks and board.suits >> suit_of(card) & 1
        kind[card] = UNSEEN if in_deck else ABSENT
    for side in range(4):
        first, second = SIDES[way, side, 0], SIDES[way, side, 1]
        partner[first], partner[second] = second, first
        encoding.floor[side], settled[side] = run_start(board, side), 0
        encoding.cards[side] = sides[side]
        for rank in range(_RANKS + 1):
            lower[side, rank] = unseen[side, rank] = clearing[side, rank] = 0
        for level in range(board.height[side]):
            card = board.pile[side, level]
            kind[card] = LYING
            lower[side, rank_of(card) + 1] += level >= encoding.floor[side]
            due = 4 * (board.ranks - 1 - level) + side
            settled[side] += settled[side] == level and card == due
            encoding.loose |= (settled[side] <= level) << card
        level = board.height[side]
        for rank in range(board.ranks):
            while level > encoding.floor[side] and rank_of(board.pile[side, level - 1]) < rank:
                level -= 1
            encoding.base[side, rank] = board.pile[side, level - 1] if level else NO_CARD
    for card in range(4 * board.ranks):
        encoding.unseen_count += kind[card] == UNSEEN
        for each in range(2):
            unseen[SIDES[way, suit_of(card), each], rank_of(card) + 1] += kind[card] == UNSEEN
    for rank in range(board.ranks):
        for side in range(4):
            own, tower = lower[side, rank + 1], lower[side, rank] + lower[partner[side], rank]
            cost = 2 * own + tower * (4 + tower) // 2 if own else 0
            clearing[side, rank + 1] = clearing[side, rank] + cost
            lower[side, rank + 1] += lower[side, rank]
            unseen[side, rank + 1] += unseen[side, rank]


@inline
def _damped(count: int) -> float:
    """The first few cards matter most."""
    damped: float = _DAMPED[count]
    return damped


@inline
def _clashes(card: int, onto: int) -> bool:
    return (onto != NO_CARD) & (suit_of(card) ^ suit_of(onto) == 1)


@inline
def _note_strays(encoding: Encoding, card: int, side: int, around: _Around) -> None:
    rank, partner, strays = rank_of(card), encoding.partner[side], encoding.strays
    lower = strays & ((1 << 4 * rank) - 1)
    this_half = encoding.cards[side] | encoding.cards[partner]
    around.lower_strays_in_this_half = _damped(popcount(lower & this_half))
    around.lower_strays_in_other_half = _damped(popcount(lower & ~this_half))
    around.higher_strays = _damped(popcount(strays >> 4 * rank + 4))
    around.stray_base_on_partner = strays >> encoding.base[partner, rank] & 1


@inline
def _note_way_home(board: Board, encoding: Encoding, card: int, around: _Around) -> None:
    rank, home = rank_of(card), suit_of(card)
    around.higher_loose = _damped(popcount(encoding.loose >> 4 * rank + 4))
    around.higher_loose_on_home = _damped(
        popcount((encoding.loose & encoding.cards[home]) >> 4 * rank + 4)
    )
    around.lower_on_home = _damped(encoding.lower[home, rank])
    around.ranks_from_settling = _damped(max(board.ranks - 1 - rank - encoding.settled[home], 0))


@inner
def _note_around(board: Board, encoding: Encoding, card: int, side: int, around: _Around) -> None:
    rank, partner, third = rank_of(card), encoding.partner[side], 0
    while third in (side, partner):
        third += 1
    fourth, ranks = encoding.partner[third], board.ranks
    lower, unseen = encoding.lower, encoding.unseen
    around.bias, around.rank, around.ranks_above = 1, rank / 6, _damped(ranks - 1 - rank)
    around.lower_here = _damped(lower[side, rank])
    around.lower_on_partner = _damped(lower[partner, rank])
    around.fewer_lower_in_other_half = _damped(min(lower[third, rank], lower[fourth, rank]))
    around.more_lower_in_other_half = _damped(max(lower[third, rank], lower[fourth, rank]))
    around.clearing_here = _damped(encoding.clearing[side, rank]) / 3
    around.clearing_partner = _damped(encoding.clearing[partner, rank]) / 3
    around.lower_unseen = _damped(unseen[side, rank])
    around.lower_unseen_in_other_half = _damped(unseen[third, rank])
    around.higher_unseen = _damped(unseen[side, ranks] - unseen[side, rank + 1])
    around.higher_unseen_in_other_half = _damped(unseen[third, ranks] - unseen[third, rank + 1])
    around.higher_here = _damped(lower[side, ranks] - lower[side, rank + 1])
    around.higher_on_partner = _damped(lower[partner, ranks] - lower[partner, rank + 1])
    around.equal_on_partner = lower[partner, rank + 1] - lower[partner, rank]
    around.home_here, around.home_on_partner = side == suit_of(card), partner == suit_of(card)
    around.aces_here, around.aces_on_partner = lower[side, 1], lower[partner, 1]
    around.floor_here = _damped(encoding.floor[side])
    around.floor_on_partner = _damped(encoding.floor[partner])
    around.unseen = _damped(encoding.unseen_count) / 2
    clearer = third if encoding.clearing[third, rank] <= encoding.clearing[fourth, rank] else fourth
    around.clearing_other_half = _damped(encoding.clearing[clearer, rank]) / 3
    around.clashes_in_other_half = _clashes(card, encoding.base[clearer, rank])
    _note_strays(encoding, card, side, around)
    _note_way_home(board, encoding, card, around)


@inline
def _note_lying(board: Board, encoding: Encoding, side: int, level: int) -> None:
    card = board.pile[side, level]
    under = board.pile[side, level - 1] if level else 4 * board.ranks + side
    features, gap = encoding.lying_cards[card], rank_of(under) - rank_of(card)
    _note_around(board, encoding, card, side, features.around)
    features.on_own_rank, features.gap = gap == 0, _damped(max(gap, 0))
    features.on_own_suit = suit_of(card) == suit_of(under)
    features.settled = level < encoding.settled[side]
    features.under_floor = level < encoding.floor[side]
    features.cover = _damped(board.height[side] - 1 - level)
    features.stray = encoding.strays >> card & 1
    features.on_clashing_home = suit_of(card) ^ side == 1
    features.on_stray = encoding.strays >> under & 1


@inline
def _note_unseen(board: Board, encoding: Encoding, way: int, card: int) -> None:
    rank, side, partner = rank_of(card), SIDES[way, suit_of(card), 0], SIDES[way, suit_of(card), 1]
    if encoding.clearing[partner, rank] < encoding.clearing[side, rank]:
        side, partner = partner, side
    features, lower = encoding.unseen_cards[card], encoding.lower
    _note_around(board, encoding, card, side, features.around)
    features.equal_here = lower[side, rank + 1] - lower[side, rank]
    features.equal_unseen = encoding.unseen[side, rank + 1] - encoding.unseen[side, rank] - 1
    features.empty_here = board.height[side] == 0
    features.empty_partner = board.height[partner] == 0
    features.far_lower_here = _damped(lower[side, max(rank - 1, 0)])
    features.at_most_next_rank_here = _damped(lower[side, min(rank + 2, board.ranks)])
    features.stray_base_here = encoding.strays >> encoding.base[side, rank] & 1
    features.clashing_strays = _damped(popcount(encoding.strays & _ONE_SUIT << (suit_of(card) ^ 1)))
    features.sides_that_take_it = 0
    for each in range(4):
        takes = not lower[each, rank] and not _clashes(card, encoding.base[each, rank])
        features.sides_that_take_it += takes / 2


@inner
def _encode(board: Board, way: int, encoding: Encoding) -> None:
    _count_cards(board, way, encoding)
    for side in range(4):
        for level in range(board.height[side]):
            _note_lying(board, encoding, side, level)
    for card in range(4 * board.ranks):
        if encoding.kind[card] == UNSEEN:
            _note_unseen(board, encoding, way, card)


@inline
def _cost_of_card(network: Network, kind: int, features: Struct) -> float:
    output = simd.load(network.output[kind], UNITS)
    sums = zeros = simd.broadcast(0, output)
    for feature in range(FEATURES):
        amount = simd.broadcast(simd.float_at(features, feature), sums)
        weights = simd.load(network.hidden[kind, feature], UNITS)
        sums = simd.add(sums, simd.multiply(amount, weights))
    total = simd.total(simd.multiply(simd.maximum(sums, zeros), output))
    # Costs grow almost exponentially with rank, and `exp` differs between machines.
    return float(max(1 + total / 8, 0) ** 8)


@inner
def _moves_to_come(board: Board, way: int, network: Network, encoding: Encoding) -> float:
    _encode(board, way, encoding)
    total = 0.0
    for card in range(4 * board.ranks):
        if encoding.kind[card] == LYING:
            total += _cost_of_card(network, LYING, encoding.lying_cards[card])
        elif encoding.kind[card] == UNSEEN:
            total += _cost_of_card(network, UNSEEN, encoding.unseen_cards[card])
    return total


@jit
def _evaluate(
    boards: Boards, network: Network, encoding: Encoding, free_ranks: int, estimates: Estimates
) -> None:
    for number in range(len(boards)):
        sides = cards_by_side(boards[number])
        strays = estimates.strays[number] = strays_of(sides, nearest_way(sides))
        if boards[number].sides < 4 or stray_ranks(strays) > free_ranks:
            continue
        for way in range(WAYS):
            if strays_of(sides, way) == strays:
                moves = _moves_to_come(boards[number], way, network, encoding)
                if moves < estimates.moves[number]:
                    estimates.moves[number], estimates.ways[number] = moves, way


def evaluate(boards: Boards, network: Network, free_ranks: int = _RANKS) -> Estimates:
    """Only the exits whose strays are all of the lowest `free_ranks` ranks are estimated."""
    ways, strays = np.zeros((2, len(boards)), np.int64)
    estimates = Estimates(np.full(len(boards), np.inf, np.float32), ways, strays)
    _evaluate(boards, network, Encoding.new(), free_ranks, estimates)
    return estimates


@jit
def encode_all(boards: Boards, ways: Ints, encodings: Structs[Encoding]) -> None:
    """For training."""
    for number in range(len(boards)):
        _encode(boards[number], ways[number], encodings[number])
