"""The graph of positions: every legal move between the nearest ones, and what each can reach."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.budget import Budget
from podarki.solvers.kernels.jit import inner, jit, raised
from podarki.solvers.kernels.structs import Ints
from podarki.solvers.khrest.board import (
    NO_CARD,
    PLACES,
    Board,
    board_of,
    renumbering,
    steps_allowed,
    steps_of,
    top_of,
)
from podarki.solvers.khrest.exact.bfs import (
    FIELD,
    OUTSIDE,
    StateTable,
    capacity_within,
    load_key,
    new_state_table,
    number_of,
    step_key,
    unpack,
)
from podarki.solvers.khrest.rules import CENTRE, LIFT, Plan, Position
from podarki.solvers.records import InvalidError, PodarkiError

Numbers = NDArray[np.int32]
Bytes = NDArray[np.uint8]
_Rows = tuple[Numbers, Bytes, Bytes]  # a graph's children, tops and layouts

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
def _describe(board: Board, card_of: Bytes, tops: Bytes, layout: Bytes) -> None:
    written = 0
    for place in range(PLACES):
        tops[place], layout[written] = card_of[top_of(board, place)], FIRST_LABEL + place
        written += 1
        for level in range(board.face_down if place == CENTRE else 0, board.height[place]):
            layout[written] = card_of[board.pile[place, level]]
            written += 1
    layout[written] = _STOCK_LABEL
    for level in range(board.face_down):
        layout[-1 - level] = card_of[board.pile[CENTRE, level]]


@jit
def _explore(
    table: StateTable,
    plan: Bytes,
    radius: int,
    card_of: Bytes,
    rows: _Rows,
    flag: Ints,
) -> int:
    """Spread from the plan's positions, a layer at a time. Gives the win's number, if any."""
    (codec, keys, _), (children, tops, layouts) = table, rows
    number = number_of(table, True)
    for planned in plan:
        unpack(codec, keys[number])
        step_key(codec, planned)
        number = number_of(table, True)
    layer, layer_end, number = 0, codec.count, 0
    while number < codec.count and not raised(flag):
        if number == layer_end:
            layer, layer_end = layer + 1, codec.count
        key = keys[number]
        unpack(codec, key)
        allowed = steps_allowed(codec.board)
        _describe(codec.board, card_of, tops[number], layouts[number])
        for step in range(_STEPS):
            children[number, step] = ILLEGAL
            if allowed >> step & 1:
                load_key(codec, key)
                step_key(codec, step)
                children[number, step] = number_of(table, layer < radius)
        number += 1
    load_key(codec, codec.won)
    return number_of(table, False)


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
def _survey(children: Numbers, face_down: Bytes, order: Ints, won: int) -> tuple[Numbers, Bytes]:
    """Find the components, and what each reaches.

    A move can be undone unless it turns a card, so a component is what the other moves connect.
    `order` has the fewest face-down cards first, so a turning move leads to one already surveyed.
    """
    component, queue = np.full(len(order), -1, np.int32), np.empty(len(order), np.int32)
    components, reach = 0, np.zeros(len(order), np.uint8)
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
    return component, reach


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
    table = new_state_table(board_of(position), limit)
    card_of = np.full(NO_CARD + 1, NO_CARD, np.uint8)
    for card, on_board in renumbering(position).items():
        card_of[on_board] = card
    rows = (
        np.empty((limit, _STEPS), np.int32),
        np.empty((limit, PLACES), np.uint8),
        np.empty((limit, len(position.cards) + PLACES + 1), np.uint8),
    )
    steps, layers = steps_of(plan), limit if radius is None else radius
    won = budget.run(lambda: _explore(table, steps, layers, card_of, rows, budget.flag))
    if budget.spent():
        raise PodarkiError("graph-stopped")

    count = table.codec.count
    children, tops, layouts = rows[0][:count], rows[1][:count], rows[2][:count]
    distance, parents, queue = np.full((3, count), -1, np.int32)
    _measure(children, distance, parents, queue)
    face_down = (table.keys[:count, 0] & FIELD).astype(np.uint8)
    component, reach = _survey(children, face_down, np.argsort(face_down, kind="stable"), won)
    return Graph(children, tops, layouts, distance, component, reach, _path_to(won, parents))


def _path_to(number: int, parents: Numbers) -> list[int] | None:
    path = []
    while number >= 0:
        path.append(number)
        number = int(parents[number])
    return path[::-1] or None
