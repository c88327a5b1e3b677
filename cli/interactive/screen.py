"""A table's face in the terminal. Its logic is a `Session`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic

from podarki.cli.interactive.session import Verb
from podarki.cli.interactive.sitting import S, Sitting


class Screen(ABC, Generic[S]):
    def __init__(self, sitting: Sitting[S]) -> None:
        self._sitting = sitting

    @property
    def session(self) -> S:
        return self._sitting.session

    @abstractmethod
    def show(self) -> None:
        """Draw the table. Called at the start and after every step."""

    def verbs(self) -> Sequence[Verb]:
        """Those that only print. One named `review` is also run where the game ends."""
        return ()

    def introduction(self) -> str:
        """How to play here: said at the start, and by `help` above the verbs."""
        return ""

    def prompt(self) -> str:
        """What is asked for now; the loop adds `> `."""
        return ""

    def meaning(self, line: str) -> str:
        """The line to play, given what is on the screen. At a keyboard, it may come empty."""
        return line

    def has_ended(self) -> bool:
        """Whether it is time for the review."""
        return self.session.is_over()
