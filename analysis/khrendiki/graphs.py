"""The graph of an ending, with the exact value of every node.

In an ending the stock is empty, and no player knows more than another.
"""

from collections.abc import Hashable, Iterator
from functools import partial
from typing import NamedTuple

from podarki.analysis.graphs import Edge, Node, ValueGraph
from podarki.solvers.budget import Budget
from podarki.solvers.cards import JOKERS, card_names
from podarki.solvers.khrendiki.lookups import mask_of, members_of
from podarki.solvers.khrendiki.position import Position, position_text
from podarki.solvers.khrendiki.rules import Action
from podarki.solvers.khrendiki.state import State
from podarki.solvers.records import InvalidError, PodarkiError, record

_POSITIONS_IN_A_MEGABYTE = 1000
# Values that agree to so many digits differ by rounding alone.
_DIGITS = 12


class _Value(NamedTuple):
    """By seat: the expected share of the win, and the expected lead over the best other score."""

    shares: tuple[float, ...]
    leads: tuple[float, ...]

    def for_seat(self, seat: int) -> tuple[float, float]:
        """What the seat plays for, in that order."""
        return round(self.shares[seat], _DIGITS), round(self.leads[seat], _DIGITS)


def _ending_at(position: Position) -> State:
    """The position with the hands laid open, if every player can work them out."""
    if position.stock:
        raise InvalidError("khrendiki-no-ending", stock=position.stock)
    holders = sum(map(bool, (position.secret, *position.hidden[1:])))
    if holders and ("?" in position.field or (holders > 1 and position.setup.seats > 2)):
        raise InvalidError("khrendiki-ending-hidden")
    game = position.as_struct()
    # An unseen joker stays marked, since only such a one can make a pair.
    game[0].deal.secret[:] &= mask_of(JOKERS)
    return State(position.setup, game.tobytes())


def _identity(state: State) -> Hashable:
    """Equal for states that play alike, however their face-down cards lie."""
    deal = state.as_struct()[0].deal
    cards = deal.up.tobytes(), deal.down, deal.hands.tobytes(), deal.secret.tobytes()
    turn = deal.seat, deal.passes, deal.mid_turn, deal.line_offered, deal.drawn
    return *cards, *turn, deal.joker_flipped, deal.sevens, deal.paired, deal.outright, deal.over


class _Expectimax:
    """Solves endings, and remembers their values. With more than two seats it is max-n."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._values: dict[Hashable, _Value] = {}

    def value(self, state: State) -> _Value:
        key = _identity(state)
        if key not in self._values:
            if self._budget.spent():
                raise PodarkiError("graph-stopped")
            if len(self._values) >= self._budget.memory_mb * _POSITIONS_IN_A_MEGABYTE:
                raise PodarkiError("memory-limit", megabytes=self._budget.memory_mb)
            self._budget.report(record("khrendiki-solving-ending", positions=len(self._values)))
            self._values[key] = _final(state) if state.over else self.ranked(state)[0][1]
        return self._values[key]

    def ranked(self, state: State) -> list[tuple[Action, _Value]]:
        """The legal actions, best first for the seat that is to act."""
        actions, seat = state.legal_actions(), state.seat
        valued = [(action, self._action_value(state, action)) for action in actions]
        return sorted(valued, key=lambda pair: pair[1].for_seat(seat), reverse=True)

    def _action_value(self, state: State, action: Action) -> _Value:
        values = [self.value(after) for _chance, after in state.outcomes(action)]
        shares, leads = (
            tuple(sum(seat) / len(values) for seat in zip(*part, strict=True))
            for part in zip(*values, strict=True)
        )
        return _Value(shares, leads)


def _final(state: State) -> _Value:
    scores = state.scores
    leads = (own - max(scores[:seat] + scores[seat + 1 :]) for seat, own in enumerate(scores))
    return _Value(state.result(), tuple(map(float, leads)))


def ending_graph(
    position: Position, max_nodes: int = 100_000, *, budget: Budget | None = None
) -> ValueGraph:
    """The whole ending is solved first, so the values are exact even if the graph is cut."""
    budget, setup = budget or Budget(), position.setup
    about = {"kind": "khrendiki.graph", "exact": True, **setup.as_json()}
    start = _state_node(_Expectimax(budget), _ending_at(position))
    return ValueGraph.explore(start, max_nodes, budget, about)


def _figures(value: _Value) -> dict[str, float]:
    return {"value": value.shares[0], "lead": value.leads[0]}


def _text(state: State) -> str:
    if state.over:
        return "scores: " + " ".join(map(str, state.scores))
    return position_text(state.view().position).replace("\n", "; ")


def _state_node(solver: _Expectimax, state: State) -> Node:
    figures, text = _figures(solver.value(state)), partial(_text, state)
    if state.over:
        return Node(_identity(state), "end", "", figures, text)
    actions = partial(_actions, solver, state)
    return Node(_identity(state), "decision", str(state.seat), figures, text, actions)


def _actions(solver: _Expectimax, state: State) -> Iterator[Edge]:
    ranked, seat = solver.ranked(state), state.seat
    for action, value in ranked:
        best = value.for_seat(seat) == ranked[0][1].for_seat(seat)
        yield Edge(str(action), _action_node(solver, state, action, value), best=best)


def _action_node(solver: _Expectimax, state: State, action: Action, value: _Value) -> Node:
    outcomes = state.outcomes(action)
    if len(outcomes) == 1:
        return _state_node(solver, outcomes[0][1])
    cards, text = partial(_cards, solver, state, outcomes), partial(_text, state)
    return Node((_identity(state), action), "chance", str(state.seat), _figures(value), text, cards)


def _cards(solver: _Expectimax, state: State, flips: list[tuple[float, State]]) -> Iterator[Edge]:
    """The outcomes of a flip come in the order of their cards."""
    deal = state.as_struct()[0].deal
    cards = card_names(sorted(int(deal.field[cell]) for cell in members_of(deal.down)))
    for card, (chance, after) in zip(cards, flips, strict=True):
        yield Edge(card, _state_node(solver, after), chance)
