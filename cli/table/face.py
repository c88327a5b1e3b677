"""A table as one reader sees it, in the terminal or on the page. Its logic is a `Session`.

Both show the documents of the same verbs. The terminal draws the table by `present`, and the game's
`templates/table.js` by `view`. That script turns taps into the lines that a person would type. It
knows no rule, so a view lists what may be done. A face shows only what its `seats` may see.
"""

import os
from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, cast

from podarki.analysis.games import part_of
from podarki.cli.document import Document, Headline, Prose, Table
from podarki.cli.formats import fill
from podarki.cli.language import N_, _, current_language
from podarki.cli.rules import present_rules
from podarki.cli.table.forms import Answers, Field
from podarki.cli.table.house_rules import changed_rules
from podarki.cli.table.saves import SavedGame
from podarki.cli.table.session import Settings, Verb
from podarki.cli.table.sitting import S, Sitting
from podarki.solvers.games import GAMES
from podarki.solvers.records import InvalidError

View = dict[str, Any]
Rehearsal = tuple[Answers, Sequence[str]]


class Face(ABC, Generic[S]):
    key: ClassVar[str]
    """As `khrest-coach`."""
    kind: type[S]
    title: ClassVar[str]
    purpose: ClassVar[str]
    """Both are marked by `N_`."""
    first_game: ClassVar[Answers | None] = None
    """The answers to its form for a newcomer, whom the script teaches as he plays."""
    rehearsal: ClassVar[Rehearsal | None] = None
    """A form's answers, and lines that call on its kernels. `serve` plays them as it starts."""

    def __init__(self, sitting: Sitting[S], seats: Collection[int] | None = None) -> None:
        """By default the reader has every person's seat, as at a terminal."""
        self.sitting = sitting
        self.seats = sitting.session.people if seats is None else seats
        self.leaving = False

    @property
    def session(self) -> S:
        return self.sitting.session

    @classmethod
    @abstractmethod
    def form(cls) -> Sequence[Field]: ...

    @classmethod
    @abstractmethod
    def settings(cls, answers: Answers) -> Settings:
        """Of a new game on the page. An answer is never a file's name, nor a player's."""

    @classmethod
    def shows(cls, settings: Settings) -> bool:
        """Whether a game of its `kind` is this face's, where two faces share one."""
        return True

    @abstractmethod
    def present(self) -> Document:
        """The table as it stands. The terminal shows it at the start and after every step."""

    @abstractmethod
    def view(self) -> View:
        """It makes no search, since every phone asks for it every second."""

    @abstractmethod
    def summary(self) -> str:
        """Who plays and how the game stands, in a line for the list of saved games."""

    @abstractmethod
    def review(self, _rest: str = "") -> Document: ...

    def replay(self) -> str | None:
        """A `replay_page`, with the review's findings."""
        return None

    def has_ended(self) -> bool:
        """Whether nothing is left to do but the review."""
        return self.session.is_over()

    def heading(self) -> str:
        """Said as a terminal's game starts. It may give the cards away, by their seed."""
        return ""

    def how_to_type(self) -> str:
        return ""

    def prompt(self) -> str:
        """What is asked for now; the terminal adds `> `."""
        return ""

    def meaning(self, line: str) -> str:
        """The line to play, given what is on the terminal. At a keyboard, it may come empty."""
        return line

    def own_verbs(self) -> Sequence[Verb]:
        return ()

    def verbs(self) -> list[Verb]:
        """Those that leave the game as it is, and return a document."""
        save = N_("save the game under this name")
        leave = N_("leave; the game stays saved")
        return [
            *self.own_verbs(),
            Verb("review", "разбор", "", N_("look back over the game"), self.review),
            Verb("rules", "правила", "", N_("explain the game"), self._rules),
            Verb("show table", "стол показать", "", N_("draw the table again"), self._show, True),
            Verb("save", "сохранить", N_("FILE"), save, self._save, local=True),
            Verb("help ?", "помощь справка", "", N_("show this list"), self._help),
            Verb("quit exit", "выход выйти", "", leave, self._quit, local=True),
        ]

    def _show(self, _rest: str) -> Document:
        return self.present()

    def _rules(self, _rest: str) -> Document:
        rules = rules_of(self.kind.name.split()[0])
        if changed := changed_rules(self.session.rules):
            points = "\n".join(f"- {rule}" for rule in changed)
            return [Headline(_("At this table, unlike the rules below")), Prose(points), *rules]
        return rules

    def _save(self, name: str) -> Document:
        file = self.sitting.file
        if name:
            file.move(Path(os.path.expanduser(name.strip("'\""))), self.sitting.game)
        else:
            self.sitting.save()
        return [Prose(fill(_("Saved in {path}."), path=file.path))] * file.written

    def _help(self, _rest: str) -> Document:
        rows = []
        for verb in (*self.sitting.verbs(), *self.verbs()):
            names = verb.russian if current_language() == "ru" else verb.english
            rows.append((f"  {names.split()[0]} {_(verb.usage)}", _(verb.purpose)))
        return [Prose(self.how_to_type()), Table("", [], rows)]

    def _quit(self, _rest: str) -> None:
        self.leaving = True


class Tables(NamedTuple):
    """What a game gives the browser, besides its `table.js` and `table.css`."""

    faces: Sequence[type[Face[Any]]]
    shared_files: Sequence[str] = ()
    """The scripts and styles of its templates that its replay page uses too."""
    markup: str = ""
    """SVG definitions for them."""


def tables_of(game: str) -> Tables:
    return cast(Tables, part_of("cli", game, "faces").TABLES)


def rules_of(game: str) -> Document:
    return present_rules(part_of("cli", game, "rules").SECTIONS)


def face_of(game: SavedGame) -> type[Face[Any]]:
    """The face that shows a saved game. Only that game's modules are loaded."""
    if (name := game.table.partition(" ")[0]) in GAMES:
        for face in tables_of(name).faces:
            if face.kind.name == game.table and face.shows(game.settings):
                return face
    raise InvalidError("not-a-saved-game", path=str(game.path))
