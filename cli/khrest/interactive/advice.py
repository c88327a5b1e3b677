"""Hints at the tables, where a person may ask again halfway through one."""

from dataclasses import replace

from podarki.cli.khrest.commands.hint import HINT_LIMITS
from podarki.solvers import khrest
from podarki.solvers.khrest.blind.hints import Hint, blinded
from podarki.solvers.khrest.plans import play_step
from podarki.solvers.khrest.rules import MutablePosition, Position


class Adviser:
    """Keeps to its last hint for as long as the player does, so he is never led in a circle."""

    def __init__(self) -> None:
        self._last: Hint | None = None

    def advice(self, position: Position) -> Hint:
        self._last = self._rest_of_last(blinded(position))
        if self._last is None:
            with HINT_LIMITS.search() as budget:
                self._last = khrest.hint(position, budget=budget)
        return self._last

    def _rest_of_last(self, position: Position) -> Hint | None:
        if self._last is None:
            return None
        table, plan = MutablePosition(self._last.position), self._last.plan
        for made, step in enumerate(plan):
            if table.position() == position:
                return replace(self._last, position=position, plan=plan[made:])
            play_step(table, step)
        return None
