"""A table as one reader sees it, in the terminal or on the page. Its logic is a `Session`.

Both show the documents of the same verbs. The terminal draws the table by `present`, and the game's
`templates/table.js` by `view`. That script turns taps into the lines that a person would type. It
knows no rule, so a view lists what may be done. A face shows only what its `seats` may see.
"""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, cast

from podarki.analysis.games import part_of
from podarki.cli.document import Board, Document, Moment, Prose, Table
from podarki.cli.formats import fill
from podarki.cli.language import N_, _, current_language, reader_has_browser
from podarki.cli.rules import present_changes, present_rules
from podarki.cli.searching import Limits, searching
from podarki.cli.table.forms import Answers, Field
from podarki.cli.table.reviews import Mistake, Story
from podarki.cli.table.saves import GameFile, SavedGame
from podarki.cli.table.session import Settings, Verb
from podarki.cli.table.sitting import S, Sitting
from podarki.cli.table.talk import HUMAN
from podarki.cli.table.tutoring import present_verdict
from podarki.solvers.budget import Budget
from podarki.solvers.games import GAMES
from podarki.solvers.records import IllegalError, InvalidError, PodarkiError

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
        self.detour: tuple[type[Face[Any]], Settings] | None = None
        """Another table that a verb has asked to begin."""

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
    def review(self) -> Document: ...

    def story(self, budget: Budget) -> Story | None:
        """The review's findings, at a table whose decisions are the players' own."""
        return None

    def mistakes(self, budget: Budget) -> Sequence[Mistake]:
        story = self.story(budget)
        return story.mistakes() if story else []

    def reasons(self) -> Document:
        """Why the hint is what it is."""
        raise NotImplementedError

    def marked(self, event: str) -> Board | None:
        """The state with which the page points at this next action."""
        return None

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

    def tutor_verbs(self) -> list[Verb]:
        """For a table that gives hints."""
        why, again = N_("explain the hint, or judge a move"), N_("play the review's mistakes again")
        return [
            Verb("why", "почему", N_("[MOVE]"), why, self._why),
            Verb("try retry", "переиграть попробовать", "[N]", again, self._try),
        ]

    def look_back(self, _rest: str = "") -> Document:
        """The review, with a word to the terminal on trying again."""
        document = self.review()
        moments = [(at, one) for at, one in enumerate(document) if isinstance(one, Moment)]
        numbers = [moment.number for _at, moment in moments if moment.may_retry]
        if numbers and not reader_has_browser():
            text = fill(_("To play one again, type: try {n}"), n=numbers[0])
            document.insert(moments[-1][0] + 1, Prose(text))
        return document

    def verbs(self) -> list[Verb]:
        """Those that leave the game as it is, and return a document."""
        save = N_("save the game under this name")
        leave = N_("leave; the game stays saved")
        return [
            *self.own_verbs(),
            Verb("review", "разбор", "", N_("look back over the game"), self.look_back),
            Verb("rules", "правила", "", N_("explain the game"), self._rules),
            Verb("show table", "стол показать", "", N_("draw the table again"), self._show, True),
            Verb("save", "сохранить", N_("FILE"), save, self._save, local=True),
            Verb("help ?", "помощь справка", "", N_("show this list"), self._help),
            Verb("quit exit", "выход выйти", "", leave, self._quit, local=True),
        ]

    def _why(self, line: str) -> Document:
        session = self.session
        if session.is_over():
            raise IllegalError("game-over")
        if not line:
            return self.reasons()
        if session.people and set(session.whose("")).isdisjoint(self.seats):
            raise IllegalError("not-your-turn")
        verdict = session.verdict(next(iter(session.events_of(line)), ""))
        if verdict is None:
            raise IllegalError("nothing-to-judge", text=line[:40])
        return present_verdict(verdict, session)

    def _try(self, number: str) -> Document:
        with searching(Limits(seconds=60)) as budget:
            self.detour = self.retrying(number, budget)
        return []

    def retrying(self, number: str, budget: Budget) -> tuple[type["Face[Any]"], Settings]:
        """A table of puzzles: the mistake with this number, or else all that people made."""
        mistakes = self.mistakes(budget)
        chosen = [one for one in mistakes if (str(one.number) == number if number else one.player)]
        if not chosen:
            numbers = sorted({one.number for one in mistakes})
            raise InvalidError("no-such-mistake" if numbers else "no-mistakes", numbers=numbers)
        game, players = self.kind.name.split()[0], {one.player for one in chosen} - {HUMAN}
        puzzles = next(face for face in tables_of(game).faces if face.key == f"{game}-puzzle")
        player = players.pop() if len(players) == 1 else None
        return puzzles, {"given": [one.puzzle for one in chosen], "player": player}

    def _show(self, _rest: str) -> Document:
        return self.present()

    def _rules(self, _rest: str) -> Document:
        return present_changes(self.session.rules) + rules_of(self.kind.name.split()[0])

    def _save(self, name: str) -> Document:
        file = self.sitting.file
        if name:
            file.move(Path(os.path.expanduser(name.strip("'\""))), self.sitting.game)
        else:
            self.sitting.save()
        return [Prose(fill(_("Saved in {path}."), path=file.path))] * bool(file.written)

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


def table_of(game: SavedGame, seats: Collection[int] | None = None) -> Face[Any]:
    """A saved game, only to be looked at."""
    face = face_of(game)
    return face(Sitting(face.kind, game), seats)


def saved_tables(
    paths: Iterable[Path], on_damage: Callable[[str, PodarkiError], None] | None = None
) -> Iterator[Face[Any]]:
    """As an onlooker sees them. One that is damaged, or that names a program, is left out."""
    for path in paths:
        try:
            game = GameFile(path).read()
            if not game.names_code():
                yield table_of(game, seats=())
        except PodarkiError as error:
            if on_damage is not None:
                on_damage(str(path), error)
