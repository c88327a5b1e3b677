"""A table in the terminal: its options, and the loop that reads lines and shows a `Face`."""

import secrets
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, redirect_stdout, suppress
from dataclasses import dataclass
from io import BufferedReader
from pathlib import Path
from typing import Any, TypeVar, cast

import click
from click.core import ParameterSource

from podarki.cli.document import Document, Notation, Prose
from podarki.cli.files import INPUT, OutputFile
from podarki.cli.formats import fill, suggestion
from podarki.cli.language import N_, _
from podarki.cli.messages import words, words_of_json
from podarki.cli.options import Decorator, bundled, json_wanted, option, trust_option
from podarki.cli.render.terminal import emit_json, show, warn
from podarki.cli.status import interrupted
from podarki.cli.table.face import Face
from podarki.cli.table.saves import GameFile, NotSavedError, SavedGame, latest_path
from podarki.cli.table.session import Settings, verb_of, with_tutor
from podarki.cli.table.sitting import Sitting, UnconfirmedError
from podarki.solvers.card_words import folded
from podarki.solvers.plugins import load_if_trusted, own_players_in
from podarki.solvers.records import IllegalError, InvalidError, PodarkiError
from podarki.solvers.typed_text import as_text, decoded, without_controls

F = TypeVar("F", bound=Face[Any])

_LATEST = "latest"
_YES = ("yes", "y", "да")
_RANDOM = ("random", "случайный", "случайно", "случайное")
_ASKED_FOR_RANDOM = "podarki.random"
_LONGEST_SCRIPT = 10_000_000


def fresh_number() -> int:
    """Short enough to tell a friend, and too many to meet one twice."""
    return 1 + secrets.randbelow(999_999_999)


def at_keyboard() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def usual_number() -> int:
    """A person gets a new game each time, and a script the same one."""
    return fresh_number() if at_keyboard() else 1


def random_was_asked_for() -> bool:
    return _ASKED_FOR_RANDOM in click.get_current_context().meta


class NumberOrRandom(click.types.IntParamType):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if str(value).lower() in _RANDOM:
            if ctx is not None:
                ctx.meta[_ASKED_FOR_RANDOM] = True
            return fresh_number()
        try:
            return int(value)
        except ValueError:
            text = _("{value:quoted} is neither a whole number nor the word random.")
            self.fail(fill(text, value=value), param, ctx)


def _seed(ctx: click.Context, option: click.Parameter, seed: int) -> Any:
    if ctx.get_parameter_source("seed") is ParameterSource.DEFAULT:
        return usual_number()
    return click.IntRange(0, 2**63 - 1).convert(seed, option, ctx)


table_seed_option: Decorator = option(
    "--seed",
    N_("The same number gives the same cards or dice. By default it is random, or 1 in a script."),
    NumberOrRandom(),
    default=1,
    callback=_seed,
    show_default=False,
)


tutor_option: Decorator = option(
    "--tutor", N_("Stop before a blunder, for a second thought."), bool
)


@dataclass(frozen=True)
class SessionOptions:
    """The options that every interactive command has."""

    save: Path | None = None
    resume: str | None = None
    keep_going: bool = False
    trust_players: bool = False

    def play(self, face: type[F], settings: Callable[[], Settings], tutor: bool = False) -> F:
        """Play until `quit` or the end of input, and give the table as it then stands.

        `settings` is called only for a new game; a resumed one has its own.
        """
        kind, source = face.kind, None if self.resume is None else Path(self.resume)
        if self.resume == _LATEST:
            source = latest_path(kind.name)
        in_place = source is not None and source.resolve() == (self.save or source).resolve()
        if self.save is not None and self.save.is_file() and not in_place:
            raise InvalidError("save-exists", path=str(self.save))
        file = _PatientFile(self.save or source)
        with file.held(), redirect_stdout(sys.stderr if json_wanted() else sys.stdout):
            if source is None:
                load_if_trusted(typed := settings(), trusted=True)
                sitting = Sitting.new(kind, typed, file)
            else:
                game = (file if in_place else GameFile(source)).read()
                sitting = Sitting(kind, game, file)
                load_if_trusted(game.settings, self.trust_players)
                show([Prose(fill(_("Resuming the game in {path}."), path=source))])
            if tutor:
                sitting.game = sitting.game._replace(settings=with_tutor(sitting.game.settings))
            if source is not None or random_was_asked_for():
                sitting.save()
            _Loop(table := face(sitting), file, self.keep_going).run()
        if json_wanted():
            saved = str(file.path) if file.written else None
            emit_json({**sitting.session.as_json(), "saved": saved})
        return table


session_options = bundled(
    "options",
    SessionOptions,
    option(
        "--save",
        N_("Save the game here after every step, and not in the usual folder."),
        OutputFile("txt"),
    ),
    option(
        "--resume",
        N_("Go on with a saved game, under its own settings; without FILE, the latest."),
        INPUT,
        is_flag=False,
        flag_value=_LATEST,
        metavar="[FILE]",
    ),
    option("--keep-going", N_("Let a script go on past a refused line."), bool),
    trust_option,
)


class _PatientFile(GameFile):
    """The terminal lets a game go on unsaved, since it can hand over its text on leaving."""

    def save(self, game: SavedGame) -> None:
        told = self.written is False
        try:
            super().save(game)
        except NotSavedError as error:
            if not told:
                warn(words(error.reason) + " " + _("The game is not being saved; try: save FILE"))


class _Loop:
    def __init__(self, face: Face[Any], file: _PatientFile, keep_going: bool) -> None:
        self.face = self._home = face
        self.file = file
        self._detours = ExitStack()
        self._keep_going = keep_going or at_keyboard()
        self._held_back: str | None = None
        """The line that was just answered by a caution."""

    @property
    def sitting(self) -> Sitting[Any]:
        return self.face.sitting

    def run(self) -> None:
        how = _("Type help for the commands, undo to take a step back, quit to leave.")
        show(map(Prose, [self.face.heading(), self.face.how_to_type(), how]))
        try:
            self._go_on()
            for number, line in _typed_lines(lambda: f"{self.face.prompt()}> "):
                try:
                    self._obey(as_text(line))
                except PodarkiError as error:
                    self._refuse(number, line, error)
                if self.face.leaving:
                    break
                interrupted.clear()  # Ctrl-C during a hint ended only the hint.
        finally:
            self.face = self._home
            self._detours.close()
            self._take_leave()

    def _obey(self, typed: str) -> None:
        held_back, self._held_back = self._held_back, None
        line = self.face.meaning(typed)
        if held_back is not None and folded(typed) in _YES:
            line = held_back
        verb, rest = verb_of(line, self.face.verbs())
        if verb is not None:
            self.sitting.note_verb(verb)
            show(cast(Document, verb.act(rest) or []))
        elif line:
            # A script is only told of a caution, unless it has asked for the tutor's.
            asks = at_keyboard() or self.sitting.has_tutor
            self._play(line, heed=asks and line != held_back)
        self._change_tables()

    def _change_tables(self) -> None:
        """To the table that a verb asked for, and back once that is over or left."""
        face = self.face
        if face.detour is not None:
            (kind, settings), face.detour = face.detour, None
            self._detours.enter_context((file := _PatientFile()).held())
            self.face = kind(Sitting.new(kind.kind, settings, file))
            show([Prose(self.face.how_to_type())])
            self._go_on()
        elif face is not self._home and (face.leaving or face.has_ended()):
            self.face = self._home
            self._detours.close()
            show([Prose(_("Back to the game.")), *self.face.present()])

    def _play(self, line: str, heed: bool) -> None:
        had_ended = self.face.has_ended()
        try:
            changed = self.sitting.play(line, heed=heed)
        except UnconfirmedError as error:
            waiting = _("Nothing is played yet. To go ahead, type yes.")
            show([Prose(error.reason.fields["text"]), Prose(waiting, "unsure")])
            self._held_back = line
            return
        if changed:
            show(Prose(news(self.face.seats)) for news in self.sitting.news)
            self._go_on()
            if self.face is self._home and self.face.has_ended() and not had_ended:
                self._review()

    def _go_on(self) -> None:
        for news in self.sitting.go_on():
            show([Prose(text)] if news and (text := news(self.face.seats)) else [])
            if interrupted.is_set():
                raise KeyboardInterrupt
        show(self.face.present())

    def _review(self) -> None:
        if at_keyboard():
            show([Notation(""), *self.face.look_back()])
        else:
            show([Prose(_("Type review to look back over the game."))])

    def _refuse(self, number: int, line: str, error: PodarkiError) -> None:
        if error.reason.code.startswith("player-"):  # No line could mend it.
            raise error
        word = folded(line.partition(" ")[0])
        verbs = *self.sitting.verbs(), *self.face.verbs()
        known = [name for verb in verbs for name in verb.words]
        hint = "" if isinstance(error, IllegalError) or word in known else suggestion(word, known)
        show([Prose(words_of_json(error.reason.as_json(), just_typed=True) + hint, "bad")])
        if not self._keep_going:
            saved = str(self.file.path) if self.file.written else None
            why = error.reason.as_json()
            raise InvalidError("script-stopped", line=number, text=line[:60], why=why, saved=saved)

    def _take_leave(self) -> None:
        game = self.sitting.game
        if self.file.written is False:
            self.sitting.save()
        if self.file.written:
            trust = " --trust-players" * any(own_players_in(game.settings))
            again = f"podarki {game.table} --resume {shlex.quote(str(self.file.path))}{trust}"
            warn(_("The game is saved. To go on: {command}").format(command=again))
        elif self.file.written is False:
            warn(_("The game could not be saved. To keep it, put these lines into a file:"))
            warn(game.as_text())


def _typed_lines(prompt: Callable[[], str]) -> Iterator[tuple[int, str]]:
    """By their numbers: all but comments and a script's blanks. A script is echoed, as if typed."""
    if sys.stdin is None:
        return
    is_script = not sys.stdin.isatty()
    for number, typed in enumerate(_from_script() if is_script else _from_keyboard(prompt), 1):
        line = " ".join(without_controls(typed).split())
        if (line or not is_script) and not line.startswith("#"):
            show([Notation(prompt() + line)] * is_script)
            yield number, line.partition(" #")[0]


def _from_keyboard(prompt: Callable[[], str]) -> Iterator[str]:
    with suppress(ImportError):
        import readline  # noqa: F401  (gives `input` history and editing)
    while True:
        try:
            yield input(prompt())
        except UnicodeDecodeError as error:  # Backspace over half of a Russian letter.
            yield error.object.decode(errors="ignore")
        except KeyboardInterrupt:
            show([Notation("")])
            raise
        except EOFError:
            show([Notation("")])
            return


def _from_script() -> Iterator[str]:
    """The lines that have come so far, so that a program can play by answering what it reads."""
    stream, data = cast(BufferedReader, sys.stdin.buffer), b""
    while True:
        sys.stdout.flush()
        data += (more := stream.read1(_LONGEST_SCRIPT))
        if len(data) > _LONGEST_SCRIPT:
            raise InvalidError("input-too-large", limit=_LONGEST_SCRIPT)
        # In UTF-16, a nought follows the line's end.
        if data and (not more or data.rstrip(b"\0").endswith(b"\n")):
            yield from without_controls(decoded(data)).removesuffix("\n").split("\n")
            data = b""
        if not more:
            return
