"""Proves a position lost or stuck, by searching it and its projections side by side.

projection   a position without its lowest ranks. With strict aces no move needs a lower card, so
             the high cards' moves in any game are a game of the projection, and what they cannot
             do there, they cannot do at all.
group        the cards of a projection that is lost, as far as the card that it cannot lay

A lost projection is nearly always tiny, while a smaller one that is not lost may be huge. So each
gets the same allowance of edges, which grows from round to round.

Whether a position is stuck needs no look at the stock, so blind players may ask.
"""

from dataclasses import dataclass, replace
from typing import Any

from podarki.solvers.budget import Budget
from podarki.solvers.cards import ACE, RANKS, card_name, card_names, rank_of
from podarki.solvers.khrest.board import board_of
from podarki.solvers.khrest.exact.bfs import FIRST_EXIT, SearchTree, bfs
from podarki.solvers.khrest.exact.symbolic import Space, SymbolicSearch, cards_to_lay
from podarki.solvers.khrest.notation import deck_text, position_line
from podarki.solvers.khrest.rules import Pile, Position
from podarki.solvers.records import Record, record

_FIRST_ALLOWANCE = 500
_GROWTH = 4
_MOST_FOR_EACH = 128_000  # past this, a loss is rare, and only the smallest projection goes on
_LAST_ALLOWANCE = 4_000_000  # a second or two, between which the caller may try other methods
_EXPLAINING = 60_000  # edges, some 20 ms: for a better account of a loss that is already proved

BRIEFLY = 8000
"""The allowance of the last round that takes only milliseconds."""
SMALL_SEARCH = 20_000
"""Positions: it holds most stuck ones, and takes a few milliseconds."""


def from_rank(cards: Pile, lowest: int) -> Pile:
    return tuple(card for card in cards if rank_of(card) >= lowest)


def projected(position: Position, lowest: int) -> Position:
    """The cards of this rank and higher. If the turned card is lower, the next is turned."""
    *sides, centre = (from_rank(pile, lowest) for pile in position.piles)
    stock = from_rank(position.stock, lowest)
    if not centre:
        centre, stock = stock[:1], stock[1:]
    return Position((*sides, centre), stock, position.rules)


def strict_turns(position: Position) -> int:
    """How many turns go as with strict aces: with wild ones, those before an ace is face up."""
    cards = cards_to_lay(position)
    if position.rules.aces == "wild":
        if any(rank_of(card) == ACE for pile in position.piles for card in pile):
            return 0
        for turn, card in enumerate(cards):
            if rank_of(card) == ACE:
                return turn
    return len(cards) + 1


@dataclass(frozen=True)
class Group:
    """The cards of some rank and higher, which are lost by themselves."""

    lowest: int
    positions: int

    def as_json(self, position: Position, turned: int) -> dict[str, Any]:
        kept = projected(position, self.lowest)
        # Aces after all the rest cannot help, and make the cards one of the usual decks.
        aces = [card for card in position.cards if rank_of(card) == ACE < self.lowest]
        alone = Position.of((*kept.stock, *aces), kept.piles, kept.rules)
        met = from_rank(sum(position.piles, ()) + position.stock[:turned], self.lowest)
        return {
            "lowest_rank": RANKS[self.lowest],
            "cards": card_names(met),
            "positions": self.positions,
            "whole": kept.cards == position.cards,
            "position": position_line(alone),
            "deck": deck_text(alone.cards),
        }


@dataclass(frozen=True)
class Loss:
    turn: int | None
    """The turn that cannot be ended. None if it is only known to be one of the last two."""
    positions: int
    projected: bool = False
    """Whether the positions are a projection's; the whole game may then end even sooner."""
    group: Group | None = None

    def as_record(self, position: Position) -> Record:
        cards, stock = cards_to_lay(position), position.stock
        turned = len(stock) if self.turn is None else min(self.turn, len(stock))
        card = None if self.turn is None or self.turn == len(cards) else cards[self.turn]
        return record(
            "exhausted" if turned else "stuck",
            positions=self.positions,
            **({"turned": turned} if turned else {}),
            projected=self.projected,
            card=None if card is None else card_name(card),
            group=self.group and self.group.as_json(position, turned),
        )


class _Projection(SymbolicSearch):
    def __init__(self, whole: Position, lowest: int, space: Space) -> None:
        super().__init__(projected(whole, lowest), space)
        self.lowest, all_cards = lowest, cards_to_lay(whole)
        self._turns = [*map(all_cards.index, self.cards), len(all_cards)]
        """The number that each of its turns has in the whole position."""

    @property
    def lost_at(self) -> int | None:
        return self._turns[len(self.closed) - 1] if self.lost else None

    def settled(self, turns: int) -> bool:
        return self.lost or self.solvable or self._turns[len(self.closed)] >= turns

    def play(self, turns: int, allowance: int) -> None:
        self.space.allow(allowance)
        while not self.settled(turns) and self.advance():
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
        self.whole = self._projection(self._ranks[-1])
        self._lost: _Projection | None = None

    def _projection(self, lowest: int) -> _Projection:
        if lowest not in self._projections:
            self._projections[lowest] = _Projection(self.position, lowest, self.space)
        return self._projections[lowest]

    @property
    def lost(self) -> bool:
        return self._lost is not None

    @property
    def finished(self) -> bool:
        """Whether another round could tell no more."""
        return self.lost or self.whole.settled(self._turns) or bool(self.space.limit_reached)

    def progress(self) -> Record:
        return record("searching-sets", turned=len(self.whole.closed), edges=self.space.edges)

    def _play(self, projection: _Projection, turns: int, allowance: int) -> None:
        projection.play(turns, allowance)
        # Of several proofs, the one for the earliest card is the plainest.
        if projection.lost_at is not None and projection.lost_at < self._turns_of_loss:
            self._lost, self._turns_of_loss = projection, projection.lost_at

    def _open_ranks(self) -> list[int]:
        """What is solvable stays so without its low cards. Fewer sides leave the whole small."""
        if self.position.rules.sides < 4 or not self._turns_of_loss:
            return []
        solved = [lowest for lowest, each in self._projections.items() if each.solvable]
        return [rank for rank in self._ranks[:-1] if all(rank < lowest for lowest in solved)]

    def play_round(self) -> None:
        ranks, allowance = self._open_ranks(), self.allowance
        if allowance > _MOST_FOR_EACH:
            ranks, allowance = ranks[:1], allowance // _GROWTH
        for lowest in ranks:
            self._play(self._projection(lowest), self._turns_of_loss, allowance)
        if not self.lost:
            self._play(self.whole, self._turns, self.allowance)
        self.allowance = min(_GROWTH * self.allowance, _LAST_ALLOWANCE)

    def play_rounds(self, most_allowance: int) -> None:
        while not self.finished and self.allowance <= most_allowance:
            self.play_round()

    def loss(self) -> Loss | None:
        """With the whole position's own count and the smallest group, if they come cheaply."""
        if self._lost is None:
            return None
        lost, turn = self._lost, self._turns_of_loss
        self.whole.play(turn + 1, _EXPLAINING)
        if self.whole.lost_at is not None:
            lost, turn = self.whole, self.whole.lost_at
        smallest, positions = self._smallest_lost(turn, lost), lost.positions()
        group = Group(smallest.lowest, positions if smallest is lost else smallest.positions())
        return Loss(turn, positions, lost is not self.whole, group)

    def _smallest_lost(self, turn: int, known: _Projection) -> _Projection:
        highest = rank_of(self._cards[turn]) if turn < len(self._cards) else self._ranks[0]
        for lowest in self._ranks:
            if known.lowest < lowest <= highest:
                projection = self._projection(lowest)
                projection.play(turn + 1, _EXPLAINING)
                if projection.lost_at == turn:
                    return projection
        return known


def turn_prover(position: Position, budget: Budget) -> Prover | None:
    """For whether the next card can be turned; with no stock, whether it can be won."""
    if not strict_turns(position):
        return None
    return Prover(position, budget, 1 if position.stock else None)


def loss_by_exhaustion(position: Position, search: SearchTree, budget: Budget) -> Loss:
    """What an exhausted breadth-first search proves, with a group if the aces allow one."""
    turn = search.cards_turned if search.cards_turned < len(position.stock) else None
    loss = Loss(turn, search.positions)
    if strict_turns(position) > search.cards_turned:
        prover = Prover(position, budget, None if turn is None else turn + 1)
        prover.play_rounds(4 * BRIEFLY)
        # A projection may be lost only at a later card, which would not explain this loss.
        if (named := prover.loss()) and (turn is not None or not named.projected):
            return replace(loss, turn=named.turn, group=named.group)
    return loss


def _settle_briefly(position: Position, budget: Budget) -> SearchTree | Prover | None:
    """The search that proves the position stuck, if one does."""
    search = bfs(board_of(position), SMALL_SEARCH, budget.flag, FIRST_EXIT)
    if search.exhausted or search.found:
        return search if search.exhausted else None
    if prover := turn_prover(position, budget):
        prover.play_rounds(BRIEFLY)
    return prover if prover and prover.lost else None


def is_plainly_stuck(position: Position, budget: Budget) -> bool:
    """Whether a search of some milliseconds proves it."""
    return _settle_briefly(position, budget) is not None


def quick_stuck_proof(position: Position) -> Record | None:
    """The proof that the position is stuck, if that search finds one."""
    budget = Budget()
    search = _settle_briefly(position, budget)
    if isinstance(search, SearchTree):
        return loss_by_exhaustion(position, search, budget).as_record(position)
    loss = search and search.loss()
    return loss.as_record(position) if loss else None
