"""The graph of an ending of Khrendiki, with the exact value of every node."""

from collections.abc import Iterator
from functools import partial

from podarki.analysis.value_graphs import Edge, Node, ValueGraph
from podarki.solvers.budget import Budget
from podarki.solvers.cards import Card, card_name
from podarki.solvers.khrendiki.actions import Action
from podarki.solvers.khrendiki.interface.endings import (
    Expectimax,
    Value,
    ending_at,
    identity,
    outcomes,
)
from podarki.solvers.khrendiki.interface.states import State
from podarki.solvers.khrendiki.position import Position, position_text


def ending_graph(
    position: Position, max_nodes: int = 100_000, *, budget: Budget | None = None
) -> ValueGraph:
    """The whole ending is solved first, so the values are exact even if the graph is cut."""
    budget, setup = budget or Budget(), position.setup
    about = {"kind": "khrendiki.graph", "exact": True, **setup.as_json()}
    start = _state_node(Expectimax(budget), ending_at(position))
    return ValueGraph.explore(start, max_nodes, budget, about)


def _figures(value: Value) -> dict[str, float]:
    return {"value": value.shares[0], "lead": value.leads[0]}


def _text(state: State) -> str:
    if state.over:
        return "scores: " + " ".join(map(str, state.scores))
    return position_text(state.view().position).replace("\n", "; ")


def _state_node(solver: Expectimax, state: State) -> Node:
    figures, text = _figures(solver.value(state)), partial(_text, state)
    if state.over:
        return Node(identity(state), "end", "", figures, text)
    actions = partial(_actions, solver, state)
    return Node(identity(state), "decision", str(state.seat), figures, text, actions)


def _actions(solver: Expectimax, state: State) -> Iterator[Edge]:
    ranked, seat = solver.ranked(state), state.seat
    for action, value in ranked:
        best = value.for_seat(seat) == ranked[0][1].for_seat(seat)
        yield Edge(str(action), _action_node(solver, state, action, value), best=best)


def _action_node(solver: Expectimax, state: State, action: Action, value: Value) -> Node:
    following = outcomes(state, action)
    if len(following) == 1:
        return _state_node(solver, *following.values())
    cards, text = partial(_cards, solver, following), partial(_text, state)
    return Node((identity(state), action), "chance", str(state.seat), _figures(value), text, cards)


def _cards(solver: Expectimax, following: dict[Card | None, State]) -> Iterator[Edge]:
    for card, state in following.items():
        assert card is not None
        yield Edge(card_name(card), _state_node(solver, state), 1 / len(following))
