"""Actions, as people and scripts name them and as kernels pack them into an int."""

from dataclasses import dataclass
from typing import Self

from podarki.solvers.cards import Card, card_name

VERBS = ("flip", "take", "beat", "pair", "draw", "pass")
FLIP, TAKE, BEAT, PAIR, DRAW, PASS = range(6)

# A packed action is verb | cell | card | the cells that it vacates. The first three name it.
VERB_MASK = 7
CELL_SHIFT = 3
CARD_SHIFT = 7
VACATED_SHIFT = 13
NAME_MASK = (1 << VACATED_SHIFT) - 1


@dataclass(frozen=True)
class Action:
    """`str` gives the name that JSON uses: `flip 5`, `take`, `beat 5 QH`."""

    verb: str
    cell: int | None = None
    """From 1 to 9, for a flip, a beat or a pair."""
    card: Card | None = None
    """The card that beats."""

    @classmethod
    def unpacked(cls, packed: int) -> Self:
        verb = packed & VERB_MASK
        cell = (packed >> CELL_SHIFT & 15) + 1 if verb in (FLIP, BEAT, PAIR) else None
        return cls(VERBS[verb], cell, packed >> CARD_SHIFT & 63 if verb == BEAT else None)

    def __repr__(self) -> str:
        return f"<Action {self}>"

    def __str__(self) -> str:
        card = None if self.card is None else card_name(self.card)
        return " ".join(str(part) for part in (self.verb, self.cell, card) if part is not None)
