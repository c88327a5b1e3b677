"""A table's face in the browser: the form that begins a game, and what is sent to draw it.

The game's `templates/table.js` draws a view, and turns taps into the lines that a person would
type. It knows no rule, so a view lists what may be done. A view holds only what its viewer may see.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, cast

from podarki.analysis.games import part_of
from podarki.cli.document import Block
from podarki.cli.language import _
from podarki.cli.table.saves import SavedGame
from podarki.cli.table.session import Settings
from podarki.cli.table.sitting import S
from podarki.cli.table.talk import LEVELS, level_name
from podarki.solvers.games import GAMES
from podarki.solvers.records import InvalidError

View = dict[str, Any]
Answers = Mapping[str, Any]

_LONGEST_TEXT = 1000


class Report(NamedTuple):
    """A hint, a review or the like. It changes nothing, so it holds until the game's next step."""

    document: Sequence[Block] = ()
    """Shown in a dialogue."""
    data: View | None = None
    """For the game's script."""
    replay: str | None = None
    """A `replay_page`, which the dialogue links to."""


Reports = Mapping[str, Callable[[], Report]]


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

    @abstractmethod
    def reports(self, session: S) -> Reports:
        """By the names that the game's script asks for. Every table has a `review`."""


class Tables(NamedTuple):
    """What a game gives the browser, besides its `table.js` and `table.css`."""

    pages: Sequence[Page[Any]]
    shared_files: Sequence[str] = ()
    """The scripts and styles of its templates that its replay page uses too."""
    markup: str = ""
    """SVG definitions for them."""


def tables_of(game: str) -> Tables:
    return cast(Tables, part_of("cli", game, "pages").TABLES)


def page_of(game: SavedGame) -> Page[Any]:
    """The page that shows a saved game. Only that game's modules are loaded."""
    if (name := game.table.partition(" ")[0]) in GAMES:
        for page in tables_of(name).pages:
            if page.kind.name == game.table and page.shows(game.settings):
                return page
    raise InvalidError("not-a-saved-game", path=str(game.path))
