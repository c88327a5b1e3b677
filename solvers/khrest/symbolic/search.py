"""The symbolic search of one position, with strict aces, a turn at a time.

turn    the moves until the turned card is laid; all of them can be undone. The last has no card.
entry   the set of positions with which a turn can begin, without its card
"""

from functools import cached_property

import numpy as np

from podarki.solvers.cards import rank_of, suit_of
from podarki.solvers.khrest.board import PLACES
from podarki.solvers.khrest.plans import LIFT, Plan
from podarki.solvers.khrest.projection import cards_to_lay
from podarki.solvers.khrest.rules import CENTRE, Position
from podarki.solvers.khrest.symbolic.diagrams import MISSING, Node
from podarki.solvers.khrest.symbolic.levels import (
    FIRST_SPLIT,
    WON,
    arrangement_numbers,
    floor_of,
    stacks_by_number,
    strays,
)
from podarki.solvers.khrest.symbolic.space import Arrangements, Space, Turn

_STRAY_PRICE = 6  # of the lowest rank; it grows by one with each rank, and chance adds less


class SymbolicSearch:
    def __init__(self, position: Position, space: Space) -> None:
        self.position, self.space, self.cards = position, space, cards_to_lay(position)
        self.entries: list[Node] = []
        self.closed: list[Node] = []
        """For each turn played, all the positions that it can reach."""
        self.lost = False
        """Whether the latest turn played cannot be ended: by laying its card, or by the win."""
        self._goal: tuple[int, Node, int] | None = None

    @property
    def solvable(self) -> bool:
        """Whether a set holds the win, or a split position."""
        return self._goal is not None

    @cached_property
    def _ranks(self) -> list[int]:
        return sorted({rank_of(card) for card in self.position.cards})

    def _turn(self, number: int) -> Turn:
        if number == len(self.cards):
            return Turn(0, len(self._ranks) - 1, MISSING)
        suit, level = suit_of(self.cards[number]), self._ranks.index(rank_of(self.cards[number]))
        return Turn(floor_of(suit, CENTRE), level, 4 * level + suit)

    def _start(self) -> Arrangements:
        stacks: dict[int, list[tuple[int, ...]]] = {rank: [()] * PLACES for rank in self._ranks}
        for place, pile in enumerate(self.position.piles):
            for card in pile[place == CENTRE :]:
                stacks[rank_of(card)][place] += (suit_of(card),)
        return [arrangement_numbers()[tuple(each)] for each in stacks.values()]

    def _note_goal(self, number: int, node: Node) -> None:
        traits = self.space.traits(node)
        if number == len(self.cards) and traits >> WON & 1:
            self._goal = number, node, WON
        elif self.position.rules.sides == 4 and (ways := traits >> FIRST_SPLIT):
            self._goal = number, node, FIRST_SPLIT + (ways & -ways).bit_length() - 1

    def advance(self) -> bool:
        """Play the next turn. False if a limit came first; it may then be tried again."""
        number = len(self.closed)
        if not self.entries:
            if (start := self.space.singleton(self._start())) is None:
                return False
            self.entries.append(start)
        if (sets := self.space.play_turn(self.entries[number], self._turn(number))) is None:
            return False
        closed, laid = sets
        self.closed.append(closed)
        self._note_goal(number, closed)
        if laid:
            self.entries.append(laid)
            self._note_goal(number + 1, laid)
        self.lost = not laid and not self.solvable
        return True

    def positions(self) -> int:
        """How many the turns played so far reach."""
        sets = self.closed
        if len(sets) > len(self.cards) > 0:  # The last turn can undo the one before.
            sets = sets[:-2] + sets[-1:]
        return self.space.count(sets)

    def plan_to_goal(self) -> Plan | None:
        """It ends on the win, or on a split position. None if a limit came first."""
        assert self._goal is not None
        number, node, trait = self._goal
        goal = self.space.with_trait(node, trait)
        return None if goal is None else self._plan_to(number, goal)

    def plan_to_entry(self, number: int, position: Arrangements) -> Plan | None:
        goal = self.space.singleton(position)
        return None if goal is None else self._plan_to(number, goal)

    def _plan_to(self, last: int, goal: Node) -> Plan | None:
        """Go back a turn at a time, each to the nearest position of its entry."""
        plan, source = b"", goal
        for number in range(last, -1, -1):
            if (path := self.space.path(source, self.entries[number], self._turn(number))) is None:
                return None
            plan = bytes(step ^ LIFT for step in reversed(path.plan)) + plan
            if number:
                side, position = _without(path.last, self._turn(number - 1).card)
                if (earlier := self.space.singleton(position)) is None:
                    return None
                plan, source = bytes([side]) + plan, earlier
        return plan

    def near_to_split(self, number: int, rng: np.random.Generator) -> list[Arrangements]:
        """For each way to split, best first, a position of the entry with few strays."""
        weights = _STRAY_PRICE + np.arange(len(self._ranks))[:, None]
        prices = (
            weights * counts + rng.integers(_STRAY_PRICE, size=(len(weights), len(counts)))
            for counts in strays()
        )
        return [each for _, each in sorted(self.space.cheapest(self.entries[number], prices))]

    def position_at(self, number: int, arrangements: Arrangements) -> Position:
        """What these arrangements stand for in that turn."""
        piles: list[list[int]] = [[] for _ in range(PLACES)]
        piles[CENTRE] += self.cards[number : number + 1]
        for rank, arrangement in reversed(list(zip(self._ranks, arrangements, strict=True))):
            for pile, suits in zip(piles, stacks_by_number()[arrangement], strict=True):
                pile += [4 * rank + suit for suit in suits]
        return Position(tuple(map(tuple, piles)), self.cards[number + 1 :], self.position.rules)


def _without(position: Arrangements, card: int) -> tuple[int, Arrangements]:
    """The side where the card has just been laid, and the position without it."""
    level, stacks = rank_of(card), list(stacks_by_number()[position[rank_of(card)]])
    side = next(side for side, stack in enumerate(stacks) if suit_of(card) in stack)
    stacks[side] = stacks[side][:-1]
    return side, [*position[:level], arrangement_numbers()[tuple(stacks)], *position[level + 1 :]]
