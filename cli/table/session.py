"""A table's logic. It shows nothing: a `Face` does, in the terminal or on the page.

A game is its settings and a list of *events*: short lines of text in no language, such as `9H-N`
or `roll 6 1`. Only `apply` changes the game. A `Sitting` saves the events, and undoes, resumes and
recovers from a mistake by making a new session and applying them again; so `apply` must be quick
and draw no random number. Dice and computer players go in `automatic`, whose events are saved.

Both send the lines that a person would type. A line that raises `PodarkiError` changes
nothing. `Counting`, in `tests/cli/table/test_loop.py`, is a small and whole example.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, NamedTuple, Self, cast

from podarki.cli.document import Document
from podarki.cli.formats import fill
from podarki.cli.language import _, as_shown
from podarki.solvers.card_words import folded
from podarki.solvers.house_rules import HouseRules
from podarki.solvers.records import IllegalError, InvalidError

Settings = Mapping[str, Any]
"""All that a game starts from, as JSON can hold it: rules, players, the seed, the deal."""

CORRECT = "correct"

Told = Callable[[Collection[int]], str]
"""What an event did. It is worded when it is read: in the reader's language, for his seats."""

Rewrite = Callable[[Iterable[str]], None]
"""`Sitting.rewrite`. A generator sees each of its events applied before it makes the next."""


class BrokenCorrectionError(IllegalError):
    """An event no longer fits. The field `fitting` counts those before it."""


class Verdict(NamedTuple):
    """On one action. Actions are written as events, and the whole is fit for JSON."""

    played: str
    best: str
    counts: bool
    """Whether it is close enough to the best."""
    loss: float | None
    """None in a game whose actions are only safe or not."""
    rival: str
    """What `why` compares the best with, if anything."""
    why: Sequence[Mapping[str, Any]]


@dataclass(frozen=True)
class Verb:
    """A command at the table.

    `english` and `russian` are its names, separated by spaces; `help` lists the first of each.
    `usage` (its arguments, or "") and `purpose` are marked by `N_`. `act` gets the rest of the
    line. A session's verb returns the events to apply; a face's, a document. A `local` one acts
    on the terminal itself, so on the page it is left to the script.
    """

    english: str
    russian: str
    usage: str
    purpose: str
    act: Callable[[str], Iterable[str] | Document | None]
    local: bool = False

    @property
    def name(self) -> str:
        return self.english.split()[0]

    @property
    def words(self) -> list[str]:
        # A terminal without Cyrillic shows the Russian names in Latin letters.
        return _words(f"{self.english} {self.russian} {as_shown(self.russian)}")


@cache
def _words(names: str) -> list[str]:
    return folded(names).split()


def verb_of(line: str, verbs: Iterable[Verb]) -> tuple[Verb | None, str]:
    """The first of the verbs that the line begins with, and the rest of the line."""
    word, _space, rest = line.partition(" ")
    word = folded(word)
    return next((verb for verb in verbs if word in verb.words), None), rest


def with_tutor(settings: Settings) -> Settings:
    return {**settings, "tutor": True}


def told(text: str, /, **fields: Any) -> Told:
    """News whose fields are the same in every language. `text` is marked by `N_`."""
    return lambda _seats: fill(_(text), **fields)


def correction(usage: str, purpose: str, act: Callable[[str], Iterable[str]]) -> Verb:
    return Verb("correct fix", "исправить поправить исправь", usage, purpose, act)


class Session(ABC):
    name: ClassVar[str]
    """The command, as `khrest play`. It names the saved games."""
    corrections: ClassVar[tuple[str, ...]] = (CORRECT,)
    """What begins an event that changes earlier ones. It may come after the game's end too."""
    peeks: ClassVar[tuple[str, ...]] = ()
    """What begins an event that shows its player a secret. It is undone only if all agree."""
    has_names: ClassVar[bool] = False
    """Whether it has `names`, and `renamed`."""
    people: Sequence[int] = ()
    """The seats of those who play on the screen. At a table with none, anyone may speak."""
    rules: HouseRules

    @abstractmethod
    def __init__(self, settings: Settings) -> None: ...

    @abstractmethod
    def apply(self, event: str) -> Told | None:
        """Change the game, and tell what happened."""

    @abstractmethod
    def as_json(self) -> Mapping[str, Any]:
        """What `--json` prints on leaving, with the rules in force under `rules`."""

    @property
    def names(self) -> Sequence[str]:
        """By seat, in the language in force."""
        return ()

    def renamed(self, settings: Settings, seat: int, name: str) -> Settings:
        raise NotImplementedError

    def whose(self, event: str) -> Collection[int]:
        """The seats whose word this event is. One of them sends it, and the others must agree."""
        return ()

    def open_questions(self) -> Collection[str]:
        """Ids of those that stay open while others are answered, as a deal's scores do."""
        return ()

    def count(self) -> int:
        """The moves, rolls or actions so far, as its review numbers them."""
        return 0

    def verbs(self) -> Sequence[Verb]:
        return ()

    def understand(self, line: str) -> Iterable[str]:
        """The events of a line that starts with no verb, such as a bare move.

        A generator sees each of its events applied before it makes the next.
        """
        raise InvalidError("unknown-command", word=line.split()[0])

    def events_of(self, line: str) -> Iterable[str]:
        verb, rest = verb_of(line, self.verbs())
        return cast(Iterable[str], verb.act(rest)) if verb else self.understand(line)

    def correct(self, event: str, events: Sequence[str], rewrite: Rewrite) -> Told | None:
        """Apply a correction, and tell what happened.

        `events` are the game so far. To change them, call `rewrite` with the right ones: this
        session is then that game. A correction that rewrites nothing joins them instead.
        """
        return self.apply(event)

    def place(self, event: str) -> str:
        """Where this next event falls, as `Roll 3`, to name the one that a correction breaks."""
        return ""

    def caution(self, event: str) -> str | None:
        """Why a person might regret the event that he has just asked for."""
        return None

    def second_thought(self, event: str) -> str | None:
        """The caution of `--tutor`, before a blunder. It does not name the better action."""
        return None

    def verdict(self, event: str | None) -> Verdict | None:
        """On this next event, or else on the best one. None if it is no decision."""
        return None

    def worded(self, event: str) -> str:
        """A next action, as it is shown."""
        return event

    def has_clear_answer(self) -> bool:
        """Whether the decision in hand would make a puzzle."""
        return False

    def automatic(self) -> str | None:
        """The next event that nobody types, or None when it is a person's turn."""
        return None

    def is_over(self) -> bool:
        """Once it is, every event but a correction is refused."""
        return False

    def take_over(self, earlier: Self) -> None:  # noqa: B027
        """Keep what is dear to work out again, from the session that this one replaces."""
