"""The moves still to come after a split exit, as a small network estimates them.

Each card is charged by itself, from facts about the cards around it, and the charges are added up.
The network knows which cards are unseen, but not their order. It only chooses among safe turns, so
its errors cost moves, never games. Its arithmetic is the same on every machine.
"""

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels.jit import inline, inner, jit
from podarki.solvers.kernels.structs import (
    Ints,
    Struct,
    Structs,
    array,
)
from podarki.solvers.khrest.blind.exits import Boards
from podarki.solvers.khrest.blind.halves import SIDES, WAYS, run_start, ways_for
from podarki.solvers.khrest.blind.weights import trained
from podarki.solvers.khrest.board import MOST_CARDS, Board

FACTS, UNITS = 28, 32
LYING, UNSEEN, ABSENT = range(3)
_RANKS = 13

Floats = NDArray[np.float32]


class Network(Struct):
    hidden: NDArray[np.float32] = array(2, FACTS, UNITS)
    output: NDArray[np.float32] = array(2, UNITS)


class Encoding(Struct):
    kind: Ints = array(MOST_CARDS)
    facts: NDArray[np.float32] = array(MOST_CARDS, FACTS)
    sums: NDArray[np.float32] = array(UNITS)
    floor: Ints = array(4)  # by side, where its run starts
    partner: Ints = array(4)
    settled: Ints = array(4)  # how many cards lie as in the won position
    lower: Ints = array(4, _RANKS + 1)  # those in its run
    unseen: Ints = array(4, _RANKS + 1)  # the unseen ones of its half
    clearing: Ints = array(4, _RANKS + 1)  # the rough cost of moving them to its partner


def trained_network(board: Board) -> Network:
    network: Network = trained("wild" if board.wild else "strict").view(Network.layout)[0]
    return network


@inner
def _count_cards(board: Board, way: int, encoding: Encoding) -> None:
    for card in range(MOST_CARDS):
        in_deck = card >> 2 < board.ranks and board.suits >> (card & 3) & 1
        encoding.kind[card] = UNSEEN if in_deck else ABSENT
    for side in range(4):
        first, second = SIDES[way, side, 0], SIDES[way, side, 1]
        encoding.partner[first], encoding.partner[second] = second, first
        encoding.floor[side], encoding.settled[side] = run_start(board, side), 0
        for rank in range(_RANKS + 1):
            encoding.lower[side, rank] = encoding.unseen[side, rank] = encoding.clearing[
                side, rank
            ] = 0
        for level in range(board.height[side]):
            card = board.pile[side, level]
            encoding.kind[card] = LYING
            encoding.lower[side, (card >> 2) + 1] += level >= encoding.floor[side]
            due = 4 * (board.ranks - 1 - level) + side
            encoding.settled[side] += encoding.settled[side] == level and card == due
    for card in range(4 * board.ranks):
        for each in range(2):
            encoding.unseen[SIDES[way, card & 3, each], (card >> 2) + 1] += (
                encoding.kind[card] == UNSEEN
            )
    for rank in range(board.ranks):
        for side in range(4):
            own = encoding.lower[side, rank + 1]
            tower = encoding.lower[side, rank] + encoding.lower[encoding.partner[side], rank]
            cost = 2 * own + tower * (4 + tower) // 2 if own else 0
            encoding.clearing[side, rank + 1] = encoding.clearing[side, rank] + cost
            encoding.lower[side, rank + 1] += encoding.lower[side, rank]
            encoding.unseen[side, rank + 1] += encoding.unseen[side, rank]


@inline
def _few(count: int) -> float:
    """The first few cards matter most."""
    return float(np.sqrt(count)) / 2


@inner
def _note_surroundings(board: Board, encoding: Encoding, card: int, side: int) -> None:
    """The facts that any card has, on the side where it lies or would be laid."""
    facts, rank, partner = encoding.facts[card], card >> 2, encoding.partner[side]
    third = 0
    while third in (side, partner):
        third += 1
    fourth, ranks, lower, unseen = (
        encoding.partner[third],
        board.ranks,
        encoding.lower,
        encoding.unseen,
    )
    facts[0], facts[1], facts[2] = 1, rank / 6, _few(ranks - 1 - rank)
    facts[3], facts[4] = _few(lower[side, rank]), _few(lower[partner, rank])
    facts[5] = _few(min(lower[third, rank], lower[fourth, rank]))
    facts[6] = _few(max(lower[third, rank], lower[fourth, rank]))
    facts[7] = _few(encoding.clearing[side, rank]) / 3
    facts[8] = _few(encoding.clearing[partner, rank]) / 3
    facts[9], facts[10] = _few(unseen[side, rank]), _few(unseen[third, rank])
    facts[11] = _few(unseen[side, ranks] - unseen[side, rank + 1])
    facts[12] = _few(unseen[third, ranks] - unseen[third, rank + 1])
    facts[13] = _few(lower[side, ranks] - lower[side, rank + 1])
    facts[14] = _few(lower[partner, ranks] - lower[partner, rank + 1])
    facts[15] = lower[partner, rank + 1] - lower[partner, rank]
    facts[16], facts[17] = side == card & 3, partner == card & 3
    facts[18], facts[19] = lower[side, 1], lower[partner, 1]
    facts[20], facts[21] = _few(encoding.floor[side]), _few(encoding.floor[partner])


@inner
def _note_facts(board: Board, way: int, encoding: Encoding) -> None:
    _count_cards(board, way, encoding)
    for side in range(4):
        for level in range(board.height[side]):
            card = board.pile[side, level]
            under = board.pile[side, level - 1] if level else 4 * board.ranks + side
            _note_surroundings(board, encoding, card, side)
            facts, gap = encoding.facts[card], (under >> 2) - (card >> 2)
            facts[22], facts[23], facts[24] = gap == 0, _few(max(gap, 0)), (card ^ under) & 3 == 0
            facts[25], facts[26] = level < encoding.settled[side], level < encoding.floor[side]
            facts[27] = _few(board.height[side] - 1 - level)
    for card in range(4 * board.ranks):
        if encoding.kind[card] == UNSEEN:
            rank, side, other = card >> 2, SIDES[way, card & 3, 0], SIDES[way, card & 3, 1]
            if encoding.clearing[other, rank] < encoding.clearing[side, rank]:
                side, other = other, side
            _note_surroundings(board, encoding, card, side)
            facts = encoding.facts[card]
            facts[22] = encoding.lower[side, rank + 1] - encoding.lower[side, rank]
            facts[23] = encoding.unseen[side, rank + 1] - encoding.unseen[side, rank] - 1
            facts[24], facts[25] = board.height[side] == 0, board.height[other] == 0
            facts[26] = _few(encoding.lower[side, max(rank - 1, 0)])
            facts[27] = _few(encoding.lower[side, min(rank + 2, board.ranks)])


@inner
def _cost_of_card(network: Network, encoding: Encoding, card: int) -> float:
    kind, sums = encoding.kind[card], encoding.sums
    for unit in range(UNITS):
        sums[unit] = 0
    for fact in range(FACTS):
        amount = encoding.facts[card, fact]
        for unit in range(UNITS):
            sums[unit] += amount * network.hidden[kind, fact, unit]
    total = 0.0
    for unit in range(UNITS):
        total += max(sums[unit], 0) * network.output[kind, unit]
    # Costs grow almost exponentially with rank, and `exp` differs between machines.
    return float(max(1 + total / 8, 0) ** 8)


@jit
def _evaluate(
    boards: Boards, network: Network, encoding: Encoding, moves: Floats, ways: Ints
) -> None:
    for number in range(len(boards)):
        board, possible = boards[number], (1 << WAYS) - 1 if boards[number].sides == 4 else 0
        for side in range(4):
            for level in range(board.height[side]):
                possible &= ways_for(board.pile[side, level], side)
        for way in range(WAYS):
            if possible >> way & 1:
                _note_facts(board, way, encoding)
                total = 0.0
                for card in range(4 * board.ranks):
                    total += (
                        _cost_of_card(network, encoding, card)
                        if encoding.kind[card] != ABSENT
                        else 0
                    )
                if total < moves[number]:
                    moves[number], ways[number] = total, way


def evaluate(boards: Boards, network: Network) -> tuple[Floats, Ints]:
    """Each exit's moves to come, infinite unless it is split, and its best way to split."""
    moves, ways = np.full(len(boards), np.inf, np.float32), np.zeros(len(boards), np.int64)
    _evaluate(boards, network, Encoding.new(), moves, ways)
    return moves, ways


@jit
def encode_all(boards: Boards, ways: Ints, encodings: Structs[Encoding]) -> None:
    """For training."""
    for number in range(len(boards)):
        _note_facts(boards[number], ways[number], encodings[number])
