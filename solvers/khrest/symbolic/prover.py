"""Decides a position by searching it and its projections side by side.

group   the cards of a projection that is lost, as far as the card that it cannot lay

A lost projection is nearly always tiny, while a smaller one that is not lost may be huge. So each
gets the same allowance of edges, which grows from round to round.
"""

from dataclasses import dataclass, replace

from podarki.solvers.budget import Budget
from podarki.solvers.cards import rank_of
from podarki.solvers.khrest.projection import cards_to_lay, projected, strict_turns
from podarki.solvers.khrest.proofs import Group, Loss
from podarki.solvers.khrest.rules import Position
from podarki.solvers.khrest.symbolic.search import SymbolicSearch
from podarki.solvers.khrest.symbolic.space import Space
from podarki.solvers.records import Record, record

_FIRST_ALLOWANCE = 500
_GROWTH = 4
_MOST_FOR_EACH = 128_000  # past this, a loss is rare, and only the smallest projection goes on
_LAST_ALLOWANCE = 4_000_000  # a second or two, between which the caller may try other methods
_EXPLAINING = 60_000  # edges, some 20 ms: for a better account of a loss that is already proved


@dataclass
class _Projection:
    lowest: int
    search: SymbolicSearch
    turns: list[int]
    """The number that each of its turns has in the whole position."""

    @property
    def lost_at(self) -> int | None:
        return self.turns[len(self.search.closed) - 1] if self.search.lost else None

    def settled(self, turns: int) -> bool:
        search = self.search
        return search.lost or search.solvable or self.turns[len(search.closed)] >= turns

    def play(self, turns: int) -> None:
        while not self.settled(turns) and self.search.advance():
            pass


class Prover:
    """Asks whether the first `turns` turns can be played; by default, whether it can be won.

    With wild aces it still plays by strict ones, so a loss counts only before an ace is face up.
    The piles must be in order.
    """

    def __init__(self, position: Position, budget: Budget, turns: int | None = None) -> None:
        self.position, self.space = position, Space(position.rules.sides, budget)
        self.allowance = _FIRST_ALLOWANCE
        self._cards = cards_to_lay(position)
        self._turns = len(self._cards) + 1 if turns is None else turns
        self._turns_of_loss = min(self._turns, strict_turns(position))
        self._ranks = sorted({rank_of(card) for card in position.cards}, reverse=True)
        self._projections: dict[int, _Projection] = {}
        self._whole = self._projection(self._ranks[-1])
        self._lost: _Projection | None = None
        self.whole = self._whole.search

    def _projection(self, lowest: int) -> _Projection:
        if lowest not in self._projections:
            search = SymbolicSearch(projected(self.position, lowest), self.space)
            turns = [*map(self._cards.index, search.cards), len(self._cards)]
            self._projections[lowest] = _Projection(lowest, search, turns)
        return self._projections[lowest]

    @property
    def lost(self) -> bool:
        return self._lost is not None

    @property
    def finished(self) -> bool:
        """Whether another round could tell no more."""
        return self.lost or self._whole.settled(self._turns) or bool(self.space.limit_reached)

    def progress(self) -> Record:
        return record("searching-sets", turned=len(self.whole.closed), edges=self.space.edges)

    def _play(self, projection: _Projection, turns: int) -> None:
        projection.play(turns)
        # Of several proofs, the one for the earliest card is the plainest.
        if projection.lost_at is not None and projection.lost_at < self._turns_of_loss:
            self._lost, self._turns_of_loss = projection, projection.lost_at

    def _open_ranks(self) -> list[int]:
        """What is solvable stays so without its low cards. Fewer sides leave the whole small."""
        if self.position.rules.sides < 4 or not self._turns_of_loss:
            return []
        solved = [lowest for lowest, each in self._projections.items() if each.search.solvable]
        return [rank for rank in self._ranks[:-1] if all(rank < lowest for lowest in solved)]

    def play_round(self) -> None:
        ranks, allowance = self._open_ranks(), self.allowance
        if allowance > _MOST_FOR_EACH:
            ranks, allowance = ranks[:1], allowance // _GROWTH
        for lowest in ranks:
            self.space.allow(allowance)
            self._play(self._projection(lowest), self._turns_of_loss)
        if not self.lost:
            self.space.allow(self.allowance)
            self._play(self._whole, self._turns)
        self.allowance = min(_GROWTH * self.allowance, _LAST_ALLOWANCE)

    def play_rounds(self, most_allowance: int) -> None:
        while not self.finished and self.allowance <= most_allowance:
            self.play_round()

    def loss(self) -> Loss | None:
        """With the whole position's own count and the smallest group, if they come cheaply."""
        if self._lost is None:
            return None
        turn = self._turns_of_loss
        self.space.allow(_EXPLAINING)
        self._whole.play(turn + 1)
        lost, turn = (
            (self._lost, turn)
            if self._whole.lost_at is None
            else (self._whole, self._whole.lost_at)
        )
        smallest = self._smallest_lost(turn, lost)
        positions = lost.search.positions()
        group = Group(smallest.lowest, positions)
        if smallest is not lost:
            group = replace(group, positions=smallest.search.positions())
        return Loss(turn, positions, lost is not self._whole, group)

    def _smallest_lost(self, turn: int, known: _Projection) -> _Projection:
        highest = rank_of(self._cards[turn]) if turn < len(self._cards) else self._ranks[0]
        for lowest in self._ranks:
            if known.lowest < lowest <= highest:
                projection = self._projection(lowest)
                self.space.allow(_EXPLAINING)
                projection.play(turn + 1)
                if projection.lost_at == turn:
                    return projection
        return known
