"""Pattern databases: the fewest moves that a group of cards needs if the others are left out.

A move moves one card, so the distances of disjoint groups add up to a lower bound. That holds only
because a group's game allows all that a left-out card could: one may lie between two cards that
clash, a wild ace between a low card and a high one, and a stock card between two of the group's.

A group's position is a key with four bits for each card: the place it stands on, or `ON_CARD` plus
the number of the group's card that is next beneath it.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.cards import suit_of
from podarki.solvers.kernels.bits import scramble, shift_right
from podarki.solvers.kernels.jit import inline, inner, jit, raised
from podarki.solvers.kernels.structs import Ints, Struct, array
from podarki.solvers.khrest.board import MOST_CARDS, PLACES, Board, fit_table, piles_of, won_board
from podarki.solvers.khrest.rules import CENTRE

LARGEST_GROUP = 8
ON_CARD = PLACES
_SUPPORTS = ON_CARD + LARGEST_GROUP
_FAR = 250  # a byte holds the distance
_NO_CARD = -1

MOST_PARTITIONS = 6
_MOST_GROUPS = 96
_MOST_ENTRIES = 3_000_000  # of one database: the largest for strict aces have about half that
_ENTRY_BYTES = 12

Group = tuple[int, ...]
Partition = frozenset[Group]


class _GroupGame(Struct):
    cards: int
    sides: int
    beyond: int  # a lower bound on the distance of any position that was not reached
    bears: Ints = array(_SUPPORTS)  # the cards that may lie on each support, a bit for each
    stock: Ints = array(LARGEST_GROUP + 1)  # the group's cards on the centre, the deepest first
    stock_bears: Ints = array(LARGEST_GROUP + 1)  # what may lie on the first so many of them
    over: Ints = array(_SUPPORTS)
    top: Ints = array(PLACES)  # as supports


def _key_of(board: Board, group: Sequence[int]) -> int:
    key = 0
    for place, pile in enumerate(piles_of(board)):
        supports = [place, *(ON_CARD + group.index(card) for card in pile if card in group)]
        for under, card in pairwise(supports):
            key |= under << 4 * (card - ON_CARD)
    return key


def _game_of(board: Board, group: Sequence[int]) -> _GroupGame:
    fits = fit_table(board.wild)
    deck = [card for card in range(4 * board.ranks) if board.suits >> suit_of(card) & 1]
    left_out = [card for card in deck if card not in group]

    def borne_by(bases: list[int]) -> int:
        for base in bases:  # the list grows as it is read
            bases += [card for card in left_out if fits[card][base] and card not in bases]
        return sum(any(fits[card][base] for base in bases) << n for n, card in enumerate(group))

    game = _GroupGame.new()
    game.cards, game.sides, game.stock[:] = len(group), board.sides, _NO_CARD
    game.bears[: ON_CARD + len(group)] = [-1] * PLACES + [borne_by([card]) for card in group]
    runs: list[list[int]] = [[]]
    for card in piles_of(board)[CENTRE]:
        if card in group:
            game.stock[len(runs) - 1] = group.index(card)
            runs.append([])
        runs[-1].append(card)
    game.stock_bears[: len(runs)] = [-1] + [borne_by(run) for run in runs[1:]]
    return game


@inline
def _slot_for(database: Ints, key: int) -> int:
    """An entry is a key, and in its low byte the distance plus one."""
    slot = shift_right(shift_right(scramble(key), 32) * len(database), 32)
    while database[slot] and database[slot] >> 8 != key:
        slot = slot + 1 if slot + 1 < len(database) else 0
    return slot


@inline
def distance_in(database: Ints, key: int, beyond: int) -> int:
    entry: int = database[_slot_for(database, key)]
    return (entry & 255) - 1 if entry else beyond


@inner
def _unpack(game: _GroupGame, key: int) -> tuple[int, int]:
    """Find the tops. Gives the centre's height, and how many of its cards lie as in the stock."""
    for support in range(_SUPPORTS):
        game.over[support] = _NO_CARD
    for card in range(game.cards):
        game.over[key >> 4 * card & 15] = card
    height = unmoved = 0
    for place in range(PLACES):
        top, height, unmoved = place, 0, 0
        while game.over[top] != _NO_CARD:
            unmoved += unmoved == height and game.over[top] == game.stock[height]
            top, height = ON_CARD + game.over[top], height + 1
        game.top[place] = top
    return height, unmoved


@inline
def _centre_bears(game: _GroupGame, top: int, height: int, unmoved: int) -> int:
    cards: int = game.stock_bears[height] if unmoved >= height else game.bears[top]
    return cards


@inline
def _reach(database: Ints, queue: Ints, count: int, entry: int, card: int, support: int) -> int:
    key = entry >> 8 & ~(15 << 4 * card) | support << 4 * card
    slot = _slot_for(database, key)
    if database[slot]:
        return count
    database[slot] = queue[count] = key << 8 | (entry & 255) + 1
    return count + 1


@jit
def _search_backwards(game: _GroupGame, won: int, database: Ints, queue: Ints, flag: Ints) -> int:
    """Take moves back from the win, breadth first, and give the number of positions reached."""
    database[_slot_for(database, won)] = queue[0] = won << 8 | 1
    count, number, game.beyond = 1, 0, _FAR
    while number < count:
        entry = queue[number]
        number += 1
        if count + 8 > len(queue) or entry & 255 >= _FAR or raised(flag):
            game.beyond = entry & 255
            break
        height, unmoved = _unpack(game, entry >> 8)
        centre = game.top[CENTRE]
        laid_from = _centre_bears(game, centre, height, unmoved)
        if unmoved == height and game.stock[height] != _NO_CARD:
            laid_from |= 1 << game.stock[height]
        lifted, was_lifted = centre - ON_CARD, 0
        if height:
            under = entry >> 8 + 4 * lifted & 15
            was_lifted = _centre_bears(game, under, height - 1, unmoved) & 1 << lifted
        for side in range(game.sides):
            top = game.top[side]
            if top >= ON_CARD and laid_from >> top - ON_CARD & 1:
                count = _reach(database, queue, count, entry, top - ON_CARD, centre)
            if game.bears[top] & was_lifted:
                count = _reach(database, queue, count, entry, lifted, top)
    return count


@jit
def _fill(database: Ints, entries: Ints) -> None:
    for entry in entries:
        database[_slot_for(database, entry >> 8)] = entry


def _database_for(board: Board, group: Sequence[int], most: int, flag: Ints) -> tuple[Ints, int]:
    """A database of at most `most` positions, and the distance to assume for any that it lacks."""
    game, queue = _game_of(board, group), np.empty(most, np.int64)
    won = _key_of(won_board(board), group)
    count = _search_backwards(game, won, np.zeros(3 * most // 2, np.int64), queue, flag)
    database = np.zeros(3 * count // 2 + 1, np.int64)
    _fill(database, queue[:count])
    return database, game.beyond


class Grouping(Struct):
    """Several partitions of the deck into groups. The best partition's sum is the bound."""

    partitions: int
    groups: int
    group: NDArray[np.uint8] = array(MOST_PARTITIONS, MOST_CARDS)  # each card's, in each partition
    number: NDArray[np.uint8] = array(MOST_PARTITIONS, MOST_CARDS)
    """The card's number in that group."""
    partition: Ints = array(_MOST_GROUPS)  # this and the rest are by group
    first: Ints = array(_MOST_GROUPS + 1)  # where its database starts
    beyond: Ints = array(_MOST_GROUPS)
    key: Ints = array(_MOST_GROUPS)  # in the position in hand
    distance: Ints = array(_MOST_GROUPS)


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


def bounds_for(board: Board, size: int, memory_bytes: int, flag: Ints) -> tuple[Grouping, Ints]:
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
        grouping.partition[index], grouping.key[index] = partition, _key_of(board, group)
        database, grouping.beyond[index] = _database_for(board, group, most, flag)
        grouping.first[index + 1] = grouping.first[index] + len(database)
        databases[grouping.first[index] : grouping.first[index + 1]] = database
    return grouping, databases
