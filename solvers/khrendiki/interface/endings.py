"""The exact values of an ending: the stock is empty, and no player knows more than another."""

from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

from podarki.solvers.budget import Budget
from podarki.solvers.cards import JOKERS, Card
from podarki.solvers.khrendiki.actions import Action
from podarki.solvers.khrendiki.core.lookups import mask_of, members_of
from podarki.solvers.khrendiki.interface.states import State, game_at
from podarki.solvers.khrendiki.position import Position
from podarki.solvers.records import InvalidError, PodarkiError, record

_POSITIONS_IN_A_MEGABYTE = 1000
# Values that agree to so many digits differ by rounding alone.
_DIGITS = 12


class Value(NamedTuple):
    """By seat: the expected share of the win, and the expected lead over the best other score."""

    shares: tuple[float, ...]
    leads: tuple[float, ...]

    def for_seat(self, seat: int) -> tuple[float, float]:
        """What the seat plays for, in that order."""
        return round(self.shares[seat], _DIGITS), round(self.leads[seat], _DIGITS)


def ending_at(position: Position) -> State:
    """The position with the hands laid open, if every player can work them out."""
    if position.stock:
        raise InvalidError("khrendiki-no-ending", stock=position.stock)
    holders = sum(map(bool, (position.secret, *position.hidden[1:])))
    if holders and ("?" in position.field or (holders > 1 and position.setup.seats > 2)):
        raise InvalidError("khrendiki-ending-hidden")
    game = game_at(position)
    # An unseen joker stays marked, since only such a one can make a pair.
    game[0].deal.secret[:] &= mask_of(JOKERS)
    return State(position.setup, game.tobytes())


def identity(state: State) -> Hashable:
    """Equal for states that play alike, however their face-down cards lie."""
    deal = state._game()[0].deal
    cards = deal.up.tobytes(), deal.down, deal.hands.tobytes(), deal.secret.tobytes()
    turn = deal.seat, deal.passes, deal.mid_turn, deal.line_offered, deal.drawn
    return *cards, *turn, deal.joker_flipped, deal.sevens, deal.paired, deal.outright, deal.over


def outcomes(state: State, action: Action) -> dict[Card | None, State]:
    """What may follow, with equal chances: for a flip, by the card that it turns."""
    if action.verb != "flip" or action.cell is None:
        return {None: state.play(action)}
    turned, cell = {}, action.cell - 1
    for other in members_of(state._game()[0].deal.down):
        game = state._game()
        field = game[0].deal.field
        field[[cell, other]] = field[[other, cell]]
        turned[int(field[cell])] = replace(state, _frozen=game.tobytes()).play(action)
    return dict(sorted(turned.items()))


class Expectimax:
    """Solves endings, and remembers their values. With more than two seats it is max-n."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._values: dict[Hashable, Value] = {}

    def value(self, state: State) -> Value:
        key = identity(state)
        if key not in self._values:
            if self._budget.spent():
                raise PodarkiError("graph-stopped")
            if len(self._values) >= self._budget.memory_mb * _POSITIONS_IN_A_MEGABYTE:
                raise PodarkiError("memory-limit", megabytes=self._budget.memory_mb)
            self._budget.report(record("khrendiki-solving-ending", positions=len(self._values)))
            self._values[key] = _final(state) if state.over else self.ranked(state)[0][1]
        return self._values[key]

    def ranked(self, state: State) -> list[tuple[Action, Value]]:
        """The legal actions, best first for the seat that is to act."""
        actions, seat = state.legal_actions(), state.seat
        valued = [(action, self._action_value(state, action)) for action in actions]
        return sorted(valued, key=lambda pair: pair[1].for_seat(seat), reverse=True)

    def _action_value(self, state: State, action: Action) -> Value:
        values = [self.value(after) for after in outcomes(state, action).values()]
        shares, leads = (
            tuple(sum(seat) / len(values) for seat in zip(*part, strict=True))
            for part in zip(*values, strict=True)
        )
        return Value(shares, leads)


def _final(state: State) -> Value:
    scores = state.scores
    leads = (own - max(scores[:seat] + scores[seat + 1 :]) for seat, own in enumerate(scores))
    return Value(state.result(), tuple(map(float, leads)))
