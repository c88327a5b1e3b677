"""Tower databases: pattern databases for strict aces that are larger, and know every turn.

A group is some suits in a run of ranks. Its game forgets the clashes, since a left-out card could
lie between any two. It keeps the whole stock: only cards no higher than the turned one can move,
and a left-out card is laid for free, but needs a side with no lower card of the group.

Piles are in order, so each rank's arrangement is one digit of a position's index. The turned card
is not yet in its arrangement. A group's suits and their homes are renumbered from 0.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count
from math import perm, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.cards import rank_of, suit_of
from podarki.solvers.kernels.bits import set_bits
from podarki.solvers.kernels.jit import inline, jit, raised
from podarki.solvers.kernels.structs import Ints, Struct, Structs, array
from podarki.solvers.khrest.board import (
    ARRANGEMENTS,
    Arrangement,
    Board,
    Stacks,
    arranged,
    arrangement_numbers,
    arrangements,
    piles_of,
    source_of,
    stacks_by_number,
    top_of,
)
from podarki.solvers.khrest.exact.diagrams import MOST_LEVELS, layouts
from podarki.solvers.khrest.rules import CENTRE, LIFT

Distances = NDArray[np.uint8]

_FAR = 255  # a byte holds the distance; any greater one is cut to this
_MOST_DIGITS = perm(8, 4)
_TOO_MANY = 1 << 40
_SWEEP = 64  # distances that are compared at once

_LARGEST_DATABASE = 25_000_000  # two suits of five ranks
_PAIRINGS = ((0, 1), (2, 3)), ((0, 2), (1, 3)), ((0, 3), (1, 2))
_SINGLE_SUITS = ((0,), (1,), (2,), (3,))


class Group(NamedTuple):
    suits: tuple[int, ...]
    ranks: range


class _Digit(Struct):
    """One arrangement, among those of the same cards."""

    places: int  # a bit for each that holds a card
    after: NDArray[np.int16] = array(8)  # each step
    # The digit once that suit has come from the stock onto that side.
    laying: NDArray[np.int16] = array(4, 4)


class _Turn(Struct):
    sides: int  # a bit for each
    ranks: int
    movable: int  # so many of the lowest ranks
    lower: int  # the ranks below the turned card
    suit: int  # the turned card's, or -1 if it is left out
    present: Ints = array(MOST_LEVELS)  # by rank, a bit for each suit that has left the stock
    radix: Ints = array(MOST_LEVELS)
    stride: Ints = array(MOST_LEVELS + 1)
    positions: int


@cache
def _digits() -> tuple[Structs[_Digit], Ints]:
    """The digits by the suits present, and each arrangement's. A bare centre comes first."""
    known, stacks = arrangements(), stacks_by_number()
    digit_of, counts = np.zeros(ARRANGEMENTS, np.int64), [0] * 16
    present = layouts()["suits"].tolist()
    for number in sorted(range(ARRANGEMENTS), key=lambda number: bool(stacks[number][CENTRE])):
        digit_of[number] = counts[present[number]]
        counts[present[number]] += 1
    digits = _Digit.zeros(16, _MOST_DIGITS)
    digits["places"][present, digit_of] = [
        sum(bool(stack) << place for place, stack in enumerate(each)) for each in stacks
    ]
    digits["after"][present, digit_of] = digit_of[known["after"]]
    digits["laying"][present, digit_of] = digit_of[known["after"][known["exposing"], :CENTRE]]
    return digits, digit_of


@cache
def _digits_for(suits: tuple[int, ...]) -> Ints:
    """The digit that a group of these suits sees in each arrangement of a whole rank."""
    places = [*suits, *(side for side in range(CENTRE) if side not in suits), CENTRE]

    def seen(stacks: Stacks) -> Stacks:
        return tuple(
            tuple(suits.index(suit) for suit in stacks[place] if suit in suits) for place in places
        )

    numbers, stacks = arrangement_numbers(), stacks_by_number()
    return _digits()[1][[numbers[seen(stacks[number])] for number in range(ARRANGEMENTS)]]


def _turns_of(group: Group, stock: Sequence[int], sides: int) -> Structs[_Turn]:
    """By the count of cards still to lay. `stock` has the turned card too, as its last."""
    turns, ranks = _Turn.zeros(len(stock) + 1), len(group.ranks)
    present = [(1 << len(group.suits)) - 1] * ranks
    for turn, card in zip(turns, [None, *stock], strict=True):
        turn.sides, turn.ranks, turn.movable, turn.suit = (1 << sides) - 1, ranks, ranks, -1
        if card is not None:
            turn.lower = sum(rank < rank_of(card) for rank in group.ranks)
            turn.movable = turn.lower + (rank_of(card) in group.ranks)
            if rank_of(card) in group.ranks and suit_of(card) in group.suits:
                turn.suit = group.suits.index(suit_of(card))
                present[turn.lower] ^= 1 << turn.suit
        cards = [suits.bit_count() for suits in present]
        radix = [perm(count + 3 + (rank < turn.movable), count) for rank, count in enumerate(cards)]
        turn.present[:ranks], turn.radix[:ranks] = present, radix
        turn.positions = min(prod(radix), _TOO_MANY)
        turn.stride[: ranks + 1] = np.cumprod([1, *radix])
    return turns


@inline
def _after_laying(
    digits: Structs[_Digit], turn: _Turn, later: _Turn, index: int, later_distances: Distances
) -> int:
    """The distance of a position if its next move lays the turned card."""
    sides, later_index, own_digit = turn.sides, 0, 0
    for rank in range(turn.ranks):
        index, digit = divmod(index, turn.radix[rank])
        places = digits[turn.present[rank], digit].places
        if places >> CENTRE:
            return _FAR
        if rank < turn.lower:
            sides &= ~places
        if rank == turn.lower and turn.suit >= 0:
            own_digit = digit
        else:
            later_index += digit * later.stride[rank]
    distance = _FAR
    for side in set_bits(sides):
        if turn.suit < 0:
            return int(later_distances[later_index])
        digit = digits[turn.present[turn.lower], own_digit].laying[turn.suit, side]
        distance = min(
            distance, 1 + later_distances[later_index + digit * later.stride[turn.lower]]
        )
    return distance


@jit
def _seed(
    digits: Structs[_Digit], turn: _Turn, later: _Turn, distances: Distances, following: Distances
) -> None:
    for index in range(len(distances)):
        distances[index] = _after_laying(digits, turn, later, index, following)


@inline
def _lower_to(distances: Distances, index: int, distance: int) -> None:
    distances[index] = min(distances[index], distance)


@inline
def _relax_neighbours(digits: Structs[_Digit], turn: _Turn, block: Distances, index: int) -> None:
    """Between a side and the centre moves only the lowest rank that lies on either."""
    sides, rest, distance = turn.sides, index, block[index] + 1
    for rank in range(turn.movable):
        rest, number = divmod(rest, turn.radix[rank])
        digit, stride = digits[turn.present[rank], number], turn.stride[rank]
        others = index - number * stride
        for side in range(CENTRE):
            if sides >> side & 1 and digit.places >> side & 1:
                _lower_to(block, others + digit.after[LIFT + side] * stride, distance)
            if sides >> side & 1 and digit.places >> CENTRE:
                _lower_to(block, others + digit.after[side] * stride, distance)
        sides &= ~digit.places
        if not sides or digit.places >> CENTRE:
            return


@inline
def _least_from(distances: Distances, start: int, end: int, distance: int) -> int:
    """The least of these distances that is no less than this one."""
    least = np.uint8(_FAR - distance)
    for index in range(np.uint64(start), np.uint64(end)):
        least = min(least, np.uint8(distances[index] - distance))
    return int(least) + distance


@jit
def _spread(digits: Structs[_Digit], turn: _Turn, distances: Distances, flag: Ints) -> None:
    """Breadth first from the distances given. A turn's moves can be undone, so any way will do."""
    size = turn.stride[turn.movable]  # The higher digits cannot change.
    for first in range(0, len(distances), size):
        block = distances[first : first + size]
        distance = _least_from(block, 0, size, 0)
        while distance < _FAR and not raised(flag):
            for start in range(0, size, _SWEEP):
                end = min(size, start + _SWEEP)
                if _least_from(block, start, end, distance) == distance:
                    for index in range(start, end):
                        if block[index] == distance:
                            _relax_neighbours(digits, turn, block, index)
            distance = _least_from(block, 0, size, distance + 1)


def _seed_ending(group: Group, turn: _Turn, distances: Distances) -> None:
    """It is the same for all groups of one shape."""
    homes = tuple((suit,) if suit < len(group.suits) else () for suit in range(CENTRE + 1))
    distances[:] = _FAR
    distances[_digits()[1][arrangement_numbers()[homes]] * turn.stride[: turn.ranks].sum()] = 0


class ByRank(Struct):
    """A position, as the databases read it."""

    to_lay: int  # the stock, with the turned card
    arrangement: NDArray[np.int16] = array(MOST_LEVELS + 3)


class _Index(Struct):
    """How to find a position in one group's database for one turn."""

    first: int
    lowest_rank: int
    ranks: int
    ends_partition: int
    stride: Ints = array(MOST_LEVELS)


class TowerBounds(NamedTuple):
    """Several partitions of the deck, or none. The best one's sum is the bound."""

    indices: Structs[_Index]
    """By group, and by the cards still to lay."""
    digits: NDArray[np.int16]
    """By group and arrangement."""
    distances: Distances
    arrangements: Structs[Arrangement]


def _stock(board: Board) -> list[int]:
    return piles_of(board)[CENTRE][: board.face_down + 1]


def by_rank(board: Board) -> ByRank:
    position = ByRank.new()
    position.to_lay, position.arrangement[: board.ranks] = len(_stock(board)), arranged(board)
    return position


def _groups(board: Board, suit_sets: tuple[tuple[int, ...], ...], runs: int) -> Iterator[Group]:
    for suits in suit_sets:
        if in_deck := tuple(suit for suit in suits if board.suits >> suit & 1):
            for run in range(runs):
                ends = (board.ranks * each // runs for each in (run, run + 1))
                yield Group(in_deck, range(*ends))


def _partition(board: Board, suit_sets: tuple[tuple[int, ...], ...], room: int) -> list[Group]:
    """With the longest runs of ranks whose databases fit; empty if none do."""
    for runs in range(1, board.ranks + 1):
        groups = list(_groups(board, suit_sets, runs))
        sizes = [_turns_of(group, _stock(board), board.sides)["positions"] for group in groups]
        if np.max(sizes) <= _LARGEST_DATABASE and np.sum(sizes) <= room:
            return groups
    return []


def partitions_for(board: Board, room: int) -> list[list[Group]]:
    """Pairs of suits see them compete for the sides; a single suit's tower can be taller."""
    partitions = [_partition(board, pairing, room // 4) for pairing in _PAIRINGS]
    if not all(groups and len(groups[0].ranks) == board.ranks for groups in partitions):
        partitions.append(_partition(board, _SINGLE_SUITS, room // 4))
    return [list(groups) for groups in dict.fromkeys(map(tuple, partitions)) if groups]


def tower_bounds(board: Board, room: int, flag: Ints) -> TowerBounds:
    """Databases of `room` bytes at most: none with wild aces, or once `flag` is raised."""
    partitions, stock = [] if board.wild else partitions_for(board, room), _stock(board)
    groups = [group for partition in partitions for group in partition]
    turns = [_turns_of(group, stock, board.sides) for group in groups]
    indices = _Index.zeros(len(groups), len(stock) + 1)
    digits = np.empty((len(groups), ARRANGEMENTS), np.int16)
    distances = np.empty(sum(int(each["positions"].sum()) for each in turns), np.uint8)
    endings: dict[tuple[int, int], int] = {}
    used = 0
    for number, group, by_turn in zip(count(), groups, turns):
        digits[number], row = _digits_for(group.suits), indices[number : number + 1]
        row["lowest_rank"], row["ranks"] = group.ranks.start, len(group.ranks)
        row["stride"] = by_turn["stride"][:, :MOST_LEVELS]
        shape, following = (len(group.suits), len(group.ranks)), distances[:0]
        for to_lay, turn in enumerate(by_turn):
            first = used if to_lay else endings.setdefault(shape, used)
            row[0, to_lay].first, database = first, distances[first : first + turn.positions]
            if to_lay:
                _seed(_digits()[0], turn, by_turn[to_lay - 1], database, following)
            elif first == used:
                _seed_ending(group, turn, database)
            if first == used:
                _spread(_digits()[0], turn, database, flag)
            if flag[0]:
                return tower_bounds(board, 0, flag)
            used, following = max(used, first + turn.positions), database
    indices["ends_partition"][np.cumsum([len(each) for each in partitions], dtype=int) - 1] = 1
    return TowerBounds(indices, digits, distances, arrangements())


@inline
def after_step(bounds: TowerBounds, board: Board, step: int, now: ByRank, later: ByRank) -> None:
    card = top_of(board, source_of(step))
    for rank in range(len(now.arrangement)):
        later.arrangement[rank] = now.arrangement[rank]
    arrangement, later.to_lay = now.arrangement[rank_of(card)], now.to_lay
    if source_of(step) == CENTRE and board.height[CENTRE] == now.to_lay:
        arrangement = bounds.arrangements[arrangement].exposing[suit_of(card)]
        later.to_lay -= 1
    later.arrangement[rank_of(card)] = bounds.arrangements[arrangement].after[step]


@inline
def tower_bound(bounds: TowerBounds, position: ByRank) -> int:
    best = total = 0
    for group in range(len(bounds.digits)):
        index = bounds.indices[group, position.to_lay]
        entry = index.first
        for rank in range(index.ranks):
            arrangement = position.arrangement[index.lowest_rank + rank]
            entry += bounds.digits[group, arrangement] * index.stride[rank]
        total += bounds.distances[entry]
        if index.ends_partition:
            best, total = max(best, total), 0
    return best
