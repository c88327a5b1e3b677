"""Breadth-first search, and its exact table of positions, numbered in the order that they came.

A key holds six bits for each card, saying what it lies on, and six for the number of face-down
cards. A move therefore changes one field, and two if it turns a card.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.budget import Budget
from podarki.solvers.cards import suit_of
from podarki.solvers.kernels.bits import scramble, shift_right
from podarki.solvers.kernels.jit import inline, inner, jit, raised
from podarki.solvers.kernels.structs import Int32, Ints, Struct, Structs, UInt8, array
from podarki.solvers.khrest.board import (
    MOST_CARDS,
    NO_CARD,
    PLACES,
    Board,
    board_of,
    card_fits,
    side_of,
    source_of,
    target_of,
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

ANY_LENGTH = 2**30
GO_ON, END_SEARCH, END_BRANCH, END_LAYER = range(4)
"""What a search does at a move that turns a card. The last finds all the nearest such moves."""

_FOUND, _EXHAUSTED, _SPENT = range(3)
_BYTES_EACH = 15  # a link, and room to look through the links


class Codec(Struct):
    cards: int
    words: int
    sides: int
    wild: int
    count: int  # positions in the table
    card: Ints = array(MOST_CARDS)  # the deck
    word: Ints = array(MOST_CARDS)  # where each card's field lies
    shift: Ints = array(MOST_CARDS)
    ground: Ints = array(PLACES)  # what each place's bottom card lies on
    won: Ints = array(MOST_WORDS)
    key: Ints = array(MOST_WORDS)  # the key being built or looked up
    face_down: int  # this and the rest are filled by `unpack`
    top: Ints = array(PLACES)
    under: NDArray[np.int8] = array(MOST_CARDS)
    over: NDArray[np.int8] = array(64)
    bottom: int  # the centre's lowest face-up card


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


def _lay_out(codec: Codec, piles: list[list[int]], face_down: int) -> Ints:
    key = np.zeros(MOST_WORDS, np.int64)
    key[0], words, shifts = face_down, codec.word.tolist(), codec.shift.tolist()
    for place, pile in enumerate(piles):
        for card, under in zip(pile, [int(codec.ground[place]), *pile], strict=False):
            key[words[card]] |= under << shifts[card]
    return key


def new_state_table(board: Board, capacity: int, alike: bool = False) -> StateTable:
    """An empty table for this deck, with the board's own key in `codec.key`.

    With the sides `alike`, positions that differ only in their order are one.
    """
    piles = [board.pile[place, : board.height[place]].tolist() for place in range(PLACES)]
    deck = sorted(card for pile in piles for card in pile)
    codec = Codec.new()
    codec.cards, codec.sides, codec.wild = board.cards, board.sides, board.wild
    codec.ground[:] = GROUND + np.arange(PLACES)
    if alike:
        codec.ground[:CENTRE] = GROUND
    codec.words = _words_for(len(deck))
    codec.card[: len(deck)] = deck
    words, fields = np.divmod(np.arange(1, len(deck) + 1), FIELDS_IN_WORD)
    codec.word[deck], codec.shift[deck] = words, fields * FIELD_BITS
    homes = [[card for card in reversed(deck) if suit_of(card) == suit] for suit in range(4)]
    codec.won = _lay_out(codec, homes, 0)
    codec.key = _lay_out(codec, piles, board.face_down)
    keys = np.empty((capacity, codec.words), np.int64)
    return StateTable(codec, keys, np.zeros(2 * capacity, np.int32))


@inner
def unpack(codec: Codec, key: Ints) -> None:
    """Read the top cards, and what each card lies on, from a key."""
    for slot in range(len(codec.over)):
        codec.over[slot] = NO_CARD
    for slot in range(codec.cards):
        card = codec.card[slot]
        under = key[codec.word[card]] >> codec.shift[card] & FIELD
        codec.under[card] = under
        while codec.over[under] != NO_CARD:  # Sides that are alike are taken in turn.
            under += 1
        codec.over[under] = card
    codec.face_down = key[0] & FIELD
    for place in range(PLACES):
        top, card, height = NO_CARD, codec.over[GROUND + place], 0
        while card != NO_CARD:
            if place == CENTRE and height == codec.face_down:
                codec.bottom = card
            top, card, height = card, codec.over[card], height + 1
        codec.top[place] = top


@inline
def allows(codec: Codec, step: int) -> bool:
    """Whether the step is legal in the unpacked position."""
    card = codec.top[source_of(step)]
    if card == NO_CARD or side_of(step) >= codec.sides:
        return False
    return card_fits(card, codec.top[target_of(step)], codec.wild)


@inline
def key_after(codec: Codec, key: Ints, step: int) -> None:
    """Put in `codec.key` the key after a legal step from `key`, which must be unpacked."""
    card, target = codec.top[source_of(step)], target_of(step)
    onto = codec.top[target] if codec.top[target] != NO_CARD else codec.ground[target]
    for word in range(codec.words):
        codec.key[word] = key[word]
    codec.key[codec.word[card]] ^= (codec.under[card] ^ onto) << codec.shift[card]
    if codec.face_down and card == codec.bottom:
        codec.key[0] -= 1


@inline
def holds(codec: Codec, key: Ints) -> bool:
    """Whether `codec.key` equals this key."""
    difference = 0
    for word in range(codec.words):
        difference |= codec.key[word] ^ key[word]
    return difference == 0


@inline
def _slot_for(codec: Codec, keys: Ints, slots: NDArray[np.int32]) -> int:
    """The slot of `slots` that holds `codec.key`, or the empty one where it belongs."""
    digest = 0
    for word in range(codec.words):
        digest = scramble(digest ^ codec.key[word])
    slot = shift_right(shift_right(digest, 32) * len(slots), 32)
    while slots[slot] and not holds(codec, keys[slots[slot] - 1]):
        slot = slot + 1 if slot + 1 < len(slots) else 0
    return slot


@inline
def number_of(codec: Codec, keys: Ints, slots: NDArray[np.int32], may_add: bool) -> int:
    """The number of `codec.key`. A new one is added, if allowed and there is room."""
    slot = _slot_for(codec, keys, slots)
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
def _bfs(
    codec: Codec,
    keys: Ints,
    slots: NDArray[np.int32],
    links: Structs[Link],
    at_turn: int,
    last_turn: int,
    widest: int,
    most_moves: int,
    flag: Ints,
) -> int:
    links[0].face_down = codec.key[0] & FIELD
    number_of(codec, keys, slots, True)
    parent = 0
    while parent < codec.count and links[parent].moves < most_moves:
        if raised(flag) or codec.count - parent > widest:
            return _SPENT
        unpack(codec, keys[parent])
        for step in range(8 if at_turn == GO_ON or codec.face_down >= last_turn else 0):
            if not allows(codec, step):
                continue
            key_after(codec, keys[parent], step)
            known = codec.count
            child = number_of(codec, keys, slots, True)
            if child == OUTSIDE:
                return _SPENT
            if child < known:
                continue
            link = links[child]
            link.parent, link.moves, link.step = parent, links[parent].moves + 1, step
            link.face_down = codec.key[0] & FIELD
            turns = link.face_down < last_turn
            if holds(codec, codec.won) or (turns and at_turn == END_SEARCH):
                return _FOUND
            if turns and at_turn == END_LAYER:
                most_moves = link.moves
        parent += 1
    return _EXHAUSTED


@dataclass(frozen=True)
class SearchTree:
    """What a breadth-first search reached. Positions are numbered from 0, nearest first."""

    start: Board
    links: Structs[Link]
    found: bool
    """Whether the last position is the goal."""
    exhausted: bool
    """Whether these are all the positions that were asked for, and none is the goal."""

    @classmethod
    def grow(
        cls,
        board: Board,
        limit: int,
        flag: Ints,
        at_turn: int,
        most_moves: int = ANY_LENGTH,
        meter: Meter | None = None,
        *,
        turns: int = 1,
        widest: int = MOST_POSITIONS,
        alike: bool = False,
    ) -> Self:
        """`at_turn` applies after so many `turns`. A queue longer than `widest` ends it."""
        (codec, keys, slots), links = new_state_table(board, limit, alike), Link.zeros(limit)
        if meter is not None:
            meter(lambda: codec.count)
        last_turn = board.face_down + 1 - turns
        outcome = _bfs(codec, keys, slots, links, at_turn, last_turn, widest, most_moves, flag)
        return cls(board, links[: codec.count], outcome == _FOUND, outcome == _EXHAUSTED)

    @property
    def positions(self) -> int:
        return len(self.links)

    @property
    def cards_turned(self) -> int:
        """The most that any position has turned."""
        return self.start.face_down - int(self.links["face_down"].min())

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
    position: Position,
    limit: int,
    budget: Budget,
    *,
    until_turn: bool = False,
    meter: Meter | None = None,
) -> SearchTree:
    """Search at most `limit` positions for the win, or with `until_turn` for a turning move too."""
    at_turn = END_SEARCH if until_turn else GO_ON
    return SearchTree.grow(board_of(position), limit, budget.flag, at_turn, meter=meter)
