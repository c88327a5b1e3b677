"""A table's face in the browser: the form that begins a game, and what is sent to draw it.

The game's `templates/table.js` draws a view, and turns taps into the lines that a person would
type. It knows no rule, so a view lists what may be done. A view holds only what its viewer may see.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Generic, NamedTuple

from podarki.cli.language import _
from podarki.cli.table.session import Settings
from podarki.cli.table.sitting import S
from podarki.cli.table.talk import LEVELS, level_name
from podarki.solvers.records import InvalidError

View = dict[str, Any]
Answers = Mapping[str, Any]
Report = Callable[[], View | None]
"""What it says is shown in a dialogue; what it returns goes to the game's script."""

_LONGEST_TEXT = 1000


class Field(NamedTuple):
    """A question of a form: a `choice`, a `number`, `names`, or a `text` that is not drawn."""

    name: str
    kind: str
    label: str
    default: Any
    options: Sequence[tuple[Any, str]] = ()
    """For a choice, the values and their words; for names, the empty boxes that may be filled."""
    rare: bool = False
    """Whether it is folded away."""

    def answer(self, given: Any) -> Any:
        """What a browser sent, if it is something that this field could have given."""
        if given is None:
            return self.default
        match self.kind:
            case "choice":
                fits = any(
                    type(given) is type(value) and given == value for value, _ in self.options
                )
            case "number":
                fits = type(given) is int
            case "names":
                fits = isinstance(given, list) and all(map(_is_text, given))
                fits = fits and len(self.default) <= len(given) <= len(self.options)
            case _:
                fits = _is_text(given)
        if not fits:
            raise InvalidError("bad-answer", label=self.label or self.name)
        return given


def _is_text(given: Any) -> bool:
    return isinstance(given, str) and len(given) <= _LONGEST_TEXT


def choice(name: str, label: str, options: Mapping[Any, str], *, rare: bool = False) -> Field:
    """The first option is the usual one."""
    return Field(name, "choice", label, next(iter(options)), list(options.items()), rare)


def level_field() -> Field:
    options = [(level, level_name(level)) for level in LEVELS]
    return Field("level", "choice", _("Opponent"), "normal", options)


class Page(ABC, Generic[S]):
    key: str
    """As `khrest-coach`."""
    kind: type[S]
    title: str
    purpose: str
    """Both are marked by `N_`."""

    @abstractmethod
    def form(self) -> Sequence[Field]: ...

    @abstractmethod
    def settings(self, answers: Answers) -> Settings:
        """Of a new game. An answer is never a file's name, nor a player's."""

    def shows(self, settings: Settings) -> bool:
        """Whether a game of its `kind` is this page's, where two pages share one."""
        return True

    @abstractmethod
    def view(self, session: S) -> View: ...

    def go_on(self, session: S) -> None:
        """Called when a person asks for stopped work to be taken up again."""

    def reports(self, session: S) -> Mapping[str, Report]:
        return {}

    @abstractmethod
    def review(self, session: S, replay: Path) -> None:
        """Say the review, and write its replay page if it has one."""


class Tables(NamedTuple):
    """What a game gives the browser, besides its `table.js` and `table.css`."""

    pages: Sequence[Page[Any]]
    shared_files: Sequence[str] = ()
    """The scripts and styles of its templates that its replay page uses too."""
    markup: str = ""
    """SVG definitions for them."""
