"""A table's face in the terminal. Its logic is a `Session`."""

import codecs
import os
import re
import secrets
import shlex
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, cast

import click
from click.core import ParameterSource

from podarki.cli.document import Document
from podarki.cli.files import INPUT, OUTPUT_FILE
from podarki.cli.formats import fill, suggestion
from podarki.cli.language import N_, _, current_language
from podarki.cli.messages import words
from podarki.cli.options import Decorator, bundled, json_option, trust_option
from podarki.cli.render.terminal import emit_json, say, say_table, say_wrapped, show, warn
from podarki.cli.status import interrupted
from podarki.cli.table import saves
from podarki.cli.table.saves import GameFile
from podarki.cli.table.session import Settings, Verb, verb_of
from podarki.cli.table.sitting import S, Sitting, UnconfirmedError
from podarki.solvers.card_words import folded
from podarki.solvers.records import IllegalError, InvalidError, PodarkiError, record
from podarki.solvers.typed_text import MAX_BYTES, as_text


class Screen(ABC, Generic[S]):
    def __init__(self, sitting: Sitting[S]) -> None:
        self._sitting = sitting

    @property
    def session(self) -> S:
        return self._sitting.session

    @abstractmethod
    def present(self) -> Document | None:
        """The table as it stands. It is shown at the start and after every step."""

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


# `random` for a seed or a deal. A person gets a new game each time, and a script the same one.

_ASKED_FOR = "podarki.random"
_WORDS = ("random", "случайный", "случайно", "случайное")


def fresh_number() -> int:
    """Short enough to tell a friend, and too many to meet one twice."""
    return 1 + secrets.randbelow(999_999_999)


def at_keyboard() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def usual_number() -> int:
    return fresh_number() if at_keyboard() else 1


def random_was_asked_for() -> bool:
    return _ASKED_FOR in click.get_current_context().meta


class NumberOrRandom(click.types.IntParamType):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if str(value).lower() in _WORDS:
            if ctx is not None:
                ctx.meta[_ASKED_FOR] = True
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


table_seed_option: Decorator = click.option(
    "--seed",
    type=NumberOrRandom(),
    default=1,
    metavar="N",
    callback=_seed,
    help=N_(
        "The same number gives the same cards or dice. By default it is random, or 1 in a script."
    ),
)


# The lines of an interactive game, from a keyboard or from a script on standard input.

_MAX_UTF16_SCRIPT = 100 * MAX_BYTES
# A stray key must spoil only its own line, and not end the game.
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19\x1b-\x1f]")


def typed_lines(prompt: Callable[[], str]) -> Iterator[str]:
    """Each line but the comments, and a script's blank ones. A script is echoed, as if typed."""
    if sys.stdin is None:
        return
    at_keyboard = sys.stdin.isatty()
    for typed in _from_keyboard(prompt) if at_keyboard else _from_script():
        line = " ".join(typed.split())
        if (line or at_keyboard) and not line.startswith("#"):
            if not at_keyboard:
                say(prompt() + line)
            yield line.partition(" #")[0]
            sys.stdout.flush()


def _from_keyboard(prompt: Callable[[], str]) -> Iterator[str]:
    with suppress(ImportError):
        import readline  # noqa: F401  (gives `input` history and editing)
    while True:
        try:
            yield input(prompt())
        except UnicodeDecodeError as error:  # Backspace over half of a Russian letter.
            yield error.object.decode(errors="ignore")
        except KeyboardInterrupt:
            say()
            raise
        except EOFError:
            say()
            return


def _from_script() -> Iterator[str]:
    """A line at a time, so that another program can play by answering what it reads."""
    sys.stdout.flush()
    while data := sys.stdin.buffer.readline(MAX_BYTES + 1):
        if b"\0" in data or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            data += sys.stdin.buffer.read(_MAX_UTF16_SCRIPT)
            yield from as_text(data, _MAX_UTF16_SCRIPT).split("\n")
        else:
            yield from as_text(_CONTROL.sub(b"?", data)).split("\n")


# The terminal's loop over a table. See `session` for a game's logic, `screen` for its face.

_LATEST = "latest"
_YES = ("yes", "y", "да")


@dataclass(frozen=True)
class SessionOptions:
    """The options that every interactive command has."""

    save: Path | None = None
    resume: str | None = None
    as_json: bool = False
    trust_players: bool = False

    def play(
        self,
        kind: type[S],
        screen: Callable[[Sitting[S]], Screen[S]],
        settings: Callable[[], Settings],
    ) -> S:
        """Play until `quit` or the end of input, and give the session as it then stands.

        `settings` is called only for a new game; a resumed one has its own.
        """
        from podarki.analysis.storage.own_players import load_if_trusted, with_sources

        source = self._source(kind.name)
        in_place = source is not None and source.resolve() == (self.save or source).resolve()
        if self.save is not None and self.save.is_file() and not in_place:
            raise InvalidError("save-exists", path=str(self.save))
        file = GameFile(self.save or source)
        with file.held(), redirect_stdout(sys.stderr if self.as_json else sys.stdout):
            if source is None:
                load_if_trusted(typed := settings(), trusted=True)
                sitting = Sitting.new(kind, with_sources(typed), file)
                if random_was_asked_for():
                    sitting.save()
            else:
                text = file.read() if in_place else saves.read_text(source)
                sitting = Sitting.resumed(kind, source, text, file)
                load_if_trusted(sitting.game.settings, self.trust_players)
                say(fill(_("Resuming the game in {path}."), path=source))
                sitting.save()
            _Loop(sitting, screen(sitting)).run()
        if self.as_json:
            saved = str(file.path) if file.written else None
            emit_json({**sitting.session.as_json(), "saved": saved})
        return sitting.session

    def _source(self, table: str) -> Path | None:
        if self.resume is None:
            return None
        return saves.latest_path(table) if self.resume == _LATEST else Path(self.resume)


session_options = bundled(
    "options",
    SessionOptions,
    click.option(
        "--save",
        type=OUTPUT_FILE,
        metavar="FILE",
        help=N_("Save the game here after every step, and not in the usual folder."),
    ),
    click.option(
        "--resume",
        type=INPUT,
        is_flag=False,
        flag_value=_LATEST,
        metavar="[FILE]",
        help=N_("Go on with a saved game, under its own settings; without FILE, the latest."),
    ),
    trust_option,
    json_option,
)


class _Loop(Generic[S]):
    def __init__(self, sitting: Sitting[S], screen: Screen[S]) -> None:
        self.sitting, self.screen, self.file = sitting, screen, sitting.file
        self._held_back: str | None = None
        """The line that was just answered by a caution."""
        self._fault_told = False
        self._leaving = False

    def run(self) -> None:
        from podarki.analysis.storage.own_players import has_sources

        if introduction := self.screen.introduction():
            say_wrapped(introduction)
        say(_("Type help for the commands, undo to take a step back, quit to leave."))
        try:
            self._go_on()
            for line in typed_lines(lambda: f"{self.screen.prompt()}> "):
                try:
                    self._obey(line)
                except PodarkiError as error:
                    if error.reason.code.startswith("player-"):  # No line could mend it.
                        raise
                    reason = record(error.reason.code, **error.reason.fields, just_typed=True)
                    say(words(reason) + self._suggestion(line, error), "bad")
                if self._leaving:
                    break
                interrupted.clear()  # Ctrl-C during a hint ended only the hint.
        finally:
            if self.file.written:
                table, path = self.sitting.game.table, shlex.quote(str(self.file.path))
                trust = " --trust-players" * has_sources(self.sitting.game.settings)
                again = f"podarki {table} --resume {path}{trust}"
                warn(_("The game is saved. To go on: {command}").format(command=again))

    def _printing_verbs(self) -> list[Verb]:
        return [
            *self.screen.verbs(),
            Verb("show table", "стол показать", "", N_("draw the table again"), self._show),
            Verb("save", "сохранить", N_("FILE"), N_("save the game under this name"), self._move),
            Verb("help ?", "помощь справка", "", N_("show this list"), self._help),
            Verb("quit exit", "выход выйти", "", N_("leave; the game stays saved"), self._quit),
        ]

    def _verbs(self) -> list[Verb]:
        return [*self.sitting.verbs(), *self._printing_verbs()]

    def _obey(self, typed: str) -> None:
        held_back, self._held_back = self._held_back, None
        line = self.screen.meaning(typed)
        if held_back is not None and folded(typed) in _YES:
            line = held_back
        verb, rest = verb_of(line, self._printing_verbs())
        if verb is not None:
            show(cast(Document, verb.act(rest) or []))
        elif line:
            # A script cannot answer a question, so it is only told.
            self._play(line, heed=at_keyboard() and line != held_back)

    def _play(self, line: str, heed: bool) -> None:
        had_ended = self.screen.has_ended()
        try:
            changed = self.sitting.play(line, heed=heed)
        except UnconfirmedError as error:
            say_wrapped(error.reason.fields["text"])
            say(_("Nothing is played yet. To go ahead, type yes."), "unsure")
            self._held_back = line
            return
        if changed:
            for told in self.sitting.news:
                say(told)
            self._go_on()
            if self.screen.has_ended() and not had_ended:
                self._review()

    def _review(self) -> None:
        verb, _rest = verb_of("review", self.screen.verbs())
        if verb is not None and at_keyboard():
            say()
            show(cast(Document, verb.act("") or []))
        elif verb is not None:
            say(_("Type review to look back over the game."))

    def _suggestion(self, line: str, error: PodarkiError) -> str:
        word = folded(line.partition(" ")[0])
        known = [name for verb in self._verbs() for name in verb.words]
        return "" if isinstance(error, IllegalError) or word in known else suggestion(word, known)

    def _go_on(self) -> None:
        for told in self.sitting.go_on():
            if told:
                say(told)
            if interrupted.is_set():
                raise KeyboardInterrupt
        self._tell_fault()
        show(self.screen.present() or [])

    def _tell_fault(self) -> None:
        """A game that cannot be saved goes on, with one warning."""
        fault = self.file.fault
        if fault is not None and not self._fault_told:
            warn(words(fault) + " " + _("The game is not being saved; try: save FILE"))
        self._fault_told = fault is not None

    def _show(self, _rest: str) -> None:
        show(self.screen.present() or [])

    def _move(self, name: str) -> None:
        if name:
            self.file.move(Path(os.path.expanduser(name.strip("'\""))), self.sitting.game)
        else:
            self.sitting.save()
        self._tell_fault()
        if self.file.written:
            say(fill(_("Saved in {path}."), path=self.file.path))

    def _help(self, _rest: str) -> None:
        if introduction := self.screen.introduction():
            say_wrapped(introduction)
        rows = []
        for verb in self._verbs():
            names = verb.russian if current_language() == "ru" else verb.english
            usage = _(verb.usage) if verb.usage else ""
            rows.append((f"  {names.split()[0]} {usage}", _(verb.purpose)))
        say_table([], rows)

    def _quit(self, _rest: str) -> None:
        self._leaving = True
