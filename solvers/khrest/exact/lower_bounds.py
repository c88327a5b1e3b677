"""The lower bound from sums of pattern databases, which see the clashes and wild aces."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.cards import suit_of
from podarki.solvers.kernels.structs import Ints, Struct, array
from podarki.solvers.khrest.board import MOST_CARDS, Board
from podarki.solvers.khrest.exact.pattern_db import database_for, key_of

MOST_PARTITIONS = 6
MOST_GROUPS = 96
_MOST_ENTRIES = 3_000_000  # of one database: the largest for strict aces have about half that
_ENTRY_BYTES = 12

Group = tuple[int, ...]
Partition = frozenset[Group]


class Grouping(Struct):
    partitions: int
    groups: int
    group: NDArray[np.uint8] = array(MOST_PARTITIONS, MOST_CARDS)  # each card's, in each partition
    number: NDArray[np.uint8] = array(MOST_PARTITIONS, MOST_CARDS)
    """The card's number in that group."""
    partition: Ints = array(MOST_GROUPS)  # this and the rest are by group
    first: Ints = array(MOST_GROUPS + 1)  # where its database starts
    beyond: Ints = array(MOST_GROUPS)
    key: Ints = array(MOST_GROUPS)


class Bounds(NamedTuple):
    """Several partitions of the deck into groups. The best partition's sum is the bound."""

    grouping: Grouping
    databases: Ints


def _partition(board: Board, suit_sets: tuple[int, ...], size: int, from_top: bool) -> Partition:
    """Groups of `size` cards or fewer: runs of ranks, within each set of suits."""
    groups = []
    for suits in (suits & board.suits for suits in suit_sets):
        ranks = list(range(board.ranks))[:: -1 if from_top else 1]
        run = size // max(1, suits.bit_count())
        for first in range(0, len(ranks) if suits else 0, run):
            cards = [4 * rank + suit for rank in ranks[first : first + run] for suit in range(4)]
            groups.append(tuple(sorted(card for card in cards if suits >> suit_of(card) & 1)))
    return frozenset(groups)


def partitions_for(board: Board, size: int) -> list[Partition]:
    """Groups of whole ranks see the clashes. With wild aces, groups of few suits see the towers."""
    partitions = [_partition(board, (0b1111,), size, from_top) for from_top in (True, False)]
    for pair in (0b11, 0b101, 0b1001) if board.wild else ():
        partitions.append(_partition(board, (pair, ~pair), size, True))
    if board.wild and 2 * board.ranks > size:
        partitions.append(_partition(board, (1, 2, 4, 8), size, True))
    return list(dict.fromkeys(partitions))


def bounds_for(board: Board, size: int, memory_bytes: int, flag: Ints) -> Bounds:
    """Databases for groups of up to `size` cards, from 4 to `LARGEST_GROUP`."""
    partitions, grouping = partitions_for(board, size), Grouping.new()
    groups = [(n, group) for n, partition in enumerate(partitions) for group in sorted(partition)]
    grouping.partitions, grouping.groups = len(partitions), len(groups)
    # Building a database takes two more of its size.
    most = max(16, min(_MOST_ENTRIES, 12**size, memory_bytes // _ENTRY_BYTES // (len(groups) + 2)))
    databases = np.empty(len(groups) * (3 * most // 2 + 1), np.int64)
    for index, (partition, group) in enumerate(groups):
        grouping.group[partition, list(group)] = index
        grouping.number[partition, list(group)] = range(len(group))
        grouping.partition[index], grouping.key[index] = partition, key_of(board, group)
        database, grouping.beyond[index] = database_for(board, group, most, flag)
        grouping.first[index + 1] = grouping.first[index] + len(database)
        databases[grouping.first[index] : grouping.first[index + 1]] = database
    return Bounds(grouping, databases)
