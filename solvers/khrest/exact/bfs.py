"""Breadth-first search, and its exact table of positions, numbered in the order that they came.

A key holds six bits for each card, saying what it lies on, and six for the number of face-down
cards. A move therefore changes one field, and two if it turns a card.

exit    the position just after a move that turns a card
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.budget import Budget
from podarki.solvers.cards import suit_of
from podarki.solvers.interface import thawed
from podarki.solvers.kernels.bits import scramble, set_bits, shift_right
from podarki.solvers.kernels.jit import inline, inner, jit, raised
from podarki.solvers.kernels.structs import Int32, Ints, Struct, Structs, UInt8, array
from podarki.solvers.khrest.board import (
    MOST_CARDS,
    NO_CARD,
    PLACES,
    Board,
    board_of,
    piles_of,
    source_of,
    steps_allowed,
    take_step,
    target_of,
    top_of,
)
from podarki.solvers.khrest.rules import CENTRE, Plan, Position
from podarki.solvers.records import Record, record

FIELD_BITS = 6
FIELDS_IN_WORD = 10
FIELD = (1 << FIELD_BITS) - 1
GROUND = MOST_CARDS  # a bottom card lies on GROUND + its place; on GROUND, if the sides are alike
MOST_WORDS = 6
MOST_POSITIONS = 2**30
OUTSIDE = -2
"""The number of a position that the table leaves out."""

Meter = Callable[[Callable[[], int]], None]
"""Is handed a function that another thread may call for the count of positions so far."""

_GO_ON, _END_SEARCH, _END_BRANCH, _END_LAYER = range(4)
_FOUND, _EXHAUSTED, _SPENT = range(3)
_BYTES_EACH = 15  # a link, and room to look through the links


class Scope(NamedTuple):
    """How far a search goes. The win ends any."""

    at_turn: int
    """What it does once it has turned `turns` cards. Ending the layer finds all nearest exits."""
    turns: int = 1
    most_moves: int = 2**30
    widest: int = MOST_POSITIONS
    """A longer queue ends it."""


WHOLE_GAME, FIRST_EXIT = Scope(_GO_ON), Scope(_END_SEARCH)
ALL_EXITS, NEAREST_EXITS = Scope(_END_BRANCH), Scope(_END_LAYER)


class Codec(Struct):
    board: Board  # the position that was last unpacked
    words: int
    count: int  # positions in the table
    card: Ints = array(MOST_CARDS)  # the deck
    word: Ints = array(MOST_CARDS)  # where each card's field lies
    shift: Ints = array(MOST_CARDS)
    ground: Ints = array(PLACES)  # what each place's bottom card lies on
    won: Ints = array(MOST_WORDS)
    key: Ints = array(MOST_WORDS)  # the key being built or looked up
    over: NDArray[np.int8] = array(64)  # the card that lies on each, while a key is unpacked


class StateTable(NamedTuple):
    codec: Codec
    keys: Ints
    """A row of words for each position."""
    slots: NDArray[np.int32]
    """An open-addressed table of position numbers, plus one."""


def _words_for(cards: int) -> int:
    return cards // FIELDS_IN_WORD + 1


def capacity_within(board: Board, memory_mb: int, extra_bytes: int) -> int:
    """How many positions fit, if the search keeps `extra_bytes` of its own for each."""
    each = 8 * _words_for(board.cards) + 8 + extra_bytes
    return max(16, min(MOST_POSITIONS, memory_mb * 2**20 // each))


def _key_of(codec: Codec, piles: list[list[int]], face_down: int) -> Ints:
    key = np.zeros(MOST_WORDS, np.int64)
    key[0], words, shifts = face_down, codec.word.tolist(), codec.shift.tolist()
    for place, pile in enumerate(piles):
        for card, under in zip(pile, [int(codec.ground[place]), *pile], strict=False):
            key[words[card]] |= under << shifts[card]
    return key


def new_state_table(board: Board, capacity: int, alike: bool = False) -> StateTable:
    """An empty table for this deck, with this board and its key in the codec.

    With the sides `alike`, positions that differ only in their order are one.
    """
    codec, piles = Codec.new(), piles_of(board)
    deck = sorted(card for pile in piles for card in pile)
    codec.ground[:] = GROUND + np.arange(PLACES)
    if alike:
        codec.ground[:CENTRE] = GROUND
    codec.board, codec.words = board, _words_for(len(deck))
    codec.card[: len(deck)] = deck
    words, fields = np.divmod(np.arange(1, len(deck) + 1), FIELDS_IN_WORD)
    codec.word[deck], codec.shift[deck] = words, fields * FIELD_BITS
    homes = [[card for card in reversed(deck) if suit_of(card) == suit] for suit in range(4)]
    codec.won = _key_of(codec, homes, 0)
    codec.key = _key_of(codec, piles, board.face_down)
    keys = np.empty((capacity, codec.words), np.int64)
    return StateTable(codec, keys, np.zeros(2 * capacity, np.int32))


@inner
def unpack(codec: Codec, key: Ints) -> None:
    """Lay the key's position out on `codec.board`."""
    board, over = codec.board, codec.over
    for slot in range(len(over)):
        over[slot] = NO_CARD
    for slot in range(board.cards):
        card = codec.card[slot]
        under = key[codec.word[card]] >> codec.shift[card] & FIELD
        while over[under] != NO_CARD:  # Sides that are alike are taken in turn.
            under += 1
        over[under] = card
    board.face_down = key[0] & FIELD
    for place in range(PLACES):
        card, height = over[GROUND + place], 0
        while card != NO_CARD:
            board.pile[place, height] = card
            card, height = over[card], height + 1
        board.height[place] = height


@inline
def _support(codec: Codec, place: int, level: int) -> int:
    support: int = codec.board.pile[place, level - 1] if level else codec.ground[place]
    return support


@inline
def load_key(codec: Codec, key: Ints) -> None:
    for word in range(codec.words):
        codec.key[word] = key[word]


@inline
def step_key(codec: Codec, step: int) -> None:
    """Change `codec.key` as this legal step would change `codec.board`."""
    board, source, target = codec.board, source_of(step), target_of(step)
    card, level = top_of(board, source), board.height[source] - 1
    change = _support(codec, source, level) ^ _support(codec, target, board.height[target])
    codec.key[codec.word[card]] ^= change << codec.shift[card]
    if source == CENTRE and 0 < board.face_down == level:
        codec.key[0] -= 1


@inline
def holds(codec: Codec, key: Ints) -> bool:
    """Whether `codec.key` equals this key."""
    difference = 0
    for word in range(codec.words):
        difference |= codec.key[word] ^ key[word]
    return difference == 0


@inline
def number_of(table: StateTable, may_add: bool) -> int:
    """The number of `codec.key`. A new one is added, if allowed and there is room."""
    (codec, keys, slots), digest = table, 0
    for word in range(codec.words):
        digest = scramble(digest ^ codec.key[word])
    slot = shift_right(shift_right(digest, 32) * len(slots), 32)
    while slots[slot] and not holds(codec, keys[slots[slot] - 1]):
        slot = slot + 1 if slot + 1 < len(slots) else 0
    if not slots[slot]:
        if not may_add or codec.count == len(keys):
            return OUTSIDE
        for word in range(codec.words):
            keys[codec.count, word] = codec.key[word]
        codec.count += 1
        slots[slot] = codec.count
    number: int = slots[slot] - 1
    return number


class Link(Struct):
    parent: Int32
    moves: Int32
    step: UInt8
    face_down: UInt8


@jit
def _bfs(table: StateTable, links: Structs[Link], scope: Scope, flag: Ints) -> int:
    (codec, keys, _), (at_turn, turns, most_moves, widest) = table, scope
    board, last_turn = codec.board, codec.board.face_down + 1 - turns
    links[0].face_down = board.face_down
    parent = number_of(table, True)
    while parent < codec.count and links[parent].moves < most_moves:
        if raised(flag) or codec.count - parent > widest:
            return _SPENT
        key = keys[parent]
        unpack(codec, key)
        steps = steps_allowed(board) if at_turn == _GO_ON or board.face_down >= last_turn else 0
        for step in set_bits(steps):
            load_key(codec, key)
            step_key(codec, step)
            known = codec.count
            child = number_of(table, True)
            if child == OUTSIDE:
                return _SPENT
            if child < known:
                continue
            link = links[child]
            link.parent, link.moves, link.step = parent, links[parent].moves + 1, step
            link.face_down = codec.key[0] & FIELD
            is_exit = link.face_down < last_turn
            if holds(codec, codec.won) or (is_exit and at_turn == _END_SEARCH):
                return _FOUND
            if is_exit and at_turn == _END_LAYER:
                most_moves = link.moves
        parent += 1
    return _EXHAUSTED


@jit
def _replay(
    links: Structs[Link], numbers: Ints, boards: Structs[Board], steps: NDArray[np.uint8]
) -> None:
    for each, number in enumerate(numbers):
        moves = links[number].moves
        for time in range(moves - 1, -1, -1):
            steps[time], number = links[number].step, links[number].parent
        for time in range(moves):
            take_step(boards[each], steps[time])


@dataclass(frozen=True)
class SearchTree:
    """What a breadth-first search reached. Positions are numbered from 0, nearest first."""

    start: Board
    links: Structs[Link]
    found: bool
    """Whether the last position is the goal."""
    exhausted: bool
    """Whether these are all the positions that were asked for, and none is the goal."""

    @property
    def positions(self) -> int:
        return len(self.links)

    @property
    def cards_turned(self) -> int:
        """The most that any position has turned."""
        return self.start.face_down - int(self.links["face_down"].min())

    @cached_property
    def exits(self) -> Ints:
        return np.flatnonzero(self.links["face_down"] < self.start.face_down)

    def boards(self, numbers: Ints) -> Structs[Board]:
        boards = thawed(Board, self.start.tobytes() * len(numbers))
        _replay(self.links, numbers, boards, np.empty(self.links[-1].moves, np.uint8))
        return boards

    def plan_to(self, number: int) -> Plan:
        """A shortest plan to that position."""
        steps, parents, plan = self.links["step"], self.links["parent"], []
        while number:
            plan.append(steps[number])
            number = parents[number]
        return bytes(reversed(plan))

    def furthest(self) -> Ints:
        """The positions that have turned the most cards."""
        return np.flatnonzero(self.links["face_down"] == self.links["face_down"].min())


def most_positions(position: Position, budget: Budget) -> int:
    """The size of the largest search that the budget allows."""
    room = capacity_within(board_of(position), budget.memory_mb, _BYTES_EACH)
    return room if budget.nodes is None else max(1, min(room, budget.nodes))


def what_ran_out(position: Position, budget: Budget) -> Record:
    """Why the largest search that the budget allows settled nothing."""
    if most_positions(position, budget) == budget.nodes:
        return budget.reason or record("node-limit", nodes=budget.nodes)
    return budget.reason or record("memory-limit", megabytes=budget.memory_mb)


def bfs(
    board: Board,
    limit: int,
    flag: Ints,
    scope: Scope = WHOLE_GAME,
    *,
    alike: bool = False,
    meter: Meter | None = None,
) -> SearchTree:
    """Search at most `limit` positions."""
    table, links = new_state_table(board, limit, alike), Link.zeros(limit)
    codec = table.codec
    if meter is not None:
        meter(lambda: codec.count)
    outcome = _bfs(table, links, scope, flag)
    return SearchTree(board, links[: codec.count], outcome == _FOUND, outcome == _EXHAUSTED)
