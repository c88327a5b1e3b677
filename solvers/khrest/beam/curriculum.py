"""A beam learns from its own wins, so its decks grow only as it learns to win them."""

from collections import deque
from statistics import median

from podarki.solvers.records import Record, record

_SMALLEST, _LARGEST = 8, 52
_RECENT = 24  # games of the largest deck, of which three in four must be won before it grows


class Curriculum:
    def __init__(self) -> None:
        self.deck = _SMALLEST
        """The largest so far."""
        self._recent = deque[int](maxlen=_RECENT)

    def note(self, deck: int, length: int) -> None:
        """A game that was not won has the length 0."""
        if deck == self.deck:
            self._recent.append(length)

    def end_step(self) -> Record:
        """Gives `training-beam`: the deck, its share of recent wins, and their median length."""
        won = [length for length in self._recent if length]
        share = len(won) / max(1, len(self._recent))
        status = record("training-beam", deck=self.deck, won=share, length=median(won or [0]))
        if self.deck < _LARGEST and 4 * len(won) > 3 * _RECENT:
            self.deck += 4
            self._recent.clear()
        return status
