"""The graph of positions: every legal move between the nearest ones, and what each can reach."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.budget import Budget
from podarki.solvers.kernels.jit import inner, jit, raised
from podarki.solvers.kernels.structs import Ints
from podarki.solvers.khrest.board import NO_CARD, PLACES, board_of, renumbering, steps_of
from podarki.solvers.khrest.exact.bfs import (
    FIELD,
    GROUND,
    OUTSIDE,
    Codec,
    allows,
    capacity_within,
    holds,
    key_after,
    new_state_table,
    number_of,
    unpack,
)
from podarki.solvers.khrest.rules import CENTRE, LIFT, Plan, Position
from podarki.solvers.records import InvalidError, PodarkiError

Numbers = NDArray[np.int32]
Bytes = NDArray[np.uint8]

ILLEGAL = -1
"""In `Graph.children`: no such move. One to a position that the graph leaves out is `OUTSIDE`."""
WINS, LEAVES, TURNS = 1, 2, 4
"""The bits of `Graph.reach`: some moves from here win; leave the graph; turn a card."""
FIRST_LABEL = 52
"""In `Graph.layouts`, the five places are labelled from here on, and then the stock."""

_STEPS = 2 * LIFT
_STOCK_LABEL = FIRST_LABEL + PLACES
# What a position costs besides its key and its layout: its row of children, its figures, and
# its moves once they are listed.
_BYTES_EACH = 200


@dataclass(frozen=True)
class Graph:
    """Positions numbered from 0, the start. Each array has a row for each position."""

    children: Numbers
    """For each step, the position that it leads to."""
    tops: Bytes
    """The top card of each place."""
    layouts: Bytes
    """Each place's label and its cards, bottom first; then the stock's, next card first."""
    distance: Numbers
    """The fewest moves from the start, within the graph."""
    component: Numbers
    """The strongly connected component."""
    reach: Bytes
    solution: list[int] | None
    """The positions of a shortest win within the graph, from the start on."""


@inner
def _describe(codec: Codec, card_of: Bytes, tops: Bytes, layout: Bytes) -> None:
    written, last = 0, len(layout) - 1
    layout[last - codec.face_down] = _STOCK_LABEL
    for place in range(PLACES):
        tops[place] = card_of[codec.top[place]]
        layout[written] = FIRST_LABEL + place
        written += 1
        card, height = codec.over[GROUND + place], 0
        while card != NO_CARD:
            if place == CENTRE and height < codec.face_down:
                layout[last - height] = card_of[card]
            else:
                layout[written] = card_of[card]
                written += 1
            card, height = codec.over[card], height + 1


@jit
def _explore(
    codec: Codec,
    keys: Ints,
    index: Numbers,
    plan: Bytes,
    radius: int,
    card_of: Bytes,
    arrays: tuple[Numbers, Bytes, Bytes],
    flag: Ints,
) -> int:
    """Spread from the plan's positions, a layer at a time. Returns the won position, or -1."""
    children, tops, layouts = arrays
    number = number_of(codec, keys, index, True)
    for planned in plan:
        unpack(codec, keys[number])
        key_after(codec, keys[number], np.int64(planned))  # type: ignore[arg-type]
        number = number_of(codec, keys, index, True)
    won, layer, layer_end, number = -1, 0, codec.count, 0
    while number < codec.count and not raised(flag):
        if number == layer_end:
            layer, layer_end = layer + 1, codec.count
        key = keys[number]
        unpack(codec, key)
        _describe(codec, card_of, tops[number], layouts[number])
        for word in range(codec.words):
            codec.key[word] = key[word]
        if holds(codec, codec.won):
            won = number
        for step in range(_STEPS):
            children[number, step] = ILLEGAL
            if allows(codec, step):
                key_after(codec, key, step)
                children[number, step] = number_of(codec, keys, index, layer < radius)
        number += 1
    return won


@jit
def _measure(children: Numbers, distance: Numbers, parents: Numbers, queue: Numbers) -> None:
    queue[0] = distance[0] = 0
    queued = 1
    for head in range(len(queue)):
        number = queue[head]
        for step in range(_STEPS):
            child = children[number, step]
            if child >= 0 and distance[child] < 0:
                distance[child], parents[child] = distance[number] + 1, number
                queue[queued] = child
                queued += 1


@jit
def _survey(
    children: Numbers,
    face_down: Bytes,
    order: Ints,
    won: int,
    component: Numbers,
    reach: Bytes,
    queue: Numbers,
) -> None:
    """Find the components, and what each reaches.

    A move can be undone unless it turns a card, so a component is what the other moves connect.
    `order` has the fewest face-down cards first, so a turning move leads to one already surveyed.
    """
    components = 0
    for first in order:
        if component[first] >= 0:
            continue
        queue[0], component[first] = first, components
        head, queued, reached = 0, 1, 0
        while head < queued:
            number = queue[head]
            head += 1
            if number == won:
                reached |= WINS
            for step in range(_STEPS):
                child = children[number, step]
                if child == OUTSIDE:
                    reached |= LEAVES
                elif child >= 0 and face_down[child] < face_down[number]:
                    reached |= TURNS | reach[child]
                elif child >= 0 and component[child] < 0:
                    queue[queued], component[child] = child, components
                    queued += 1
        for head in range(queued):
            reach[queue[head]] = reached
        components += 1


def most_nodes(position: Position, budget: Budget) -> int:
    """The largest graph that the budget's memory holds."""
    board = board_of(position)
    return capacity_within(board, budget.memory_mb, _BYTES_EACH + len(position.cards))


def explore(
    position: Position, limit: int, budget: Budget, plan: Plan = b"", radius: int | None = None
) -> Graph:
    """The `limit` positions nearest to the start, or those within `radius` moves of a plan.

    Raises `graph-stopped` if the budget's clock or `stop` ends the search: half a graph is none.
    """
    if not len(plan) < limit <= (most := most_nodes(position, budget)):
        raise InvalidError(
            "graph-node-limit", least=len(plan) + 1, most=most, megabytes=budget.memory_mb
        )
    codec, keys, index = new_state_table(board_of(position), limit)
    card_of = np.full(NO_CARD + 1, NO_CARD, np.uint8)
    for card, on_board in renumbering(position).items():
        card_of[on_board] = card
    arrays = (
        np.empty((limit, _STEPS), np.int32),
        np.empty((limit, PLACES), np.uint8),
        np.empty((limit, len(position.cards) + PLACES + 1), np.uint8),
    )
    steps, layers = steps_of(plan), limit if radius is None else radius
    (won,) = budget.watch(
        [lambda: _explore(codec, keys, index, steps, layers, card_of, arrays, budget.flag)]
    )
    if budget.spent():
        raise PodarkiError("graph-stopped")

    count = codec.count
    children, tops, layouts = arrays[0][:count], arrays[1][:count], arrays[2][:count]
    distance, parents, component, queue = np.full((4, count), -1, np.int32)
    _measure(children, distance, parents, queue)
    face_down = (keys[:count, 0] & FIELD).astype(np.uint8)
    reach = np.zeros(count, np.uint8)
    order = np.argsort(face_down, kind="stable")
    _survey(children, face_down, order, won, component, reach, queue)
    return Graph(children, tops, layouts, distance, component, reach, _path_to(won, parents))


def _path_to(number: int, parents: Numbers) -> list[int] | None:
    path = []
    while number >= 0:
        path.append(number)
        number = int(parents[number])
    return path[::-1] or None
