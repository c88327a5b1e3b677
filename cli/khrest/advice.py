"""Hints at the tables: kept to while a person follows one, and walked a few moves at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from podarki.cli.formats import card_text, fill
from podarki.cli.khrest.drawing import move_text, place_name
from podarki.cli.language import _
from podarki.cli.searching import Limits, searching
from podarki.solvers import khrest
from podarki.solvers.cards import Card
from podarki.solvers.khrest.blind.hints import HINT_SECONDS, Hint, HintSearch, blinded
from podarki.solvers.khrest.exact.prover import quick_stuck_proof
from podarki.solvers.khrest.rules import CENTRE, Move, MutablePosition, Place, Position, play_step
from podarki.solvers.khrest.split import halves_of
from podarki.solvers.records import Record

_HINT_LIMITS = Limits(seconds=HINT_SECONDS)
_CAUTION_LIMITS = Limits(seconds=3)


class Adviser:
    """Keeps to its last hint for as long as the player does, so he is never led in a circle."""

    def __init__(self) -> None:
        self._last: Hint | None = None

    def advice(self, position: Position) -> Hint:
        self._last = self._rest_of_last(blinded(position))
        if self._last is None:
            with searching(_HINT_LIMITS) as budget:
                self._last = khrest.hint(position, budget=budget)
        return self._last

    def forget(self) -> None:
        """A search that found nothing is tried again only when it is asked for."""
        if self._last is not None and self._last.verdict == "unknown":
            self._last = None

    def caution(self, position: Position, move: Move) -> str | None:
        """Only a move that turns a card cannot be taken back, so only it can give up the win."""
        after = position.play(move)
        if after.stock == position.stock or halves_of(after):
            return None
        shown, advice = self._last, self.advice(position)
        self._last = shown  # The move may yet be thought better of.
        if not advice.safe or advice.moves[:1] == (move,):
            return None
        with searching(_CAUTION_LIMITS) as budget:
            hints = HintSearch(budget)
            (prospect,) = budget.watch([lambda: hints.prospect(after)])
        if prospect.safe:
            return None
        text = _(
            "Careful: the advised moves are sure to win, and after {move} no sure way is known."
        )
        fatal = _("Next cards that leave the game stuck: {cards:cards}.") * bool(prospect.fatal)
        return fill(f"{text} {fatal}".strip(), move=move_text(move), cards=prospect.fatal)

    def _rest_of_last(self, position: Position) -> Hint | None:
        if self._last is None or self._last.position == position:
            return self._last
        table, plan = MutablePosition(self._last.position), self._last.plan
        for made, step in enumerate(plan):
            if table.position() == position:
                return replace(self._last, position=position, plan=plan[made:])
            play_step(table, step)
        return None


def stuck_proof(position: Position) -> Record | None:
    """The proof that the position is stuck, if a search too short to notice finds one."""
    if position.won or halves_of(position):
        return None
    return quick_stuck_proof(blinded(position))


class Gesture(NamedTuple):
    """One reach of the hand: a move, or the two that carry a card from side to side."""

    card: Card
    source: Place
    to: Place
    before: int
    """How many of the walk's moves come before it."""

    def __str__(self) -> str:
        return f"{card_text(self.card)}: {place_name(self.source)} → {place_name(self.to)}"


@dataclass(frozen=True)
class Walk:
    start: Position
    moves: Sequence[Move]
    first: int
    """The number of its first move in the game."""

    @property
    def last(self) -> int:
        return self.first + len(self.moves) - 1

    @cached_property
    def gestures(self) -> list[Gesture]:
        table = MutablePosition(self.start)
        gestures: list[Gesture] = []
        for before, move in enumerate(self.moves):
            source = table.place_of(move.card)
            assert source is not None
            table.play(move)
            last = gestures[-1] if gestures else None
            if last and (last.card, last.to) == (move.card, CENTRE) and last.source != move.to:
                gestures[-1] = last._replace(to=move.to)
            else:
                gestures.append(Gesture(move.card, source, move.to, before))
        return gestures

    def position_after(self, count: int) -> Position:
        return self.start.play(*self.moves[:count])
