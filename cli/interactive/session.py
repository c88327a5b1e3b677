"""What a game gives the one interactive loop (`loop`).

A game is its settings and a list of *events*: short lines of text in no language, such as `9H-N`
or `roll 6 1`. Only `apply` changes the game. The loop saves the events, and undoes, resumes and
recovers from a mistake by making a new session and applying them again; so `apply` must be quick
and draw no random number. Dice and computer players go in `automatic`, whose events are saved.

`Counting`, in `tests/cli/interactive/test_loop.py`, is a small and whole example, with its command.

The loop itself answers `help`, `undo`, `show`, `save` and `quit`, and skips `#` comments.
Any `PodarkiError` is put into words, and the line that caused it changes nothing.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from podarki.solvers.records import InvalidError

Settings = Mapping[str, Any]
"""All that a game starts from, as JSON can hold it: rules, players, the seed, the deal."""


@dataclass(frozen=True)
class Verb:
    """A command at the table.

    `english` and `russian` are its names, separated by spaces; `help` lists the first of each.
    `usage` (its arguments, or "") and `purpose` are marked by `N_`. `act` gets the rest of the
    line, and returns the events to apply, or None if it only printed something.
    """

    english: str
    russian: str
    usage: str
    purpose: str
    act: Callable[[str], Iterable[str] | None]


class Session(ABC):
    name: ClassVar[str]
    """The command, as `khrest play`. It names the saved games."""

    @abstractmethod
    def __init__(self, settings: Settings) -> None: ...

    @abstractmethod
    def apply(self, event: str) -> str | None:
        """Change the game and print nothing. What is returned is said, unless this is a replay."""

    @abstractmethod
    def show(self) -> None:
        """Draw the table. Called at the start and after every step."""

    @abstractmethod
    def as_json(self) -> Mapping[str, Any]:
        """What `--json` prints on leaving, with the rules in force under `rules`."""

    def verbs(self) -> Sequence[Verb]:
        return ()

    def understand(self, line: str) -> Iterable[str] | None:
        """The events of a line that starts with no verb, such as a bare move.

        A generator sees each of its events applied before it makes the next.
        """
        raise InvalidError("unknown-command", word=line.split()[0])

    def automatic(self) -> str | None:
        """The next event that nobody types, or None when it is a person's turn."""
        return None

    def introduction(self) -> str:
        """How to play here: said at the start, and by `help` above the verbs."""
        return ""

    def prompt(self) -> str:
        """What is asked for now; the loop adds `> `."""
        return ""

    def is_over(self) -> bool:
        """Once it is, the loop refuses further events, but verbs that only print still work."""
        return False

    def leave(self) -> None:  # noqa: B027
        """Called once when the session ends, however it ends: write the page or the PGN here."""
